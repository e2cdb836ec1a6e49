"""The results that the commands return."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from html import escape
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._drawings import Community, Pattern, Patterns
from ._errors import UsageError
from ._figures import Figure, Figures

if TYPE_CHECKING:
    import igraph
    import networkx
    import numpy as np
    import pandas
    import polars
    import pyarrow as pa
    import scipy.sparse
    from numpy.typing import NDArray

TableFormat = Literal["csv", "parquet", "excel"]

# In a notebook, links to the folder's other files lead nowhere, and links in the page need a base.
NOTEBOOK_HEAD = '<base href="about:srcdoc"><style>.files{display:none}</style>'


class Tables(Mapping[str, "pa.Table"]):
    """A result's tables by name. Each table is built on first use."""

    def __init__(self, names: Iterable[str], make: Callable[[str], object]) -> None:
        self._make = make
        self._made: dict[str, pa.Table | None] = dict.fromkeys(names)

    def __getitem__(self, name: str) -> pa.Table:
        import pyarrow as pa

        if name not in self._made:
            raise KeyError(f"there is no table {name!r}; this result has {list(self)}")
        if self._made[name] is None:
            self._made[name] = pa.table(self._make(name))
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._made

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)

    def __repr__(self) -> str:
        return f"<Tables {list(self)}>"


class Result:
    """A command's summary, tables and figures. `result["nodes"]` is a table, as Arrow."""

    def __init__(self, native: _native.CommandOutput) -> None:
        self._native = native

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of `summary.json`."""
        return dict(json.loads(self._native.summary()))

    @cached_property
    def tables(self) -> Tables:
        """The result's tables by name."""
        return Tables(self._native.table_names(), self._native.table)

    @cached_property
    def warnings(self) -> list[str]:
        """The warnings about skipped games, damaged files and games that were left out."""
        return self._native.warnings()

    def __getitem__(self, name: str) -> pa.Table:
        return self.tables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.tables

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def to_pandas(self, table: str | None = None) -> pandas.DataFrame:
        """Returns a table, by default the first, as a pandas DataFrame."""
        return self._table(table).to_pandas()

    def to_polars(self, table: str | None = None) -> polars.DataFrame:
        """Returns a table, by default the first, as a Polars DataFrame."""
        import polars

        return polars.DataFrame(self._table(table))

    def patterns(self, count: int = 10, table: str | None = None) -> Patterns:
        """Returns the patterns in a table's top rows. The default is the first table with any."""
        for name in [table] if table else self.tables:
            if "pattern" in self[name].column_names:
                return self._patterns(self[name][:count])
        raise UsageError(f"{table or 'this result'} has no patterns")

    @cached_property
    def figures(self) -> Figures:
        """The figures that the report draws of this analysis, by name."""
        figures = map(Figure, self._native.figures())
        return Figures((figure.name, figure) for figure in figures)

    @cached_property
    def folders(self) -> dict[str, Result]:
        """The results in the subfolders: a report's sections, and their other kinds of pattern."""
        return {name: _typed_result(inner) for name, inner in self._native.folders()}

    @property
    def page(self) -> str | None:
        """The HTML of a command that writes a page, such as `report` or `predict`."""
        return self._native.page()

    def write(
        self, folder: str | PathLike[str], tables: TableFormat = "csv", force: bool = False
    ) -> None:
        """Writes a result folder, whole or not at all.

        Without `force`, only an unchanged result of the same command is replaced.
        """
        self._native.write(folder, tables, force)

    def __repr__(self) -> str:
        text = self._native.text().rstrip()
        return text or f"<Result of {self.summary['command']}: {list(self.tables)}>"

    def _repr_html_(self) -> str:
        page = self.page
        if not page:
            return f'<pre style="white-space:pre-wrap">{escape(repr(self))}</pre>'

        page = page.replace("</head>", f"{NOTEBOOK_HEAD}</head>", 1)
        style = "width:100%;height:640px;border:0"
        return f'<iframe sandbox srcdoc="{escape(page)}" style="{style}"></iframe>'

    def _patterns(self, rows: pa.Table) -> Patterns:
        named = zip(rows["node"].to_pylist(), rows["pattern"].to_pylist(), strict=True)
        return Patterns(Pattern._of_row(node, text, self._catalogue) for node, text in named)

    def _table(self, name: str | None) -> pa.Table:
        return self[name or next(iter(self.tables), "")]

    @property
    def _catalogue(self) -> str:
        options = self.summary["options"]
        if options.get("sequences"):
            return "token"
        return str(options.get("pattern") or self.summary["definition"]["pattern"])


class Network(Result):
    """A network of patterns: an input to `rank`, `spectrum`, `communities` and `merge`."""

    def patterns(self, count: int = 10, table: str | None = None) -> Patterns:
        """Returns the most played patterns."""
        return self._patterns(self[table or "nodes"].sort_by([("count", "descending")])[:count])

    def to_scipy(self, min_links: float = 0) -> scipy.sparse.csr_array:
        """Returns the link counts, from node i to node j at (i, j). Unseen nodes have a row too."""
        from scipy.sparse import csr_array

        sources, targets, counts = self._links(min_links)
        size = self.summary["nodes"]
        return csr_array((counts, (sources, targets)), shape=(size, size))

    def to_igraph(self, min_links: float = 0) -> igraph.Graph:
        """Returns a graph of the seen nodes with their columns. A link's count is its `weight`."""
        import igraph
        import numpy as np

        nodes = self["nodes"]
        sources, targets, counts = self._links(min_links)
        edges = np.searchsorted(nodes["node"].to_numpy(), np.column_stack([sources, targets]))

        graph = igraph.Graph(n=len(nodes), edges=edges, directed=True)
        graph.es["weight"] = counts.tolist()
        for name, values in nodes.to_pydict().items():
            graph.vs[name] = values
        return graph

    def to_networkx(self, min_links: float = 0) -> networkx.DiGraph:
        """Returns the graph of `to_igraph` for NetworkX, with the nodes under their ids."""
        import networkx

        sources, targets, counts = self._links(min_links)
        edges = zip(sources.tolist(), targets.tolist(), counts.tolist(), strict=True)

        graph = networkx.DiGraph()
        graph.add_nodes_from((row.pop("node"), row) for row in self["nodes"].to_pylist())
        graph.add_weighted_edges_from(edges)
        return graph

    def _links(self, min_links: float) -> list[NDArray[Any]]:
        if "links" not in self.tables:
            raise UsageError("a report does not keep the links; use network() to get them")

        links = self["links"]
        is_kept = links["count"].to_numpy() >= min_links
        return [links[name].to_numpy()[is_kept] for name in ("source", "target", "count")]


class Spectrum(Result):
    """The eigenvalues and eigenvectors of a network, from the largest modulus down."""

    @property
    def eigenvalues(self) -> NDArray[np.complex128]:
        """The eigenvalues, in the order of the table `eigenvalues`."""
        import numpy as np

        table = self["eigenvalues"]
        return np.asarray(table["re"].to_numpy() + 1j * table["im"].to_numpy())

    @cached_property
    def eigenvectors(self) -> NDArray[np.complex128]:
        """A matrix with a row for each node of the catalogue and a column for each eigenvalue."""
        count = self.summary["count"]
        return self._native.eigenvectors(range(count)).reshape(count, -1).T

    def eigenvector(self, number: int) -> NDArray[np.complex128]:
        """Returns one eigenvector without building them all. As in the tables, the first is 1."""
        if number < 1:
            raise UsageError("eigenvectors are numbered from 1")
        return self._native.eigenvectors([number - 1])


class Communities(Result):
    """The groups of moves that were found in a network."""

    @cached_property
    def communities(self) -> dict[int, Community]:
        """The communities by their numbers."""
        members = defaultdict(list)
        for member in self["members"].select(["community", "node", "pattern"]).to_pylist():
            members[member["community"]].append((member["node"], member["pattern"]))

        communities = {}
        for row in self["communities"].to_pylist():
            number = row["community"]
            nodes, texts = (tuple(member[part] for member in members[number]) for part in (0, 1))
            communities[number] = Community(
                number, row["label"], self._catalogue, nodes, texts, row
            )
        return communities


RESULT_CLASSES: dict[str, type[Result]] = {
    "network": Network,
    "merge": Network,
    "spectrum": Spectrum,
    "communities": Communities,
}
"""The commands whose results can do more than a `Result`."""


def _typed_result(native: _native.CommandOutput) -> Result:
    command = json.loads(native.summary())["command"]
    return RESULT_CLASSES.get(command, Result)(native)
