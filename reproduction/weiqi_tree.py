"""The five findings in the abstract of Xu, Li and Zhou."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from .claims import Claim, Study, number, positive, statement
from .lab import Lab, Measured, TooFewGames

PROFESSIONALS = "go/professional.tar.zst"

STUDY = Study(
    "The Weiqi tree",
    "Only the abstract was at hand. It has five findings, and no figure but Zipf's 2.",
)


def tree(lab: Lab) -> Any:
    return lab.run("tree", PROFESSIONALS, bootstrap=100)


def fits(lab: Lab, distribution: str) -> Any:
    rows = tree(lab).to_pandas("fits").query(f"distribution == '{distribution}'")
    if rows.empty:
        raise TooFewGames
    return rows


def rising(text: str, rows: Any) -> Claim:
    """Each doubling of the depth is a step."""
    rows = rows[rows["depth"].isin([2, 4, 8, 16])]
    if len(rows) < 2:
        raise TooFewGames
    values = [Measured(row.exponent, row.error) for row in rows.itertuples()]
    ours = "; ".join(
        f"{value:.2f} at {depth:.0f}" for value, depth in zip(values, rows["depth"], strict=True)
    )
    return positive(text, ours, *(later - earlier for earlier, later in pairwise(values)))


@STUDY.at("Finding 1")
def _by_depth(lab: Lab) -> Iterator[Claim]:
    """Popularity at each depth."""
    rows = fits(lab, "popularity").query("depth <= 20")
    plausible = (rows["bootstrap_p"] >= 0.1).sum()
    text = "Popularity at a depth is a power law (bootstrap p of 0.1 at most depths to 20)"
    yield statement(text, f"At {plausible} of {len(rows)}", 2 * plausible > len(rows))
    yield rising("Its exponent rises with the depth", rows)


@STUDY.at("Finding 2")
def _pooled(lab: Lab) -> Iterator[Claim]:
    """Popularity pooled over depths."""
    rows = fits(lab, "pooled")
    yield rising("Pooled up to a depth, the exponent rises too", rows)
    yield number(
        "It approaches Zipf's law", 2, Measured(rows["exponent"].iloc[-1], rows["error"].iloc[-1])
    )


@STUDY.at("Finding 3")
def _out_degree(lab: Lab) -> Iterator[Claim]:
    """Out-degrees."""
    fit = fits(lab, "out_degree").iloc[0]
    exponent = Measured(fit["exponent"], fit["error"])
    ours = f"Exponent {exponent:.2f} from {fit['x_min']}, p = {fit['bootstrap_p']:.2f}"
    yield statement(
        "Out-degrees follow a power law (bootstrap p of 0.1)", ours, fit["bootstrap_p"] >= 0.1
    )


def peaks(counts: Any) -> list[int]:
    """The places of the maxima that stand three standard errors above the dips that part them."""
    found, low, high, place = [], 0, None, 0
    for index, count in enumerate([*counts, 0]):
        if (high is None and count - low > 3 * np.sqrt(count + low)) or (
            high is not None and count > high
        ):
            high, place = count, index
        elif high is not None and high - count > 3 * np.sqrt(high + count):
            found.append(place)
            low, high = count, None
        low = min(low, count)
    return found


@STUDY.at("Finding 4")
def _branching(lab: Lab) -> Iterator[Claim]:
    """Branching ratios."""
    bins = tree(lab).to_pandas("branching").dropna()
    shares = bins["games"].cumsum() / Measured.of(bins["games"].sum() or None).value
    gap = (shares - 2 / np.pi * np.arcsin(bins["ratio_to"])).abs().max()
    text = (
        "Branching ratios have a complicated pattern"
        " (our test: 0.1 away from the arcsine law of chess)"
    )
    yield statement(text, f"{gap:.3f}", gap > 0.1)


@STUDY.at("Finding 5")
def _uniqueness(lab: Lab) -> Iterator[Claim]:
    """Uniqueness scores."""
    games = tree(lab).to_pandas("uniqueness").set_index("depth")["games"]
    if games.empty:
        raise TooFewGames
    found = peaks(games.reindex(range(games.index.max() + 1), fill_value=0))
    text = "Uniqueness scores have one mode (counting peaks of three standard errors)"
    yield statement(text, f"Peaks at depth {', '.join(map(str, found))}", len(found) == 1)
