#!/bin/sh
# Runs the real-agent suite; arguments go to vitest. Needs Linux, unshare, ip and tmux.
set -eu
cd "$(dirname "$0")"
if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
  npm ci --ignore-scripts --no-audit --no-fund
  # These two link their native program into place with an install script.
  (cd node_modules/@anthropic-ai/claude-code && node install.cjs)
  (cd node_modules/opencode-ai && node postinstall.mjs)
  cp package-lock.json node_modules/.installed-lock.json
fi
cd ../..

# The agents and the scripted model share a network that has only loopback. The process namespace ends
# whatever they leave running.
[ "$(id -u)" = 0 ] || as_root=--map-root-user
PATH=$PATH:/usr/sbin:/sbin exec unshare ${as_root:-} --net --pid --fork --kill-child --mount-proc \
  sh -c 'ip link set lo up && "$@"' sh node_modules/.bin/vitest run --config test/agents/vitest.config.ts "$@"
