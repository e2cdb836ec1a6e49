"""Prints the tables of docs/results/opening-trees.md on the exponents, and on how B drifts.

Usage: python -m reproduction.errors DATA
"""

import statistics
import sys
from pathlib import Path

import moveweave

from .lab import HALVES, Measured

DATABASES = {
    "Masters, 1998-2007": ("chess/masters.pgn.zst", "date=1998..2007"),
    "Professional Go": ("go/professional.tar.zst", "size=19"),
    "KGS": ("go/kgs", "size=19"),
}
DEPTHS = (2, 4, 6, 10, 20)
DIVISORS = (16, 8, 4, 2)
SAMPLES = 10


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_headings(*headings: str) -> None:
    print_row(*headings)
    print("|---" + "|--:" * (len(headings) - 1) + "|")


def exponents(name: str, games: moveweave.Database) -> None:
    tree = games.tree(quiet=True)
    rows = tree.to_pandas("depths").set_index("depth").loc[list(DEPTHS)].itertuples()
    figures = [Measured(row.exponent, row.exponent_error) for row in rows]
    figures.append(Measured(tree.summary["pooled_exponent"], tree.summary["pooled_exponent_error"]))
    print_row(name, *(f"{figure:.2f}" for figure in figures))


def drift(name: str, games: moveweave.Database) -> None:
    whole = games.growth(quiet=True).summary
    cells = []
    for divisor in DIVISORS:
        size = whole["input"]["selected"] // divisor
        # Each sample becomes a table, so that its novelties are not judged against all games.
        tables = (games.sample(size, seed).games() for seed in range(SAMPLES))
        samples = [moveweave.growth(table, quiet=True) for table in tables]
        values = [result.summary["b"] for result in samples if result.summary["b"] is not None]
        cells.append(f"{statistics.mean(values):.3f}" if 2 * len(values) > SAMPLES else "")
    print_row(name, f"{whole['games']:,}", *cells, f"{whole['b']:.3f}")


def model_drift() -> None:
    sizes = [1_000_000 // divisor for divisor in (*DIVISORS, 1)]
    values = [moveweave.simulate(games=size, trees=HALVES).summary["b"] for size in sizes]
    print_row("The linear model", f"{sizes[-1]:,}", *(f"{b:.3f}" for b in values))


def main(data: Path) -> None:
    databases = {
        name: moveweave.open(data / path, where=where, quiet=True)
        for name, (path, where) in DATABASES.items()
    }
    print_headings("Games", *(f"Depth {depth}" for depth in DEPTHS), "Pooled to depth 40")
    for name, games in databases.items():
        exponents(name, games)

    print()
    print_headings("Games", "In the tree", *(f"B of 1/{each}" for each in DIVISORS), "B of all")
    for name, games in databases.items():
        drift(name, games)
    model_drift()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
