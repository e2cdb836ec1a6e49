"""Benchmarks how moveweave scales to many games, many cores and several machines."""

import json
import re
import shutil
import statistics
import subprocess
import tempfile
import threading
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (
    FRESH,
    ROOT,
    WORK,
    Command,
    Timing,
    generated_games,
    in_turn,
    moveweave,
    report,
    report_cost,
    require,
    run,
)
from waiting import imported

SEARCH_QUERY = "pieces=Nf3 pe5 kg8"
SMALL, LARGE = 2_000_000, 20_000_000
MEMORY_CAP_BYTES = 100 * LARGE

# A sample counts for the innermost Rust function that matches, or else for the stage "alone".
STAGE_PATTERNS = {
    "in turn": r"Pipeline.*::hand_in|InOrderQueue.*::hand_in|add_in_chunks",
    "parsing": r"Pipeline.*::do_chore",
    "unpacking": r"GameReader::produce",
    "analysing": r"bridge_producer_consumer|join_context|rayon::slice::sort",
}


def analysis(command: str, games: Path, threads: int) -> Command:
    options = ["--for", SEARCH_QUERY] if command == "search" else []
    return moveweave(command, games, *options, threads=threads)


def time_with_memory_cap(games: int) -> dict[str, Timing]:
    corpus = WORK / "generated-corpus"
    shutil.rmtree(corpus, ignore_errors=True)
    commands = {"import": moveweave("import", generated_games(games), "-o", corpus, threads=2)}
    commands |= {name: analysis(name, corpus, threads=2) for name in ("tree", "search")}
    timings = {}
    for name, command in commands.items():
        timings[name] = run(["prlimit", f"--data={MEMORY_CAP_BYTES}", *command])
        require(timings[name].answer["input"]["games"] == games, name)
    return timings


def tenfold() -> None:
    """Times the small input before and after the tenfold one, since the machine's speed drifts."""
    generated_games(LARGE)
    before, large, after = (time_with_memory_cap(games) for games in (SMALL, LARGE, SMALL))
    for name, timing in large.items():
        small = Timing((before[name].seconds + after[name].seconds) / 2, after[name].megabytes, {})
        bytes_a_game = timing.megabytes * 1e6 / LARGE
        work = f"{name} on {LARGE:,} generated games, {bytes_a_game:.0f} bytes a game"
        report_cost(work, timing, f"on {SMALL:,}", small)


def generated_corpus(games: int) -> Path:
    corpus = WORK / f"generated-{games}-corpus"
    if not (corpus / "_index").exists():
        run(moveweave("import", generated_games(games), "-o", corpus, threads=2))
    return corpus


def run_and_watch_files(command: Command) -> tuple[Timing, int]:
    """Times a command, and returns the most bytes that its temporary files took at once."""
    done = threading.Event()
    before = shutil.disk_usage(tempfile.gettempdir()).used

    def watch() -> int:
        most = 0
        while not done.wait(0.2):
            most = max(most, shutil.disk_usage(tempfile.gettempdir()).used - before)
        return most

    with ThreadPoolExecutor() as pool:
        most = pool.submit(watch)
        try:
            timing = run(command)
        finally:
            done.set()
    return timing, most.result()


def tenfold_growth(rounds: int) -> None:
    """Runs `growth` once on the large corpus, with `rounds` runs on the small one on each side."""
    # This row has no limit on memory, because the limit would count address space that the
    # allocator reserves for the many large arrays of `growth` and never touches.
    small, large = (analysis("growth", generated_corpus(games), 2) for games in (SMALL, LARGE))
    before = [run(small) for _ in range(rounds)]
    timing, on_disk = run_and_watch_files(large)
    runs = before + [run(small) for _ in range(rounds)]
    require(timing.answer["input"]["games"] == LARGE, "growth")
    usual = Timing(statistics.median(each.seconds for each in runs), runs[-1].megabytes, {})
    work = f"`growth` on {LARGE:,} generated games, with {on_disk / 1e9:.1f} GB of temporary files"
    report_cost(work, timing, f"on {SMALL:,}", usual)


def stage_shares(command: Command) -> dict[str, float]:
    """Returns each stage's share of a one-thread run's CPU time, from `perf`'s stack samples."""
    profile = WORK / "perf.data"
    # By default `perf` keeps too little of a stack to reach its stage.
    whole_stacks = "--call-graph=dwarf,65528"
    record: Command = ["perf", "record", "-q", "-F", 500, whole_stacks, "-o", profile]
    subprocess.run([*map(str, record), *map(str, command)], check=True, stdout=subprocess.DEVNULL)
    script = ["perf", "script", "-i", str(profile), "-F", "ip,sym", "--no-inline"]
    stacks = subprocess.check_output(script, text=True).strip().split("\n\n")

    def stage(stack: str) -> str:
        found = {name: re.search(pattern, stack) for name, pattern in STAGE_PATTERNS.items()}
        starts = {name: match.start() for name, match in found.items() if match}
        return min(starts, key=starts.__getitem__, default="alone")

    counts = Counter(map(stage, stacks))
    return {name: counts[name] / len(stacks) for name in [*STAGE_PATTERNS, "alone"]}


def speed_up(shares: dict[str, float], files: int, cores: int) -> float:
    """Returns the speed-up if memory keeps up. Reading stages overlap, so the slowest counts."""
    reading = shares["unpacking"] + shares["parsing"] + shares["in turn"]
    slowest = max(shares["unpacking"] / min(files, cores), shares["in turn"], reading / cores)
    return 1 / (slowest + shares["analysing"] / cores + shares["alone"])


def serial_shares(masters: Path, kgs: Path) -> None:
    corpus = imported(masters)
    parts = len(list(corpus.glob("*.parquet")))
    runs = [
        (f"`info` on {masters.name}", moveweave("info", masters), 1),
        (f"`import` of {masters.name}", moveweave("import", masters, "-o", FRESH), 1),
        ("`network` on KGS", moveweave("network", kgs), len(list(kgs.glob("*.gz")))),
        *(
            (f"`{name}` on the masters' corpus", analysis(name, corpus, threads=1), parts)
            for name in ("info", "network", "tree", "growth", "search")
        ),
    ]
    for work, command, files in runs:
        shares = stage_shares(command)
        serial = ", ".join(
            f"{name} {shares[name]:.1%}" for name in ("unpacking", "in turn", "alone")
        )
        limits = [f"{speed_up(shares, files, cores):.1f} on {cores} cores" for cores in (2, 16, 64)]
        print(f"| {work} | {serial} | | | at most {', '.join(limits)} |", flush=True)


def on_two_workers(python: Path, corpus: Path, commands: Iterable[str], rounds: int) -> None:
    for name in commands:
        options = json.dumps({"for_": SEARCH_QUERY} if name == "search" else {})
        on_cluster: Command = [python, ROOT / "benchmarks/cluster.py", name, corpus, options]
        ours, one = in_turn([on_cluster, analysis(name, corpus, threads=1)], rounds)
        require(
            all(ours.answer[key] == one.answer[key] for key in one.answer.keys() - {"options"}),
            name,
        )
        report(f"`dask.{name}` on {corpus.name}, two workers", ours, "one thread", one)


def memory_for_copies() -> None:
    """Prints the growth of `info`'s peak memory per record, from one million records to three."""
    small, large = generated_games(1_000_000), generated_games(3_000_000)
    base = run(moveweave("info", small, threads=2))
    for kind, files in {"all different": [large], "two in three are repeats": [small] * 3}.items():
        names = [WORK / f"copy-{number}.pgn" for number in range(len(files))]
        for name, file in zip(names, files, strict=True):
            name.unlink(missing_ok=True)
            name.hardlink_to(file)
        megabytes = run(moveweave("info", *names, threads=2)).megabytes - base.megabytes
        print(f"| Finding copies, {kind} | {megabytes / 2:.0f} bytes a record |", flush=True)
