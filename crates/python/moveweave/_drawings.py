"""Patterns and communities, which draw themselves in a notebook."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from typing import Any

from . import _native

BOARDS_SHOWN = 24
PATTERN_WIDTH = 110


def side_by_side(cells: Iterable[str]) -> str:
    return f'<div style="display:flex;flex-wrap:wrap;gap:12px">{"".join(cells)}</div>'


def with_width(board: str, pixels: int) -> str:
    """Gives a board's SVG a size, without which it would fill the page."""
    return board.replace("<svg ", f'<svg width="{pixels}" height="{pixels}" ', 1)


@dataclass(frozen=True, init=False)
class Pattern:
    """A node of a network, named by its id or by its text in any orientation.

    >>> Pattern("OX./O*./...", "square").text
    '.../.*O/.XO'
    """

    catalogue: str
    """`square`, `atari`, `diamond` or `move`."""
    node: int
    text: str
    """The canonical text form."""
    svg: str = field(repr=False)

    def __init__(self, node: int | str, catalogue: str = "diamond") -> None:
        node_id, text, svg = _native.draw_pattern(catalogue, str(node))
        vars(self).update(catalogue=catalogue, node=node_id, text=text, svg=svg)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return with_width(self.svg, PATTERN_WIDTH)


class Patterns(tuple[Pattern, ...]):
    """Some patterns, drawn side by side."""

    def _repr_html_(self) -> str:
        return side_by_side(map(_labelled, self))


def _labelled(pattern: Pattern) -> str:
    label = f"<small>node {pattern.node}</small>"
    return f'<div style="text-align:center">{pattern._repr_svg_()}<br>{label}</div>'


@dataclass(frozen=True)
class Community:
    """A group of moves, which can be given as the option `personalize`."""

    number: int
    label: str
    catalogue: str
    nodes: tuple[int, ...] = field(repr=False)
    traits: dict[str, Any] = field(repr=False, hash=False)
    """The community's row of the table `communities`."""

    @property
    def patterns(self) -> Patterns:
        """The patterns that are members of the community."""
        return Patterns(Pattern(node, self.catalogue) for node in self.nodes)

    def _repr_html_(self) -> str:
        shown = Patterns(Pattern(node, self.catalogue) for node in self.nodes[:BOARDS_SHOWN])
        size = str(len(shown))
        if len(shown) < len(self.nodes):
            size += f" of {len(self.nodes):,}"

        heading = f"<p><b>Community {self.number}: {escape(self.label)}</b> ({size} shown)</p>"
        return heading + shown._repr_html_()
