"""Prints the tables of docs/results/reliability.md on the false alarms and power of `trends`.

Usage: python -m reproduction.trends DATA
"""

import sys
from pathlib import Path

import moveweave
import numpy
import pandas

SHUFFLES = 100
PLANTINGS = 20
PLANTED_YEAR = "2005"
FIELDS = ["game", "size", "black", "white", "date", "setup_black", "setup_white", "first_player"]
# `trends` looks no further into a game than this many plies, except for a few late corners.
PLIES = 80


def table_of(games: moveweave.Database) -> pandas.DataFrame:
    """Returns the games as a table without duplicates, which shuffled dates would hide."""
    table = games.sample(len(games)).games().to_pandas()
    return table[FIELDS].assign(moves=[moves[:PLIES] for moves in table["moves"]])


def shuffled(table: pandas.DataFrame, seed: int) -> pandas.DataFrame:
    return table.assign(date=numpy.random.default_rng(seed).permutation(table["date"]))


def turning_points(table: pandas.DataFrame, seed: int) -> list[str]:
    result = moveweave.trends(table, keep_repeats=True, seed=seed, quiet=True)
    return [point["period"] for point in result.summary["turning_points"]]


def false_alarms(tables: dict[str, pandas.DataFrame]) -> None:
    print("| Games with shuffled dates | Runs | Runs with a turning point |\n|---|--:|--:|")
    for name, table in tables.items():
        alarms = sum(bool(turning_points(shuffled(table, seed), seed)) for seed in range(SHUFFLES))
        print(f"| {name} | {SHUFFLES} | {alarms} |", flush=True)


def planted(table: pandas.DataFrame, share: float, seed: int) -> pandas.DataFrame:
    """Replaces this share of the games from `PLANTED_YEAR` on by games of the last three years."""
    rng = numpy.random.default_rng(seed)
    modern = table[table["date"] >= "2020"]
    table = table[table["date"] < "2017"].reset_index(drop=True)
    is_replaced = (table["date"] >= PLANTED_YEAR) & (rng.random(len(table)) < share)
    drawn = modern.sample(is_replaced.sum(), replace=True, random_state=rng)
    drawn = drawn.assign(date=table["date"][is_replaced].to_numpy())
    return pandas.concat([table[~is_replaced], drawn])


def power(table: pandas.DataFrame) -> None:
    print(f"\n| Games replaced | Runs | Found in {PLANTED_YEAR} | Found in another year |")
    print("|--:|--:|--:|--:|")
    for share in (0, 0.05, 0.1, 0.2, 0.4):
        runs = [turning_points(planted(table, share, seed), seed) for seed in range(PLANTINGS)]
        found = sum(PLANTED_YEAR in points for points in runs)
        others = sum(bool(set(points) - {PLANTED_YEAR}) for points in runs)
        print(f"| {share:.0%} | {PLANTINGS} | {found} | {others} |", flush=True)


def main() -> None:
    data = Path(sys.argv[1])
    professionals = moveweave.open(data / "go/professional.tar.zst", quiet=True)
    masters = moveweave.open(data / "chess/masters.pgn.zst", quiet=True)
    go = table_of(professionals.where("size=19", "date=1990..2022"))
    chess = table_of(masters.where("date=1900..1990"))
    false_alarms({"Professional Go, 1990-2022": go, "Masters, 1900-1990": chess})
    power(go)


if __name__ == "__main__":
    main()
