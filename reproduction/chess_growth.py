"""Tests the claims of the chess paper by Perotti and others, equation by equation."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import moveweave
import numpy as np

from . import planted_trees as planted
from .claims import PLANTED_MISS, Claim, Control, Finding, Study, calibrated, number, statement
from .lab import Lab, Measured, TooFewGames, known

MASTERS, YEARS = "chess/masters.pgn.zst", "date=1998..2007"
PAPER_B = 0.85

STUDY = Study(
    "Innovation in chess",
    "The paper has 1.4 million games from 1998 to 2007 at all strengths, which its authors publish"
    f" as `all.pgn.zip`. Ours, from `{MASTERS}`, cover the same years, but are far"
    " fewer, and each has an elite player. RMS is root mean square. The KS distance is the largest"
    " gap between two cumulative distributions.",
)


def growth(lab: Lab) -> Any:
    return lab.run("growth", MASTERS, where=YEARS)


def tree(lab: Lab) -> Any:
    return lab.run("tree", MASTERS, where=YEARS)


def size(lab: Lab) -> int:
    return int(growth(lab).summary["games"])


@cache
def nu_and_b(lab: Lab) -> list[Measured]:
    def figures(result: Any) -> list[float | None]:
        nu, b = result.summary["nu"], result.summary["b"]
        return [nu, b, nu and b and nu - b]

    return lab.over_players(figures, "growth", MASTERS, where=YEARS)


@cache
def saturating(lab: Lab, games: int, b: float) -> Any:
    return planted.grown(lab, games, planted.saturating(b))


def planted_b(lab: Lab, games: int, b: float) -> float:
    return known(saturating(lab, games, b).summary["b"])


@cache
def model(lab: Lab, **options: Any) -> Any:
    """Simulates one tree with as many games as the real database has."""
    return moveweave.simulate(games=size(lab), **options)


def fits_past_crossover(result: Any) -> Any:
    """Returns the Heaps fits of the depths that have left the linear regime."""
    fits = result.to_pandas("heaps_fits").dropna(subset="heaps_exponent").query("used_for_b")
    if len(fits) < 3:
        raise TooFewGames
    return fits


def distance_from_a_power(result: Any, fit: Any) -> float:
    """Returns the root mean square residual of ln N about its fitted line."""
    points = result.to_pandas("heaps")
    points = points[(points["depth"] == fit.depth) & (points["games"] >= fit.fitted_from)]
    misses = np.log(points["vertices"]) - fit.heaps_exponent * np.log(points["games"])
    return float(misses.std(ddof=0))


def widths_are_powers(result: Any) -> Finding:
    fits = fits_past_crossover(result)
    exponents = fits["heaps_exponent"]
    miss = max(distance_from_a_power(result, fit) for fit in fits.itertuples())
    figures = f"λ from {exponents.min():.2f} to {exponents.max():.2f}, residuals up to {miss:.3f}"
    return statement(figures, exponents.max() < 0.95 and miss < 0.05)


def distance_from_law(result: Any, b: float | None) -> float:
    """Returns the root mean square of lambda_d - (1 - B^d) over the first ten depths."""
    fits = result.to_pandas("heaps_fits").head(10)
    return known(np.sqrt(((fits["heaps_exponent"] - (1 - known(b) ** fits["depth"])) ** 2).mean()))


def exponents_saturate(result: Any) -> Finding:
    miss = distance_from_law(result, result.summary["b"])
    return statement(f"{miss:.3f}", miss < 0.05)


def crossovers_rise(result: Any) -> Finding:
    fits = fits_past_crossover(result).dropna(subset="crossover")
    correlation = known(np.corrcoef(fits["heaps_exponent"], np.log(fits["crossover"]))[0, 1])
    return statement(f"{correlation:.2f} over {len(fits)} depths", correlation > 0.9)


def crossover_claim(lab: Lab, text: str, result: Any) -> Claim:
    games = result.summary["games"]
    return calibrated(
        text,
        "Correlation over 0.9",
        crossovers_rise,
        result,
        Control("Planted", partial(saturating, lab, games, PAPER_B)),
        Control("t* planted to fall", partial(with_falling_crossovers, lab, games)),
    )


@cache
def with_falling_crossovers(lab: Lab, games: int) -> Any:
    exponents = planted.saturating(PAPER_B)
    return planted.grown(lab, games, exponents, 5 - 2 * exponents)


def has_two_regimes(result: Any) -> Finding:
    depths = result.to_pandas("depths").dropna(subset="exponent")
    double = depths["regime_crossover"].count()
    return statement(f"At {double} of {len(depths)}", 2 * double > len(depths))


def popularity(lab: Lab, low: float, high: float) -> Any:
    """Runs `tree` on games whose popularity has the exponent `low` below 20, and `high` above."""
    sizes = planted.drawn_sizes(size(lab), lambda n: (n / 20) ** -np.where(n < 20, low, high))
    return moveweave.tree(planted.with_popularity(lab, sizes), sequences=True)


@STUDY.at("Figure 2, equations 1-3")
def _heaps(lab: Lab) -> Iterator[Claim]:
    """Heaps' law."""
    ours = growth(lab)
    law = Control("Planted", lambda: saturating(lab, size(lab), PAPER_B))

    def steady() -> Any:
        return planted.branching_at(lab, np.random.default_rng(0).geometric(0.03, size(lab)) - 1)

    text = "Past a crossover t*, the tree's width N grows as games^λ"
    false = Control("New moves at a steady rate", steady)
    test = "λ under 0.95, and RMS residual of ln N under 0.05"
    yield calibrated(text, test, widths_are_powers, ours, law, false)

    flat = Control(
        "λ planted at 0.5 throughout",
        lambda: planted.grown(lab, size(lab), np.full(10, 0.5), np.linspace(2, 7, 10)),
    )
    test = "RMS residual to depth 10 under 0.05"
    yield calibrated("λ saturates as 1 - B^d", test, exponents_saturate, ours, law, flat)
    yield number("B", PAPER_B, nu_and_b(lab)[1], partial(planted_b, lab, size(lab)), ".3f")
    yield crossover_claim(lab, "ln t* rises linearly with λ", ours)
    yield calibrated(
        "Popularity at a depth has two regimes",
        "At over half of the depths",
        has_two_regimes,
        tree(lab),
        Control("Planted 1.6, then 2.4", lambda: popularity(lab, 1.6, 2.4)),
        Control("Planted 2", lambda: popularity(lab, 2, 2)),
    )


def cumulative(result: Any, column: str = "all_steps") -> Any:
    """Returns the cumulative shares, at each bin's end, of the steps with a ratio below 1."""
    bins = result.to_pandas("preference").dropna(subset="arcsine").set_index("ratio_to")[column]
    return bins.cumsum() / known(bins.sum() or None)


def arcsine_gap(result: Any, column: str = "all_steps") -> float:
    shares = cumulative(result, column)
    return float((shares - 2 / np.pi * np.arcsin(shares.index)).abs().max())


def choice_ratio_gap(of_choices: Any, of_ratios: Any) -> float:
    choices = of_choices.to_pandas("child_choice").query("child_games < 100")
    shares = cumulative(of_ratios)
    below = [choices["steps"][choices["child_games"] < 100 * edge].sum() for edge in shares.index]
    return float(np.abs(np.array(below) / known(choices["steps"].sum() or None) - shares).max())


def popular_moves_lead(result: Any) -> Finding:
    upper = 1 - cumulative(result)[0.5]
    return statement(f"{upper:.0%}", upper > 0.5)


def gap_test(gaps_under_the_law: list[float]) -> Callable[[float], Finding]:
    """Returns a test against simulated gaps, as a few large vertices rule out any fixed bound."""

    def judge(gap: float) -> Finding:
        as_far = sum(other >= gap for other in gaps_under_the_law)
        p_value = (1 + as_far) / (1 + len(gaps_under_the_law))
        return statement(f"{gap:.3f}, p = {p_value:.2f}", p_value > 0.05)

    return judge


def nu_is_b(result: Any) -> Finding:
    difference = known(result.summary["nu"]) - known(result.summary["b"])
    return statement(f"ν - B = {difference:.3f}", abs(difference) < 0.05)


@STUDY.at("Figure 3a, equation 4")
def _processes(lab: Lab) -> Iterator[Claim]:
    """Innovation."""
    ours = growth(lab)
    nu, _, difference = nu_and_b(lab)

    def planted_nu(value: float) -> float:
        return known(model(lab, nu=value).summary["nu"])

    yield number("ν, in p(n) ~ n^-ν", 0.88, nu, planted_nu, ".3f")
    yield calibrated(
        "ν is about B",
        f"Within 0.05; our error is {difference.error:.3f}",
        nu_is_b,
        ours,
        Control("The linear model at ν = 0.85", lambda: model(lab, nu=0.85)),
        Control("At ν = 0.6", lambda: model(lab, nu=0.6)),
        "0.03",
    )


@STUDY.at("Figure 3b")
def _preference(lab: Lab) -> Iterator[Claim]:
    """The preference for popular moves."""
    ours = growth(lab)
    fresh, *others = (model(lab, model="fragmentation", seed=seed) for seed in range(1, 101))
    linear = model(lab, nu=0.85)

    yield calibrated(
        "Popular moves are preferred beyond their share",
        "Most moves have a branching ratio r over 0.5",
        popular_moves_lead,
        ours,
        Control("`fragmentation`", lambda: fresh),
        Control("The linear model", lambda: linear),
        "67%",
    )
    test = "KS distance, against 99 `fragmentation` trees: p > 0.05"
    for column, children in (("steps", "children seen 100 times"), ("all_steps", "all children")):
        yield calibrated(
            f"q(r) is the arcsine law, over {children}",
            test,
            gap_test([arcsine_gap(other, column) for other in others]),
            arcsine_gap(ours, column),
            Control("Another such tree", partial(arcsine_gap, fresh, column)),
            Control("The linear model", partial(arcsine_gap, linear, column)),
        )
    yield calibrated(
        "The choice at a node seen 100 times follows the same q(r)",
        test,
        gap_test([choice_ratio_gap(other, other) for other in others]),
        choice_ratio_gap(ours, ours),
        Control("Another such tree", lambda: choice_ratio_gap(fresh, fresh)),
        Control("The linear model's choices", lambda: choice_ratio_gap(linear, fresh)),
    )


def survival_gap(result: Any, quantity: str) -> Any:
    """Returns how far the survival curve of all games lies above that of the first tenth."""
    curves = result.to_pandas("survival").query(f"quantity == '{quantity}'")
    curves = curves.pivot(index="depth", columns="games", values="survival").ffill().fillna(1)
    if curves.shape[1] < 2:
        raise TooFewGames
    return curves.iloc[:, -1] - curves.iloc[:, -2]


def lengths_are_gumbel(result: Any) -> Finding:
    gap = known(result.summary["gumbel_distance"])
    return statement(f"{gap:.3f}", gap < 0.05)


def lengths_are_stable(result: Any) -> Finding:
    gap = survival_gap(result, "game_length").abs().max()
    return statement(f"{gap:.3f}", gap < 0.05)


def branches_later(result: Any) -> Finding:
    gap = survival_gap(result, "branching_depth").max()
    return statement(f"{gap:.3f}", gap > 0.05)


@STUDY.at("Figure 3c")
def _survival(lab: Lab) -> Iterator[Claim]:
    """The depths at which games branch and end."""
    ours, games = growth(lab), size(lab)
    rng = np.random.default_rng(0)
    gumbel = rng.gumbel(65, 25, games)

    def with_lengths(name: str, lengths: Any) -> Control[Any]:
        plies = np.maximum(1, lengths).astype(int)
        exponents = planted.saturating(PAPER_B)
        return Control(name, lambda: planted.grown(lab, games, exponents, lengths=plies))

    law = with_lengths("Planted", gumbel)
    even = with_lengths("Uniform lengths", rng.uniform(10, 150, games))
    text, test = "Game length follows a Gumbel law", "KS distance under 0.05"
    yield calibrated(text, test, lengths_are_gumbel, ours, law, even)
    drifting = with_lengths("Growing by 20 plies", gumbel + np.linspace(0, 20, games))
    text = "Game length is the same in a tree a tenth the size"
    yield calibrated(text, test, lengths_are_stable, ours, law, drifting)

    steady = rng.geometric(0.1, games) - 1
    false = Control("New moves at a steady rate", lambda: planted.branching_at(lab, steady))
    text, test = "Games branch later in the larger tree", "KS distance over 0.05"
    yield calibrated(text, test, branches_later, ours, law, false)


@STUDY.at("Figure 4")
def _model(lab: Lab) -> Iterator[Claim]:
    """The model of nested preferential growth."""
    games = lab.ensemble["games"]

    def b_claim(text: str, result: Any) -> Claim:
        b = Measured.of(result.summary["b"], result.summary["b_error"])
        return number(text, PAPER_B, b, partial(planted_b, lab, games), ".3f")

    for name, nu in (("linear", 0.85), ("nonlinear", 0.95)):
        result = lab.run("simulate", model=name, nu=nu, **lab.ensemble)
        yield b_claim(f"B of the {name} model at ν = {nu}", result)
        yield crossover_claim(lab, "In that model, ln t* rises linearly with λ", result)

    def lies_further(results: list[Any]) -> Finding:
        first, second = (distance_from_law(result, PAPER_B) for result in results)
        return statement(f"{first:.3f} against {second:.3f}", first > second + 0.05)

    def pair(*values: float) -> list[Any]:
        return [saturating(lab, games, b) for b in values]

    low = PAPER_B * (1 - PLANTED_MISS)
    yield calibrated(
        "The uniform model fits λ = 1 - 0.85^d worse than the linear model",
        "By 0.05, RMS to depth 10",
        lies_further,
        [
            lab.run("simulate", model=name, nu=0.85, **lab.ensemble)
            for name in ("uniform", "linear")
        ],
        Control(f"B planted at {low:.2f} and 0.85", lambda: pair(low, PAPER_B)),
        Control("Both at 0.85", lambda: pair(PAPER_B, PAPER_B)),
    )

    variations: dict[str, dict[str, Any]] = {
        "fragmentation": {"model": "fragmentation"},
        "noisy choice": {"noise": 0.1},
        "the last tenth of the games": {"burn_in": 9 * games},
    }
    ensemble = lab.ensemble | {"trees": max(2, lab.ensemble["trees"] // 5)}
    for name, options in variations.items():
        yield b_claim(f"B stays the same with {name}", lab.run("simulate", **options, **ensemble))
