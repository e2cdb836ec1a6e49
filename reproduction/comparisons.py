"""Prints the tables of docs/results/reliability.md on the false alarms and power of `compare`.

Usage: python -m reproduction.comparisons DATA
"""

import random
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import moveweave
import pandas

from .splits import names, split_players

SPLITS = 100
SPLITS_OF_6D = 300
PLANTINGS = 10
INVASION = "Q16 R17"
# A player with this many games has the 500 moves that `compare` requires for a vote.
MIN_GAMES = 5


def lists_anything(result: moveweave.Result) -> bool:
    return len(result["distinctive"]) + len(result["distinctive_lines"]) > 0


def moves_of_random_players(games: moveweave.Database, seed: int) -> moveweave.Result:
    """Compares all the moves of half the players with those of the others."""
    players = names(games)
    chosen = set(random.Random(seed).sample(players, round(len(players) / 2)))
    renamed = [f"{'a' if name in chosen else 'b'} {name}" for name in players]
    with tempfile.TemporaryDirectory() as folder:
        aliases = Path(folder) / "aliases.csv"
        pandas.DataFrame({"name": players, "same_as": renamed}).to_csv(aliases, index=False)
        return games.compare(
            aliases=aliases,
            a_moves_by="player=a *",
            b_moves_by="player=b *",
            permutations=1,
            quiet=True,
        )


def games_of_random_players(games: moveweave.Database, seed: int) -> moveweave.Result:
    a, b = split_players(games, seed)
    return moveweave.compare(a, vs=b, permutations=1, quiet=True)


def false_listings(kgs: moveweave.Database) -> None:
    print("| Random groups | Alarm | Splits | Alarms |\n|---|---|--:|--:|")
    games = kgs.where("handicap=0", "date=2015|2019")
    ways: dict[str, Callable[[int], moveweave.Result]] = {
        "The moves of each half of the players": partial(moves_of_random_players, games),
        "The games within each half of the players": partial(games_of_random_players, games),
    }
    for way, compare in ways.items():
        alarms = sum(lists_anything(compare(seed)) for seed in range(SPLITS))
        print(f"| {way} | Anything is listed | {SPLITS} | {alarms} |", flush=True)


def false_verdicts(kgs: moveweave.Database) -> None:
    games = kgs.where("rank=6d")
    keys = ["file", "game_index"]
    table = games.games().to_pandas().set_index(keys).drop(columns="tags")

    def by_busier_player(seed: int) -> tuple[Any, Any]:
        half = games.half_of_players(seed).games().to_pandas().set_index(keys).index
        parts = table.loc[half], table.drop(half)
        a, b = (part.sample(400, random_state=seed).reset_index(drop=True) for part in parts)
        return a, b

    ways: dict[str, Callable[[int], tuple[Any, Any]]] = {
        "6d games, split by their more active player": by_busier_player,
        "6d games within each half of the players": partial(split_players, games),
    }
    for way, split in ways.items():
        summaries = [
            moveweave.compare(a, vs=b, sample=400, permutations=199, seed=seed, quiet=True).summary
            for seed in range(SPLITS_OF_6D)
            for a, b in [split(seed)]
        ]
        for key in ("p_value_players", "p_value"):
            alarms = sum(summary[key] < 0.05 for summary in summaries)
            print(f"| {way} | `{key}` < 0.05 | {len(summaries)} | {alarms} |", flush=True)


def early_invasions(kgs: moveweave.Database) -> list[tuple[str, Any]]:
    """Returns the invader's colour and the moves of each 2019 game with the 3-3 invasion."""
    games = kgs.where("handicap=0", "date=2019")
    keys = ["file", "game_index"]
    hits = games.search(f"corner={INVASION}", quiet=True).to_pandas("hits").drop_duplicates(keys)
    found = hits[[*keys, "ply"]].merge(games.games().to_pandas(), on=keys)
    return [("black" if game.ply % 2 else "white", game.moves) for game in found.itertuples()]


def with_habit(
    games: moveweave.Database, invasions: list[tuple[str, Any]], strength: float, seed: int
) -> Any:
    """Makes one regular player in ten swap the share `strength` of their games for invasions."""
    rng = random.Random(seed)
    table = games.games().to_pandas()[["black", "white", "moves"]]
    counts = pandas.concat([table["black"], table["white"]]).value_counts()
    regulars = sorted(counts.index[counts >= MIN_GAMES])

    new_games = []
    for player in rng.sample(regulars, len(regulars) // 10):
        for side in ("black", "white"):
            for game in table.index[table[side] == player]:
                if rng.random() < strength:
                    # The old game stays for the opponent's sake, but loses this player's name.
                    table.loc[game, side] = None
                    color, moves = rng.choice(invasions)
                    new_games.append({color: player, "moves": moves})
    return pandas.concat([table, pandas.DataFrame(new_games)], ignore_index=True).assign(size=19)


def planted_habits(kgs: moveweave.Database) -> None:
    strengths = (0.0, 0.1, 0.25, 0.5)
    headings = " | ".join(f"{strength:.0%} replaced" for strength in strengths)
    print(f"| Even games of | Voting players in each group | {headings} |\n|---{'|--:' * 5}|")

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
    false_listings(database)
    false_verdicts(database)
