#!/bin/sh
# Runs bubblewrap for dsh 0.2, from .cache/bubblewrap. dsh gives each sandbox an empty /tmp, which in a clone under /tmp
# would hide the Node and the dsh in .cache that `run_code` starts. This keeps .cache in sight, read-only as before.
here=$(cd "${0%/*}" && pwd -P)
cache=${here%/*}
previous=
for argument; do
  shift
  set -- "$@" "$argument"
  if [ "$previous $argument" = '--tmpfs /tmp' ]; then set -- "$@" --ro-bind "$cache" "$cache"; fi
  previous=$argument
done
exec "$here/prefix/bin/bwrap" "$@"
