"""Prints the table of docs/results.md on whether joseki obey the chess paper's law, nu = B.

Usage: python -m reproduction.joseki DATA
"""

import statistics
import sys
from pathlib import Path
from typing import Any

import moveweave

from .lab import Measured

HALVES = 12
DATABASES = {"Professional": "go/professional.tar.zst", "KGS": "go/kgs"}
# The side of a corner, where None is the whole board, and the depth.
SETTINGS = [(None, 20), (7, 20), (8, 20), (9, 20), (8, 10), (8, 40)]


def figures(summary: dict[str, Any]) -> list[float]:
    return [summary["nu"], summary["b"], summary["nu"] - summary["b"]]


def row(name: str, games: moveweave.Database, side: int | None, depth: int) -> str:
    """Errors are the scatter over halves of the games, as a game's corners are not independent."""
    whole = games.growth(corner_size=side, depth=depth, quiet=True).summary
    half_size = whole["input"]["selected"] // 2
    halves = [
        games.growth(corner_size=side, depth=depth, sample=half_size, seed=seed, quiet=True).summary
        for seed in range(HALVES)
    ]
    errors = map(statistics.stdev, zip(*map(figures, halves), strict=True))
    estimates = [f"{Measured(*each):.3f}" for each in zip(figures(whole), errors, strict=True)]

    lines = f"Corners of {side}" if side else "Whole games"
    b_of_halves = statistics.mean(half["b"] for half in halves)
    cells = [name, lines, str(depth), f"{whole['games']:,}", *estimates, f"{b_of_halves:.3f}"]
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
