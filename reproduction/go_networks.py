"""Kandiah, Georgeot and Giraud, figure by figure."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .claims import Claim, Study, number, positive, statement, untested
from .lab import Lab, Measured

KGS = "go/kgs"
PATTERNS = ("square", "atari", "diamond")
PAPER_GAMES = 135_663
PHASES = {
    "first": (6_155_936, 613_953),
    "middle": (6_460_771, 2_070_305),
    "last": (5_947_467, 3_182_771),
}

STUDY = Study(
    "Go networks",
    f"The paper has {PAPER_GAMES:,} KGS games. Ours come from the same site, but are fewer and"
    " mostly of other years. It gives no range for any fit, and the slopes of the two small"
    " networks' links depend much on the range.",
)


def slope(result: Any, name: str) -> Measured:
    fit = result.summary[name] or {}
    return Measured.of(fit.get("slope"), fit.get("error"))


def each(values: list[Any], style: str) -> str:
    return "; ".join(format(value, style) for value in values)


def stones(patterns: Any) -> Any:
    return patterns.str.count("[XOxo]")


def spectrum(lab: Lab, pattern: str, dual: bool = False) -> Any:
    count = lab.eigenpairs if pattern == "diamond" else "all"
    return lab.run("spectrum", KGS, pattern=pattern, count=count, dual=dual)


def links_a_game(result: Any) -> float:
    return float(result.summary["links"] / result.summary["games"])


@STUDY.at("Section II")
def _sizes(lab: Lab) -> Iterator[Claim]:
    """The sizes of the three networks."""
    for pattern, classes in zip(PATTERNS, (1107, 2051, 193_995), strict=True):
        found = lab.run("network", KGS, pattern=pattern).summary["nodes"]
        yield statement(
            f"Classes of `{pattern}`, exactly", f"{found:,}", found == classes, f"{classes:,}"
        )
    ours = lab.with_halves(links_a_game, "network", KGS, pattern="diamond")
    yield number("Links a game", 26_116_006 / PAPER_GAMES, ours, ".1f")
    found = [lab.run("network", KGS, pattern=pattern).summary for pattern in PATTERNS]
    cause = f"They grow with the games, and we have {found[0]['games']:,}: "
    distinct, unseen = (
        [summary["distinct_links"] for summary in found],
        found[2]["nodes"] - found[2]["nodes_seen"],
    )
    yield untested("Distinct links", cause + each(distinct, ","), "558,190; 852,578; 7,405,395")
    yield number("Diamond patterns that are never played", 96_771, Measured(unseen), ",")


@STUDY.at("Figures 1, 2")
def _frequencies(lab: Lab) -> Iterator[Claim]:
    """Zipf's law of patterns."""
    for pattern, paper in zip(PATTERNS, (-1.0, -1.02, -0.94), strict=True):
        ours = slope(lab.run("network", KGS, pattern=pattern), "frequency_slope")
        yield number(f"Slope of frequency against rank, `{pattern}`", paper, ours)
    nodes = lab.run("network", KGS, pattern="diamond").to_pandas()
    top = Measured.mean(stones(nodes.nlargest(30, "count")["pattern"]))
    overall = Measured(np.average(stones(nodes["pattern"]), weights=nodes["count"]))
    text = "The 30 most played patterns have fewer stones than the average move's"
    yield positive(text, f"{top:.1f} against {overall:.1f}", overall - top)


@STUDY.at("Figure 3")
def _links(lab: Lab) -> Iterator[Claim]:
    """The distributions of links."""
    for pattern, paper in (("atari", -1.47), ("diamond", -1.69)):
        network = lab.run("network", KGS, pattern=pattern)
        into, out = slope(network, "in_links_slope"), slope(network, "out_links_slope")
        yield number(f"Slope of the density of incoming links, `{pattern}`", paper, into)
        yield number("The same of outgoing links", paper, out)
        text = "In and out are symmetric: the slopes are within 0.1, where the Web's are 0.6 apart"
        yield statement(text, f"{abs((into - out).value):.3f} apart", abs((into - out).value) < 0.1)


@STUDY.at("Figures 4-7")
def _rankings(lab: Lab) -> Iterator[Claim]:
    """PageRank and CheiRank."""
    for pattern, paper in (("atari", -1.03), ("diamond", -0.89)):
        ranked = lab.run("rank", KGS, pattern=pattern)
        yield number(f"Slope of PageRank, `{pattern}`", paper, slope(ranked, "pagerank_slope"))
        yield number("The same of CheiRank", paper, slope(ranked, "cheirank_slope"))
    tables = [lab.run("rank", KGS, pattern=pattern).to_pandas() for pattern in PATTERNS]
    ties = [
        table.head(20_000)[["pagerank", "cheirank"]].corr("spearman").iloc[0, 1] for table in tables
    ]
    text = (
        "The two rankings correlate strongly (Spearman over 0.5, top 20,000),"
        " and least in `diamond`"
    )
    yield statement(text, each(ties, ".3f"), min(ties) > 0.5 and ties[2] == min(ties))
    table, names = tables[2], ("pagerank", "cheirank")
    shared = [
        len(table.nlargest(30, name).index.intersection(table.nlargest(30, "count").index))
        for name in names
    ]
    yield statement(
        "Most of each top 30 is among the 30 most played", each(shared, "d"), min(shared) > 15
    )
    ties = [table.head(1000)[[name, "count"]].corr("spearman").iloc[0, 1] for name in names]
    text = "PageRank follows frequency less closely than CheiRank does (Spearman, top 1,000)"
    yield statement(text, each(ties, ".3f"), ties[0] < ties[1])


@STUDY.at("Figure 8")
def _gaps(lab: Lab) -> Iterator[Claim]:
    """The spectral gaps."""
    for dual, matrix in ((False, "G"), (True, "G*")):
        gaps = [
            lab.with_halves(
                lambda result: result.summary["gap"],
                "spectrum",
                KGS,
                pattern=pattern,
                count=2,
                dual=dual,
            )
            for pattern in PATTERNS
        ]
        text = f"{matrix} has a gap in all three networks, and a smaller one in `diamond`"
        yield positive(text, each(gaps, ".3f"), gaps[0] - gaps[2], gaps[1] - gaps[2], gaps[2])


@STUDY.at("Figures 9, 10")
def _eigenvectors(lab: Lab) -> Iterator[Claim]:
    """The spread of eigenvectors."""
    leading = spectrum(lab, "diamond").to_pandas("eigenvectors").query("2 <= eigenvector <= 200")
    most = leading.groupby("eigenvector").head(10)["node"].value_counts().iloc[0]
    text = "Eigenvectors share nodes: one is in the top ten of over a tenth of the first 200"
    yield statement(text, f"In {most}", most > 20)
    for pattern, count in zip(PATTERNS, (221, 410, 999), strict=True):
        forward, dual = (
            spectrum(lab, pattern, dual).to_pandas()["ipr"].head(count) for dual in (False, True)
        )
        means = [Measured.mean(forward), Measured.mean(dual)]
        if pattern == "diamond":
            text = (
                "In `diamond` an eigenvector lies on a few dozen nodes (median IPR from 12 to 100)"
            )
            yield statement(text, f"{forward.median():.0f}", 12 <= forward.median() <= 100)
        yield positive(
            f"The mean IPR of G exceeds that of G*, `{pattern}`",
            each(means, ".1f"),
            means[0] - means[1],
        )
        spreads = [forward.std(), dual.std()]
        yield statement(
            "So does its standard deviation", each(spreads, ".1f"), spreads[0] > spreads[1]
        )


@STUDY.at("Figures 11, 12")
def _eigenvalues(lab: Lab) -> Iterator[Claim]:
    """The eigenvalues that the paper names."""
    named = {
        False: (-0.618, 0.185 + 0.5739j, 0.5651, -0.4380),
        True: (-0.6023, 0.1743 + 0.5365j, -0.4511, -0.4021),
    }
    for dual, values in named.items():
        ours = spectrum(lab, "diamond", dual).eigenvalues[:50]
        nearest = [ours[np.abs(ours - value).argmin()] for value in values]
        holds = all(abs(a - b) < 0.05 * abs(b) for a, b in zip(nearest, values, strict=True))
        shown = [
            each([z if z.imag else z.real for z in row], ".3f").replace("j", "i")
            for row in (nearest, values)
        ]
        text = (
            f"Four eigenvalues of {'G*' if dual else 'G'} each have one of our first 50 within 5%"
        )
        yield statement(text, shown[0], holds, shown[1])


@STUDY.at("Figures 13-17")
def _communities(lab: Lab) -> Iterator[Claim]:
    """Communities of moves."""
    for dual, matrix, tactic in ((False, "G", "ko"), (False, "G", "edge"), (True, "G*", "edge")):
        found = lab.run("communities", KGS, dual=dual)
        overall = found.to_pandas("overall_tactics").set_index("tactic")["share"][tactic]
        groups = found.to_pandas().query("size >= 5")
        share = Measured.of(groups[tactic].max()).value
        text = (
            f"Ancestry in {matrix} finds five patterns or more with `{tactic}`"
            " at five times the usual rate"
        )
        yield statement(text, f"{share:.0%} against {overall:.1%}", share >= 5 * overall)
    focus = [
        Measured.mean(
            lab.run("communities", KGS, method=method).to_pandas().query("size >= 5")["chance"]
            * 100
        )
        for method in ("top", "filtered", "ancestry")
    ]
    text = (
        "Filtering, and then ancestry, give narrower groups (their share of all links, in percent)"
    )
    yield positive(text, each(focus, ".2f"), focus[0] - focus[1], focus[1] - focus[2])
    aligned = lab.run("communities", KGS, dual=True, method="angle").to_pandas().query("size >= 5")
    text = "Some complex eigenvectors of G* have five large components or more in one direction"
    yield statement(text, f"{len(aligned)} such groups", len(aligned) > 0)
    yield untested(
        "An eigenvector gave away a fake game",
        "That game is not at hand; see [planted ones](results.md)",
    )


@STUDY.at("Figures 18, 19")
def _first_dan(lab: Lab) -> Iterator[Claim]:
    """r between 1d and 9d players, 1.33 in the paper."""
    yield number(
        "r between 1d and 9d",
        1.33,
        Measured(lab.run("compare", KGS, a="rank=1d", b="rank=9d").summary["r"]),
    )


@STUDY.at("Figures 18, 19")
def _levels(lab: Lab) -> Iterator[Claim]:
    """Levels differ."""
    found = lab.run("compare", KGS, a="rank=6d", b="rank=9d").summary
    chance = Measured(found["r_null_mean"], found["r_null_sd"])
    ours = f"{found['r']:.3f} against {chance:.3f}, {found['games_per_group']:,} games each"
    yield positive(
        "With 6d for 1d: r exceeds that between samples of one level",
        ours,
        Measured(found["r"]) - chance,
    )
    p_value = Measured.of(found["p_value_players"]).value
    yield statement(
        "Such players differ (p < 0.05, shuffling players)", f"p = {p_value:.3f}", p_value < 0.05
    )


@STUDY.at("Figures 20, 21")
def _phases(lab: Lab) -> Iterator[Claim]:
    """The phases of the game."""
    windows = [f"{name}:50" for name in PHASES]
    for window, (links, _) in zip(windows, PHASES.values(), strict=True):
        ours = lab.with_halves(links_a_game, "network", KGS, phase=window)
        yield number(f"Links a game, `{window}`", links / PAPER_GAMES, ours)
    distinct = [
        lab.run("network", KGS, phase=window).summary["distinct_links"] for window in windows
    ]
    paper = each([pair[1] for pair in PHASES.values()], ",")
    yield statement(
        "Distinct links rise from phase to phase",
        each(distinct, ","),
        distinct == sorted(distinct),
        paper,
    )
    gaps = [
        lab.with_halves(lambda each: each.summary["gap"], "spectrum", KGS, phase=at, count=2)
        for at in windows
    ]
    yield positive(
        "The gap is smallest in the first phase",
        each(gaps, ".3f"),
        gaps[1] - gaps[0],
        gaps[2] - gaps[0],
    )
    radii = [
        lab.with_halves(lambda each: abs(each.eigenvalues[-1]), "spectrum", KGS, phase=at, count=50)
        for at in windows
    ]
    text = "The cloud of eigenvalues is largest in the last phase (the 50th modulus)"
    yield positive(text, each(radii, ".3f"), radii[2] - radii[0], radii[2] - radii[1])
    fourth = [
        lab.run("spectrum", KGS, phase=at, count=50).to_pandas("eigenvectors") for at in windows
    ]
    filled = [
        Measured.mean(stones(table.query("eigenvector == 4").head(30)["pattern"]))
        for table in fourth
    ]
    text = "The fourth eigenvector's top 30 patterns have more stones from phase to phase"
    yield positive(text, each(filled, ".1f"), filled[1] - filled[0], filled[2] - filled[1])
