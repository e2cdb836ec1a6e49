"""From a function's arguments to the options that the library reads."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _native
from ._drawings import Community, Pattern
from ._errors import InputWarning, UsageError
from ._results import Network, Result

R = TypeVar("R", bound=Result)

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
Texts: TypeAlias = str | Iterable[str]
Node: TypeAlias = int | str | Pattern
Nodes: TypeAlias = Node | Community | Iterable[Node | Community]

REPEATABLE = {"where", "a", "b", "only", "skip", "reference", "vs", "test", "personalize"}


@dataclass(frozen=True, repr=False)
class Moves:
    """Games as lists of moves, from `chess_games` or `go_games`."""

    games: list[list[str]]
    size: int | None

    def __repr__(self) -> str:
        return f"<{len(self.games):,} games of {f'{self.size}x{self.size} Go' if self.size else 'chess'}>"


Input: TypeAlias = Paths | Moves | Iterable[Sequence[str]]
NetworkInput: TypeAlias = Input | Network | Iterable[Network]


def _lists(games: Iterable[str | Iterable[str]]) -> list[list[str]]:
    if isinstance(games, str):
        raise TypeError(f"give a list of games, such as [{games[:40]!r}]")
    return [game.split() if isinstance(game, str) else list(game) for game in games]


def chess_games(games: Iterable[str | Iterable[str]]) -> Moves:
    """Chess games as input, each its moves in SAN or UCI. Equal games are not taken for repeats.

    >>> info(chess_games([["e4", "c5"], "e2e4 e7e5 g1f3"])).summary["input"]["moves"]
    5
    """
    return Moves(_lists(games), None)


def go_games(games: Iterable[str | Iterable[str]], size: int = 19) -> Moves:
    """Go games from the empty board as input, each its moves, such as `Q16` and `pass`."""
    if not 1 <= size <= 25:
        raise UsageError("a board has 1 to 25 lines")
    return Moves(_lists(games), size)


def _each(value: Any) -> list[Any]:
    """One thing or several, as a list."""
    is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Result)
    return list(value) if is_several else [] if value is None else [value]


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise TypeError(f"an option cannot be a {type(value).__name__}; give text, numbers or paths")


def _node_names(nodes: Iterable[Node | Community]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Community):
            yield from map(str, node.patterns)
        else:
            yield os.fspath(node) if isinstance(node, os.PathLike) else str(node)


def _paths_and_moves(inputs: Iterable[NetworkInput]) -> tuple[list[str], Moves | None]:
    items = [item for each in inputs for item in _each(each)]
    if all(isinstance(item, str | os.PathLike | Network) for item in items):
        return [item._folder.name if isinstance(item, Network) else os.fsdecode(item) for item in items], None
    if len(items) == 1 and isinstance(items[0], Moves):
        return [], items[0]
    if any(isinstance(item, str | Result) or not isinstance(item, Iterable) for item in items):
        raise TypeError("the input must be paths, or lists of moves, or one chess_games() or go_games()")
    moves = chess_games(items)
    if any(re.fullmatch(r"[A-Z]\d+|pass", game[0]) for game in moves.games if game):
        raise UsageError("these look like Go moves, which need a board: use go_games(games, size=19)")
    return [], moves


def normalised(arguments: dict[str, Any]) -> tuple[dict[str, Any], Moves | None]:
    """Takes a function's `locals()`. A single value stands for a list of it where an option is repeatable."""
    for name in REPEATABLE & arguments.keys():
        if isinstance(arguments[name], Mapping):
            raise TypeError(f"{name} takes a text or a list of texts, not a mapping")
    options = {name: _each(value) if name in REPEATABLE else value for name, value in arguments.items()}
    options["inputs"], moves = _paths_and_moves(options.get("inputs", ()))
    if "personalize" in options:
        options["personalize"] = list(_node_names(options["personalize"]))
    if options.get("start") is not None:
        options["start"] = str(options["start"])
    return options, moves


def request(options: dict[str, Any], moves: Moves | None = None) -> _native.Request:
    for name, value in options.items():
        if isinstance(value, float) and not np.isfinite(value):
            raise UsageError(f"{name} must be a finite number")
    # `games=1e6` is a whole number, and any option that takes a fraction takes a whole number too.
    whole = {name: int(value) for name, value in options.items() if isinstance(value, float) and value.is_integer()}
    text = json.dumps(options | whole, default=_plain)
    return _native.Request(text, moves.games, moves.size) if moves else _native.Request(text)


def warn(messages: Iterable[str], is_quiet: bool, depth: int) -> None:
    """`depth` counts the package's frames above this one, so that the user's line is blamed."""
    for message in () if is_quiet else messages:
        warnings.warn(message, InputWarning, stacklevel=depth + 2)


def run(command: str, kind: type[R], arguments: dict[str, Any]) -> R:
    result = kind(_native.run(command, request(*normalised(arguments))))
    warn(result.warnings, arguments["quiet"], depth=2)
    return result
