#!/bin/sh
# Runs every test. It needs Rust and Python, and keeps what it installs in .venv.
# With MOVEWEAVE_DATA set to a folder of real games (see CONTRIBUTING.md), their tests run too.
set -eu
cd "$(dirname "$0")/.."

# Testing the whole workspace enables the wheel's features, so the wheel reuses this build.
cargo test --locked --workspace -- ${MOVEWEAVE_DATA:+--include-ignored}

[ -x .venv/bin/python ] || python3 -m venv .venv
.venv/bin/pip install --quiet --requirement tests/requirements.txt
rm -rf target/test-wheel
.venv/bin/maturin build --quiet --profile dev --interpreter .venv/bin/python --out target/test-wheel
.venv/bin/pip install --quiet --force-reinstall --no-deps target/test-wheel/*.whl
.venv/bin/pytest --quiet -rs --numprocesses 2 --dist worksteal tests

if [ -z "${MOVEWEAVE_DATA:-}" ]; then
    echo "The tests on real games were skipped, as MOVEWEAVE_DATA is not set: see CONTRIBUTING.md."
fi
