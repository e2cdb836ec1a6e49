"""Prints the tables of docs/results.md on errors over players, and on how B drifts.

Usage: python -m reproduction.errors DATA
"""

import statistics
import sys
from pathlib import Path
from typing import Any

import moveweave

from .lab import HALVES, Measured

DATABASES = {
    "Masters, 1998-2007": ("chess/masters.pgn.zst", "date=1998..2007"),
    "Professional Go": ("go/professional.tar.zst", "size=19"),
    "KGS": ("go/kgs", "size=19"),
}
DEPTHS = (2, 4, 6, 10, 20)
SHRINKINGS = (16, 8, 4, 2)
SAMPLES = 10


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heads(*heads: str) -> None:
    print_row(*heads)
    print("|---" + "|--:" * (len(heads) - 1) + "|")


def over_players(result: Any) -> dict[str, Measured]:
    rows = result.to_pandas("player_errors").itertuples()
    return {row.figure: Measured(row.value, row.error) for row in rows}


def exponents(trees: dict[str, Any]) -> None:
    print_heads("Games", *(f"Depth {depth}" for depth in DEPTHS), "Pooled to depth 40")
    for name, tree in trees.items():
        found = over_players(tree)
        figures = [*(f"exponent_{depth}" for depth in DEPTHS), "pooled_exponent"]
        print_row(name, *(f"{found[each]:.2f}" if each in found else "" for each in figures))


def both_errors(name: str, games: moveweave.Database, tree: Any) -> None:
    growth = games.growth(player_errors=HALVES, quiet=True)
    network = games.network(player_errors=HALVES, quiet=True)
    for title, result, figure in (
        ("Pooled exponent", tree, "pooled_exponent"),
        ("ν", growth, "nu"),
        ("B", growth, "b"),
        ("Slope of frequency", network, "frequency_slope"),
    ):
        summary = result.summary
        printed = summary.get(f"{figure}_error") or summary[figure]["error"]
        found = over_players(result)[figure]
        errors = [f"{printed:.4f}", f"{found.error:.4f}", f"{found.error / printed:.1f}"]
        print_row(name, title, f"{found.value:.3f}", *errors)


def drift(name: str, games: moveweave.Database) -> None:
    whole = games.growth(quiet=True).summary
    cells = []
    for shrinking in SHRINKINGS:
        size = whole["input"]["selected"] // shrinking
        samples = [games.growth(sample=size, seed=seed, quiet=True) for seed in range(SAMPLES)]
        values = [result.summary["b"] for result in samples if result.summary["b"] is not None]
        cells.append(f"{statistics.mean(values):.3f}" if 2 * len(values) > SAMPLES else "")
    print_row(name, f"{whole['games']:,}", *cells, f"{whole['b']:.3f}")


def model_drift() -> None:
    sizes = [1_000_000 // shrinking for shrinking in (*SHRINKINGS, 1)]
    values = [moveweave.simulate(games=size, trees=HALVES).summary["b"] for size in sizes]
    print_row("The linear model", f"{sizes[-1]:,}", *(f"{b:.3f}" for b in values))


def main(data: Path) -> None:
    databases = {
        name: moveweave.open(data / path, where=where, quiet=True)
        for name, (path, where) in DATABASES.items()
    }
    trees = {
        name: games.tree(player_errors=HALVES, quiet=True) for name, games in databases.items()
    }
    exponents(trees)

    print()
    print_heads("Games", "Figure", "Value", "Printed error", "Over players", "Times")
    for name, games in databases.items():
        both_errors(name, games, trees[name])

    print()
    print_heads("Games", "In the tree", *(f"B of 1/{each}" for each in SHRINKINGS), "Of all")
    for name, games in databases.items():
        drift(name, games)
    model_drift()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
