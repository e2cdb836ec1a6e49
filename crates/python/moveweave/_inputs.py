"""The kinds of input that a command accepts as games."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import _native
from ._errors import UsageError
from ._results import Network, Result
from ._tables import InputTable, is_table


class RecordsInMemory:
    """The base of `Database` and `Sequences`, by which an input is recognised as one of them."""

    _has_sequences = False

    def __init__(self, native: _native.Database) -> None:
        if not isinstance(native, _native.Database):
            raise TypeError("a Database is made by moveweave.open(), and Sequences by sequences()")
        self._native = native


@dataclass(frozen=True, repr=False)
class Moves:
    """Games as lists of moves, from `chess_games` or `go_games`."""

    games: list[list[str]]
    size: int | None

    def __repr__(self) -> str:
        kind = f"{self.size}x{self.size} Go" if self.size else "chess"
        return f"<{len(self.games):,} games of {kind}>"


Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
Source: TypeAlias = Path | RecordsInMemory | InputTable | Result | Moves
Input: TypeAlias = Source | Iterable[Source] | Iterable[Sequence[str | int]]


def chess_games(games: Iterable[str | Iterable[str]]) -> Moves:
    """Makes an input of chess games from moves in SAN or UCI. Equal games are not duplicates.

    >>> info(chess_games([["e4", "c5"], "e2e4 e7e5 g1f3"])).summary["input"]["moves"]
    5
    """
    return Moves(_move_lists(games), None)


def go_games(games: Iterable[str | Iterable[str]], size: int = 19) -> Moves:
    """Makes an input of Go games from moves such as `Q16` and `pass`, played on an empty board."""
    if not 1 <= size <= 25:
        raise UsageError("the board size must be from 1 to 25")
    return Moves(_move_lists(games), size)


def _move_lists(games: Iterable[str | Iterable[str]]) -> list[list[str]]:
    if isinstance(games, str):
        raise TypeError(f"give a list of games, such as [{games[:40]!r}]")
    return [game.split() if isinstance(game, str) else list(game) for game in games]


def as_list(value: Any) -> list[Any]:
    """Turns `None`, a single value or several values into a list."""
    if value is None:
        return []
    return list(value) if _is_several(value) else [value]


def _is_several(value: object) -> bool:
    if isinstance(value, str | bytes | Result | RecordsInMemory):
        return False
    return isinstance(value, Iterable) and not is_table(value)


@dataclass
class SplitInputs:
    """The inputs of a call, split into paths and data in memory as the library takes them."""

    paths: list[str] = field(default_factory=list)
    held: list[_native.InMemoryInput] = field(default_factory=list)
    """The inputs in memory, each with its position among the paths."""
    warned: set[str] = field(default_factory=set)
    """The warnings that `open` has already given for the databases among the inputs."""
    table_name: str = "table"
    options: Mapping[str, Any] = field(default_factory=dict)
    """The options of the call, which say what a table or a list holds."""

    @classmethod
    def of(
        cls, inputs: Iterable[Input], options: Mapping[str, Any], table_name: str = "table"
    ) -> "SplitInputs":
        items = [item for each in inputs for item in as_list(each)]
        if items and all(map(_is_several, items)):
            items = [_table_of_tokens(items) if options.get("sequences") else _as_chess(items)]

        sources = cls(table_name=table_name, options=options)
        for item in items:
            sources._add(item)
        return sources

    def _add(self, item: object) -> None:
        place = len(self.paths)
        if isinstance(item, str | os.PathLike):
            self.paths.append(os.fsdecode(item))
        elif isinstance(item, RecordsInMemory):
            self.held.append(_native.InMemoryInput.games(place, item._native))
            self.warned.update(item._native.warnings())
        elif isinstance(item, Moves):
            database = _native.Database.of_moves(item.games, item.size)
            self.held.append(_native.InMemoryInput.games(place, database))
        elif isinstance(item, Network):
            self.held.append(_native.InMemoryInput.network(place, item._native))
        elif isinstance(item, Result):
            self._add(_table_of_games(item))
        elif is_table(item):
            number = f" {len(self.held) + 1}" if self.held else ""
            name = f"<{self.table_name}{number}>"
            from ._to_parquet import to_parquet

            content = to_parquet(item, self.options)
            self.held.append(_native.InMemoryInput.file(place, name, content))
        else:
            raise TypeError(
                "the input must be paths, databases, tables of games, chess_games(), go_games(), "
                f"or only lists of moves; it has a {type(item).__name__}"
            )


def has_sequences(inputs: Iterable[Input]) -> bool:
    """Returns whether an input is `Sequences`. It leaves iterators unread."""
    items = (it for each in inputs for it in (each if isinstance(each, list | tuple) else [each]))
    return any(isinstance(item, RecordsInMemory) and item._has_sequences for item in items)


def _table_of_tokens(sequences: list[Any]) -> InputTable:
    import pyarrow as pa

    texts = [[_token_text(token) for token in sequence] for sequence in sequences]
    table: InputTable = pa.table({"tokens": pa.array(texts, pa.list_(pa.string()))})
    return table


def _token_text(token: object) -> str | None:
    """Returns a token as a table's cell would have it: 60.0 is 60, and NaN is missing."""
    if isinstance(token, float):
        return None if math.isnan(token) else str(int(token) if token.is_integer() else token)
    return None if token is None else str(token)


def _as_chess(games: list[Any]) -> Moves:
    moves = chess_games(games)
    if not all(isinstance(game[0], str) for game in moves.games if game):
        raise TypeError("the input must be paths, or lists of them; a list in a list holds moves")
    if any(re.fullmatch(r"[A-Z]\d+|pass", game[0]) for game in moves.games if game):
        raise UsageError(
            "these look like Go moves, which need a board: use go_games(games, size=19)"
        )
    return moves


def _table_of_games(result: Result) -> InputTable:
    command = result.summary["command"]
    if command != "games":
        raise TypeError(f"a result of {command}() holds no games; one of games() does")
    if "games" not in result:
        raise TypeError("with output, games() keeps no games; give the file that it wrote")

    table: InputTable = result["games"]
    return table
