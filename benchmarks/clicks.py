"""Times the explorer's answers to a made-up visitor."""

import http.client
import json
import random
import subprocess
import time
from typing import Any
from urllib.parse import urlencode, urlsplit

from harness import Command

VISITS = 40


def time_clicks(command: Command, level: str) -> list[float]:
    """Milliseconds for each click.

    Every visit starts at the root, the dearest position, with new filters.
    """
    times: list[float] = []
    with subprocess.Popen(
        [*map(str, command), "--port", "0", "--quiet"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            connection = http.client.HTTPConnection(
                urlsplit(server.stdout.readline().split()[1]).netloc
            )

            def click(route: str, **parameters: object) -> Any:
                start = time.perf_counter()
                connection.request("GET", f"/api/{route}?{urlencode(parameters)}")
                body = connection.getresponse().read()
                times.append(1000 * (time.perf_counter() - start))
                return json.loads(body)

            rng, game = random.Random(0), click("game", id=0)["game"]
            for visit in range(VISITS):
                filters = [
                    {},
                    {"level": level},
                    {"date": "2000..2018"},
                    {"player": game["white"], "color": "white"},
                ][visit % 4]
                moves: list[str] = []
                while (
                    len(moves) < 8
                    and (found := click("openings", moves=",".join(moves), **filters))[
                        "continuations"
                    ]
                ):
                    weights = [each["results"]["games"] for each in found["continuations"]]
                    moves.append(rng.choices(found["continuations"], weights)[0]["move"])
                    game = rng.choice(found["page"])["game"]
                click("pattern", node=click("game", id=game["id"], move=1)["node"] or 0)
                click("spectrum", eigenvector=1 + visit)
        finally:
            server.kill()
    return times
