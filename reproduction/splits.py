"""Random groups of players, between which no test should find a difference."""

import random

import moveweave


def names(games: moveweave.Database) -> list[str]:
    """Those that a condition can name."""
    players = games.players(quiet=True)["players"]["player"].to_pylist()
    return [name for name in players if not {"|", "*"} & set(name)]


def any_of(players: list[str]) -> str:
    return "|".join(players)


def split_players(
    games: moveweave.Database, seed: int, share: float = 0.5
) -> tuple[moveweave.Database, moveweave.Database]:
    """The games within a random `share` of the players, and those within the others."""
    players = names(games)
    chosen = any_of(random.Random(seed).sample(players, max(1, round(share * len(players)))))
    return games.where(f"black={chosen}", f"white={chosen}"), games.where(f"player!={chosen}")
