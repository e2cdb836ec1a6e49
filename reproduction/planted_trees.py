"""Builds trees of plain sequences with a known structure, and as many games as a real tree."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import moveweave
import numpy as np
from numpy.typing import NDArray

from .lab import Lab

Numbers = NDArray[Any]
DEPTH = 40


def _write(lab: Lab, lines: Iterable[str]) -> Path:
    path = lab.scratch("sequences.txt")
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def simulated(lab: Lab, games: int, **model: Any) -> Path:
    """Writes the games of one of the chess paper's models, and returns their path."""
    path = lab.scratch("simulated.txt")
    path.unlink(missing_ok=True)
    moveweave.simulate(games=games, write_games=path, **model)
    return path


def saturating(b: float) -> Numbers:
    return 1 - b ** np.arange(1, DEPTH + 1)


def grown(
    lab: Lab,
    games: int,
    exponents: Numbers,
    log_crossovers: Numbers | None = None,
    lengths: Numbers | None = None,
) -> Any:
    """Runs `growth` on t games whose width at a depth is t up to a crossover, then a power of t.

    By default the logarithm of the crossover rises linearly with the exponent.
    """
    crossovers = np.exp(2 + 5 * exponents if log_crossovers is None else log_crossovers)
    times = np.arange(games + 1.0)
    first_new = np.full(games, len(exponents))
    rng = np.random.default_rng(0)
    draws = rng.random(games)
    for depth in reversed(range(len(exponents))):
        exponent = exponents[depth]
        widths = np.minimum(times, crossovers[depth] ** (1 - exponent) * times**exponent)
        first_new[draws < np.diff(widths)] = depth
    return branching_at(lab, first_new, lengths)


def branching_at(lab: Lab, first_new: Numbers, lengths: Numbers | None = None) -> Any:
    """Runs `growth` on games that each leave one main line after their `first_new` plies."""
    plies = np.full(len(first_new), DEPTH) if lengths is None else lengths
    lines = (
        "m " * min(shared, length) + f"{game} " * (shared < length) + "x " * (length - shared - 1)
        for game, (shared, length) in enumerate(
            zip(first_new.tolist(), plies.tolist(), strict=True)
        )
    )
    return moveweave.growth(_write(lab, lines), sequences=True)


def drawn_sizes(games: int, density: Callable[[Numbers], Numbers]) -> Numbers:
    """Draws whole numbers with this density until they add up to about `games`."""
    values = np.arange(1.0, max(2, games // 10))
    chances = density(values)
    sizes = np.random.default_rng(0).choice(values, games, p=chances / chances.sum()).astype(int)
    return sizes[np.cumsum(sizes) <= games]


def with_popularity(lab: Lab, sizes: Numbers) -> Path:
    """Writes games that branch only at the first move, so every depth has these popularities."""
    lines = np.repeat(np.arange(len(sizes)), sizes)
    return _write(lab, (f"{line}" + " x" * (DEPTH - 1) for line in lines))


def with_out_degrees(lab: Lab, degrees: Numbers) -> Path:
    lines = (f"{first} {second}" for first, most in enumerate(degrees) for second in range(most))
    return _write(lab, lines)


def with_popularities(lab: Lab, sizes_at_doublings: list[Numbers]) -> Path:
    """Writes games with about these popularities at depths 1 to 2, 3 to 4, 5 to 8, and so on.

    Each depth's lines are in falling order, so that few are cut by the lines above them.
    """
    games = min(sizes.sum() for sizes in sizes_at_doublings)
    plies = []
    for doubling, sizes in enumerate(sizes_at_doublings):
        lines = np.repeat(np.arange(len(sizes)), np.sort(sizes)[::-1])[:games]
        plies += [lines.astype(str)] * max(2, 2**doubling)
    return _write(lab, map(" ".join, zip(*plies, strict=True)))


def splitting(lab: Lab, games: int, ratios: list[float]) -> Path:
    """Writes games that split in two at each vertex, at one of these ratios."""
    rng = np.random.default_rng(0)
    vertices = np.zeros(games, int)
    plies = []
    for _ in range(DEPTH):
        moves = rng.random(games) < rng.choice(ratios, vertices.max() + 1)[vertices]
        vertices = np.unique(2 * vertices + moves, return_inverse=True)[1]
        plies.append(np.where(moves, "a", "b"))
    return _write(lab, map(" ".join, zip(*plies, strict=True)))


def half_delayed(lab: Lab, sequences: Path, plies: int) -> Path:
    """Rewrites the games with a forced line of `plies` moves before every other one."""
    lines = sequences.read_text().splitlines()
    return _write(lab, ("forced " * plies * (game % 2) + line for game, line in enumerate(lines)))
