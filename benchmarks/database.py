"""`database.py selections|years PATH` times queries of a `Database`, and prints JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import moveweave as mw

# The selections cover each kind of header: numbers, dates, shared names, and a tag.
SELECTIONS = [
    ["date=2000..", "elo=2600.."],
    ["winner=white"],
    ["player=Kasparov*"],
    ["event=*olympiad*"],
    ["tag.ECO=B20..B99"],
]
YEARS = 30


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def selections(database: mw.Database) -> dict[str, Any]:
    """Returns the median time of each selection, and the number of games that it keeps."""
    rows = []
    for conditions in SELECTIONS:
        select = partial(database.where, conditions)
        seconds = statistics.median(seconds_of(select) for _ in range(11))
        rows.append({"conditions": conditions, "games": len(select()), "seconds": seconds})
    return {"selections": rows}


def years(database: mw.Database) -> dict[str, Any]:
    """Builds an opening tree for each of the years with the most games."""
    groups = sorted(database.group_by("year").items(), key=lambda group: len(group[1]))
    return {"trees": {year: games.tree().summary for year, games in groups[-YEARS:]}}


if __name__ == "__main__":
    query = {"selections": selections, "years": years}[sys.argv[1]]
    start = time.perf_counter()
    database = mw.open(sys.argv[2], threads=1, quiet=True)
    answer = query(database)
    print(json.dumps(answer | {"seconds": time.perf_counter() - start}))
