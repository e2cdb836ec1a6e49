"""Times the explorer's first answer, and its answers to the clicks of a simulated visitor."""

import http.client
import json
import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from harness import Command, touch_memory

VISITS = 40
PLIES_PER_LINE = 8


class SimulatedVisitor:
    """A client that records each click's milliseconds by view, including waits for slow work."""

    def __init__(self, url: str, process: int) -> None:
        self.process = process
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc)
        self.root = urlsplit(url).path
        self.rng = random.Random(0)
        self.times: dict[str, list[float]] = defaultdict(list)

    def click(self, route: str, **parameters: object) -> Any:
        start = time.perf_counter()
        self.connection.request("GET", f"{self.root}api/{route}?{urlencode(parameters)}")
        reply = self.connection.getresponse()
        body = reply.read()
        view = "joseki" if "corners" in parameters else route
        self.times[view].append(1000 * (time.perf_counter() - start))
        if reply.status != 200:
            raise SystemExit(f"{route} {parameters}: {body!r}")
        return json.loads(body)

    def play_a_line(self, filters: dict[str, str]) -> Any:
        """Plays a random line from the start (the slowest position), and returns the last reply."""
        moves: list[str] = []
        while True:
            found = self.click("openings", moves=",".join(moves), **filters)
            if len(moves) == PLIES_PER_LINE or not found["continuations"]:
                return found
            weights = [each["results"]["games"] for each in found["continuations"]]
            moves.append(self.rng.choices(found["continuations"], weights)[0]["move"])

    def visit(self, number: int, filters: dict[str, str], is_go: bool) -> int:
        """Opens every view, and returns the id of a game that was listed."""
        found = self.play_a_line(filters)
        if is_go:
            corner = self.play_a_line(filters | {"corners": "true"})["rows"][:8]
            sought = "shape=#########/" + "/".join(row[-8:] + "#" for row in corner)
        else:
            sought = f"position={found['fen']}"
        self.click("search", **{"for": sought}, **filters)

        game: int = self.rng.choice(found["page"])["game"]["id"] if found["page"] else 0
        self.click("pattern", node=self.click("game", id=game, move=1)["node"] or 0)
        self.click("spectrum", eigenvector=1 + number)
        return game


@contextmanager
def visiting_explorer(command: Command) -> Iterator[SimulatedVisitor]:
    words = [*map(str, command), "--port", "0", "--quiet"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield SimulatedVisitor(server.stdout.readline().split()[1], server.pid)
        finally:
            server.kill()


def private_megabytes(process: int) -> float:
    """Returns the memory that a process holds alone, without the page cache that it maps."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon")) * 1.024e-3


def time_first_answer(command: Command) -> float:
    """Returns the seconds from starting the command to the replies that fill the first page."""
    touch_memory()
    start = time.perf_counter()
    with visiting_explorer(command) as visitor:
        visitor.click("info")
        visitor.click("openings")
        return time.perf_counter() - start


def time_clicks(command: Command, level: str) -> dict[str, list[float]]:
    """Times clicks by view. Three visits in four have a filter, with new players and dates."""
    with visiting_explorer(command) as visitor:
        is_go = visitor.click("info")["game"] == "go"
        game = 0
        for number in range(VISITS):
            player = visitor.click("game", id=game)["game"]["white"]
            visitor.click("names", text=player[:3])
            filters = [
                {},
                {"level": level},
                {"date": f"{1980 + number // 2}..2018"},
                {"player": player, "color": "white"},
            ]
            game = visitor.visit(number, filters[number % len(filters)], is_go)
        return visitor.times
