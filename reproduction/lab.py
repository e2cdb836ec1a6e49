"""Opens each database and runs each command once, and remembers which ones a claim used."""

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


def command_line(name: str, paths: tuple[str, ...], options: dict[str, Any]) -> str:
    words = ["moveweave", name, *paths]
    for key, value in options.items():
        flag = f"--{key.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not False:
            words += [flag, str(value)]
    return shlex.join(words)


class Lab:
    def __init__(self, trees: int, games: int, eigenpairs: int) -> None:
        self.ensemble = {"games": games, "trees": trees}
        self.eigenpairs = eigenpairs
        self._databases: dict[str, moveweave.Database] = {}
        self._results: dict[str, Any] = {}
        self._used: dict[str, str] = {}

    def run(self, name: str, *paths: str, **options: Any) -> Any:
        command = command_line(name, paths, options)
        self._used[command] = paths[0] if paths else "simulated"

        if command not in self._results:
            print(command, file=sys.stderr)
            self._results[command] = self._call(name, *paths, **options)
        return self._results[command]

    def with_halves(
        self, figure: Callable[[Any], float | None], name: str, path: str, **options: Any
    ) -> Measured:
        """Estimates from random halves scatter as much as the whole's estimate does."""
        whole = self.run(name, path, **options)
        size = max(1, whole.summary["input"]["selected"] // 2)

        estimates = []
        for seed in range(HALVES):
            half = self._call(name, path, **options, sample=size, seed=seed)
            estimates.append(Measured.of(figure(half)).value)
        return Measured.of(figure(whole), statistics.stdev(estimates))

    def take_used(self) -> tuple[str, list[str]]:
        """The data and the commands since this was last called."""
        used = self._used
        self._used = {}
        return ", ".join(dict.fromkeys(used.values())), list(used)

    def _call(self, name: str, *paths: str, **options: Any) -> Any:
        return getattr(moveweave, name)(*map(self._database, paths), **options, quiet=True)

    def _database(self, path: str) -> moveweave.Database:
        if path not in self._databases:
            self._databases[path] = moveweave.open(path, quiet=True)
        return self._databases[path]
