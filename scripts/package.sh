#!/bin/bash
# Builds this system's archive of the command and its wheel into a folder, and tries both.
# The script needs Rust and Python. On Windows, run it in Git's bash.
set -euo pipefail
mkdir -p "${1:?usage: scripts/package.sh FOLDER}"
folder="$(cd "$1" && pwd)"
cd "$(dirname "$0")/.."
checkout="$PWD"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

"$(command -v python || command -v python3)" -m venv "$scratch/venv"
tools="$scratch/venv/bin"
suffix=""
if [ ! -d "$tools" ]; then
    tools="$scratch/venv/Scripts"
    suffix=.exe
fi

cargo build --profile dist --locked
name="moveweave-$(rustc --print host-tuple)"
mkdir "$scratch/$name"
cp "target/dist/moveweave$suffix" README.md LICENSE-APACHE LICENSE-MIT "$scratch/$name"
tar -czf "$folder/$name.tar.gz" -C "$scratch" "$name"

"$tools/pip" install --quiet 'maturin>=1.9.4,<2'
"$tools/maturin" build --profile dist --interpreter "$tools/python$suffix" --out "$scratch/wheel"
cp "$scratch"/wheel/*.whl "$folder"

cd "$scratch"
"$tools/pip" install --quiet wheel/*.whl
"$name/moveweave" report "$checkout/samples/gnugo.tar.gz" -o by-command >/dev/null
"$tools/moveweave" report "$checkout/samples/stockfish.pgn.gz" -o by-wheel >/dev/null
test -s by-command/index.html -a -s by-wheel/index.html
