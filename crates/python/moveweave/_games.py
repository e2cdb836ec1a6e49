"""Commands on whole collections of games."""

from types import TracebackType
from typing import Self

from . import _native
from ._names import GameFormat, Order, PatternName, Symmetry
from ._request import Input, Nodes, Path, Paths, Texts, normalised, request, run, warn
from ._results import Result, TableFormat


def report(
    *inputs: Input,
    only: Texts = (),
    skip: Texts = (),
    count: int = 50,
    depth: int = 40,
    symmetry: Symmetry = "fold",
    order: Order | None = None,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    alpha: float | None = None,
    keep_traps: bool = False,
    personalize: Nodes = (),
    player: str | None = None,
    reference: Paths = (),
    where: Texts = (),
    keep_repeats: bool = False,
    sample: int | None = None,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    output: Path | None = "report",
    tables: TableFormat = "csv",
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Runs every analysis that suits the games, and writes one page to `output`/index.html.

    With `output=None` nothing is written. The result shows the page in a notebook, and has each
    section's results in `folders`.

    Args:
        only, skip: The sections to make, or to leave out, such as `"tree"`.
        count: Eigenpairs of the largest network.
        order: How the tree grows; by default in the most exact order that the dates allow.
    """
    return run("report", Result, locals())


def info(
    *inputs: Input,
    where: Texts = (),
    keep_repeats: bool = False,
    sample: int | None = None,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    output: Path | None = None,
    tables: TableFormat = "csv",
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Reads and checks everything, and says what is there. Repeats are counted and kept."""
    return run("info", Result, locals())


def games(
    *inputs: Input,
    format: GameFormat = "jsonl",
    where: Texts = (),
    keep_repeats: bool = False,
    sample: int | None = None,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    output: Path | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Lists the selected games, repeats included, as the table `games` with the columns of a corpus.

    With `output` it writes them to that file in `format` instead, and holds none in memory. An existing
    file is replaced only if it is an earlier export in that format.
    """
    return run("games", Result, locals())


def import_games(
    *inputs: Input,
    output: Path,
    where: Texts = (),
    keep_repeats: bool = False,
    sample: int | None = None,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Makes, extends or repairs the corpus `output`: checked games as Parquet, which every function reads.

    Games that it has already are not added again.
    """
    return run("import", Result, locals())


class Explorer:
    """A running explorer. It serves until it is closed, or its `with` block or Python ends."""

    def __init__(self, server: _native.Server) -> None:
        self._server = server
        self.url = server.url

    def close(self) -> None:
        """Stops the server and frees its port."""
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Explorer at {self.url}>"

    def _repr_html_(self) -> str:
        return f'Open <a href="{self.url}" target="_blank">{self.url}</a>'


def explore(
    *inputs: Input,
    port: int = 8765,
    count: int = 50,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    alpha: float | None = None,
    keep_traps: bool = False,
    personalize: Nodes = (),
    player: str | None = None,
    reference: Paths = (),
    where: Texts = (),
    keep_repeats: bool = False,
    sample: int | None = None,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Explorer:
    """Serves a read-only page for browsing the games on 127.0.0.1, in the background.

    Args:
        port: 0 takes any free one.
        count: Eigenpairs of G and of G*.
    """
    server = _native.Server(request(*normalised(locals())))
    warn(server.warnings, quiet, depth=1)
    return Explorer(server)
