#!/bin/sh
# Runs the packed package under Wine, and then the engine's tests. `short` stops after the main story. Needs Linux, unshare and ip.
set -eu
cd "$(dirname "$0")/../.."
node=node_modules/.cache/windows/node/bin/node.exe
if [ "${1:-}" = short ]; then node test/windows/install.js; else node test/windows/install.js --engine; fi

packed=$(mktemp -d)
trap 'rm -rf "$packed"' EXIT
npm pack --silent --ignore-scripts --pack-destination "$packed" >/dev/null
tar xzf "$packed"/*.tgz -C "$packed"
# A space, as in "Program Files".
mv "$packed/package" "$packed/keepundo package"

WINE_SECONDS=120 sh test/windows/wine.sh $node test/windows/main-story.js "Z:$packed/keepundo package"
[ "${1:-}" != short ] || exit 0
sh test/windows/wine.sh $node test/windows/stories.js "Z:$packed/keepundo package"
sh test/windows/wine.sh $node node_modules/vitest/vitest.mjs run --configLoader native --config test/windows/vitest.config.js
