"""The notes of a game: its main line and its variations, move by move."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, overload

from . import _native


@dataclass(frozen=True)
class BoardMark:
    """An arrow or a mark that an annotator has drawn on the board."""

    shape: Literal["arrow", "line", "circle", "square", "triangle", "cross", "label"]
    point: str
    """The point of the mark, such as `f3` or `Q16`. An arrow or a line starts there."""
    end: str | None
    color: Literal["green", "red", "yellow", "blue"] | None
    text: str | None
    """The text of a label."""


@dataclass(frozen=True)
class AnnotatedMove:
    """A move with its notes. What the record does not give is `None` or empty."""

    move: str | None
    """The move as in `Game.moves`. A null move and an SGF node without a move have `None`."""
    side: Literal["black", "white"] | None
    ply: int
    """The number of moves from the start of the game up to here, including this one."""
    comment: str | None
    """The comment, without commands such as `[%clk 0:03:00]`."""
    nags: list[int]
    """PGN's numeric annotation glyphs, such as 1 for `!` and 14 for `+=`."""
    marks: list[BoardMark]
    properties: dict[str, list[str]] = field(repr=False)
    """Each SGF property but the move and the comment, or each command in a PGN comment."""
    clock_seconds: float | None
    """The mover's time left after the move."""
    elapsed_seconds: float | None
    """The time that the move took, if the record states it."""
    eval_cp: int | None
    """The evaluation after a chess move in centipawns, from White's side."""
    eval_mate: int | None
    """The number of moves to mate after a chess move, which is negative if Black mates."""
    black_win_rate: float | None
    """Black's chance of winning after a Go move, from 0 to 1."""
    black_lead: float | None
    """The points by which Black leads after a Go move."""
    variations: list["Variation"]
    """The lines that could have been played in place of this move."""


class Variation(Sequence[AnnotatedMove]):
    """The main line of a game, or one of its variations, as a sequence of `AnnotatedMove`."""

    def __init__(self, native: _native.Variation) -> None:
        self._native = native

    @property
    def comment(self) -> str | None:
        """The comment before the first move."""
        return self._native.comment()

    @property
    def marks(self) -> list[BoardMark]:
        """The arrows and marks on the position before the first move."""
        return [BoardMark(**mark) for mark in self._native.marks()]

    @cached_property
    def _moves(self) -> list[AnnotatedMove]:
        return [_annotated_move(*move) for move in self._native.moves()]

    @overload
    def __getitem__(self, index: int) -> AnnotatedMove: ...
    @overload
    def __getitem__(self, index: slice) -> list[AnnotatedMove]: ...
    def __getitem__(self, index: int | slice) -> AnnotatedMove | list[AnnotatedMove]:
        return self._moves[index]

    def __len__(self) -> int:
        return len(self._moves)

    def __repr__(self) -> str:
        first = " ".join(annotated.move or "--" for annotated in self[:6])
        return f"<Variation {first}{' ...' if len(self) > 6 else ''}>"


def _annotated_move(fields: dict[str, Any], variations: list[_native.Variation]) -> AnnotatedMove:
    properties: dict[str, list[str]] = {}
    for name, values in fields["properties"]:
        properties.setdefault(name, []).extend(values)

    fields |= {"marks": [BoardMark(**mark) for mark in fields["marks"]], "properties": properties}
    return AnnotatedMove(**fields, variations=[Variation(line) for line in variations])
