"""A result's figures, which draw themselves in a notebook and can be saved."""

from html import escape
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from . import _native
from ._drawings import side_by_side
from ._errors import UsageError

if TYPE_CHECKING:
    import pyarrow as pa

# This scale gives a plot about 300 dots an inch at the width of a page's text.
PNG_SCALE = 3


class Figure:
    """A plot or a gallery of boards, as it appears in the report."""

    def __init__(self, native: _native.Figure) -> None:
        self._native = native
        self.name, self.title, self.caption = native.labels()

    @property
    def svg(self) -> str:
        """The drawing as SVG."""
        return self._native.svg()

    @property
    def table(self) -> "pa.Table":
        """The data that the figure draws."""
        import pyarrow as pa

        return pa.table(self._native.table())

    def save(self, path: str | PathLike[str], force: bool = False) -> None:
        """Saves the drawing as `.svg`, `.png` or `.pdf`, by the path's suffix. The default is SVG.

        Only `force` replaces a file that has other content. PNG and PDF need
        `pip install 'moveweave[figures]'`.
        """
        file = Path(path)
        match file.suffix.lower():
            case ".svg" | "":
                content = self.svg.encode()
            case ".png":
                content = _converter().svg_to_png(self.svg, scale=PNG_SCALE)
            case ".pdf":
                content = _converter().svg_to_pdf(self.svg)
            case _:
                raise UsageError(f"{file}: a figure is saved as .svg, .png or .pdf")
        _native.write_file(file, content, force)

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
        return side_by_side(figure._repr_html_() for figure in self.values())


def _converter() -> ModuleType:
    try:
        import vl_convert
    except ImportError as error:
        raise ImportError(
            "saving as PNG or PDF needs an extra: pip install 'moveweave[figures]'. SVG needs none."
        ) from error
    return vl_convert
