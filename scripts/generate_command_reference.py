"""Writes the manual's reference of commands from the program's `--help`.

python3 scripts/generate_command_reference.py target/debug/moveweave
"""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/reference/commands.md"
# An option with the same text in this many commands is explained only once.
SHARED_BY = 2

INTRODUCTION = """\
<!-- scripts/generate_command_reference.py writes this page from the program. Do not edit it. -->

# Commands

This page has the same text as `moveweave COMMAND --help`. [Output](output.md) describes the result
folders and the exit status, and [Tables](tables.md) lists the columns that each command writes.
"""


@dataclass(frozen=True)
class Entry:
    """An option, an argument or a command, with its explanation."""

    name: str
    text: str

    @property
    def flag(self) -> str:
        return self.name.split(" <")[0].split(", ")[-1]

    def row(self) -> str:
        return f"| `{self.name}` | {escaped(self.text)} |"


@dataclass
class Help:
    about: str
    usage: str
    entries: list[Entry]
    examples: list[str]


def escaped(text: str) -> str:
    """Returns text that Markdown shows as it is, but with `code` and --options set as code."""
    parts = re.split(r"(`[^`]*`|(?<![\w-])--[a-z][a-z-]*)", text)
    parts[::2] = [re.sub(r"([\\*_<\[])", r"\\\1", plain) for plain in parts[::2]]
    parts[1::2] = [f"`{code.strip('`')}`" for code in parts[1::2]]
    return "".join(parts).replace("|", r"\|")


def read_help(program: Path, *command: str) -> Help:
    # The layout of the help depends on the terminal's width.
    wide = os.environ | {"COLUMNS": "1000"}
    text = subprocess.check_output([program, *command, "-h"], encoding="utf-8", env=wide)
    about, usage, *sections = text.strip().split("\n\n")
    found = Help(" ".join(about.split()), usage.removeprefix("Usage: "), [], [])
    for section in sections:
        heading, _, body = section.partition("\n")
        if body.startswith("  moveweave "):
            found.examples += [line.removeprefix("  ") for line in body.splitlines()]
            continue
        if not heading.endswith(":"):
            raise ValueError(f"the help of {command} has an unknown section: {heading}")
        # An entry starts within the first seven columns, and its further lines start later.
        for entry in re.split(r"\n(?= {2,6}\S)", body):
            name, *explanation = re.split(r"\s{2,}", entry.strip())
            found.entries.append(Entry(name, " ".join(explanation)))
    found.entries = [entry for entry in found.entries if entry.flag not in ("--help", "help")]
    return found


def table(heading: str, entries: list[Entry]) -> str:
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *map(Entry.row, entries)])


def shared_options(commands: dict[str, Help]) -> list[Entry]:
    """Returns the options that several commands have alike, with the commonest text of each."""
    uses = Counter(entry for command in commands.values() for entry in command.entries)
    by_flag = {entry.flag: entry for entry, n in reversed(uses.most_common()) if n >= SHARED_BY}
    return [by_flag[flag] for flag in sorted(by_flag)]


def page(program: Path) -> str:
    names = [entry for entry in read_help(program).entries if not entry.name.startswith("-")]
    commands = {entry.name: read_help(program, entry.name) for entry in names}
    shared = shared_options(commands)

    links = ", ".join(f"[`{name}`](#{name})" for name in commands)
    parts = [INTRODUCTION.rstrip(), f"The commands are {links}."]
    for name, command in commands.items():
        parts += [f"## {name}", escaped(command.about).removesuffix(".") + "."]
        parts.append("\n".join(["```sh", command.usage, *command.examples, "```"]))
        if own := [entry for entry in command.entries if entry not in shared]:
            parts.append(table("Argument or option", own))
        if flags := [f"`{entry.flag}`" for entry in command.entries if entry in shared]:
            parts.append(f"[Shared options](#shared-options): {', '.join(flags)}.")
    return "\n\n".join([*parts, "## Shared options", table("Argument or option", shared)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(Path(sys.argv[1])), encoding="utf-8")
