"""Prints the tables of docs/results/opening-trees.md that compare Chess960 with ordinary chess.

Usage: python -m reproduction.chess960 DATA
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

import moveweave
import numpy as np

LEAGUE = "annotated/chess960-league.pgn.zst"
# Each source of ordinary games has its path and the conditions that choose among its games.
ORDINARY = {
    "One Lichess player": ("chess/online.pgn.zst", ["elo=1200..2199"]),
    "Masters": ("chess/masters.pgn.zst", ["date=2018..2025"]),
}
MANY_PLAYERS = "chess/lichess-2025-05-head.pgn"
SAMPLES = 10
# Few starts of the league have more earlier games than this.
MOST_EARLIER = 5

Figures = dict[str, float | None]


class Line(NamedTuple):
    start: Hashable
    moves: tuple[str, ...]
    players: tuple[str, str]


def lines_of(games: moveweave.Database) -> list[Line]:
    """Returns the games by date, each with its start and its first 40 plies."""
    ordered = sorted(games, key=lambda game: (str(game.date), str(game.time)))
    return [
        Line(game.tags.get("FEN"), tuple(game.moves[:40]), (str(game.white), str(game.black)))
        for game in ordered
    ]


def of_commands(games: moveweave.Database) -> Figures:
    # As a table, the games are the whole input, so no others count when novelties are judged.
    growth = moveweave.growth(games.games(quiet=True), quiet=True)
    figures = {
        "ν": growth.summary["nu"],
        "B": growth.summary["b"],
        "Mean ply of the novelty": growth.to_pandas("novelties")["depth"].mean(),
        "Slope of frequency by rank": games.network(quiet=True).summary["frequency_slope"]["slope"],
        "Spectral gap": games.spectrum(quiet=True).summary["gap"],
    }
    for end in ("first", "last"):
        counts = games.network(phase=f"{end}:20", quiet=True).to_pandas("nodes")["count"]
        shares = counts[counts > 0] / counts.sum()
        figures[f"Effective moves, {end} 20 plies"] = np.exp(-(shares * np.log(shares)).sum())
    return figures


def without_starts(lines: list[Line]) -> Figures:
    """Grows one tree of all the games' moves, as if they had the same start."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lines.txt")
        path.write_text("".join(" ".join(line.moves) + "\n" for line in lines))
        summary = moveweave.growth(path, sequences=True, quiet=True).summary
    return {f"{name}, ignoring the starts": summary[key] for name, key in (("ν", "nu"), ("B", "b"))}


def agreement(lines: list[Line], ply: int) -> float:
    """Returns how often two different players who face the same line make the same move."""
    choices = [
        ((line.start, line.moves[: ply - 1]), line.moves[ply - 1], line.players[(ply - 1) % 2])
        for line in lines
        if len(line.moves) >= ply
    ]

    def pairs(keys: list[tuple[Hashable, str]]) -> int:
        of_anyone, of_one = Counter(key for key, _ in keys), Counter(keys)
        return sum(n * n for n in of_anyone.values()) - sum(n * n for n in of_one.values())

    alike = pairs([((before, move), player) for before, move, player in choices])
    return alike / pairs([(before, player) for before, _, player in choices])


def mirrored_share(lines: list[Line]) -> float:
    """Returns how often Black's first move is the mirror image of White's, as in 1.e4 e5."""
    mirror = str.maketrans("12345678", "87654321")
    firsts = [line.moves[:2] for line in lines if len(line.moves) >= 2]
    return sum(white.translate(mirror) == black for white, black in firsts) / len(firsts)


def below_the_starts(lines: list[Line]) -> Figures:
    """Grows a tree of move sequences for each start."""
    earlier: Counter[Hashable] = Counter()
    is_new = defaultdict(list)
    exits = []
    for start, moves, _ in lines:
        path = [(start, moves[:ply]) for ply in range(len(moves) + 1)]
        for ply in range(1, len(path)):
            is_new[earlier[path[ply - 1]]].append(earlier[path[ply]] == 0)
            if earlier[path[ply]] == 0:
                exits.append(ply)
                break
        earlier.update(path)

    seen = range(1, MOST_EARLIER + 1)
    chances = [np.mean(is_new[n]) for n in seen]
    exponent = -np.polyfit(np.log(seen), np.log(chances), 1)[0]
    return {
        "Mean ply of the first new move": float(np.mean(exits)),
        "Chance of a new move after one earlier game": float(chances[0]),
        f"Exponent of that chance, up to {MOST_EARLIER} games": exponent,
        **{f"Two players agree at ply {ply}": agreement(lines, ply) for ply in (1, 2, 3)},
        "Black mirrors White's first move": mirrored_share(lines),
    }


def resampled(lines: list[Line], seed: int) -> list[Line]:
    """Draws as many starts as there are, with replacement, each with all its games."""
    by_start = defaultdict(list)
    for line in lines:
        by_start[line.start].append(line)
    drawn = random.Random(seed).choices(list(by_start.values()), k=len(by_start))
    return [line._replace(start=number) for number, games in enumerate(drawn) for line in games]


def cell(value: float | None, spread: float | None = None) -> str:
    if value is None:
        return "No fit"
    digits = 0 if abs(value) > 50 else 3 if spread is not None and spread < 0.005 else 2
    return f"{value:,.{digits}f}" + ("" if spread is None else f" ± {spread:.{digits}f}")


def mean_cell(samples: list[Figures], name: str) -> str:
    values = [value for sample in samples if (value := sample[name]) is not None]
    fitted = "" if len(values) == len(samples) else f" ({len(values)} samples)"
    return cell(float(np.mean(values)), float(np.std(values, ddof=1))) + fitted


def main(data: Path) -> None:
    league = moveweave.open(data / LEAGUE, quiet=True)
    league = league.sample(len(league))
    drawn = lines_of(league)

    ordinary: dict[str, list[Figures]] = {}
    for source, (path, conditions) in ORDINARY.items():
        where = ["variant=standard", "start=518", "moves=1..", *conditions]
        games = moveweave.open(data / path, where=where, quiet=True)
        ordinary[source] = []
        for seed in range(SAMPLES):
            sample = games.sample(len(league), seed)
            pairs = zip(lines_of(sample), drawn, strict=True)
            dealt = [line._replace(start=other.start) for line, other in pairs]
            ordinary[source].append(
                of_commands(sample) | without_starts(dealt) | below_the_starts(dealt)
            )
        print(f"{source}: samples of {len(league):,} from {len(games):,} games")

    again = [below_the_starts(resampled(drawn, seed)) for seed in range(100)]
    print(f"\n| Figure | Chess960 | {' | '.join(ordinary)} |\n|---|--:|--:|--:|")
    for name, value in (
        of_commands(league) | without_starts(drawn) | below_the_starts(drawn)
    ).items():
        spread = np.std(np.array([it[name] for it in again]), ddof=1) if name in again[0] else None
        cells = [mean_cell(samples, name) for samples in ordinary.values()]
        print(f"| {' | '.join([name, cell(value, spread), *cells])} |")

    many = lines_of(moveweave.open(data / MANY_PLAYERS, quiet=True))
    shares = ", ".join(cell(agreement(many, ply)) for ply in (1, 2, 3))
    print(f"\nIn {len(many)} games of many Lichess players, two agree at plies 1 to 3: {shares}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
