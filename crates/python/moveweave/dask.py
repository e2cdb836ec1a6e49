"""`import_games`, `network` and `tree` on a Dask cluster. Needs `pip install 'moveweave[dask]'`.

Each takes a `Client`, and gives exactly what its namesake gives in one process. The client and the
workers must see the files under the same paths. A file is never split, so give many, or import one
huge file first. Besides their namesakes' options they take:

    parts: How many pieces the work is cut into. More pieces need less memory each. By default there are
        two for each thread of the cluster, and one for each 256 MiB of input if that is more.
    threads: For each task; 1 by default.
"""

from contextlib import closing

try:
    from distributed import Client
except ImportError as error:
    raise ImportError("moveweave.dask needs Dask: pip install 'moveweave[dask]'") from error

from ._cluster import Job, transposed
from ._names import PatternName, Symmetry
from ._request import Path, Paths, Texts
from ._results import Network, Result, TableFormat

__all__ = ["import_games", "network", "tree"]


def import_games(
    client: Client,
    *inputs: Paths,
    output: Path,
    where: Texts = (),
    strict: bool = False,
    charset: str | None = None,
    parts: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Makes or extends the corpus `output`, which the workers must be able to write to.

    The new games appear together at the end. To extend a corpus the client holds its fingerprints.
    """
    job = Job(locals())
    with closing(job.here("staging", len(job.shares))) as staging:
        staged = staging.folders()
        tallies, _, repeats = job.read_once("stage", staged.__getitem__)
        return job.finish(Result, "finish_import", *job.compute(tallies, repeats), staged)


def network(
    client: Client,
    *inputs: Paths,
    pattern: PatternName | None = None,
    distance: int | None = None,
    phase: str | None = None,
    moves_by: str | None = None,
    shuffle: bool = False,
    graph: Path | None = None,
    min_links: int = 1,
    where: Texts = (),
    keep_repeats: bool = False,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    output: Path | None = None,
    tables: TableFormat = "csv",
    parts: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Network:
    """Counts patterns and links. To drop repeats it reads the input twice; `keep_repeats` reads it once."""
    job = Job(locals())
    job.here("check_output")
    tallies, networks, repeats = job.read("read_network")
    total = job.reduce("merge_networks", networks)
    return job.finish(Network, "finish_network", *job.compute(tallies, repeats, total))


def tree(
    client: Client,
    *inputs: Paths,
    depth: int = 40,
    symmetry: Symmetry = "fold",
    top: int = 20,
    bootstrap: int = 0,
    where: Texts = (),
    keep_repeats: bool = False,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    output: Path | None = None,
    tables: TableFormat = "csv",
    parts: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Measures the opening tree, of which no task holds more than a part, and the client none."""
    job = Job(locals())
    job.here("check_output")
    tallies, shares, repeats = job.read("read_lines")
    choice = job.task("choose", tallies, job.parts)
    layout = job.task("lay_out", choice, [job.task("sample", choice, share) for share in shares], job.parts)
    pieces = [job.task("split", layout, index, share) for index, share in enumerate(shares)]
    measures = [job.task("measure", layout, part) for part in transposed(pieces, job.parts)]
    total = job.reduce("merge_measures", measures)
    return job.finish(Result, "finish_tree", *job.compute(tallies, repeats, layout, total))
