"""Prints the table of docs/results/opening-trees.md on whether joseki obey the law nu = B.

Usage: python -m reproduction.joseki DATA
"""

import sys
from pathlib import Path
from typing import Any

import moveweave

from .lab import HALVES, Measured

DATABASES = {"Professional": "go/professional.tar.zst", "KGS": "go/kgs"}
# Each setting has a label for its lines, the options that give them, and the depth.
SETTINGS: list[tuple[str, dict[str, Any], int]] = [
    ("Whole games", {}, 20),
    *(("Corner lines", {"corners": True}, depth) for depth in (10, 20, 40)),
    *((f"Squares of {side}", {"corner_size": side}, 20) for side in (7, 8, 9)),
]


def cells(games: moveweave.Database, options: dict[str, Any], depth: int) -> list[str]:
    result = games.growth(**options, depth=depth, player_errors=HALVES, quiet=True)
    errors = result.to_pandas("player_errors").set_index("figure")
    figures = errors.loc[["nu", "b", "nu_minus_b"]].itertuples()
    estimates = [f"{Measured(figure.value, figure.error):.3f}" for figure in figures]
    b_of_halves = f"{errors['mean_of_halves']['b']:.3f}"
    return [str(depth), f"{result.summary['games']:,}", *estimates, b_of_halves]


def main(data: Path) -> None:
    print("| Games | Lines | Depth | Count | ν | B | ν - B | B of half the players |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name, path in DATABASES.items():
        games = moveweave.open(data / path, where="size=19", quiet=True)
        for lines, options, depth in SETTINGS:
            print(f"| {' | '.join([name, lines, *cells(games, options, depth)])} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
