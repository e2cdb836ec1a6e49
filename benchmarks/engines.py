"""Measures how busy `evaluate` keeps the engines, and what the cache saves a second `review`."""

import os
from pathlib import Path

from harness import FRESH, WORK, Timing, duration, moveweave, report, require, run

THREADS = 2


def first_and_second(*arguments: str | Path | int) -> tuple[Timing, Timing]:
    """Runs a command with an empty cache, and then again."""
    cache = WORK / "evaluations.sqlite"
    cache.unlink(missing_ok=True)
    command = moveweave(*arguments, "--cache", cache, "-o", FRESH, threads=THREADS)
    return run(command, THREADS), run(command, THREADS)


def busy(name: str, *arguments: str | Path | int) -> None:
    """The second run does all of moveweave's own work but for saving, so its time is taken off."""
    first, second = first_and_second("evaluate", *arguments)
    require(first.answer["mean_loss"] == second.answer["mean_loss"], "the cached losses")
    share = (first.cpu_seconds - second.cpu_seconds) / (THREADS * first.seconds)
    work = f"`evaluate` of {first.answer['positions_searched']:,} positions with {name}"
    print(f"| {work} | {duration(first.seconds)} | | | {share:.1%} busy |", flush=True)


def all_rows(online: Path, kgs: Path) -> None:
    busy("Stockfish", online, "--sample", 12, "--engine", "stockfish")
    katago = ["--engine", "katago", "--engine-model", os.environ["MOVEWEAVE_KATAGO_MODEL"]]
    busy("KataGo", min(kgs.iterdir()), "--sample", 4, "--plies", "1..80", *katago)

    first, second = first_and_second("review", online, "--engine", "stockfish")
    require(first.answer["findings"] == second.answer["findings"], "the cached review")
    report(f"`review` of {online.name} with Stockfish, again", second, "The first run", first)
