#!/bin/sh
# Tests the three papers' claims on a folder of databases, and prints docs/results/reproduction.md.
# Usage: reproduction/run.sh DATA. It needs Rust and Python, and keeps what it installs in target/.
set -eu
root="$(cd "$(dirname "$0")/.." && pwd)"
venv="$root/target/reproduction"
[ -x "$venv/bin/python" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet "$root" pandas >&2
PYTHONPATH="$root" exec "$venv/bin/python" -m reproduction "$@"
