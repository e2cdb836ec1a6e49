"""One command's files, cut into shares, and the pieces of task graph that all commands use."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, groupby
from typing import Any, TypeVar
from uuid import uuid4

from dask import delayed
from dask.delayed import Delayed
from distributed import Client

from . import _native
from ._errors import UsageError
from ._request import normalised, request, warn
from ._results import Result

R = TypeVar("R", bound=Result)

SHARE_BYTES = 256 << 20
SHARES_A_THREAD = 2
# Every share sends a message to every shard, so shards are kept few.
SHARES_A_SHARD = 8
MERGED_AT_ONCE = 4
RETRIES = 2


def step(options: dict[str, Any], name: str, *arguments: Any) -> Any:
    return getattr(_native.Steps(request(options)), name)(*arguments)


def absolute(path: str) -> str:
    """As `os.path.abspath`, which alone would take `link/..` for the folder that holds the link."""
    plain, real = os.path.abspath(path), os.path.realpath(path)
    return plain if os.path.realpath(plain) == real else real


def cut(files: Sequence[str], shares: int) -> list[list[str]]:
    """Runs of consecutive files, at most `shares` of them, of about equal size."""
    sizes = [os.path.getsize(file) + 1 for file in files]
    ends = list(accumulate(sizes))
    places = [(2 * end - size) * shares // (2 * ends[-1]) for end, size in zip(ends, sizes, strict=True)]
    runs = groupby(zip(places, files, strict=True), key=lambda placed: placed[0])
    return [[file for _, file in run] for _, run in runs]


def transposed(rows: Sequence[Any], width: int) -> list[list[Delayed]]:
    """For each place in the lists that `rows` give, the item from each of them."""
    return [[row[place] for row in rows] for place in range(width)]


class Job:
    def __init__(self, arguments: dict[str, Any]) -> None:
        """Takes a function's `locals()`."""
        arguments = dict(arguments)
        self.client: Client = arguments.pop("client")
        parts, self.is_quiet = arguments.pop("parts"), arguments["quiet"]
        if not isinstance(self.client, Client):
            raise TypeError("the first argument must be a distributed.Client")
        self.options, moves = normalised(arguments)
        if moves or "-" in self.options["inputs"]:
            raise UsageError("a cluster reads files that all its workers can see, not moves or standard input")
        if parts is not None and parts < 1:
            raise UsageError("parts must be at least 1")
        # A worker's working folder is not the client's.
        self.options["inputs"] = [absolute(path) for path in self.options["inputs"]]
        if self.options["output"] is not None:
            self.options["output"] = absolute(self.options["output"])
        files = self.here("files")
        slots = SHARES_A_THREAD * sum(self.client.nthreads().values())
        self.parts: int = parts or max(slots, 1 + sum(map(os.path.getsize, files)) // SHARE_BYTES, 2)
        self.shares = cut(files, self.parts) or [self.options["inputs"]]
        self.shards = 1 + len(self.shares) // SHARES_A_SHARD

    def here(self, name: str, *arguments: Any) -> Any:
        """Runs a step on the client."""
        return step(self.options, name, *arguments)

    def task(self, name: str, *arguments: Any, files: Sequence[str] | None = None) -> Delayed:
        """A step for a worker. Dask has counted its cores, so by default it takes one."""
        inputs = self.options["inputs"][:4] if files is None else files
        options = self.options | {"inputs": inputs, "threads": self.options["threads"] or 1, "quiet": True}
        call = delayed(partial(step, options, name), pure=False)
        task: Delayed = call(*arguments, dask_key_name=f"{name}-{uuid4().hex}")
        return task

    def read(self, name: str) -> tuple[list[Delayed], ...]:
        """Each share's tally and counts, and the repeats that the tallies do not know of."""
        if self.options["keep_repeats"]:
            return self.read_once(name, lambda _: [])
        keys = [self.task("survey", self.shards, files=files) for files in self.shares]
        earlier = transposed(self._repeats(keys), len(self.shares))
        shares = [self.task(name, seen, 0, files=files) for seen, files in zip(earlier, self.shares, strict=True)]
        tallies, counts = transposed(shares, 2)
        return tallies, counts, []

    def read_once(self, name: str, argument: Callable[[int], Any]) -> tuple[list[Delayed], ...]:
        """As `read`, where repeats are only counted. `argument` gives a share's own, from its index."""
        shares = [self.task(name, argument(i), self.shards, files=files) for i, files in enumerate(self.shares)]
        tallies, counts, keys = transposed(shares, 3)
        return tallies, counts, [self.task("count_repeats", found) for found in self._repeats(keys)]

    def _repeats(self, keys: list[Delayed]) -> list[Delayed]:
        return [self.task("find_repeats", shard) for shard in transposed(keys, self.shards)]

    def reduce(self, name: str, parts: list[Delayed]) -> Delayed:
        while len(parts) > 1:
            parts = [self.task(name, parts[i : i + MERGED_AT_ONCE]) for i in range(0, len(parts), MERGED_AT_ONCE)]
        return parts[0]

    def compute(self, *wanted: Any) -> Any:
        future = self.client.compute(delayed(list(wanted)), retries=RETRIES, optimize_graph=False)
        try:
            return future.result()
        finally:
            future.cancel()

    def finish(self, kind: type[R], name: str, tallies: list[bytes], repeats: list[int], *arguments: Any) -> R:
        result = kind(self.here(name, tallies, sum(repeats), *arguments))
        warn(result.warnings, self.is_quiet, depth=2)
        return result
