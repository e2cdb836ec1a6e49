"""Tests the Go paper's claims on communities of moves."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, Final

import moveweave
import numpy as np

from ..claims import Claim, Control, Finding, calibrated, each, positive, statement, untested
from ..lab import Lab, Measured, TooFewGames
from ..planted_networks import Group
from .study import KGS, STUDY, planter

MIN_MEMBERS = 5
RANDOM_DRAWS = 199
METHODS: Final = ("top", "filtered", "ancestry")


@cache
def tactics_by_node(lab: Lab) -> Any:
    """Returns how often each pattern was played, in all and as each tactic, by falling count."""
    moves = lab.database(KGS).network(per_move=True, quiet=True)["moves"]
    sums = moves.group_by("node").aggregate([("node", "count"), ("ko", "sum"), ("edge", "sum")])
    table = sums.to_pandas().dropna().set_index("node").sort_index()
    return table.sort_values("node_count", ascending=False, kind="stable")


def members_of(result: Any) -> list[Any]:
    groups = result.to_pandas("members").groupby("community")["node"]
    return [nodes.to_numpy() for _, nodes in groups if len(nodes) >= MIN_MEMBERS]


class TacticTest:
    """A test of whether some group is richer in a tactic than chance makes the best of many groups.
    For chance, each pattern is replaced by a random one that is about as frequent."""

    def __init__(self, lab: Lab, name: str) -> None:
        table = tactics_by_node(lab)
        self.nodes = table.index
        self.shares = (table[f"{name}_sum"] / table["node_count"]).to_numpy()
        self.rng = np.random.default_rng(0)

    def ranks(self, groups: list[Any]) -> list[Any]:
        if not groups:
            raise TooFewGames
        return [self.nodes.get_indexer(nodes) for nodes in groups]

    def randomized(self, groups: list[Any]) -> list[Any]:
        moved = [(1 + ranks) * self.rng.uniform(0.5, 2, len(ranks)) for ranks in groups]
        return [np.minimum(ranks.astype(int), len(self.nodes) - 1) for ranks in moved]

    def planted(self, groups: list[Any]) -> list[Any]:
        """Returns random groups, the first replaced by ten common patterns of this tactic."""
        return [np.argsort(-self.shares[:5000], kind="stable")[:10], *self.randomized(groups)[1:]]

    def richest(self, groups: list[Any]) -> float:
        """Returns the most patterns of this tactic in any group that consists mostly of them."""
        shares = [self.shares[ranks] for ranks in groups]
        return max((each.sum() for each in shares if each.mean() > 0.5), default=0.0)

    def judge(self, groups: list[Any]) -> Finding:
        ours = self.richest(groups)
        by_chance = [self.richest(self.randomized(groups)) for _ in range(RANDOM_DRAWS)]
        p_value = (1 + sum(each >= ours for each in by_chance)) / (1 + RANDOM_DRAWS)
        return statement(f"{ours:.0f} patterns, p = {p_value:.3f}", p_value < 0.05)


def groups_get_narrower(results: list[Any]) -> Finding:
    tables = [result.to_pandas().query(f"size >= {MIN_MEMBERS}") for result in results]
    focus = [Measured.mean(100 * table["chance"]) for table in tables]
    return positive(each(focus, ".2f"), focus[0] - focus[1], focus[1] - focus[2])


def planted_communities(lab: Lab, size: int, has_hubs: bool) -> list[Any]:
    plant = planter(lab)
    groups = map(Group, plant.spare_nodes(49, size), np.linspace(0.5, 0.95, 49))
    folder = plant.grouped(list(groups), has_hubs)
    return [moveweave.communities(folder, method=method) for method in METHODS]


def most_aligned(run: Callable[..., Any]) -> int:
    """Returns the largest aligned group, ignoring nearly real eigenvectors, which always align."""
    values = run("spectrum", dual=True).to_pandas()
    complex_ones = values["eigenvector"][values["im"].abs() > 0.5 * values["modulus"]]
    groups = run("communities", dual=True, method="angle").to_pandas()
    return int(max(groups["size"][groups["eigenvector"].isin(complex_ones)], default=0))


def angles_claim(lab: Lab) -> Claim:
    """Tests alignment against random networks, since five of 100 components align by chance."""
    plant = planter(lab)

    def planted(*groups: Group) -> int:
        folder = plant.grouped(groups)
        return most_aligned(lambda name, **options: getattr(moveweave, name)(folder, **options))

    def judge(ours: int) -> Finding:
        p_value = (1 + sum(each >= ours for each in by_chance)) / (1 + len(by_chance))
        return statement(f"{ours} components, p = {p_value:.2f}", p_value <= 0.05)

    by_chance = [planted() for _ in range(39)]
    return calibrated(
        "Some complex eigenvectors of G* have their large components in one direction",
        "Largest `angle` group (eigenvalue at least 30° off the real axis)"
        " against 39 random networks, p ≤ 0.05",
        judge,
        most_aligned(lambda name, **options: lab.run(name, KGS, **options)),
        Control("A planted cycle", lambda: planted(Group(plant.spare_nodes(1, 99)[0], 0.6, 3))),
        Control("Another random network", planted),
    )


@STUDY.at("Figures 13-17")
def _communities(lab: Lab) -> Iterator[Claim]:
    """Communities of moves."""
    for dual, matrix, name in ((False, "G", "ko"), (False, "G", "edge"), (True, "G*", "edge")):
        found = members_of(lab.run("communities", KGS, dual=dual))
        tactic = TacticTest(lab, name)
        groups = tactic.ranks(found)
        yield calibrated(
            f"Ancestry in {matrix} finds a group of `{name}` moves",
            "More such patterns than in random groups of similar frequency, p < 0.05",
            tactic.judge,
            groups,
            Control("A planted group of 10", partial(tactic.planted, groups)),
            Control("Random groups", partial(tactic.randomized, groups)),
        )

    yield calibrated(
        "Groups narrow from `top` to `filtered` to `ancestry`",
        "Their percentage of all links falls, by two errors",
        groups_get_narrower,
        [lab.run("communities", KGS, method=method) for method in METHODS],
        Control("Groups of 10 around hubs", lambda: planted_communities(lab, 10, True)),
        Control("Groups of 45 without hubs", lambda: planted_communities(lab, 45, False)),
    )
    yield angles_claim(lab)
    yield untested(
        "An eigenvector revealed a fake game",
        "We lack that game; see [our own fakes](index.md#fake-games)",
    )
