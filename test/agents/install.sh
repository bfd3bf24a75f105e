#!/bin/sh
# Installs the real agents, unless they are there.
set -eu
cd "$(dirname "$0")"
if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
  npm ci --ignore-scripts --no-audit --no-fund
  # These two link their native program into place with an install script.
  (cd node_modules/@anthropic-ai/claude-code && node install.cjs)
  (cd node_modules/opencode-ai && node postinstall.mjs)
  cp package-lock.json node_modules/.installed-lock.json
fi
# Pi, Qwen Code and the two ACP adapters need Node 22, which bin/ starts them with.
if [ ! -x .node22/bin/node ]; then
  if node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)'; then
    mkdir -p .node22/bin && ln -sf "$(command -v node)" .node22/bin/node
  elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$PWD/.node22" --override-channels --channel conda-forge nodejs=22
  else
    echo "The agents need Node 22: run this with it, or install micromamba." >&2
    exit 1
  fi
fi
