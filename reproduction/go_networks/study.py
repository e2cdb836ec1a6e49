"""Holds the constants and helpers that the tests of the Go paper share."""

from typing import Any

import moveweave

from ..claims import Claim, Study, number
from ..lab import Lab
from ..planted_networks import Group, Planter, games_with_links

KGS = "go/kgs"
PATTERNS = ("square", "atari", "diamond")
PAPER_GAMES = 135_663

STUDY = Study(
    "Go networks",
    f"The paper has {PAPER_GAMES:,} KGS games. Ours, `{KGS}`, come from the same site, but are"
    " fewer and mostly from other years. The paper does not give the ranges of its fits. Three"
    " figures in a cell are usually for `square`, `atari` and `diamond`, or for the three phases.",
)


def network(lab: Lab, pattern: str = "diamond", **options: Any) -> Any:
    return lab.run("network", KGS, pattern=pattern, **options)


def planter(lab: Lab, pattern: str = "diamond", **options: Any) -> Planter:
    return Planter(lab, network(lab, pattern, **options))


def stones(patterns: Any) -> Any:
    return patterns.str.count("[XOxo]")


def links_a_game(lab: Lab, text: str, paper_links: int, style: str, **options: Any) -> Claim:
    def figure(result: Any) -> float:
        return float(result.summary["links"] / result.summary["games"])

    def planted(value: float) -> float:
        games = games_with_links(lab, network(lab, **options).summary["games"], value)
        return figure(games.network(**options))

    (ours,) = lab.over_players(
        lambda result: [figure(result)], "network", KGS, pattern="diamond", **options
    )
    return number(text, paper_links / PAPER_GAMES, ours, planted, style)


def planted_gap(plant: Planter, gap: float, dual: bool = False) -> float | None:
    (members,) = plant.spare_nodes(1, 30)
    folder = plant.grouped([Group(members, 1 - gap)], fills=True)
    found: float | None = moveweave.spectrum(folder, count=2, dual=dual).summary["gap"]
    return found
