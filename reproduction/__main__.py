"""Tests every claim of the three papers on a folder of databases, and prints Markdown."""

import argparse
import os
from collections import Counter
from pathlib import Path

import moveweave

from . import chess_growth, go_networks, move_quality, weiqi_tree
from .claims import PLANTED_MISS, TOLERANCE, Study
from .lab import HALVES, Lab

STUDIES = {
    "go": go_networks.STUDY,
    "chess": chess_growth.STUDY,
    "weiqi": weiqi_tree.STUDY,
    "engines": move_quality.STUDY,
}

INTRODUCTION = """# Do the papers reproduce?

This page is the output of
`reproduction/run.sh DATA --matches MATCHES --stockfish STOCKFISH --katago KATAGO`, with moveweave
{version}. `DATA` holds the [public databases](index.md#the-games), and `MATCHES` the
[engine's games](prediction.md#does-it-guide-a-monte-carlo-program). The last two are the commands of
[Stockfish and KataGo](../how-to/evaluate.md#how-noisy-is-a-loss). The databases of the first two
papers are public too, but were not used, so these are tests of their laws on other games.
[Methods](../methods/index.md) defines each quantity.

A claim **holds** or **fails** by the test beside it. It is **unclear** if the difference that the
test looks for, or a number's miss of over {tolerance:.0%}, is within two standard errors.

Each test also runs on two controls of the real data's size: one built so that the claim is true,
and one so that it is false. For a number they have the paper's value, and {miss:.0%} less. Controls
are judged with the real data's errors. A test that does not pass the first, or passes the second,
gives **no verdict**. Each control is one seeded draw, so it shows that a test can go either way,
and not how often it errs.

± is the scatter over {halves} random [halves of the players](../methods/statistics.md#errors-over-players). For
a mean over patterns, groups or eigenvectors it is that mean's standard error, and for a simulation
that over its trees.
"""

HEADINGS = ["Where", "Claim", "Paper", "Ours", "Test", "If true", "If false", "Command", "Verdict"]


def table(study: Study, commands: dict[str, int]) -> str:
    lines = [f"## {study.title}", "", study.remark, "", f"| {' | '.join(HEADINGS)} |"]
    lines.append("|---" * len(HEADINGS) + "|")
    for claim, used in study.rows:
        numbers = [str(commands.setdefault(command, len(commands) + 1)) for command in used]
        cells = [claim.where, claim.text, claim.paper, claim.ours, claim.test]
        cells += [claim.if_true, claim.if_false, ", ".join(numbers)]
        row = " | ".join(cells).replace("*", "\\*")
        lines.append(f"| {row} | **{claim.verdict}** |")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="reproduction/run.sh", description=__doc__)
    parser.add_argument(
        "data", type=Path, help="with go/kgs, go/professional.tar.zst and chess/masters.pgn.zst"
    )
    parser.add_argument("--only", choices=STUDIES, help="one paper, or the engines' questions")
    parser.add_argument("--trees", type=int, default=100, help="in each ensemble of the model")
    parser.add_argument("--games", type=int, default=1_000_000, help="in each of its trees")
    parser.add_argument("--eigenpairs", type=int, default=1000, help="of the largest network")
    parser.add_argument("--halves", type=int, default=HALVES, help="of the players, for each error")
    parser.add_argument(
        "--matches", type=Path, help="a folder that reproduction.monte_carlo filled"
    )
    parser.add_argument("--stockfish", help="Stockfish's command")
    parser.add_argument("--katago", help="KataGo's command, with -model and an absolute path")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder")
    matches = arguments.matches and arguments.matches.resolve()
    os.chdir(arguments.data)

    sizes = arguments.trees, arguments.games, arguments.eigenpairs, arguments.halves
    lab = Lab(*sizes, matches, arguments.stockfish, arguments.katago)
    studies = [each.run(lab) for name, each in STUDIES.items() if arguments.only in (None, name)]
    verdicts = Counter(claim.verdict for study in studies for claim, _ in study.rows)
    counts = ", ".join(f"{count} **{verdict}**" for verdict, count in verdicts.most_common())

    commands: dict[str, int] = {}
    settings = {"tolerance": TOLERANCE, "miss": PLANTED_MISS, "halves": lab.halves}
    print(INTRODUCTION.format(version=moveweave.__version__, **settings))
    print(f"In all: {counts}.\n")
    print("\n".join(table(study, commands) for study in studies))
    print("## Commands\n\nRun in `DATA`, with `-o DIR` for the tables.\n")
    print("\n".join(f"{number}. `{command}`" for command, number in commands.items()))


main()
