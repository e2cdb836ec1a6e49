"""Tests the Go paper's claims on levels of play and on phases of the game."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import moveweave
import numpy as np

from ..claims import Claim, Control, Finding, calibrated, each, positive, statement, untested
from ..lab import Lab, Measured, TooFewGames, known
from ..planted_networks import CORE_NODES, Group, Planter, zipf
from ..splits import split_players
from .study import KGS, STUDY, links_a_game, network, planted_gap, planter, stones

# Each phase has the paper's numbers of links and of distinct links.
PHASES = {
    "first:50": (6_155_936, 613_953),
    "middle:50": (6_460_771, 2_070_305),
    "last:50": (5_947_467, 3_182_771),
}


def r_exceeds_chance(summary: dict[str, Any]) -> Finding:
    chance = Measured.of(summary["r_null_mean"], summary["r_null_sd"])
    return positive(f"{summary['r']:.3f} against {chance:.3f}", Measured(summary["r"]) - chance)


def players_differ(summary: dict[str, Any]) -> Finding:
    p_value = known(summary["p_value_players"])
    return statement(f"p = {p_value:.3f}", p_value < 0.05)


@STUDY.at("Figures 18, 19")
def _levels(lab: Lab) -> Iterator[Claim]:
    """Levels differ."""
    yield untested(
        "Network distance r between 1d and 9d",
        "The database has no games between 1d players",
        "1.33",
    )

    @cache
    def against_other_6d(condition: str) -> Any:
        games = lab.database(KGS, "rank=6d")
        group_a, group_b = split_players(games, seed=0)
        chosen = group_b.where(condition).sample(ours["games_per_group"])
        return moveweave.compare(group_a, vs=chosen, quiet=True).summary

    ours = lab.run("compare", KGS, a="rank=6d", b="rank=9d").summary
    true = Control("6d against long 6d games", lambda: against_other_6d("moves=250.."))
    false = Control("Against other 6d players", lambda: against_other_6d("rank=6d"))
    size = ours["games_per_group"]
    text = f"Between 6d and 9d ({size:,} games each), r is larger than within a rank"
    yield calibrated(text, "By two errors", r_exceeds_chance, ours, true, false)
    test = "Shuffling players, p < 0.05"
    yield calibrated("6d and 9d players differ", test, players_differ, ours, true, false)


def planters(lab: Lab) -> list[Planter]:
    return [planter(lab, phase=window) for window in PHASES]


def distinct_links_claim(lab: Lab) -> Claim:
    def planted(*slopes: float) -> list[Any]:
        weights = [
            zipf(len(plant.nodes), slope)
            for plant, slope in zip(planters(lab), slopes, strict=True)
        ]
        pairs = zip(planters(lab), weights, strict=True)
        return [moveweave.merge(plant.weighted(each, each), quiet=True) for plant, each in pairs]

    def judge(networks: list[Any]) -> Finding:
        distinct = [result.summary["distinct_links"] for result in networks]
        return statement(each(distinct, ","), all(a < b for a, b in pairwise(distinct)))

    return calibrated(
        "Distinct links rise from phase to phase",
        "In that order",
        judge,
        [network(lab, phase=window) for window in PHASES],
        Control("Ever flatter frequencies", lambda: planted(-1.4, -1.2, -1.0)),
        Control("Ever steeper", lambda: planted(-1.0, -1.2, -1.4)),
        each([distinct for _, distinct in PHASES.values()], ","),
    )


def radius(result: Any) -> float:
    return float(abs(result.eigenvalues[-1]))


def planted_radius(plant: Planter, value: float) -> float:
    groups = map(Group, plant.spare_nodes(49, 10), np.linspace(value, value + 0.2, 49))
    return radius(moveweave.spectrum(plant.grouped(list(groups)), count=50))


def fourth_vector_stones(result: Any) -> float | None:
    top = result.to_pandas("eigenvectors").query("eigenvector == 4").head(30)
    found: float = stones(top["pattern"]).mean()
    return found


def planted_stones(plant: Planter, count: float) -> float | None:
    spare = plant.table[CORE_NODES:]
    nodes = spare["node"][stones(spare["pattern"]) == count].to_numpy()[:90]
    if len(nodes) < 90:
        raise TooFewGames
    groups = map(Group, np.split(nodes, 3), (0.9, 0.8, 0.7))
    return fourth_vector_stones(moveweave.spectrum(plant.grouped(list(groups)), count=4))


@STUDY.at("Figures 20, 21")
def _phases(lab: Lab) -> Iterator[Claim]:
    """The phases of the game."""
    for window, (links, _) in PHASES.items():
        yield links_a_game(lab, f"Links per game, `{window}`", links, ".1f", phase=window)
    yield distinct_links_claim(lab)

    def figures(result: Any) -> list[float | None]:
        return [result.summary["gap"], radius(result), fourth_vector_stones(result)]

    def control(real: Any, measure: Any, *values: float) -> Control[Any]:
        def make() -> list[Measured]:
            triples = zip(real, planters(lab), values, strict=True)
            return [ours.at(measure(plant, value)) for ours, plant, value in triples]

        return Control(f"Planted {each(values, 'g')}", make)

    by_phase = [lab.over_players(figures, "spectrum", KGS, phase=at, count=50) for at in PHASES]
    gaps, radii, filled = zip(*by_phase, strict=True)
    yield calibrated(
        "The gap is smallest in the first phase",
        "By two errors",
        lambda found: positive(each(found, ".3f"), found[1] - found[0], found[2] - found[0]),
        gaps,
        control(gaps, planted_gap, 0.05, 0.3, 0.3),
        control(gaps, planted_gap, 0.3, 0.3, 0.05),
    )
    yield calibrated(
        "Eigenvalues spread furthest in the last phase",
        "Modulus of the 50th, by two errors",
        lambda found: positive(each(found, ".3f"), found[2] - found[0], found[2] - found[1]),
        radii,
        control(radii, planted_radius, 0.4, 0.4, 0.6),
        control(radii, planted_radius, 0.6, 0.4, 0.4),
    )
    yield calibrated(
        "The fourth eigenvector's patterns have more stones from phase to phase",
        "The mean of its top 30, by two errors",
        lambda found: positive(each(found, ".1f"), found[1] - found[0], found[2] - found[1]),
        filled,
        control(filled, planted_stones, 3, 6, 10),
        control(filled, planted_stones, 9, 6, 3),
    )
