"""Splits the players of a database into random groups."""

import random

import moveweave


def names(games: moveweave.Database) -> list[str]:
    """Returns the players' names that a condition can match exactly: those without `|` or `*`."""
    players = games.players(quiet=True)["players"]["player"].to_pylist()
    return [name for name in players if not {"|", "*"} & set(name)]


def split_players(
    games: moveweave.Database, seed: int
) -> tuple[moveweave.Database, moveweave.Database]:
    """Returns the games within a random half of the players, and those within the other half."""
    players = names(games)
    chosen = "|".join(random.Random(seed).sample(players, max(1, round(len(players) / 2))))
    return games.where(f"black={chosen}", f"white={chosen}"), games.where(f"player!={chosen}")
