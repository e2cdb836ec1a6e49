"""Tests every claim of the three papers on a folder of databases, and prints Markdown."""

import argparse
import os
from collections import Counter
from pathlib import Path

import moveweave

from . import chess_growth, go_networks, weiqi_tree
from .claims import AGREES, NEAR, Study
from .lab import HALVES, Lab

INTRODUCTION = f"""# Do the papers reproduce?

This page is the output of `reproduction/run.sh DATA`, with moveweave {moveweave.__version__}. \
`DATA` holds the
[public databases](results.md#the-games). The papers' own databases are not available, \
so these are tests of
their laws on other games. [Methods](methods.md) defines each quantity.

A number **agrees** if it is within {AGREES:.0%} of the paper's or within two standard errors, \
is **near** within
{NEAR:.0%}, and otherwise **differs**. A statement **holds** or **fails** by the test \
written beside it, and a
difference within two standard errors is **unclear**. ± is a standard error: \
that of the fit or the mean, or
else the scatter over {HALVES} random halves of the games. The points of a fitted curve \
are not independent, so
the error of a slope is a lower bound.
"""


def table(study: Study, commands: dict[str, int]) -> str:
    lines = [
        f"## {study.title}",
        "",
        study.remark,
        "",
        "| Where | Claim | Paper | Ours | Data | Command | Verdict |",
    ]
    lines.append("|---" * 7 + "|")
    for claim, data, used in study.rows:
        numbers = ", ".join(
            str(commands.setdefault(command, len(commands) + 1)) for command in used
        )
        cells = [
            claim.where,
            claim.text,
            claim.paper,
            claim.ours,
            data,
            numbers,
            f"**{claim.verdict}**",
        ]
        lines.append(
            "| " + " | ".join(cell.replace("*", "\\*") for cell in cells[:-1]) + f" | {cells[-1]} |"
        )
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="reproduction/run.sh", description=__doc__)
    parser.add_argument(
        "data", type=Path, help="with go/kgs, go/professional.tar.zst and chess/masters.pgn.zst"
    )
    parser.add_argument("--trees", type=int, default=100, help="in each ensemble of the model")
    parser.add_argument("--games", type=int, default=1_000_000, help="in each of its trees")
    parser.add_argument("--eigenpairs", type=int, default=1000, help="of the largest network")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder")
    os.chdir(arguments.data)
    lab = Lab(arguments.trees, arguments.games, arguments.eigenpairs)
    studies = [paper.STUDY.run(lab) for paper in (go_networks, chess_growth, weiqi_tree)]
    verdicts = Counter(row[0].verdict for study in studies for row in study.rows)
    commands: dict[str, int] = {}
    print(INTRODUCTION)
    print(
        "In all: "
        + ", ".join(f"{count} **{verdict}**" for verdict, count in verdicts.most_common())
        + ".\n"
    )
    print("\n".join(table(study, commands) for study in studies))
    print(
        "## Commands\n\nRun in `DATA`, with `-o DIR` for the tables. "
        "For a half add `--sample N --seed S`.\n"
    )
    print("\n".join(f"{number}. `{command}`" for command, number in commands.items()))


main()
