#!/bin/sh
# Runs the real-agent suite; arguments go to vitest. Needs Linux, unshare, ip and tmux.
set -eu
cd "$(dirname "$0")/../.."
sh test/agents/install.sh
# The page's stories need a browser, which cannot be installed once the network is gone.
[ "${1:-}" = story ] || node -e 'import("./scripts/test-programs.js").then(({ chromiumPath }) => chromiumPath())'

exec sh scripts/isolated.sh node_modules/.bin/vitest run --config test/agents/vitest.config.ts "$@"
