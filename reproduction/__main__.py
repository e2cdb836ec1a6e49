"""Tests every claim of the three papers on a folder of databases, and prints Markdown."""

import argparse
import os
from collections import Counter
from pathlib import Path

import moveweave

from . import chess_growth, go_networks, move_quality, weiqi_tree
from .claims import PLANTED_MISS, TOLERANCE, Study, untested
from .lab import HALVES, Lab

STUDIES = {
    "go": go_networks.STUDY,
    "chess": chess_growth.STUDY,
    "weiqi": weiqi_tree.STUDY,
    "engines": move_quality.STUDY,
}

INTRODUCTION = """# Do the papers reproduce?

This page tests each claim of the [three papers](../methods/index.md#the-three-papers) on other
games than the authors used, although the Go and chess papers' databases are public too.

The verdicts are: {counts}.

## How to read the tables

A claim **holds** or **fails** by the test in its row. It is **unclear** if the difference that the
test looks for is within two standard errors. The same goes for a number that misses the paper's by
over {tolerance:.0%}. "By two errors" means by two standard errors.

± is a standard error. It comes from {halves} random
[halves of the players](../methods/statistics.md#errors-over-players), or from the patterns, groups,
eigenvectors or simulated trees that a mean covers.

Each test also runs on two **controls**. These are artificial ("planted") data of the real size,
judged with the real data's standard errors.

- **If true** shows a control in which the claim is true. A number is planted at the paper's value.
- **If false** shows a control in which the claim is false. A number is planted {miss:.0%} smaller.

The first control holds and the second fails, unless its cell says otherwise. A test gives **no
verdict** if the first does not hold, or the second does. Each control is one random draw, so it
shows that a test can go either way, but not how often it errs.
"""

COMMANDS = """## Commands

With moveweave {version}, this command prints the page:

```sh
reproduction/run.sh DATA --matches MATCHES --stockfish STOCKFISH --katago KATAGO
```

`DATA` holds the [public databases](index.md#the-games), and `MATCHES` holds the
[Go engine's games](prediction.md#does-it-guide-a-monte-carlo-program). `STOCKFISH` and `KATAGO` are
the [engines' commands](../how-to/evaluate.md#how-noisy-is-a-loss).

To repeat one row's measurement, run its numbered commands in `DATA`. Add `-o DIR` for the tables.
"""

HEADINGS = ["Where", "Claim", "Verdict", "Paper", "Ours", "Test", "If true", "If false", "Commands"]
DITTO = "As above"
# A cell of up to this many words is repeated, because a reference to it would save nothing.
SHORT_CELL_WORDS = 4


def unless_repeated(cell: str, above: str) -> str:
    return DITTO if cell == above and len(cell.split()) > SHORT_CELL_WORDS else cell


def table(study: Study, commands: dict[str, int]) -> str:
    lines = [f"## {study.title}", "", study.remark, "", f"| {' | '.join(HEADINGS)} |"]
    lines.append("|---" * len(HEADINGS) + "|")
    above = untested("", "")
    for claim, used in study.rows:
        numbers = [str(commands.setdefault(command, len(commands) + 1)) for command in used]
        cells = [
            "" if claim.where == above.where else claim.where,
            claim.text,
            claim.verdict,
            claim.paper,
            claim.ours,
            unless_repeated(claim.test, above.test),
            unless_repeated(claim.if_true, above.if_true),
            unless_repeated(claim.if_false, above.if_false),
            ", ".join(numbers),
        ]
        cells = [cell.replace("*", "\\*") for cell in cells]
        cells[HEADINGS.index("Verdict")] = f"**{claim.verdict}**"
        lines.append(f"| {' | '.join(cells)} |")
        above = claim
    return "\n".join(lines) + "\n"


def print_page(studies: list[Study], halves: int) -> None:
    verdicts = Counter(claim.verdict for study in studies for claim, _ in study.rows)
    counts = ", ".join(f"{count} **{verdict}**" for verdict, count in verdicts.most_common())

    commands: dict[str, int] = {}
    print(INTRODUCTION.format(counts=counts, tolerance=TOLERANCE, miss=PLANTED_MISS, halves=halves))
    print("\n".join(table(study, commands) for study in studies))
    print(COMMANDS.format(version=moveweave.__version__))
    print("\n".join(f"{number}. `{command}`" for command, number in commands.items()))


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
    print_page(studies, lab.halves)


if __name__ == "__main__":
    main()
