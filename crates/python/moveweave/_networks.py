"""Commands on the network of moves."""

from typing import Literal

from ._names import Method, PatternName
from ._request import Input, NetworkInput, Node, Nodes, Path, Paths, Texts, run
from ._results import Communities, Network, Result, Spectrum, TableFormat


def network(
    *inputs: Input,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    per_move: bool = False,
    graph: Path | None = None,
    min_links: int = 1,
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
) -> Network:
    """Counts patterns and the links between them, in the tables `nodes` and `links`.

    Args:
        pattern: What a node describes; by default `diamond` for Go and `move` for chess.
        distance: A move links to the first later one this near; by default 4 for Go and 2 for chess.
        phase: Keeps only a window of each game: `first:N`, `middle:N` or `last:N`.
        moves_by: Keeps only one side's moves: `black`, `white`, `winner`, `loser` or `player=NAME`.
        shuffle: Permutes each game's link targets, giving a network of chance.
        per_move: Adds the table `moves`, with each move's node, linked move and tactics.
        graph: A GraphML file to write, without the links that occur under `min_links` times.
    """
    return run("network", Network, locals())


def merge(
    *inputs: NetworkInput,
    output: Path | None = None,
    tables: TableFormat = "csv",
    threads: int | None = None,
    quiet: bool = False,
) -> Network:
    """Adds up networks, or their folders, that were counted in the same way from different files.

    Repeats across them are not found.
    """
    return run("merge", Network, locals())


def rank(
    *inputs: NetworkInput,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    alpha: float | None = None,
    keep_traps: bool = False,
    personalize: Nodes = (),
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
    """Ranks patterns by PageRank, CheiRank, hubs and authorities, in the table `ranks`.

    The input may be a network. Other options are those of `network`.

    Args:
        alpha: The chance of following a link and not jumping; 1 by default, or 0.85 with `personalize`.
        keep_traps: Keeps groups of nodes that link only to each other, though they absorb the ranking.
        personalize: Jumps only to these: node ids, patterns, their texts, communities, or `DIR:COMMUNITY`.
    """
    return run("rank", Result, locals())


def spectrum(
    *inputs: NetworkInput,
    count: int | Literal["all"] | None = None,
    dual: bool = False,
    components: int = 100,
    vectors: bool = False,
    max_memory: float | None = None,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    alpha: float | None = None,
    keep_traps: bool = False,
    personalize: Nodes = (),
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
) -> Spectrum:
    """Finds the largest eigenpairs of the Google matrix. No residual is above 1e-8.

    The input may be a network. Other options are those of `network` and `rank`.

    Args:
        count: How many; by default all for `square` and `atari`, and 50 otherwise.
        dual: Takes G*, the matrix of the reversed network.
        components: Of each eigenvector, in the table `eigenvectors`. The result has the whole vectors too.
        vectors: Also writes the whole vectors to `output`.
        max_memory: Gigabytes past which it refuses to start; by default the free memory.
    """
    return run("spectrum", Spectrum, locals())


def communities(
    *inputs: NetworkInput,
    method: Method = "ancestry",
    count: int | Literal["all"] = 50,
    dual: bool = False,
    eigenvector: int | None = None,
    epsilon: float | None = None,
    start: Node | None = None,
    resolution: float = 1.0,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    alpha: float | None = None,
    keep_traps: bool = False,
    personalize: Nodes = (),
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
) -> Communities:
    """Finds and names groups of moves that belong together.

    The input may be a network, but tactical profiles and examples need the games. Other options are
    those of `network` and `rank`.

    Args:
        count: Searches this many leading eigenvectors, of G* with `dual`.
        eigenvector: Searches only the one of this number.
        epsilon: For `ancestry`, the share of predecessors that two nodes must have in common.
        start: For `ancestry`, gives only the group that grows from this node.
        resolution: For `leiden`, a higher value gives smaller communities.
    """
    return run("communities", Communities, locals())


def anomalies(
    *inputs: Input,
    count: int = 20,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    alpha: float | None = None,
    keep_traps: bool = False,
    personalize: Nodes = (),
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
    """Ranks games by how unreal they look, worst first, in the table `anomalies`.

    It also traces the traps and the `count` leading eigenvectors that rest on a few links to their games.
    """
    return run("anomalies", Result, locals())


def compare(
    *inputs: Input,
    vs: Paths = (),
    a: Texts = (),
    b: Texts = (),
    a_phase: str | None = None,
    b_phase: str | None = None,
    a_moves_by: str | None = None,
    b_moves_by: str | None = None,
    nodes: int = 1500,
    permutations: int = 999,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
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
    """Tests whether two groups of games play differently. `summary["verdict"]` says so in a sentence.

    Args:
        vs: The second group's games.
        a, b: Each group's conditions, as for `where`. With only one, the other group is the rest.
        a_phase, b_phase, a_moves_by, b_moves_by: As in `network`, for one group.
        nodes: Compares this many of the most played patterns.
    """
    return run("compare", Result, locals())


def priors(
    *inputs: Input,
    test: Paths = (),
    pattern: PatternName = "diamond",
    positions: int = 4_000_000,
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
    """Fits Go move priors, in the table `priors`, and measures how well they predict.

    Args:
        test: Unseen games to predict; by default a tenth of the input is held out.
        positions: Trains on at most this many.
    """
    return run("priors", Result, locals())
