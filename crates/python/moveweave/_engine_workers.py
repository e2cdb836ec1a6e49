"""Runs the engines of `evaluate` on a cluster. The library makes the batches of positions."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from typing import Any
from uuid import uuid4

from distributed import Client, Future, wait

from . import _native
from ._cluster import RETRIES, absolute, require_client, run_step
from ._inputs import Input
from ._request import Request, warn
from ._results import Result
from ._workers import FETCH_TIMEOUT_SECONDS


class EngineWorkers:
    """The Python side of the library's `EngineWorkers` trait."""

    def __init__(self, client: Client, options: Mapping[str, Any]) -> None:
        self.client = client
        self.futures: list[Future] = []
        # A worker's working folder is not the client's.
        engine, model = options["engine"], options["engine_model"]
        self.options = {
            "engine": absolute(engine) if engine and os.path.isfile(engine) else engine,
            "engine_model": model and absolute(model),
            "engine_timeout": options["engine_timeout"],
            "threads": options["threads"] or 1,
            "quiet": True,
        }

    def threads(self) -> int:
        return int(sum(self.client.nthreads().values()))

    def submit(self, batch: bytes) -> None:
        step = (run_step, self.options, "search_positions", batch)
        key = f"search_positions-{uuid4().hex}"
        self.futures.append(self.client.submit(*step, key=key, retries=RETRIES))

    def try_to_receive(self) -> bytes | None:
        with suppress(TimeoutError):
            done, _ = wait(self.futures, FETCH_TIMEOUT_SECONDS, return_when="FIRST_COMPLETED")
            future = done.pop()
            self.futures.remove(future)
            answer: bytes = future.result()
            return answer
        return None

    def close(self) -> None:
        self.client.cancel(self.futures)


def evaluate_on(client: Client, inputs: Iterable[Input], options: Mapping[str, Any]) -> Result:
    require_client(client)
    request = Request.of("evaluate", inputs, options)
    with closing(EngineWorkers(client, request.options)) as workers:
        steps: Any = _native.ClusterSteps(request.native())
        result = Result(steps.evaluate(workers))
    warn((text for text in result.warnings if text not in request.warned), options)
    return result
