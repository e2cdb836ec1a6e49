"""Runs each command once, and remembers which ones a claim used."""

import shlex
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import moveweave

HALVES = 6


class TooFewGames(Exception):
    """The games give no value for a figure."""


@dataclass(frozen=True)
class Measured:
    value: float
    error: float = 0.0

    @classmethod
    def of(cls, value: float | None, error: float | None = 0.0) -> Self:
        if value is None or error is None or value != value:
            raise TooFewGames
        return cls(value, error)

    @classmethod
    def mean(cls, values: Any) -> Self:
        return cls.of(values.mean(), values.sem())

    def __sub__(self, other: Self) -> "Measured":
        return Measured(self.value - other.value, (self.error**2 + other.error**2) ** 0.5)

    def __format__(self, style: str) -> str:
        value, error = format(self.value, style), format(self.error, style)
        if self.error and not float(error.replace(",", "")):
            error = f"{self.error:.1g}" if self.error >= 1e-4 else "0.0001"
        return f"{value} ± {error}" if self.error else value


class Lab:
    def __init__(self, trees: int, games: int, eigenpairs: int) -> None:
        self.ensemble, self.eigenpairs = {"games": games, "trees": trees}, eigenpairs
        self._results: dict[str, Any] = {}
        self._used: dict[str, str] = {}

    def run(self, name: str, *inputs: str, **options: Any) -> Any:
        words = ["moveweave", name, *inputs]
        for key, value in options.items():
            flag = f"--{key.replace('_', '-')}"
            words += [flag] if value is True else [] if value is False else [flag, str(value)]
        command = shlex.join(words)
        self._used[command] = inputs[0] if inputs else "simulated"
        if command not in self._results:
            print(command, file=sys.stderr)
            self._results[command] = getattr(moveweave, name)(*inputs, **options, quiet=True)
        return self._results[command]

    def with_halves(
        self, figure: Callable[[Any], float | None], name: str, path: str, **options: Any
    ) -> Measured:
        """Estimates from random halves scatter as much as the whole's estimate does."""
        whole = self.run(name, path, **options)
        half = max(1, whole.summary["input"]["selected"] // 2)
        halves = (
            getattr(moveweave, name)(path, **options, sample=half, seed=i, quiet=True)
            for i in range(HALVES)
        )
        return Measured.of(
            figure(whole), statistics.stdev(Measured.of(figure(each)).value for each in halves)
        )

    def take_used(self) -> tuple[str, list[str]]:
        """The data and the commands since this was last called."""
        used, self._used = self._used, {}
        return ", ".join(dict.fromkeys(used.values())), list(used)
