#!/bin/sh
# Runs a command in a network that has only loopback. The process namespace ends whatever it leaves running.
[ "$(id -u)" = 0 ] || as_root=--map-root-user
PATH=$PATH:/usr/sbin:/sbin exec unshare ${as_root:-} --net --pid --fork --kill-child --mount-proc \
  sh -c 'ip link set lo up && "$@"' sh "$@"
