"""Writes THIRD-PARTY-NOTICES.txt, the licences of all code that the command and the wheel link.

Run this script after changing Cargo.lock or the version of Rust. It needs only Cargo and Python.
It copies each crate's own files, because cargo-about omits the NOTICE files that the Apache licence
requires, and the licences of code that a crate has bundled or ported.
"""

import html
import json
import re
import subprocess
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# These are the targets of .github/workflows/release.yml.
TARGETS = [
    "aarch64-apple-darwin",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-unknown-linux-gnu",
]

# The standard library links these crates on those targets. See `rustc --print target-libdir`.
STANDARD_LIBRARY_CRATES = [
    "addr2line",
    "adler2",
    "cfg-if",
    "gimli",
    "hashbrown",
    "libc",
    "memchr",
    "miniz_oxide",
    "object",
    "rustc-demangle",
]

# Some bundled C files have a notice of their own, in the first comment that mentions copyright.
NOTICES_IN_SOURCE = {
    "libsqlite3-sys": ["sqlite3/sqlite3.h"],
    "zstd-sys": [
        "zstd/lib/common/threading.c",
        "zstd/lib/common/xxhash.h",
        "zstd/lib/dictBuilder/divsufsort.c",
    ],
}

# Zstandard offers a choice between the BSD licence and the GPL. This file is the GPL.
DECLINED_LICENCES = {("zstd-sys", "zstd/COPYING")}

REMARKS = {
    "esca": "The crate includes Lichess's names of chess openings, which are under CC0 1.0.",
    "faer": "The crate includes algorithms ported from Eigen, LAPACK and SuiteSparse. The source "
    "code of the part under the Mozilla Public License is available at the address above.",
    "libmimalloc-sys": "The crate includes the C library mimalloc.",
    "libsqlite3-sys": "The crate includes the C library SQLite, which is in the public domain.",
    "zstd-sys": "The crate includes the C library Zstandard, which moveweave uses under its BSD "
    "licence.",
}

INTRODUCTION = """\
Third-party notices for moveweave

The moveweave command and Python package include the software listed in part 1. The list covers
Linux, macOS and Windows, so each build includes only some of it. Each entry refers by number to its
licences and notices, which are in part 2. The licences of moveweave itself are in LICENSE-MIT and
LICENSE-APACHE.

scripts/generate_notices.py writes this file. Do not edit it by hand."""

NOTICE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice|authors", re.IGNORECASE)
RULE = "=" * 100


@dataclass
class Component:
    """A piece of third-party software, with its licence texts by the names of their files."""

    title: str
    licence: str
    source: str | None
    texts: dict[str, str]
    remark: str | None = None


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


@cache
def toolchain_file(name: str) -> str:
    """Returns one of the files about copyright that are installed with the Rust compiler."""
    return read(Path(output_of("rustc", "--print", "sysroot").strip()) / "share/doc/rust" / name)


def standard_text(licence: str) -> str:
    """Returns the text of a licence, without the placeholder for a copyright line."""
    text = toolchain_file(f"licenses/{licence}.txt")
    text = text.replace("Copyright (c) <year> <copyright holders>\n\n", "")
    return "\n".join(textwrap.fill(line, 100) for line in text.splitlines())


def linked_packages() -> list[dict[str, Any]]:
    """Returns Cargo's metadata for every third-party crate that a release links."""
    tree = output_of(
        *["cargo", "tree", "--locked", "--package=moveweave", "--package=moveweave-python"],
        *["--edges=normal,no-proc-macro", "--prefix=none"],
        *[f"--target={target}" for target in TARGETS],
    )
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    metadata = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1"))
    packages = {(package["name"], package["version"]): package for package in metadata["packages"]}
    return [packages[key] for key in sorted(linked) if packages[key]["source"]]


def notice_in_source(path: Path) -> str:
    comments = (match[1] for match in re.finditer(r"/\*(.*?)\*/", read(path), re.DOTALL))
    notice = next(comment for comment in comments if "copyright" in comment.lower())
    # A row of asterisks separates the notice from a description of the file.
    return re.sub(r"^ ?\*+ ?", "", notice.split("*" * 20)[0], flags=re.MULTILINE)


def crate(package: dict[str, Any]) -> Component:
    name, licence = package["name"], package["license"]
    folder = Path(package["manifest_path"]).parent
    files = sorted(
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if NOTICE_FILE.match(path.name) and path.is_file() and path.suffix != ".rs"
    )
    texts = {file: read(folder / file) for file in files if (name, file) not in DECLINED_LICENCES}
    texts |= {file: notice_in_source(folder / file) for file in NOTICES_IN_SOURCE.get(name, [])}
    remarks = [REMARKS[name]] if name in REMARKS else []

    if not any(re.fullmatch(r"licen[cs]e[^/]*|copying", file, re.IGNORECASE) for file in files):
        choices = licence.split(" OR ")
        chosen = next((known for known in ["MIT", "Apache-2.0"] if known in choices), None)
        if not chosen:
            raise SystemExit(
                f"{name} has no licence file, and this script has no text of {licence}"
            )
        texts[f"standard text of {chosen}"] = standard_text(chosen)
        authors = [re.sub(r"\s*<.*>", "", author) for author in package["authors"]]
        holders = ", ".join(authors) or f"the authors of {name}"
        remarks.append(f"The crate has no file for its own licence. Copyright (c) {holders}.")

    title = f"{name} {package['version']}"
    return Component(title, licence, package["repository"], texts, " ".join(remarks))


def standard_library() -> Component:
    page = toolchain_file("COPYRIGHT-library.html").split('id="out-of-tree-dependencies"')[0]
    holders = dict.fromkeys(re.findall(r"<b>Copyright:</b> (.*?)</p>", page))
    licences = ["MIT", "Apache-2.0", "Unicode-3.0", "LLVM-exception"]
    texts = {"copyright": "\n".join(f"Copyright (c) {html.unescape(line)}" for line in holders)}
    return Component(
        "The Rust standard library",
        "(MIT OR Apache-2.0) AND Unicode-3.0",
        "https://github.com/rust-lang/rust",
        texts | {f"standard text of {licence}": standard_text(licence) for licence in licences},
        "The library includes compiler-builtins, which derives from LLVM's compiler-rt and is "
        "under MIT AND Apache-2.0 WITH LLVM-exception.",
    )


def standard_library_crate(name: str) -> Component:
    # The library's own page omits some of the crates, which are on the whole toolchain's page.
    pages = toolchain_file("COPYRIGHT-library.html") + toolchain_file("COPYRIGHT.html")
    entry = next(part for part in pages.split("<h3>") if re.match(rf"\S+ {name}-\d", part))
    [licence] = re.findall(r"<b>License:</b> (.*?)</p>", entry)
    files = re.findall(
        r"<summary><code>(.*?)</code></summary>\s*<pre>(.*?)</pre>", entry, re.DOTALL
    )
    texts = {file: html.unescape(text).lstrip(" \n") for file, text in files}
    return Component(f"{name}, as part of the Rust standard library", licence, None, texts)


def zig_runtime() -> Component:
    """Returns the entry for the code that Zig's linker adds in scripts/package.sh."""
    licences = ["MIT", "Apache-2.0", "LLVM-exception"]
    return Component(
        "Zig's compiler runtime and LLVM's libunwind",
        "MIT AND Apache-2.0 WITH LLVM-exception",
        "https://ziglang.org",
        {f"standard text of {licence}": standard_text(licence) for licence in licences},
        "Only the released builds for Linux include this code. The runtime is under the MIT "
        "licence. Copyright (c) Zig contributors.",
    )


def document(components: list[Component]) -> str:
    """Returns the whole file. Texts that differ only in white space are printed once."""
    numbers: dict[str, int] = {}
    entries, texts = [], []
    for component in components:
        if not component.texts:
            raise SystemExit(f"found no licence text for {component.title}")
        references = []
        for file, text in component.texts.items():
            words = " ".join(text.split())
            if words not in numbers:
                numbers[words] = len(numbers) + 1
                body = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
                texts.append(f"{f'---- Text {numbers[words]} ':-<100}\n\n{body}")
            references.append(f"Text {numbers[words]}: {file}")
        lines = [f"Licence: {component.licence}"]
        lines += [f"Source: {component.source}"] if component.source else []
        lines += textwrap.wrap(component.remark or "", 96) + references
        entries.append("\n    ".join([component.title, *lines]))
    parts = [INTRODUCTION, f"{RULE}\nPart 1: Software\n{RULE}", *entries]
    return "\n\n".join([*parts, f"{RULE}\nPart 2: Licences and notices\n{RULE}", *texts]) + "\n"


def main() -> None:
    components = [crate(package) for package in linked_packages()]
    components += [standard_library(), *map(standard_library_crate, STANDARD_LIBRARY_CRATES)]
    text = document([*components, zig_runtime()])
    (ROOT / "THIRD-PARTY-NOTICES.txt").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
