"""The openings that the games start from."""

import json
import random

from .game import SIZE

MOVES = 4
COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"[:SIZE]


def openings(listing: bytes) -> list[list[str]]:
    """The different positions after people's first moves in the output of `games`, shuffled."""
    games = (json.loads(line) for line in listing.splitlines())
    starts = (game["moves"][:MOVES] for game in games if not game["setup_black"])
    usable = (start for start in starts if len(set(start) - {"pass"}) == MOVES)
    different = sorted({folded(start): start for start in usable}.values())
    random.Random(0).shuffle(different)
    return different


def folded(moves: list[str]) -> tuple[tuple[int, int, int], ...]:
    """The stones with their sides, the same in any orientation and order."""
    middle = SIZE // 2
    stones = [
        (number % 2, COLUMNS.index(move[0]) - middle, int(move[1:]) - 1 - middle)
        for number, move in enumerate(moves)
    ]
    images = []
    for _ in range(4):
        stones = [(side, -y, x) for side, x, y in stones]
        images += [stones, [(side, -x, y) for side, x, y in stones]]
    return min(tuple(sorted(image)) for image in images)
