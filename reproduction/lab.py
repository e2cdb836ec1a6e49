"""Opens each database and runs each command once, and remembers which ones a claim used."""

import shlex
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeGuard

import moveweave

HALVES = 20


class TooFewGames(Exception):
    """An error that says that the games are too few to give a value for a figure."""


def is_known(value: float | None) -> TypeGuard[float]:
    return value is not None and value == value


def known(value: float | None) -> float:
    if not is_known(value):
        raise TooFewGames
    return value


@dataclass(frozen=True)
class Measured:
    value: float
    error: float = 0.0

    @classmethod
    def of(cls, value: float | None, error: float | None = 0.0) -> Self:
        return cls(known(value), known(error))

    @classmethod
    def mean(cls, values: Any) -> Self:
        return cls.of(values.mean(), values.sem())

    def at(self, value: float | None) -> "Measured":
        """Returns another value with the same error, which is how a control is judged."""
        return Measured(known(value), self.error)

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
    def __init__(
        self,
        trees: int,
        games: int,
        eigenpairs: int,
        halves: int,
        matches: Path | None,
        stockfish: str | None,
        katago: str | None,
    ) -> None:
        self.stockfish = stockfish
        self.katago = katago
        self.ensemble = {"games": games, "trees": trees}
        self.eigenpairs = eigenpairs
        self.halves = halves
        self.matches = matches
        self._scratch = tempfile.TemporaryDirectory()
        self._databases: dict[tuple[str, str | None], moveweave.Database] = {}
        self._results: dict[str, Any] = {}
        self._used: list[str] = []

    def scratch(self, name: str) -> Path:
        """Returns a temporary path for planted data, which the next use of `name` overwrites."""
        return Path(self._scratch.name) / name

    def run(self, name: str, *paths: str, **options: Any) -> Any:
        command = command_line(name, paths, options)
        self.note_used(command)

        if command not in self._results:
            print(command, file=sys.stderr)
            games = map(self.database, paths)
            self._results[command] = getattr(moveweave, name)(*games, **options, quiet=True)
        return self._results[command]

    def over_players(
        self, figures: Callable[[Any], list[float | None]], name: str, path: str, **options: Any
    ) -> list[Measured]:
        """Returns a command's figures, each with its scatter over random halves of the players."""
        whole = figures(self.run(name, path, **options))
        games = self.database(path, options.pop("where", None))
        halves = [
            figures(getattr(games.half_of_players(seed), name)(**options, quiet=True))
            for seed in range(self.halves)
        ]

        measured = []
        for value, *estimates in zip(whole, *halves, strict=True):
            given = [estimate for estimate in estimates if is_known(estimate)]
            measured.append(Measured.of(value, statistics.stdev(given) if len(given) > 1 else None))
        return measured

    def note_used(self, command: str) -> None:
        self._used += [command] * (command not in self._used)

    def take_used(self) -> list[str]:
        """Returns the commands that were used since the last call, and forgets them."""
        used = self._used
        self._used = []
        return used

    def database(self, path: str, where: str | None = None) -> moveweave.Database:
        if (path, where) not in self._databases:
            games = self.database(path).where(where) if where else moveweave.open(path, quiet=True)
            self._databases[path, where] = games
        return self._databases[path, where]
