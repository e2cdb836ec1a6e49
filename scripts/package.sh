#!/bin/bash
# Builds this system's wheel and archive of the command, checks both, and copies them into FOLDER.
# PROFILE is a Cargo profile. The default, dist, is slow to build, so pass release for a trial.
# The script needs Rust and Python, and on Linux also binutils. On Windows, run it in Git's bash.
set -euo pipefail
mkdir -p "${1:?usage: scripts/package.sh FOLDER [PROFILE]}"
folder="$(cd "$1" && pwd)"
profile="${2:-dist}"
cd "$(dirname "$0")/.."
checkout="$PWD"
mkdir -p "${CARGO_TARGET_DIR:=target}"
builds="$(cd "$CARGO_TARGET_DIR" && pwd)"
host="$(rustc --print host-tuple)"
name="moveweave-$host"
licences=(LICENSE-APACHE LICENSE-MIT THIRD-PARTY-NOTICES.txt)
python="$(command -v python || command -v python3)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

# Linux builds run on this version of glibc and on every later one.
glibc=2.28
manylinux="manylinux_${glibc/./_}"

case "$host" in
*-windows-*) bin=Scripts suffix=.exe ;;
*) bin=bin suffix="" ;;
esac

fail() {
    echo "error: $*" >&2
    exit 1
}

# Reads version numbers, one a line, and fails if the highest is above the supported glibc.
check_glibc() {
    local needed
    needed="$(sort --version-sort | tail -n 1)"
    [ -n "$needed" ] || fail "could not tell which glibc $1 needs"
    printf '%s\n' "$needed" "$glibc" | sort --version-sort --check=quiet ||
        fail "$1 needs glibc $needed, but must run on $glibc"
    echo "Checked that $1 needs only glibc $needed."
}

# The tools stay in one place, because Cargo rebuilds everything when the linker's path changes.
tools="$builds/package-tools/$bin"
[ -d "$tools" ] || "$python" -m venv "$builds/package-tools"
"$tools/pip" install --quiet --requirement scripts/package-requirements.txt

wheel_options=(--profile "$profile" --target "$host" --interpreter "$tools/python$suffix")
if [[ "$host" == *-linux-gnu ]]; then
    # Zig compiles and links for an older glibc than this system has. `maturin build --zig` makes a
    # wrapper like this for the wheel alone. With one wrapper, the command shares the wheel's build.
    compiler="$tools/zig-cc-$glibc"
    cat >"$compiler" <<EOF
#!/bin/sh
export CARGO_ZIGBUILD_PYTHON_PATH="$tools/python"
exec "$tools/maturin" zig cc -- -fno-sanitize=all -target ${host%%-*}-linux-gnu.$glibc "\$@"
EOF
    chmod +x "$compiler"
    triple="${host//-/_}"
    export "CC_$triple=$compiler" "CARGO_TARGET_${triple^^}_LINKER=$compiler"
    wheel_options+=(--compatibility "$manylinux" --auditwheel check)
fi

# Selecting the bindings too enables the wheel's features, so the wheel reuses this build.
cargo build --locked --profile "$profile" --target "$host" -p moveweave -p moveweave-python --bin moveweave
"$tools/maturin" build "${wheel_options[@]}" --out "$scratch/packages"
mkdir "$scratch/$name"
cp "$builds/$host/${profile/#dev/debug}/moveweave$suffix" README.md "${licences[@]}" "$scratch/$name"
tar -czf "$scratch/packages/$name.tar.gz" -C "$scratch" "$name"

# The checks use the packages as a user would: unpacked or installed, outside the checkout.
mkdir "$scratch/trial"
cd "$scratch/trial"
wheel=("$scratch"/packages/*.whl)
tar -xzf "../packages/$name.tar.gz"
"$python" -m zipfile --extract "${wheel[0]}" wheel
for file in "${licences[@]}"; do
    cmp "$checkout/$file" "$name/$file" || fail "the archive lacks the current $file"
    cmp "$checkout/$file" wheel/*.dist-info/licenses/"$file" || fail "the wheel lacks the current $file"
done

if [[ "$host" == *-linux-gnu ]]; then
    "$tools/auditwheel" show --json "${wheel[0]}" |
        sed -nE 's/.*"overall_tag": "manylinux_([0-9]+)_([0-9]+)_.*/\1.\2/p' | check_glibc "the wheel"
    readelf --version-info "$name/moveweave" | sed -nE 's/.*Name: GLIBC_([0-9.]+).*/\1/p' | check_glibc "the command"
fi

"$python" -m venv venv
"venv/$bin/pip" install --quiet "${wheel[0]}"
"$name/moveweave" report "$checkout/samples/gnugo.tar.gz" -o by-command >/dev/null
"venv/$bin/moveweave" report "$checkout/samples/stockfish.pgn.gz" -o by-wheel >/dev/null
[[ -s by-command/index.html && -s by-wheel/index.html ]] || fail "a report is missing"

cp "$scratch"/packages/* "$folder"
echo "The wheel and the archive are in $folder."
