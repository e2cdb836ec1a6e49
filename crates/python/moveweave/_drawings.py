"""Patterns, communities and figures, which draw themselves in a notebook."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa

from . import _native

BOARDS_SHOWN = 24


def _row(cells: Iterable[str]) -> str:
    return f'<div style="display:flex;flex-wrap:wrap;gap:12px">{"".join(cells)}</div>'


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
        found = _native.draw_pattern(catalogue, str(node))
        vars(self).update(zip(("node", "text", "svg"), found, strict=True), catalogue=catalogue)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg.replace("<svg ", '<svg width="110" height="110" ', 1)


class Patterns(tuple[Pattern, ...]):
    """Some patterns, drawn side by side."""

    def _repr_html_(self) -> str:
        return _row(
            f'<div style="text-align:center">{each._repr_svg_()}<br><small>node {each.node}</small></div>'
            for each in self
        )


@dataclass(frozen=True)
class Community:
    """A group of moves. It can be given to `personalize`."""

    number: int
    label: str
    catalogue: str
    nodes: tuple[int, ...] = field(repr=False)
    traits: dict[str, Any] = field(repr=False, hash=False)
    """Its row of the table `communities`."""

    @property
    def patterns(self) -> Patterns:
        """Its members."""
        return Patterns(Pattern(node, self.catalogue) for node in self.nodes)

    def _repr_html_(self) -> str:
        shown = Patterns(Pattern(node, self.catalogue) for node in self.nodes[:BOARDS_SHOWN])
        size = f"{len(shown)} of {len(self.nodes):,}" if len(shown) < len(self.nodes) else len(shown)
        return f"<p><b>Community {self.number}: {escape(self.label)}</b> ({size} shown)</p>{shown._repr_html_()}"


class Figure:
    """A plot, or a gallery of boards, as the report has it."""

    def __init__(self, native: _native.Figure) -> None:
        self._native = native
        self.name, self.title, self.caption = native.labels()

    @property
    def svg(self) -> str:
        """The drawing."""
        return self._native.svg()

    @property
    def table(self) -> pa.Table:
        """What it draws."""
        return pa.table(self._native.table())

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the drawing as SVG."""
        Path(path).write_text(self.svg, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Figure {self.name!r}: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        drawing = self.svg.replace("<svg ", '<svg style="width:100%;height:auto" ', 1)
        caption = f"<figcaption><b>{escape(self.title)}.</b> {escape(self.caption)}</figcaption>"
        return f'<figure style="width:520px;max-width:100%;margin:0">{drawing}{caption}</figure>'


class Figures(dict[str, Figure]):
    """Figures by name, drawn side by side."""

    def _repr_html_(self) -> str:
        return _row(figure._repr_html_() for figure in self.values())
