"""Perotti and others, equation by equation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .claims import Claim, Study, number, positive, statement
from .lab import Lab, Measured, TooFewGames

MASTERS, YEARS = "chess/masters.pgn.zst", "date=1998..2007"

STUDY = Study(
    "Innovation in chess",
    "The paper has 1.4 million games of 1998-2007 at all levels. Ours are of those years,"
    " but far fewer, and all have an elite player.",
)


def growth(lab: Lab) -> Any:
    return lab.run("growth", MASTERS, where=YEARS)


def figure(result: Any, name: str) -> Measured:
    return Measured.of(result.summary[name], result.summary[f"{name}_error"])


def settled(result: Any) -> Any:
    """The depths that have left the linear regime."""
    fits = result.to_pandas("heaps_fits").dropna().query("used_for_b")
    if len(fits) < 3:
        raise TooFewGames
    return fits


def crossover_law(result: Any) -> tuple[str, bool]:
    fits = settled(result)
    x, y = fits["heaps_exponent"], np.log(fits["crossover"])
    tie = np.corrcoef(x, y)[0, 1]
    return (
        f"Slope {np.polyfit(x, y, 1)[0]:.1f}, correlation {tie:.2f} over {len(fits)} depths",
        tie > 0.9,
    )


def distance_from_law(result: Any, b: float) -> float:
    """The root mean square of lambda_d - (1 - B^d), over the first ten depths."""
    fits = result.to_pandas("heaps_fits").head(10)
    return Measured.of(
        np.sqrt(((fits["heaps_exponent"] - (1 - b ** fits["depth"])) ** 2).mean())
    ).value


@STUDY.at("Figure 2, equations 1-3")
def _heaps(lab: Lab) -> Iterator[Claim]:
    """Heaps' law."""
    fits, b = settled(growth(lab)), figure(growth(lab), "b")
    exponents = fits["heaps_exponent"]
    ours = f"λ from {exponents.min():.2f} to {exponents.max():.2f}, errors up to "
    holds = exponents.max() < 1 and fits["error"].max() < 0.02
    text = "Past a crossover each depth's width is a power below 1 of the games (errors under 0.02)"
    yield statement(text, ours + f"{fits['error'].max():.3f}", holds)
    miss = distance_from_law(growth(lab), b.value)
    yield statement(
        "λ saturates as 1 - B^d (within 0.05, root mean square to depth 10)",
        f"{miss:.3f}",
        miss < 0.05,
    )
    yield number("B", 0.85, b, ".3f")
    yield statement(
        "ln t* rises in a line with λ (correlation over 0.9)", *crossover_law(growth(lab))
    )
    depths = lab.run("tree", MASTERS, where=YEARS).to_pandas("depths").dropna(subset="exponent")
    double = depths["regime_crossover"].count()
    text = "Popularity at a depth has two regimes (at over half of the depths)"
    yield statement(text, f"At {double} of {len(depths)}", 2 * double > len(depths))


@STUDY.at("Figure 3, equations 4, 5")
def _processes(lab: Lab) -> Iterator[Claim]:
    """Innovation and preference."""
    result = growth(lab)
    nu, b = figure(result, "nu"), figure(result, "b")
    yield number("ν, in p(n) ~ n^-ν", 0.88, nu, ".3f")
    yield statement(
        "ν is about B (within 0.05)", f"ν - B = {nu - b:.3f}", abs((nu - b).value) < 0.05, "0.03"
    )
    bins = result.to_pandas("preference").dropna()
    shares = bins["steps"].cumsum() / Measured.of(bins["steps"].sum() or None).value
    upper = 1 - shares[bins["ratio_to"] == 0.5].iloc[0]
    yield statement(
        "Popular moves are preferred: most steps have r over 0.5",
        f"{upper:.0%}",
        upper > 0.5,
        "67%",
    )
    gap = (shares - 2 / np.pi * np.arcsin(bins["ratio_to"])).abs().max()
    yield statement(
        "q(r) is the arcsine law (cumulative shares within 0.1)", f"{gap:.3f}", gap < 0.1
    )
    choices = result.to_pandas("child_choice").query("child_games < 100")
    below = [
        choices.query(f"child_games < {100 * edge}")["steps"].sum() for edge in bins["ratio_to"]
    ]
    gap = np.abs(np.array(below) / Measured.of(choices["steps"].sum() or None).value - shares).max()
    text = "The choice at a vertex seen 100 times follows the same q(r) (within 0.1)"
    yield statement(text, f"{gap:.3f}, from {choices['steps'].sum():,} steps", gap < 0.1)


@STUDY.at("Figure 3c")
def _survival(lab: Lab) -> Iterator[Claim]:
    """The depths at which games branch and end."""
    result = growth(lab)
    gap = Measured.of(result.summary["gumbel_distance"]).value
    yield statement(
        "Game length follows a Gumbel law (cumulative shares within 0.05)", f"{gap:.3f}", gap < 0.05
    )
    curves = result.to_pandas("survival").pivot(
        index="depth", columns=["quantity", "games"], values="survival"
    )
    lengths, branchings = (
        curves[name].sort_index(axis=1).ffill().fillna(1).iloc[:, -2:]
        for name in ("game_length", "branching_depth")
    )
    if lengths.shape[1] < 2:
        raise TooFewGames
    gap = (lengths.iloc[:, 1] - lengths.iloc[:, 0]).abs().max()
    yield statement(
        "It is the same in a tree a tenth the size (within 0.05)", f"{gap:.3f}", gap < 0.05
    )
    gap = (branchings.iloc[:, 1] - branchings.iloc[:, 0]).max()
    yield statement(
        "Games branch later in the larger tree (by over 0.05)", f"{gap:.3f}", gap > 0.05
    )


@STUDY.at("Figure 4")
def _model(lab: Lab) -> Iterator[Claim]:
    """The model of nested preferential growth."""
    for model, nu in (("linear", 0.85), ("nonlinear", 0.95)):
        result = lab.run("simulate", model=model, nu=nu, **lab.ensemble)
        yield number(f"B of the {model} model at ν = {nu}", 0.85, figure(result, "b"), ".3f")
        yield statement(
            "Its ln t* rises in a line with λ (correlation over 0.9)", *crossover_law(result)
        )
    misses = [
        distance_from_law(lab.run("simulate", model=m, nu=0.85, **lab.ensemble), 0.85)
        for m in ("uniform", "linear")
    ]
    text = "Without preference, λ lies further from the games' 1 - 0.85^d than in the linear model"
    yield positive(
        text, f"{misses[0]:.3f} against {misses[1]:.3f}", Measured(misses[0] - misses[1])
    )
    variations: dict[str, dict[str, Any]] = {
        "fragmentation": {"model": "fragmentation"},
        "noisy choice": {"noise": 0.1},
        "the last tenth of the games": {"burn_in": 9 * lab.ensemble["games"]},
    }
    for name, options in variations.items():
        ensemble = lab.ensemble | {"trees": max(1, lab.ensemble["trees"] // 5)}
        yield number(
            f"B stays the same with {name}",
            0.85,
            figure(lab.run("simulate", **options, **ensemble), "b"),
            ".3f",
        )
