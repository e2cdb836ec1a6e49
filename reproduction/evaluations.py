"""Helpers of the studies that ask an engine: judging novelties, and partial correlations."""

from dataclasses import dataclass, replace
from typing import Any, Self

import moveweave
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .lab import Measured, TooFewGames

GAME = ["file", "game_index"]
FEWEST_ROWS = 30

Floats = NDArray[np.float64]


def judge_novelties(
    games: moveweave.Database, novelties: pd.DataFrame, more_plies: int = 0, **engine: Any
) -> pd.DataFrame:
    """Returns the rows of `evaluate` for each novelty's move, and for `more_plies` after it."""
    places = games.games(quiet=True)["games"].select(GAME).to_pandas().reset_index(names="place")
    judged = []
    for depth, alike in novelties.merge(places, on=GAME).groupby("depth"):
        plies = f"{depth}..{depth + more_plies}"
        chosen = [games[place : place + 1] for place in alike["place"]]
        result = moveweave.evaluate(*chosen, plies=plies, quiet=True, **engine)
        judged.append(result.to_pandas("moves").drop(columns=["move", "move_text"]))
    if not judged:
        raise TooFewGames
    return novelties.merge(pd.concat(judged), on=GAME)


def powers(values: Any, degree: int) -> Floats:
    """Returns the first powers of the standardised values as columns, for a curved adjustment."""
    scaled = np.asarray(values - values.mean(), dtype=float) / (values.std() or 1)
    return np.column_stack([scaled**power for power in range(1, degree + 1)])


def residuals(values: Any, covariates: Floats) -> Floats:
    """Returns what a least-squares fit to the covariates leaves of the values."""
    design = np.column_stack([np.ones(len(covariates)), covariates])
    given = np.asarray(values, dtype=float)
    left: Floats = given - design @ np.linalg.lstsq(design, given, rcond=None)[0]
    return left


@dataclass(frozen=True)
class Adjusted:
    """A predictor and an outcome, each less what some covariates predict, and scaled to 1."""

    predictor: Floats
    outcome: Floats
    clusters: Any
    """The rows with one value here are not independent."""

    @classmethod
    def of(cls, predictor: Any, outcome: Any, covariates: Floats, clusters: Any) -> Self:
        if len(covariates) < FEWEST_ROWS:
            raise TooFewGames
        x, y = (residuals(values, covariates) for values in (predictor, outcome))
        return cls(x / x.std(), y / y.std(), np.asarray(clusters))

    def correlation(self) -> Measured:
        """Returns the partial correlation, with a standard error that allows for the clusters."""
        value = float(np.mean(self.predictor * self.outcome))
        scores = pd.Series(self.predictor * (self.outcome - value * self.predictor))
        sums = scores.groupby(self.clusters).sum()
        return Measured.of(value, float(np.sqrt((sums**2).sum())) / len(scores))

    def planted(self, correlation: float) -> Self:
        """Returns the data with the outcomes shuffled, and then given this correlation."""
        shuffled = np.random.default_rng(0).permutation(self.outcome)
        outcome = correlation * self.predictor + (1 - correlation**2) ** 0.5 * shuffled
        return replace(self, outcome=outcome)
