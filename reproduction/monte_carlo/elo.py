"""Estimates an Elo difference from games that were played in pairs."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

Z = statistics.NormalDist().inv_cdf(0.975)


def elo(share: float) -> float:
    if not 0 < share < 1:
        return math.copysign(math.inf, share - 0.5)
    return 400 * math.log10(share / (1 - share))


def share_for(difference: float) -> float:
    return 1 / (1 + math.pow(10, -difference / 400))


@dataclass(frozen=True)
class Difference:
    """An Elo difference between two players, with its 95% interval."""

    games: int
    wins: int
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, pairs: Sequence[int]) -> Self:
        """Estimates the difference from `pairs`: the wins, 0 to 2, in each opening's two games.

        The interval is Wilson's, for as many independent games as would scatter as the pairs do.
        """
        games = 2 * len(pairs)
        share = sum(pairs) / games
        variance = statistics.variance(pairs) / 4 / len(pairs) if len(pairs) > 1 else 0
        n = share * (1 - share) / variance if variance else games

        middle = (share + Z**2 / (2 * n)) / (1 + Z**2 / n)
        half_width = Z * math.sqrt(share * (1 - share) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
        low = middle - half_width if share > 0 else 0
        high = middle + half_width if share < 1 else 1
        return cls(games, sum(pairs), elo(share), elo(low), elo(high))

    def __str__(self) -> str:
        value, low, high = (
            f"{x:+.0f}".replace("inf", "∞") for x in (self.value, self.low, self.high)
        )
        return f"{value} ({low} to {high})"
