"""Benchmarks searches of a loaded database, against Scid in chess and `gzip -t` in Go."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Command, require, run

HERE = Path(__file__).resolve().parent
TKSCID = shutil.which("tkscid") or "/usr/games/tkscid"

SHAPES = {
    "corner": "########/#......./#......./#..O..../#...X.../#......./#......./#.......",
    "side": "##########/?........?/?........?/?..X..X..?/?........?/?........?",
    "centre": "??????/?....?/?.XO.?/?.OX.?/?....?/??????",
    "anywhere": "?X?/X.X/?X?",
}

NAJDORF = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6"
CARLSBAD = "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3"
CHESS = {
    "position": f"position={NAJDORF}",
    "pawns": "pawns=8/pp3ppp/2p5/3p4/3P4/4P3/PP3PPP/8",
    "material": "material=KRPvKR",
}
# Scid's searches are listed in the order of scid.tcl, each with its counterpart in `CHESS`.
SCID_SEARCHES = [
    ("board search", "position"),
    ("tree search", "position"),
    ("pawn search", "pawns"),
    ("material search", "material"),
]

Timings = dict[str, Any]


def time_searches(python: Path, games: Path, threads: str, conditions: list[str]) -> Timings:
    return run([python, HERE / "timed_search.py", games, threads, *conditions]).answer


def median(answers: list[Timings], figure: Callable[[Timings], float]) -> float:
    return statistics.median(map(figure, answers))


def search_seconds(answers: list[Timings], search: int, threads: int = 1) -> float:
    return median(answers, lambda answer: answer["searches"][search]["seconds"][threads - 1])


def report(work: str, seconds: float, against: str, theirs: float, remark: str = "") -> None:
    cells = [work, f"{1000 * seconds:,.1f} ms{remark}", against, f"{1000 * theirs:,.1f} ms"]
    print(f"| {' | '.join(cells)} | {theirs / seconds:.2f} |", flush=True)


def report_index(python: Path, games: Path, condition: str, answers: list[Timings]) -> None:
    # The allocator must release freed memory at once, or the index would reuse it and seem small.
    purging: Command = ["env", "MIMALLOC_PURGE_DELAY=0", python, HERE / "timed_search.py"]
    size = run([*purging, games, "1", condition]).answer["index"]["bytes_a_game"]
    seconds = median(answers, lambda answer: answer["index"]["seconds"])
    reading = median(answers, lambda answer: answer["reading"])
    report(f"The index of {games.name}", seconds, "`open`", reading, f", {size:.0f} bytes a game")


def gzip_seconds(kgs: Path) -> float:
    start = time.perf_counter()
    subprocess.run(["gzip", "-t", *sorted(kgs.glob("*.gz"))], check=True)
    return time.perf_counter() - start


def shapes(python: Path, games: Path, kgs: Path, rounds: int) -> None:
    conditions = [f"shape={shape}" for shape in SHAPES.values()]
    answers, gzip_times = [], []
    for _ in range(rounds):
        gzip_times.append(gzip_seconds(kgs))
        answers.append(time_searches(python, games, "1,2", conditions))

    for search, name in enumerate(SHAPES):
        work, one = f"The {name} shape in {games.name}", search_seconds(answers, search)
        report(work, one, "`gzip -t` of KGS", statistics.median(gzip_times))
        report(f"{work}, two threads", search_seconds(answers, search, 2), "one thread", one)
    report_index(python, games, conditions[0], answers)


def positions(python: Path, games: Path, unpacked: Path, rounds: int) -> None:
    scid: Command = [
        TKSCID,
        HERE / "scid.tcl",
        unpacked,
        unpacked.with_suffix(""),
        NAJDORF,
        CARLSBAD,
    ]
    answers, scid_answers = [], []
    for _ in range(rounds):
        scid_answers.append(run(scid).answer)
        answers.append(time_searches(python, games, "1", list(CHESS.values())))

    for index, (scid_name, name) in enumerate(SCID_SEARCHES):
        search = list(CHESS).index(name)
        found = answers[0]["searches"][search]["games"]
        by_scid = scid_answers[0]["searches"][index]["games"]
        # Scid's pawn search also fixes the material, and so finds fewer.
        require(found > by_scid if name == "pawns" else found == by_scid, name)
        theirs = statistics.median(answer["searches"][index]["seconds"] for answer in scid_answers)
        work = f"`{name}` in {games.name}"
        report(work, search_seconds(answers, search), f"Scid's {scid_name}", theirs)
    report_index(python, games, CHESS["position"], answers)


def scaling(python: Path, small: Path, large: Path) -> None:
    condition = "pieces=Nf3 pe5 kg8"
    once, tenfold = ([time_searches(python, games, "1", [condition])] for games in (small, large))
    work = "`pieces` in 500,000 generated games"
    report(work, search_seconds(once, 0), "in 5,000,000", search_seconds(tenfold, 0))
