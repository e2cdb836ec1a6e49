"""Tests the Go paper's claims on network sizes, pattern frequencies, links and rankings."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import moveweave
import numpy as np

from ..claims import (
    Claim,
    Control,
    Finding,
    calibrated,
    each,
    number,
    positive,
    statement,
    untested,
)
from ..lab import Lab, Measured, known
from ..planted_networks import zipf
from .study import KGS, PATTERNS, STUDY, links_a_game, network, planter, stones

# The `atari` links are also fitted over these ranges, whose ends are exponents of 2.
LINK_RANGES = [(7, 15), (9, 17), (7, 20), (10, 20), (12, 20)]


def slope(result: Any, name: str) -> float | None:
    found: float | None = (result.summary[name] or {}).get("slope")
    return found


def slopes(lab: Lab, command: str, pattern: str, names: list[str]) -> list[Measured]:
    def figures(result: Any) -> list[float | None]:
        return [slope(result, name) for name in names]

    return lab.over_players(figures, command, KGS, pattern=pattern)


@cache
def network_slopes(lab: Lab, pattern: str) -> list[Measured]:
    return slopes(lab, "network", pattern, ["frequency_slope", "in_links_slope", "out_links_slope"])


@cache
def planted_summary(lab: Lab, command: str, pattern: str, into: float, out: float) -> Any:
    """Runs `command` on a network whose links in and out fall with the rank by these slopes."""
    plant = planter(lab, pattern)
    folder = plant.weighted(zipf(len(plant.nodes), into), zipf(len(plant.nodes), out))
    return getattr(moveweave, command)(folder, quiet=True).summary


def planted_slope(lab: Lab, command: str, pattern: str, name: str, by_rank: float) -> float:
    return known(
        (planted_summary(lab, command, pattern, by_rank, by_rank)[name] or {}).get("slope")
    )


def by_rank(density_slope: float) -> float:
    return 1 / (density_slope + 1)


@STUDY.at("Section II")
def _sizes(lab: Lab) -> Iterator[Claim]:
    """The sizes of the three networks."""

    def equals(paper: int, found: int) -> Finding:
        return statement(f"{found:,}", found == paper)

    def classes(games: Any, pattern: Any) -> int:
        return int(moveweave.network(games, pattern=pattern).summary["nodes"])

    one_game = moveweave.go_games(["Q16 R14"])
    for pattern, paper, other in zip(
        PATTERNS, (1107, 2051, 193_995), ("atari", "square", "atari"), strict=True
    ):
        yield calibrated(
            f"Nodes of `{pattern}`",
            "Equal",
            partial(equals, paper),
            network(lab, pattern).summary["nodes"],
            Control("Other games", partial(classes, one_game, pattern)),
            Control(f"The rules of `{other}`", partial(classes, one_game, other)),
            f"{paper:,}",
        )
    yield links_a_game(lab, "Links per game", 26_116_006, ".1f")

    found = [network(lab, pattern).summary for pattern in PATTERNS]
    cause = f"Not comparable, as we have {found[0]['games']:,} games: "
    distinct = each([summary["distinct_links"] for summary in found], ",")
    yield untested("Distinct links", cause + distinct, "558,190; 852,578; 7,405,395")
    unseen = found[2]["nodes"] - found[2]["nodes_seen"]
    yield untested("Diamond patterns that are never played", f"{cause}{unseen:,}", "96,771")


@STUDY.at("Figures 1, 2")
def _frequencies(lab: Lab) -> Iterator[Claim]:
    """Zipf's law of patterns."""
    for pattern, paper in zip(PATTERNS, (-1.0, -1.02, -0.94), strict=True):
        planted = partial(planted_slope, lab, "merge", pattern, "frequency_slope")
        ours = network_slopes(lab, pattern)[0]
        yield number(f"Slope of frequency against rank, `{pattern}`", paper, ours, planted)

    def judge(nodes: Any) -> Finding:
        top = Measured.mean(stones(nodes.nlargest(30, "count")["pattern"]))
        overall = Measured(np.average(stones(nodes["pattern"]), weights=nodes["count"]))
        return positive(f"{top:.1f} against {overall:.1f}", overall - top)

    def reassigned(fewest_first: bool) -> Any:
        order = stones(nodes["pattern"]).sort_values(ascending=fewest_first, kind="stable").index
        return nodes.loc[order].assign(count=np.sort(nodes["count"])[::-1])

    nodes = network(lab).to_pandas()
    yield calibrated(
        "The 30 most played patterns have fewer stones than average",
        "By two errors",
        judge,
        nodes,
        Control("Emptiest patterns made most common", lambda: reassigned(True)),
        Control("Fullest made most common", lambda: reassigned(False)),
    )


def slopes_over_ranges(result: Any) -> str:
    bins = result.to_pandas("link_distribution").query("direction == 'in'")
    found = []
    for low, high in LINK_RANGES:
        inside = bins[bins["from"].between(2**low, 2**high, inclusive="left")]
        if len(inside) > 2:
            middles = np.sqrt(inside["from"] * (2.0 * inside["from"] - 1))
            fitted = np.polyfit(np.log(middles), np.log(inside["density"]), 1)[0]
            found.append(f"{fitted:.2f} over {2**low:,} to {2**high:,}")
    return "; ".join(found)


@STUDY.at("Figure 3")
def _links(lab: Lab) -> Iterator[Claim]:
    """The distributions of links."""

    def planted(pattern: str, name: str, value: float) -> float:
        return planted_slope(lab, "merge", pattern, name, by_rank(value))

    def planted_pair(pattern: str, into: float, out: float) -> list[float]:
        summary = planted_summary(lab, "merge", pattern, by_rank(into), by_rank(out))
        return [known((summary[f"{way}_links_slope"] or {}).get("slope")) for way in ("in", "out")]

    def judge(pair: list[float]) -> Finding:
        apart = abs(pair[0] - pair[1])
        return statement(f"{apart:.3f} apart", apart < 0.1)

    for pattern, paper in (("atari", -1.47), ("diamond", -1.69)):
        network(lab, pattern)
        _, into, out = network_slopes(lab, pattern)
        text = f"Slope of the density of incoming links, `{pattern}`"
        yield number(text, paper, into, partial(planted, pattern, "in_links_slope"))
        text = "Slope for outgoing links"
        yield number(text, paper, out, partial(planted, pattern, "out_links_slope"))
        if pattern == "atari":
            ranges = slopes_over_ranges(network(lab, pattern))
            yield untested("Slope for incoming links over other ranges", ranges, "No range given")
        yield calibrated(
            "Incoming and outgoing links are distributed alike",
            "Slopes within 0.1",
            judge,
            [into.value, out.value],
            Control("Planted equal", partial(planted_pair, pattern, paper, paper)),
            Control("Planted 0.6 apart", partial(planted_pair, pattern, paper, paper - 0.6)),
        )


@cache
def blurred_ranks(lab: Lab, pattern: str, into: float, out: float) -> Any:
    """Ranks a network whose links follow its counts, apart from log-normal noise."""
    plant = planter(lab, pattern)
    counts = zipf(len(plant.nodes), -1.0)
    folder = plant.weighted(plant.blurred(counts, into), plant.blurred(counts, out), counts)
    return moveweave.rank(folder).to_pandas()


def spearman(table: Any, first: str, second: str) -> float:
    return known(table[[first, second]].corr("spearman").iloc[0, 1])


def rankings_correlate(tables: list[Any]) -> Finding:
    rhos = [spearman(table.head(20_000), "pagerank", "cheirank") for table in tables]
    return statement(each(rhos, ".3f"), min(rhos) > 0.5 and rhos[2] == min(rhos))


def tops_are_frequent(table: Any) -> Finding:
    most_played = table.nlargest(30, "count").index
    shared = [
        len(table.nlargest(30, name).index.intersection(most_played))
        for name in ("pagerank", "cheirank")
    ]
    return statement(each(shared, "d"), min(shared) > 15)


def count_correlations(table: Any) -> list[float]:
    """Correlates both rankings with the count over the most played nodes, which favours neither."""
    return [
        spearman(table.nlargest(1000, "count"), name, "count") for name in ("pagerank", "cheirank")
    ]


@STUDY.at("Figures 4-7")
def _rankings(lab: Lab) -> Iterator[Claim]:
    """PageRank and CheiRank."""
    for pattern, paper in (("atari", -1.03), ("diamond", -0.89)):
        names = ["pagerank_slope", "cheirank_slope"]
        texts = [f"Slope of PageRank, `{pattern}`", "Slope of CheiRank"]
        for text, name, ours in zip(texts, names, slopes(lab, "rank", pattern, names), strict=True):
            yield number(text, paper, ours, partial(planted_slope, lab, "rank", pattern, name))

    def blurred(*spreads: float) -> list[Any]:
        pairs = zip(PATTERNS, spreads, strict=True)
        return [blurred_ranks(lab, pattern, spread, spread) for pattern, spread in pairs]

    tables = [lab.run("rank", KGS, pattern=pattern).to_pandas() for pattern in PATTERNS]
    yield calibrated(
        "PageRank and CheiRank correlate strongly, least so in `diamond`",
        "Spearman over 0.5 in the top 20,000",
        rankings_correlate,
        tables,
        Control("Noisiest links in `diamond`", lambda: blurred(0.1, 0.1, 0.4)),
        Control("Very noisy links", lambda: blurred(2, 2, 2)),
    )
    yield calibrated(
        "Both rankings' top 30 resemble the 30 most played patterns",
        "Over half are shared",
        tops_are_frequent,
        tables[2],
        Control("Links that follow the counts", lambda: blurred_ranks(lab, "diamond", 0.4, 0.4)),
        Control("Very noisy links", lambda: blurred_ranks(lab, "diamond", 2, 2)),
    )

    def lead(result: Any) -> list[float | None]:
        pagerank, cheirank = count_correlations(result.to_pandas())
        return [cheirank - pagerank]

    def judge(table: Any) -> Finding:
        rhos = count_correlations(table)
        return positive(each(rhos, ".3f"), ours.at(rhos[1] - rhos[0]))

    (ours,) = lab.over_players(lead, "rank", KGS, pattern="diamond")
    yield calibrated(
        "PageRank follows frequency less closely than CheiRank does",
        "Spearman in the top 1,000, by two errors",
        judge,
        tables[2],
        Control("Noisy incoming links", lambda: blurred_ranks(lab, "diamond", 0.4, 0.1)),
        Control("Noisy outgoing links", lambda: blurred_ranks(lab, "diamond", 0.1, 0.4)),
    )
