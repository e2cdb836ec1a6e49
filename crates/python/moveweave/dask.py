"""Seven commands on a Dask cluster. Needs `pip install 'moveweave[dask]'`.

Each takes a `Client`, and returns exactly what the function of the same name returns in one
process. The client and the workers must see the files under the same paths. A file is never split,
so give many, or import one huge file first. `evaluate` is the exception, as only its engines run on
the workers, and it has no `parts`. Besides the usual options, the commands take:

    parts: How many pieces the work is cut into. More pieces need less memory each. By default there
        are two for each thread of the cluster, and one for each 256 MiB of input if that is more.
        `tree` and `growth` take at least one for each 32 MiB, up to 16.
    threads: The number of threads for each task, 1 by default.
"""

from contextlib import closing
from functools import partial
from os import PathLike
from typing import Unpack

try:
    from distributed import Client
except ImportError as error:
    raise ImportError("moveweave.dask needs Dask: pip install 'moveweave[dask]'") from error

from ._cluster import Job
from ._commands import (
    ClusterEvaluateOptions,
    ClusterGrowthOptions,
    ClusterImportOptions,
    ClusterMovesOptions,
    ClusterNetworkOptions,
    ClusterSearchOptions,
    ClusterTreeOptions,
)
from ._definitions import command
from ._engine_workers import evaluate_on
from ._errors import UsageError
from ._inputs import Input, Paths
from ._move_table import MoveTable, MoveTableInFiles
from ._results import Network, Result
from ._workers import analyse_lines

__all__ = ["evaluate", "growth", "import_games", "moves", "network", "search", "tree"]


@command("import")
def import_games(
    client: Client,
    *inputs: Paths,
    parts: int | None = None,
    threads: int | None = None,
    **options: Unpack[ClusterImportOptions],
) -> Result:
    """Makes or extends the corpus `output`, which the workers must be able to write to.

    The new games appear together at the end. To extend a corpus the client holds its fingerprints.
    """
    job = Job("import", client, inputs, {**options, "threads": threads}, parts)

    with closing(job.here("staging", len(job.shares))) as staging:
        folders = staging.folders()
        reading = job.read_once("stage", [[folder] for folder in folders])
        return job.finish(Result, "finish_import", reading, folders)


@command("moves")
def moves(
    client: Client,
    *inputs: Paths,
    parts: int | None = None,
    threads: int | None = None,
    **options: Unpack[ClusterMovesOptions],
) -> MoveTable:
    """Writes the table of moves to `output`, as one Parquet file in `moves/` for each share.

    The workers must be able to write beside `output`. There are no history columns.
    """
    if options["output"] is None:
        raise UsageError("a cluster writes the table of moves to files; name a folder with output")
    if not isinstance(options["model"], str | PathLike | None):
        raise UsageError("a cluster needs the model as a folder that all its workers can see")
    job = Job("moves", client, inputs, {**options, "threads": threads}, parts)

    with closing(job.here("move_staging")) as staging:
        files = staging.files(len(job.shares))
        reading = job.read_each("write_moves", [[file] for file in files])
        result = partial(MoveTableInFiles, folder=job.options["output"])
        return job.finish(result, "finish_moves", reading, reading.counts, files)


@command("evaluate")
def evaluate(
    client: Client,
    *inputs: Input,
    threads: int | None = None,
    **options: Unpack[ClusterEvaluateOptions],
) -> Result:
    """Judges every move. The client reads the games and keeps the cache, so it takes any input.

    Every worker needs the engine, and `engine_model`, under the same name.
    """
    return evaluate_on(client, inputs, {**options, "threads": threads})


@command("network")
def network(
    client: Client,
    *inputs: Paths,
    parts: int | None = None,
    threads: int | None = None,
    **options: Unpack[ClusterNetworkOptions],
) -> Network:
    """Counts patterns and links. The input is read twice, or once with `keep_repeats`."""
    job = Job("network", client, inputs, {**options, "threads": threads}, parts)
    job.here("check_output", "network")

    reading = job.read("read_network")
    total = job.reduce("merge_networks", reading.counts)
    return job.finish(Network, "finish_network", reading, total)


@command("tree")
def tree(
    client: Client,
    *inputs: Paths,
    parts: int | None = None,
    threads: int | None = None,
    **options: Unpack[ClusterTreeOptions],
) -> Result:
    """Measures the opening tree. Each task holds only a part of it, and the client holds none."""
    job = Job("tree", client, inputs, {**options, "threads": threads}, parts)
    return analyse_lines(job, "tree")


@command("growth")
def growth(
    client: Client,
    *inputs: Paths,
    parts: int | None = None,
    threads: int | None = None,
    **options: Unpack[ClusterGrowthOptions],
) -> Result:
    """Measures how the tree grew. The workers sort the games and compare their positions.

    The client needs about 50 bytes of memory a game. It keeps the games in temporary files, from
    which the table `novelties` is made.
    """
    job = Job("growth", client, inputs, {**options, "threads": threads}, parts)
    return analyse_lines(job, "growth")


@command("search")
def search(
    client: Client,
    *inputs: Paths,
    parts: int | None = None,
    threads: int | None = None,
    **options: Unpack[ClusterSearchOptions],
) -> Result:
    """Finds a position, shape or joseki. The client gets only the games that have a hit."""
    job = Job("search", client, inputs, {**options, "threads": threads}, parts)
    job.here("check_search")
    job.here("check_output", "search")

    reading = job.read("read_finds")
    return job.finish(Result, "finish_search", reading, reading.counts)
