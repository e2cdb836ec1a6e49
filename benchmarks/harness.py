"""Runs and times programs, and prints the rows of the benchmark tables."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path | int]

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "benchmarks/work"
# This folder is removed before each run, as an import into an existing corpus would add nothing.
FRESH = WORK / "fresh-corpus"


@dataclass
class Timing:
    seconds: float
    megabytes: float
    answer: dict[str, Any]
    cpu_seconds: float = 0
    """The processor time of one run, with that of the processes which it started."""


def moveweave(*arguments: str | Path | int, threads: int = 1) -> Command:
    program = ROOT / "target/release/moveweave"
    return [program, *arguments, "--threads", threads, "--json", "--quiet"]


def generated_games(games: int) -> Path:
    path = WORK / f"generated-{games}.pgn"
    if not path.exists():
        save([ROOT / "target/release/examples/random_games", games], path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return path


def touch_memory() -> None:
    """Touches 2 GiB, so that the next run need not wait for a VM's host to return idle memory."""
    subprocess.run([sys.executable, "-c", "b'1' * (2 << 30)"], check=True)


def run(command: Command, threads: int = 1) -> Timing:
    """Times a command that prints JSON or nothing. A `seconds` in its JSON overrides the clock."""
    # The two variables pin an old BLAS kernel on some machines, which would slow the peers.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    }
    environment |= dict.fromkeys(
        ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"], str(threads)
    )
    shutil.rmtree(FRESH, ignore_errors=True)
    touch_memory()
    start = time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in command], stdout=subprocess.PIPE, env=environment
    ) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise SystemExit(f"failed: {command}")
    answer = json.loads(output or "{}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Timing(answer.get("seconds", seconds), usage.ru_maxrss / 1000, answer, cpu_seconds)


def in_turn(commands: Sequence[Command], rounds: int, threads: int = 1) -> list[Timing]:
    """Runs the commands alternately, and returns the median time and peak memory of each."""
    results = [[run(command, threads) for command in commands] for _ in range(rounds)]
    return [
        Timing(
            statistics.median(each.seconds for each in runs),
            max(each.megabytes for each in runs),
            runs[-1].answer,
        )
        for runs in zip(*results, strict=True)
    ]


def report(work: str, ours: Timing, against: str, theirs: Timing) -> None:
    """Prints a row whose ratio says how many times as fast moveweave is."""
    print_row(work, ours, against, theirs, f"{theirs.seconds / ours.seconds:.2f} times as fast")


def report_cost(work: str, ours: Timing, against: str, theirs: Timing) -> None:
    """Prints a row whose ratio says how many times as long moveweave takes."""
    print_row(work, ours, against, theirs, f"{ours.seconds / theirs.seconds:.2f} times as long")


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_row(work: str, ours: Timing, against: str, theirs: Timing, ratio: str) -> None:
    cells = [f"{duration(timing.seconds)}, {timing.megabytes:,.0f} MB" for timing in (ours, theirs)]
    print(f"| {work} | {cells[0]} | {against} | {cells[1]} | {ratio} |", flush=True)


def require(agrees: bool, what: str) -> None:
    if not agrees:
        raise SystemExit(f"the answers differ: {what}")


def save(command: Command, path: Path) -> None:
    """Sends a command's output straight to a file, as a child inherits our peak memory figure."""
    with path.open("wb") as file:
        subprocess.run([str(word) for word in command], stdout=file, check=True)
