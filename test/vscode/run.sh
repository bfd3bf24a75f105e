#!/bin/sh
# Runs the extension's stories in real VS Code, offline; arguments go to vitest. Needs Linux, unshare, ip and micromamba.
set -eu
cd "$(dirname "$0")/../.."
node test/vscode/install.js
exec sh scripts/isolated.sh node_modules/.bin/vitest run --config test/vscode/vitest.config.ts "$@"
