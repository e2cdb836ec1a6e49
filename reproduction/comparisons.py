"""Prints the tables of docs/compare.md on how often `compare` errs, and what it can find.

Usage: python -m reproduction.comparisons DATA
"""

import random
import statistics
import sys
from pathlib import Path
from typing import Any

import moveweave
import pandas

from .splits import split_players

SPLITS = 100
SPLITS_OF_6D = 300
PLANTINGS = 10
INVASION = "Q16 R17"
# A player with so many games has the 500 moves for a vote.
FEWEST_GAMES = 5


def lists_anything(a: moveweave.Database, b: moveweave.Database) -> bool:
    result = moveweave.compare(a, vs=b, permutations=1, quiet=True)
    return len(result["distinctive"]) + len(result["distinctive_lines"]) > 0


def false_alarms(kgs: moveweave.Database) -> None:
    print("| Players split at random | Alarm | Splits | With it |\n|---|---|--:|--:|")
    games = kgs.where("handicap=0", "date=2015|2019")
    for share, parts in ((0.5, "in halves"), (0.3, "3 to 7")):
        alarms = sum(lists_anything(*split_players(games, seed, share)) for seed in range(SPLITS))
        cells = f"Even games of 2015 and 2019, {parts} | Any pattern, reply or line is listed"
        print(f"| {cells} | {SPLITS} | {alarms} |", flush=True)

    games = kgs.where("rank=6d")
    summaries = [
        moveweave.compare(a, vs=b, sample=400, permutations=199, seed=seed, quiet=True).summary
        for seed in range(SPLITS_OF_6D)
        for a, b in [split_players(games, seed)]
    ]
    for key in ("p_value_players", "p_value"):
        values = [summary[key] for summary in summaries if summary[key] is not None]
        alarms = sum(value < 0.05 for value in values)
        print(f"| 6d games, 400 a group | `{key}` < 0.05 | {len(values)} | {alarms} |")


def early_invasions(kgs: moveweave.Database) -> list[tuple[str, Any]]:
    """Games of 2019 with that joseki, each with the colour that invaded."""
    games = kgs.where("handicap=0", "date=2019")
    place = ["file", "game_index"]
    hits = games.search(f"corner={INVASION}", quiet=True).to_pandas("hits").drop_duplicates(place)
    found = hits[[*place, "ply"]].merge(games.games().to_pandas(), on=place)
    return [("black" if game.ply % 2 else "white", game.moves) for game in found.itertuples()]


def with_habit(
    games: moveweave.Database, invasions: list[tuple[str, Any]], strength: float, seed: int
) -> Any:
    """One regular player in ten exchanges this share of their games for ones with the joseki."""
    rng = random.Random(seed)
    table = games.games().to_pandas()[["black", "white", "moves"]]
    counts = pandas.concat([table["black"], table["white"]]).value_counts()
    regulars = sorted(counts.index[counts >= FEWEST_GAMES])

    new_games = []
    for player in rng.sample(regulars, len(regulars) // 10):
        for side in ("black", "white"):
            for game in table.index[table[side] == player]:
                if rng.random() < strength:
                    # The old game stays, for the opponent's sake, without the player's name.
                    table.loc[game, side] = None
                    color, moves = rng.choice(invasions)
                    new_games.append({color: player, "moves": moves})
    return pandas.concat([table, pandas.DataFrame(new_games)], ignore_index=True).assign(size=19)


def planted_habits(kgs: moveweave.Database) -> None:
    strengths = (0.1, 0.25, 0.5, 1.0)
    heads = " | ".join(f"{strength:.0%} of their games" for strength in strengths)
    print(f"| Even games of | Players with a vote, a group | {heads} |\n|---{'|--:' * 5}|")

    invasions = early_invasions(kgs)
    for years in ("2015..2016", "2000..2016"):
        games = kgs.where("handicap=0", f"date={years}")
        voters, found = [], dict.fromkeys(strengths, 0)
        for seed in range(PLANTINGS):
            a, b = split_players(games, seed)
            for strength in strengths:
                changed = with_habit(b, invasions, strength, seed)
                result = moveweave.compare(
                    a, vs=changed, keep_repeats=True, permutations=1, quiet=True
                )
                lines = result.to_pandas("distinctive_lines").query("more_in == 'b'")
                found[strength] += INVASION in set(lines["line"])
                voters += result.summary["players_with_enough_moves"]
        cells = " | ".join(f"{times} of {PLANTINGS}" for times in found.values())
        print(f"| {years} | {statistics.mean(voters):.0f} | {cells} |", flush=True)


if __name__ == "__main__":
    database = moveweave.open(Path(sys.argv[1]) / "go/kgs", quiet=True)
    planted_habits(database)
    print()
    false_alarms(database)
