#!/bin/sh
# Runs a Windows program under Wine, with none of this machine's variables and no network but loopback.
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
folder=$checkout/node_modules/.cache/windows
# Node for Windows cannot write to a Unix pipe, so its output goes through a file.
log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
# If Wine's server crashes, its programs hang. So there is a time limit.
env -i PATH="$PATH" HOME="$folder" LANG=C.UTF-8 NO_COLOR=1 NODE_NO_WARNINGS=1 \
  WINEPREFIX="$folder/prefix" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= \
  NAPI_RS_NATIVE_LIBRARY_PATH="Z:$folder/rolldown/rolldown-binding.wasi.cjs" \
  sh "$checkout/scripts/isolated.sh" sh -c 'timeout -s KILL "$0" wine "$@"; status=$?; wineserver -k; wineserver -w; exit $status' "${WINE_SECONDS:-900}" "$@" \
  </dev/null >"$log" 2>&1 || status=$?
cat "$log"
exit $status
