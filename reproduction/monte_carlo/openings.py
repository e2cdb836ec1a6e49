"""Chooses the openings that the matches start from."""

import json
import random

from .game import SIZE

OPENING_MOVES = 4
COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"[:SIZE]


def openings(listing: bytes) -> list[list[str]]:
    """Returns the distinct four-move openings in the output of `games`, shuffled."""
    games = (json.loads(line) for line in listing.splitlines())
    starts = (game["moves"][:OPENING_MOVES] for game in games if not game["setup_black"])
    usable = (start for start in starts if len(set(start) - {"pass"}) == OPENING_MOVES)
    different = sorted({canonical_stones(start): start for start in usable}.values())
    random.Random(0).shuffle(different)
    return different


def canonical_stones(moves: list[str]) -> tuple[tuple[int, int, int], ...]:
    """Returns the stones and their colours in a form that ignores orientation and move order."""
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
