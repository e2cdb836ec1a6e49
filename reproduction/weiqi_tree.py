"""Tests the five findings in the abstract of the Weiqi tree paper by Xu, Li and Zhou."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import moveweave
import numpy as np

from . import planted_trees as planted
from .claims import Claim, Control, Finding, Study, calibrated, each, number, positive, statement
from .lab import Lab, Measured, TooFewGames, known

PROFESSIONALS = "go/professional.tar.zst"
BOOTSTRAP = 100
DEPTHS = (2, 4, 8, 16)

STUDY = Study(
    "The Weiqi tree",
    "We had only the abstract, which has five findings and no number except Zipf's 2. Our games"
    f" are `{PROFESSIONALS}`. Finding 4 may refer to the spikes at simple fractions that rarely"
    " played parents cause in any tree. We test for a pattern beyond those.",
)


def tree(lab: Lab) -> Any:
    return lab.run("tree", PROFESSIONALS, bootstrap=BOOTSTRAP)


def size(lab: Lab) -> int:
    return int(tree(lab).summary["games"])


@cache
def fragmentation(lab: Lab) -> Any:
    """Runs `tree` on Blasius and Tönjes's model of chess, whose ratios follow one smooth law."""
    return moveweave.tree(planted.simulated(lab, size(lab), model="fragmentation"), sequences=True)


def with_popularity(lab: Lab, density: Callable[[Any], Any], **options: Any) -> Any:
    sizes = planted.drawn_sizes(size(lab), density)
    return moveweave.tree(planted.with_popularity(lab, sizes), sequences=True, **options)


def power(exponent: float) -> Callable[[Any], Any]:
    return lambda n: n**-exponent


def cut_power(exponent: float, cut: float) -> Callable[[Any], Any]:
    return lambda n: n**-exponent * np.exp(-n / cut)


def fits(result: Any, distribution: str) -> Any:
    rows = result.to_pandas("fits").query(f"distribution == '{distribution}'")
    if rows.empty:
        raise TooFewGames
    return rows


def exponents(result: Any, column: str) -> list[float | None]:
    return list(result.to_pandas("depths").set_index("depth")[column].reindex(DEPTHS))


@cache
def over_players(lab: Lab) -> dict[str, list[Measured]]:
    def figures(result: Any) -> list[float | None]:
        by_depth = exponents(result, "exponent") + exponents(result, "pooled_exponent")
        return by_depth + [result.summary[f"{name}_exponent"] for name in ("pooled", "out_degree")]

    found = lab.over_players(figures, "tree", PROFESSIONALS)
    return {"exponent": found[:4], "pooled_exponent": found[4:8], "overall": found[8:]}


def rising_claim(lab: Lab, text: str, column: str) -> Claim:
    def judge(result: Any) -> Finding:
        values = list(map(Measured.at, over_players(lab)[column], exponents(result, column)))
        steps = (later - earlier for earlier, later in pairwise(values))
        return positive(each(values, ".2f"), *steps)

    return calibrated(
        text,
        "From depth 2 to 4, 8 and 16, by two errors",
        judge,
        tree(lab),
        Control("Planted 1.5, 1.9, 2.3, 2.9", lambda: steepening(lab)),
        Control("The same at every depth", lambda: with_popularity(lab, power(2))),
    )


@cache
def steepening(lab: Lab) -> Any:
    sizes = [planted.drawn_sizes(size(lab), power(each)) for each in (1.5, 1.9, 2.3, 2.9)]
    return moveweave.tree(planted.with_popularities(lab, sizes), sequences=True)


def popularity_is_a_power(result: Any) -> Finding:
    rows = fits(result, "popularity").query("depth <= 20")
    plausible = (rows["bootstrap_p"] >= 0.1).sum()
    return statement(f"At {plausible} of {len(rows)}", 2 * plausible > len(rows))


@STUDY.at("Finding 1")
def _by_depth(lab: Lab) -> Iterator[Claim]:
    """Popularity at each depth."""
    options = {"bootstrap": BOOTSTRAP, "depth": 20}
    yield calibrated(
        "Popularity at a depth is a power law",
        "Bootstrap p ≥ 0.1 at most depths to 20",
        popularity_is_a_power,
        tree(lab),
        Control("Planted", lambda: with_popularity(lab, power(2.2), **options)),
        Control("With a cut-off", lambda: with_popularity(lab, cut_power(1.5, 100), **options)),
    )
    yield rising_claim(lab, "Its exponent rises with the depth", "exponent")


@STUDY.at("Finding 2")
def _pooled(lab: Lab) -> Iterator[Claim]:
    """Popularity pooled over depths."""

    def planted_exponent(value: float) -> float:
        return known(with_popularity(lab, power(value)).summary["pooled_exponent"])

    yield rising_claim(lab, "Pooled up to a depth, the exponent rises too", "pooled_exponent")
    yield number(
        "The pooled exponent approaches Zipf's law",
        2,
        over_players(lab)["overall"][0],
        planted_exponent,
    )


@STUDY.at("Finding 3")
def _out_degree(lab: Lab) -> Iterator[Claim]:
    """Out-degrees."""

    def judge(result: Any) -> Finding:
        fit = fits(result, "out_degree").iloc[0]
        exponent = over_players(lab)["overall"][1].at(fit["exponent"])
        figures = f"Exponent {exponent:.2f} from {fit['x_min']}, p = {fit['bootstrap_p']:.2f}"
        return statement(figures, fit["bootstrap_p"] >= 0.1)

    def with_degrees(density: Callable[[Any], Any]) -> Any:
        games = planted.with_out_degrees(lab, planted.drawn_sizes(size(lab), density))
        return moveweave.tree(games, sequences=True, bootstrap=BOOTSTRAP)

    yield calibrated(
        "Out-degrees follow a power law",
        "Bootstrap p ≥ 0.1",
        judge,
        tree(lab),
        Control("Planted", lambda: with_degrees(power(3))),
        Control("With a cut-off", lambda: with_degrees(cut_power(2, 20))),
    )


def peaks(counts: Any) -> list[int]:
    """Returns the indexes of the maxima that are three standard errors above the dips around."""
    found, low, high, peak = [], 0, None, 0
    for index, count in enumerate([*counts, 0]):
        if (high is None and count - low > 3 * np.sqrt(count + low)) or (
            high is not None and count > high
        ):
            high, peak = count, index
        elif high is not None and high - count > 3 * np.sqrt(high + count):
            found.append(peak)
            low, high = count, None
        low = min(low, count)
    return found


def ratios_have_peaks(result: Any) -> Finding:
    bins = result.to_pandas("branching").dropna()
    found = [bins["ratio_to"].iloc[peak] for peak in peaks(bins["edges"])]
    return statement(f"Peaks in bins ending at {each(found, '.3f')}", len(found) >= 3)


@STUDY.at("Finding 4")
def _branching(lab: Lab) -> Iterator[Claim]:
    """Branching ratios."""

    def with_favourite_ratios() -> Any:
        return moveweave.tree(planted.splitting(lab, size(lab), [0.2, 0.5]), sequences=True)

    yield calibrated(
        "Branching ratios have a very complicated pattern",
        "Our reading: three peaks of three standard errors, under parents of 100 games",
        ratios_have_peaks,
        tree(lab),
        Control("Planted at 0.2, 0.5 and 0.8", with_favourite_ratios),
        Control("`fragmentation`", lambda: fragmentation(lab)),
    )


def has_one_mode(result: Any) -> Finding:
    games = result.to_pandas("uniqueness").set_index("depth")["games"]
    if games.empty:
        raise TooFewGames
    found = peaks(games.reindex(range(games.index.max() + 1), fill_value=0))
    return statement(f"Peaks at depth {each(found, 'd')}", len(found) == 1)


@STUDY.at("Finding 5")
def _uniqueness(lab: Lab) -> Iterator[Claim]:
    """Uniqueness scores."""

    def delayed(plies: int) -> Any:
        games = planted.half_delayed(lab, planted.simulated(lab, size(lab), nu=0.6), plies)
        return moveweave.tree(games, sequences=True)

    yield calibrated(
        "Uniqueness scores have one mode",
        "One peak of three standard errors",
        has_one_mode,
        tree(lab),
        Control("The linear model", lambda: delayed(0)),
        Control("Half its games 8 plies later", lambda: delayed(8)),
    )
