"""Tests the Go paper's claims on spectral gaps, eigenvectors and eigenvalues."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import moveweave
import numpy as np

from ..claims import PLANTED_MISS, Claim, Control, Finding, calibrated, each, positive, statement
from ..lab import Lab, Measured, known
from ..planted_networks import Group
from .study import KGS, PATTERNS, STUDY, planted_gap, planter

NAMED_EIGENVALUES = {
    False: (-0.618, 0.185 + 0.5739j, 0.5651, -0.4380),
    True: (-0.6023, 0.1743 + 0.5365j, -0.4511, -0.4021),
}


def spectrum(lab: Lab, pattern: str, dual: bool = False) -> Any:
    count = lab.eigenpairs if pattern == "diamond" else "all"
    return lab.run("spectrum", KGS, pattern=pattern, count=count, dual=dual)


def gap_claim(lab: Lab, dual: bool) -> Claim:
    def gap(result: Any) -> list[float | None]:
        return [result.summary["gap"]]

    def planted(*gaps: float) -> list[Measured]:
        return [
            real.at(planted_gap(planter(lab, pattern), gap, dual))
            for real, pattern, gap in zip(ours, PATTERNS, gaps, strict=True)
        ]

    def judge(gaps: list[Measured]) -> Finding:
        return positive(each(gaps, ".3f"), gaps[0] - gaps[2], gaps[1] - gaps[2], gaps[2])

    ours = [
        lab.over_players(gap, "spectrum", KGS, pattern=pattern, count=2, dual=dual)[0]
        for pattern in PATTERNS
    ]
    return calibrated(
        f"{'G*' if dual else 'G'} has a gap in all three networks, and a smaller one in `diamond`",
        "By two errors",
        judge,
        ours,
        Control("Planted 0.3, 0.3, 0.2", lambda: planted(0.3, 0.3, 0.2)),
        Control("Planted 0.2, 0.2, 0.3", lambda: planted(0.2, 0.2, 0.3)),
    )


@STUDY.at("Figure 8")
def _gaps(lab: Lab) -> Iterator[Claim]:
    """The spectral gaps."""
    yield gap_claim(lab, dual=False)
    yield gap_claim(lab, dual=True)


def spectrum_of_groups(lab: Lab, groups: int, size: int, has_hubs: bool = False) -> Any:
    plant = planter(lab)
    planted = map(Group, plant.spare_nodes(groups, size), np.linspace(0.5, 0.95, groups))
    return moveweave.spectrum(plant.grouped(list(planted), has_hubs), count=groups + 1)


def share_nodes(result: Any) -> Finding:
    leading = result.to_pandas("eigenvectors").query("2 <= eigenvector <= 200")
    most = known(leading.groupby("eigenvector").head(10)["node"].value_counts().max())
    return statement(f"{most}", most > 20)


def lie_on_dozens(result: Any) -> Finding:
    median = known(result.to_pandas()["ipr"].head(999).median())
    return statement(f"{median:.0f}", 12 <= median <= 100)


@cache
def asymmetric_iprs(lab: Lab, pattern: str, in_slope: float, out_slope: float) -> list[Any]:
    """Returns the IPRs of G and G* for groups of several sizes whose links have these slopes."""
    plant = planter(lab, pattern)
    sizes = np.linspace(10, 40, 18).astype(int)
    persistences = plant.rng.permutation(np.linspace(0.6, 0.95, len(sizes)))
    groups = [
        Group(nodes[:size], persistence, in_slope=in_slope, out_slope=out_slope)
        for nodes, size, persistence in zip(
            plant.spare_nodes(len(sizes), sizes[-1]), sizes, persistences, strict=True
        )
    ]
    folder = plant.grouped(groups, fills=True)
    spectra = [
        moveweave.spectrum(folder, count=len(sizes) + 1, dual=dual) for dual in (False, True)
    ]
    return [result.to_pandas()["ipr"][1:] for result in spectra]


def mean_is_larger(iprs: list[Any]) -> Finding:
    means = [Measured.mean(ipr) for ipr in iprs]
    return positive(each(means, ".1f"), means[0] - means[1])


def deviation_is_larger(iprs: list[Any]) -> Finding:
    deviations = [known(ipr.std()) for ipr in iprs]
    return statement(each(deviations, ".1f"), deviations[0] > 1.5 * deviations[1])


@STUDY.at("Figures 9, 10")
def _eigenvectors(lab: Lab) -> Iterator[Claim]:
    """The spread of eigenvectors."""
    yield calibrated(
        "Eigenvectors share nodes",
        "Some node is in the top ten of over 20 of the first 200 eigenvectors",
        share_nodes,
        spectrum(lab, "diamond"),
        Control("Groups around common hubs", lambda: spectrum_of_groups(lab, 199, 30, True)),
        Control("Without hubs", lambda: spectrum_of_groups(lab, 199, 30)),
    )
    yield calibrated(
        "In `diamond` an eigenvector lies on a few dozen nodes",
        "Median IPR from 12 to 100",
        lie_on_dozens,
        spectrum(lab, "diamond"),
        Control("Groups of 40", lambda: spectrum_of_groups(lab, 30, 40)),
        Control("Groups of 200", lambda: spectrum_of_groups(lab, 30, 200)),
    )
    for pattern, count in zip(PATTERNS, (221, 410, 999), strict=True):
        ours = [
            spectrum(lab, pattern, dual).to_pandas()["ipr"].head(count) for dual in (False, True)
        ]
        true = Control(
            "Few nodes send a group's links", partial(asymmetric_iprs, lab, pattern, 0, -1)
        )
        false = Control("Few receive them", partial(asymmetric_iprs, lab, pattern, -1, 0))
        text = f"The mean IPR of G exceeds that of G*, `{pattern}`"
        yield calibrated(text, "By two errors", mean_is_larger, ours, true, false)
        text = "The IPR also varies more in G"
        yield calibrated(
            text, "Standard deviation 1.5 times as large", deviation_is_larger, ours, true, false
        )


def format_complex(values: Any) -> str:
    return each([z if z.imag else z.real for z in values], ".3f").replace("j", "i")


def named_claim(lab: Lab, dual: bool) -> Claim:
    named = NAMED_EIGENVALUES[dual]

    def judge(result: Any) -> Finding:
        ours = result.eigenvalues[:50]
        nearest = [ours[np.abs(ours - value).argmin()] for value in named]
        holds = all(abs(a - b) < 0.05 * abs(b) for a, b in zip(nearest, named, strict=True))
        return statement(format_complex(np.round(nearest, 3)), holds)

    def planted(scale: float) -> Any:
        plant = planter(lab)
        periods = [round(2 * np.pi / np.angle(value)) if np.angle(value) else 1 for value in named]
        groups = map(Group, plant.spare_nodes(len(named), 30), scale * np.abs(named), periods)
        return moveweave.spectrum(plant.grouped(list(groups)), count=50, dual=dual)

    return calibrated(
        f"Four eigenvalues of {'G*' if dual else 'G'}",
        "Each within 5% of one of our first 50",
        judge,
        spectrum(lab, "diamond", dual),
        Control("Planted as cycles", lambda: planted(1)),
        Control(f"{PLANTED_MISS:.0%} smaller", lambda: planted(1 - PLANTED_MISS)),
        format_complex(named),
    )


@STUDY.at("Figures 11, 12")
def _eigenvalues(lab: Lab) -> Iterator[Claim]:
    """The eigenvalues that the paper names."""
    yield named_claim(lab, dual=False)
    yield named_claim(lab, dual=True)
