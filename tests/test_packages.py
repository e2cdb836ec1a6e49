"""Checks what the wheel, the source distribution and the crates contain. Nothing is compiled."""

import importlib.metadata
import json
import re
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT

NOTICES = "THIRD-PARTY-NOTICES.txt"
OWN_LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]
STALE = f"{NOTICES} is out of date: run scripts/generate_notices.py"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]

# A crate must be usable under these licences alone. None of them is a version of the GPL.
ALLOWED_LICENCES = {
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "bzip2-1.0.6",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Zlib",
}


def cargo(*arguments, folder=ROOT):
    command = ["cargo", *arguments, "--locked"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def words(text):
    return " ".join(text.split())


def is_allowed(expression):
    """Evaluates an SPDX expression such as `(MIT OR GPL-2.0) AND Zlib`. A slash means OR."""
    while group := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(group[0], "MIT" if is_allowed(group[1]) else "refused")
    choices = re.split(" OR |/", expression)
    return any(set(choice.split(" AND ")) <= ALLOWED_LICENCES for choice in choices)


@pytest.fixture(scope="module")
def linked():
    """Returns the metadata of the third-party crates in any build of the release workflow."""
    workflow = (ROOT / ".github/workflows/release.yml").read_text()
    targets = [f"--target={target}" for target in re.findall(r"target: ([\w-]+)", workflow)]
    assert targets
    tree = cargo("tree", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    names = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return {
        f"{package['name']} {package['version']}": package
        for package in packages
        if package["source"] and (package["name"], f"v{package['version']}") in names
    }


@pytest.fixture(scope="module")
def notices():
    """Returns the texts to which each entry of the notices refers, by the entry's title."""
    index, *parts = re.split(r"---- Text (\d+) -+\n", (ROOT / NOTICES).read_text(encoding="utf-8"))
    texts = dict(zip(parts[::2], map(words, parts[1::2]), strict=True))
    return {
        title: [texts[number] for number in re.findall(r"Text (\d+):", entry)]
        for title, entry in re.findall(r"^(.+)\n(    Licence: .*\n(?:    .*\n)+)", index, re.M)
    }


def test_the_notices_list_exactly_the_linked_crates(linked, notices):
    listed = {title for title in notices if re.fullmatch(r"\S+ \d\S+", title)}
    assert listed == set(linked), STALE
    assert "The Rust standard library" in notices
    assert all(notices.values())


def test_the_notices_quote_the_licence_and_notice_files_of_each_crate(linked, notices):
    for title, package in linked.items():
        for path in Path(package["manifest_path"]).parent.iterdir():
            if path.name.upper().startswith(("LICENSE", "NOTICE", "COPYING")):
                assert words(path.read_text(encoding="utf-8-sig")) in notices.get(title, []), STALE


def test_the_notices_cover_the_bundled_c_libraries(linked, notices):
    holders = {
        "libmimalloc-sys": ["Microsoft Corporation"],
        "libsqlite3-sys": ["The author disclaims copyright"],
        "zstd-sys": ["Meta Platforms", "Yuta Mori"],
    }
    # A new crate that compiles C code needs its sources checked for notices, and an entry above.
    compiling_c = {
        package["name"]: title
        for title, package in linked.items()
        for dependency in package["dependencies"]
        if dependency["name"] in ("cc", "cmake") and dependency["kind"] == "build"
        if package["links"] or not dependency["optional"]
    }
    assert set(compiling_c) == set(holders)
    for name, title in compiling_c.items():
        assert all(holder in " ".join(notices[title]) for holder in holders[name]), name


def test_no_gpl_code_is_linked(linked):
    assert is_allowed("(GPL-2.0 OR MIT) AND Zlib")
    assert not is_allowed("(MIT OR Apache-2.0) AND GPL-3.0-or-later")
    refused = [title for title, crate in linked.items() if not is_allowed(crate["license"] or "")]
    assert not refused
    # A crate's manifest may not mention the licence of the code that it bundles.
    assert not re.search("GNU .*PUBLIC LICENSE", (ROOT / NOTICES).read_text(encoding="utf-8"))


def test_the_notices_name_no_registry_and_no_local_folder():
    text = (ROOT / NOTICES).read_text(encoding="utf-8")
    assert not re.search(r"crates\.io|registry[/+]|\.cargo|\.rustup|file://", text)


def test_the_installed_wheel_has_the_licences_and_the_notices():
    wheel = importlib.metadata.distribution("moveweave")
    assert wheel.version == VERSION
    for name in [*OWN_LICENCES, NOTICES]:
        assert wheel.read_text(f"licenses/{name}") == (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("crate", sorted(path.name for path in (ROOT / "crates").iterdir()))
def test_a_packaged_crate_has_its_licences_and_needs_no_file_outside_it(crate):
    folder = ROOT / "crates" / crate
    files = cargo("package", "--list", "--allow-dirty", folder=folder).splitlines()
    for name in OWN_LICENCES:
        assert name in files
        assert (folder / name).read_bytes() == (ROOT / name).read_bytes()
    manifest = (folder / "Cargo.toml").read_text()
    assert tomllib.loads(manifest)["package"]["description"]
    assert "../" not in manifest


def test_the_source_distribution_has_the_sources_and_nothing_else():
    command = [sys.executable, "-m", "maturin", "sdist", "--out", Path.cwd()]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(f"moveweave-{VERSION}.tar.gz") as archive:
        files = {name.split("/", 1)[1] for name in archive.getnames()}
        archive.extractall(filter="data")

    assert {name for name in files if "/" not in name} == {
        *["Cargo.lock", "Cargo.toml", "PKG-INFO", "pyproject.toml"],
        *["CHANGELOG.md", "CITATION.cff", "README.md", NOTICES, *OWN_LICENCES],
    }
    sources = {
        path.relative_to(ROOT).as_posix()
        for folder in ["src", "web", "data", "moveweave"]
        for path in ROOT.glob(f"crates/*/{folder}/**/*")
        if path.is_file() and path.suffix not in (".pyc", ".so")
    }
    assert sources <= files
    assert not [name for name in files if re.search(r"/tests/|__pycache__|\.so$", name)]
    # pip builds with `--locked`, so the lock file must fit the workspace as it was packed.
    cargo("metadata", "--format-version=1", folder=f"moveweave-{VERSION}")


def test_the_citation_names_this_version():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text()
