#!/bin/sh
# Builds the manual as a site with search. Open target/manual/index.html to read it.
# The script needs mdBook 0.5, which `cargo install mdbook` installs.
set -eu
cd "$(dirname "$0")/.."

cargo build --quiet --locked
python3 scripts/generate_command_reference.py "${CARGO_TARGET_DIR:-target}/debug/moveweave"
mdbook build
