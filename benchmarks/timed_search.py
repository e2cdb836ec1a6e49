"""`timed_search.py PATH THREADS COND...` times searches of a `Database`, and prints JSON.

Only the indexes, which do not depend on the query, outlast a search, so a repeat is no faster.
"""

import json
import mmap
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import moveweave as mw

ROUNDS = 9


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def seconds_of(database: mw.Database, condition: str, threads: int) -> float:
    start = time.perf_counter()
    database.search(condition, threads=threads, quiet=True)
    return time.perf_counter() - start


def measure(database: mw.Database, condition: str, threads: list[int]) -> dict[str, Any]:
    """Returns the number of games found, and the median time for each thread count."""
    rounds = [[seconds_of(database, condition, count) for count in threads] for _ in range(ROUNDS)]
    return {
        "games": database.search(condition, quiet=True).summary["games"],
        "seconds": [statistics.median(times) for times in zip(*rounds, strict=True)],
    }


def main(path: str, threads: str, *conditions: str) -> None:
    start = time.perf_counter()
    database = mw.open(path, threads=1, keep_repeats=True, quiet=True)
    reading = time.perf_counter() - start

    # The first search builds the index. Limiting it to ply 0 keeps hits from taking memory.
    before = resident_bytes()
    indexing = seconds_of(database, f"{conditions[0]}:0..0", threads=1)
    index = {"seconds": indexing, "bytes_a_game": (resident_bytes() - before) / len(database)}

    counts = [int(count) for count in threads.split(",")]
    searches = [measure(database, condition, counts) for condition in conditions]
    print(json.dumps({"reading": reading, "index": index, "searches": searches}))


if __name__ == "__main__":
    main(*sys.argv[1:])
