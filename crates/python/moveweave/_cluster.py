"""Splits one command's files or games into shares (runs), and builds its Dask task graph."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from dask import delayed
from dask.delayed import Delayed
from distributed import Client

from . import _native
from ._errors import UsageError
from ._inputs import Input
from ._request import Request, warn
from ._results import Result

R = TypeVar("R", bound=Result)

Share = dict[str, Any]
"""The options that tell a task which files, or which games of an indexed corpus, are its own."""

SHARE_BYTES = 256 << 20
SHARES_A_THREAD = 2
# Small parts of a tree are sorted faster, but Dask's own work grows with their number squared.
SMALL_PART_BYTES = 32 << 20
MOST_SMALL_PARTS = 16
# Every share sends a message to every shard of the search for duplicates, so shards are kept few.
# Each shard holds the moves of as many games as this many shares do.
SHARES_A_SHARD = 4
MERGED_AT_ONCE = 4
RETRIES = 2
# A task that reads no files is sent only as many paths as an error message would name.
INPUTS_NAMED = 4


def run_step(options: dict[str, Any], name: str, *arguments: Any) -> Any:
    return getattr(_native.ClusterSteps(Request(options).native()), name)(*arguments)


def require_client(client: Client) -> None:
    if not isinstance(client, Client):
        raise TypeError("the first argument must be a distributed.Client")


def absolute(path: str) -> str:
    """Returns an absolute path. `abspath` alone would get `link/..` wrong for a symbolic link."""
    spelled = os.path.abspath(path)
    real = os.path.realpath(path)
    return spelled if os.path.realpath(spelled) == real else real


def split_files(files: Sequence[str], shares: int) -> list[list[str]]:
    """Splits the files into at most `shares` consecutive runs of about equal size."""
    sizes = [os.path.getsize(file) + 1 for file in files]
    total = sum(sizes)

    runs: dict[int, list[str]] = {}
    start = 0
    for file, size in zip(files, sizes, strict=True):
        # A file goes to the share that holds its middle.
        share = (2 * start + size) * shares // (2 * total)
        runs.setdefault(share, []).append(file)
        start += size
    return list(runs.values())


def transposed(rows: Sequence[Any], width: int) -> list[list[Delayed]]:
    """Returns the columns of `rows`, each of which will compute a list of `width` items."""
    return [[row[place] for row in rows] for place in range(width)]


def options_for_workers(
    command: str, inputs: Iterable[Input], options: Mapping[str, Any]
) -> dict[str, Any]:
    request = Request.of(command, inputs, options)
    if request.held:
        raise UsageError(
            "a cluster reads files that all its workers can see, not a database, a table or moves "
            "in memory; write those to a corpus first, with moveweave.import_games"
        )
    if "-" in request.options["inputs"]:
        raise UsageError("a cluster reads files that all its workers can see, not standard input")

    # A worker's working folder is not the client's.
    request.options["inputs"] = [absolute(path) for path in request.options["inputs"]]
    for name in ("output", "aliases", "model"):
        if request.options.get(name) is not None:
            request.options[name] = absolute(request.options[name])
    return request.options


@dataclass
class ReadTasks:
    """The tasks that read the shares."""

    read_counts: list[Delayed]
    counts: list[Delayed]
    """The command's partial result for each share."""
    repeats: list[Delayed]
    """The numbers of duplicates that `read_counts` do not include."""


class Job:
    def __init__(
        self,
        command: str,
        client: Client,
        inputs: Iterable[Input],
        options: Mapping[str, Any],
        parts: int | None,
    ) -> None:
        require_client(client)
        self.client = client
        self.options = options_for_workers(command, inputs, options)
        if parts is not None and parts < 1:
            raise UsageError("parts must be at least 1")

        files = self.here("files")
        self.parts = parts or self._default_parts(command, files)
        self.shares: list[Share]
        indexed_parts = None if command == "import" else self.here("indexed_parts")
        if indexed_parts is None:
            runs = split_files(files, self.parts) or [self.options["inputs"]]
            self.shares = [{"inputs": run} for run in runs]
        else:
            self.options["indexed_parts"] = indexed_parts
            self.shares = [{"share": {"index": at, "of": self.parts}} for at in range(self.parts)]
        self.shards = 1 + len(self.shares) // SHARES_A_SHARD
        self.conditions = {
            name: [self.here("self_contained", condition) for condition in self.options[name]]
            for name in ("where", "for")
            if self.options.get(name)
        }

    def _default_parts(self, command: str, files: Sequence[str]) -> int:
        size = sum(map(os.path.getsize, files))
        by_threads = SHARES_A_THREAD * sum(self.client.nthreads().values())
        by_size = 1 + size // SHARE_BYTES
        if command in ("tree", "growth"):
            by_size = max(by_size, min(size // SMALL_PART_BYTES, MOST_SMALL_PARTS))
        return int(max(by_threads, by_size, 2))

    def without_conditions(self) -> "Job":
        """Returns the same job on all games of its input."""
        whole = copy(self)
        whole.options = self.options | {"where": [], "strict": False}
        whole.conditions = {}
        return whole

    def here(self, name: str, *arguments: Any) -> Any:
        """Runs a step on the client."""
        return run_step(self.options, name, *arguments)

    def for_worker(self, name: str, share: Share | None = None) -> Callable[..., Any]:
        """Returns a step as a function. It takes one thread by default, as Dask expects."""
        options = self.options | {
            **self.conditions,
            "inputs": self.options["inputs"][:INPUTS_NAMED],
            **(share or {}),
            "threads": self.options["threads"] or 1,
            "quiet": True,
        }
        return partial(run_step, options, name)

    def task(self, name: str, *arguments: Any, share: Share | None = None) -> Delayed:
        call = delayed(self.for_worker(name, share), pure=False)
        task: Delayed = call(*arguments, dask_key_name=f"{name}-{uuid4().hex}")
        return task

    def read(self, name: str, *common: Any) -> ReadTasks:
        """Runs a step on each share. Without an index, duplicates take a pass of their own."""
        return self.read_each(name, [common for _ in self.shares])

    def read_each(self, name: str, of_shares: Sequence[Sequence[Any]]) -> ReadTasks:
        """Does the same as `read`, with other arguments for each share."""
        if "indexed_parts" in self.options:
            tasks = self._on_each_share(name, [(*own, []) for own in of_shares], shards=0)
            read_counts, counts = transposed(tasks, 2)
            return ReadTasks(read_counts, counts, repeats=[])
        if self.options.get("keep_repeats"):
            return self.read_once(name, [(*own, []) for own in of_shares])

        games = [self.task("survey", self.shards, share=share) for share in self.shares]
        copies = transposed(self._repeats(games), len(self.shares))
        arguments = [(*own, seen) for own, seen in zip(of_shares, copies, strict=True)]
        read_counts, counts = transposed(self._on_each_share(name, arguments, shards=0), 2)
        return ReadTasks(read_counts, counts, repeats=[])

    def read_once(self, name: str, arguments: Sequence[Sequence[Any]]) -> ReadTasks:
        """Runs a step on each share with its own arguments, and only counts the duplicates."""
        read_counts, counts, games = transposed(
            self._on_each_share(name, arguments, self.shards), 3
        )
        repeats = [self.task("count_repeats", shard) for shard in self._repeats(games)]
        return ReadTasks(read_counts, counts, repeats)

    def _on_each_share(
        self, name: str, arguments: Sequence[Sequence[Any]], shards: int
    ) -> list[Delayed]:
        return [
            self.task(name, *own, shards, share=share)
            for own, share in zip(arguments, self.shares, strict=True)
        ]

    def _repeats(self, games: list[Delayed]) -> list[Delayed]:
        return [self.task("find_repeats", shard) for shard in transposed(games, self.shards)]

    def reduce(self, name: str, parts: list[Delayed]) -> Delayed:
        while len(parts) > 1:
            starts = range(0, len(parts), MERGED_AT_ONCE)
            parts = [self.task(name, parts[start : start + MERGED_AT_ONCE]) for start in starts]
        return parts[0]

    def compute(self, *wanted: Any) -> Any:
        future = self.client.compute(delayed(list(wanted)), retries=RETRIES, optimize_graph=False)
        try:
            return future.result()
        finally:
            future.cancel()

    def finish(
        self,
        kind: Callable[[_native.CommandOutput], R],
        name: str,
        reading: ReadTasks,
        *wanted: Any,
    ) -> R:
        """Runs all tasks, and then the last step on the client."""
        read_counts, repeats, *arguments = self.compute(
            reading.read_counts, reading.repeats, *wanted
        )
        result = kind(self.here(name, read_counts, sum(repeats), *arguments))
        warn(result.warnings, self.options)
        return result
