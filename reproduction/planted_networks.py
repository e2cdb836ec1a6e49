"""Builds networks with a known structure, and with as many links as a real one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import moveweave
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from .lab import Lab, TooFewGames

Nodes = NDArray[np.int64]
Weights = NDArray[np.float64]

CORE_NODES = 300
SHARE_OF_GROUPS = 0.05


def zipf(nodes: int, slope: float) -> Weights:
    return np.arange(1.0, nodes + 1) ** slope


@dataclass(frozen=True)
class Group:
    """A group of nodes that link mostly to each other, and so have an eigenvector of their own.

    The links cycle through `period` layers. The eigenvalues are `persistence` times the roots of 1.
    """

    members: Nodes
    persistence: float
    period: int = 1
    in_slope: float = 0.0
    out_slope: float = 0.0


class Planter:
    """A writer of network folders with the definition, the nodes and the size of a real network."""

    def __init__(self, lab: Lab, real: Any) -> None:
        self._folder = lab.scratch("network")
        self._summary = real.summary
        self._links = real.summary["links"]
        self.rng = np.random.default_rng(0)
        self.table = real.to_pandas("nodes").sort_values("count", ascending=False, kind="stable")
        self.nodes: Nodes = self.table["node"].to_numpy()

    def weighted(self, into: Weights, out: Weights, counts: Weights | None = None) -> Path:
        """Writes a network whose links' ends are drawn by these weights, in `nodes` order."""
        links = self._draw(self.nodes, out, self.nodes, into, self._links)
        return self._write([links], into if counts is None else counts)

    def blurred(self, weights: Weights, spread: float) -> Weights:
        return weights * self.rng.lognormal(0, spread, len(weights))

    def spare_nodes(self, groups: int, size: int) -> list[Nodes]:
        """Returns `groups` disjoint sets of `size` nodes that are not in the core."""
        if CORE_NODES + groups * size > len(self.nodes):
            raise TooFewGames
        return np.split(self.nodes[CORE_NODES:][: groups * size], groups)

    def grouped(self, groups: Sequence[Group], has_hubs: bool = False, fills: bool = False) -> Path:
        """Writes a network whose groups exchange links only with a core of the commonest nodes.

        Nodes without links have an eigenvalue near 1. `fills` links each to the core and back.
        """
        core = self.nodes[:CORE_NODES]
        weights = zipf(len(core), -1.0 if has_hubs else 0.0)
        links = [self._draw(core, weights, core, weights, (1 - SHARE_OF_GROUPS) * self._links)]

        for group in groups:
            layers = np.split(group.members, group.period)
            into, out = (zipf(len(layers[0]), slope) for slope in (group.in_slope, group.out_slope))
            of_layer = SHARE_OF_GROUPS * self._links / len(groups) / group.period
            staying = group.persistence * of_layer
            for layer, following in zip(layers, layers[1:] + layers[:1], strict=True):
                links.append(self._draw(layer, out, following, into, staying))
                links.append(self._draw(layer, out, core, weights, of_layer - staying))
                links.append(self._draw(core, weights, layer, into, of_layer - staying))
        if fills:
            linked = np.concatenate([core, *(group.members for group in groups)])
            others = np.setdiff1d(np.arange(self._summary["nodes"]), linked)
            partners, once = self.rng.choice(core, (2, len(others))), np.ones_like(others)
            links += [(others << 32 | partners[0], once), (partners[1] << 32 | others, once)]
        return self._write(links, np.ones(len(self.nodes)))

    def _draw(
        self, sources: Nodes, out: Weights, targets: Nodes, into: Weights, links: float
    ) -> tuple[Nodes, Nodes]:
        """Draws links, and returns the distinct ones, each packed in a number, and their counts."""
        out, into = out / out.sum(), into / into.sum()
        if len(out) * len(into) < links:
            counts = self.rng.poisson(links * np.outer(out, into))
            starts, ends = counts.nonzero()
            return sources[starts] << 32 | targets[ends], counts[starts, ends]

        starts = np.repeat(sources, self.rng.multinomial(round(links), out))
        ends = np.repeat(targets, self.rng.multinomial(round(links), into))
        return np.unique(starts << 32 | self.rng.permutation(ends), return_counts=True)

    def _write(self, drawn: list[tuple[Nodes, Nodes]], weights: Weights) -> Path:
        links, counts = map(np.concatenate, zip(*drawn, strict=True))
        played = self.rng.multinomial(self._links, weights / weights.sum())
        tables = {
            "nodes": {"node": self.nodes, "count": played},
            "links": {"source": links >> 32, "target": links & 0xFFFF_FFFF, "count": counts},
        }

        self._folder.mkdir(exist_ok=True)
        for name, columns in tables.items():
            pq.write_table(pa.table(columns), self._folder / f"{name}.parquet")
        summary = self._summary | {"links": int(counts.sum())}
        (self._folder / "summary.json").write_text(json.dumps(summary))
        (self._folder / "sources.json").write_text("[]")
        return self._folder


def games_with_links(lab: Lab, games: int, links_a_game: float) -> moveweave.Database:
    """Returns Go games whose stones wind over the board in two rows, so each move adds a link."""
    letters = "abcdefghijklmnopqrs"
    moves = [
        f";B[{column}{letters[row]}];W[{column}{letters[row + 1]}]"
        for band, row in enumerate(range(0, 18, 3))
        for column in (letters[::-1] if band % 2 else letters)
    ]
    text = "".join(moves)
    lengths = 1 + np.diff(np.floor(links_a_game * np.arange(games + 1))).astype(int)

    path = lab.scratch("games.sgf")
    path.write_text("".join(f"(;SZ[19]{text[: len(';B[aa]') * length]})\n" for length in lengths))
    return moveweave.open(path, keep_repeats=True)
