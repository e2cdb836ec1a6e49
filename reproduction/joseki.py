"""Prints the table of docs/results.md on whether joseki obey the chess paper's law, nu = B.

Usage: python -m reproduction.joseki DATA
"""

import sys
from pathlib import Path

import moveweave

from .lab import HALVES, Measured

DATABASES = {"Professional": "go/professional.tar.zst", "KGS": "go/kgs"}
# The side of a corner, where None is the whole board, and the depth.
SETTINGS = [(None, 20), (7, 20), (8, 20), (9, 20), (8, 10), (8, 40)]


def row(name: str, games: moveweave.Database, side: int | None, depth: int) -> str:
    result = games.growth(corner_size=side, depth=depth, player_errors=HALVES, quiet=True)
    errors = result.to_pandas("player_errors").set_index("figure")
    figures = errors.loc[["nu", "b", "nu_minus_b"]].itertuples()
    estimates = [f"{Measured(figure.value, figure.error):.3f}" for figure in figures]

    lines = f"Corners of {side}" if side else "Whole games"
    b_of_halves = f"{errors['mean_of_halves']['b']:.3f}"
    cells = [name, lines, str(depth), f"{result.summary['games']:,}", *estimates, b_of_halves]
    return f"| {' | '.join(cells)} |"


def main(data: Path) -> None:
    print("| Games | Lines | Depth | Their number | ν | B | ν - B | B of a half |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name, path in DATABASES.items():
        games = moveweave.open(data / path, where="size=19", quiet=True)
        for side, depth in SETTINGS:
            print(row(name, games, side, depth), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
