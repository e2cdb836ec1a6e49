"""Benchmarks what a user waits for: a first report and an import, and the gain of a second core."""

import shutil
from pathlib import Path

from harness import (
    FRESH,
    ROOT,
    WORK,
    Command,
    in_turn,
    moveweave,
    report,
    report_cost,
    require,
    run,
    save,
)


def in_gzip_units(kgs: Path, masters: Path, rounds: int) -> None:
    """Times the main jobs against `gzip -t`, which makes the ratios comparable across machines."""
    groups = ["--sample", "50000", "--a", "winner=white", "--b", "winner=black"]
    sample = ROOT / "samples/gnugo.tar.gz"
    commands = {
        f"`report` on {sample.name}, two threads": moveweave(
            "report", sample, "-o", WORK / "report", threads=2
        ),
        "`report` on KGS, two threads": moveweave("report", kgs, "-o", WORK / "report", threads=2),
        "`network` on KGS": moveweave("network", kgs),
        "`compare` of 50,000 masters' games": moveweave("compare", masters, *groups),
    }
    gzip: Command = ["gzip", "-t", *sorted(kgs.glob("*.gz"))]
    baseline, *timings = in_turn([gzip, *commands.values()], rounds)
    for work, timing in zip(commands, timings, strict=True):
        report_cost(work, timing, "`gzip -t` of KGS", baseline)


def imported(source: Path) -> Path:
    corpus = WORK / f"{source.name}.corpus"
    shutil.rmtree(corpus, ignore_errors=True)
    run(moveweave("import", source, "-o", corpus, threads=2))
    return corpus


def corpus(source: Path, rounds: int) -> None:
    folder = imported(source)
    commands = [
        moveweave("info", source),
        moveweave("import", source, "-o", FRESH),
        moveweave("import", source, "-o", FRESH, "--no-index"),
        moveweave("info", folder),
        moveweave("info", folder, "--where", "date=..1860"),
    ]
    info, importing, unindexed, on_corpus, early = in_turn(commands, 2 * rounds + 1)
    require(on_corpus.answer["years"] == info.answer["years"], "the corpus")
    require(early.answer["input"]["moves"] == info.answer["input"]["moves"], "skipped row groups")
    report_cost(f"`import` of {source.name}", importing, "`info`", info)
    report_cost("The same with `--no-index`", unindexed, "`info`", info)
    report("`info` on its corpus", on_corpus, "on the source", info)
    report("The same with `--where date=..1860`", early, "without", on_corpus)


def importing_clocks(source: Path, rounds: int) -> None:
    for threads, label in ((1, ""), (2, ", two threads")):
        commands = [
            moveweave("info", source, threads=threads),
            moveweave("import", source, "-o", FRESH, threads=threads),
            moveweave("import", source, "-o", FRESH, "--no-index", threads=threads),
        ]
        info, importing, unindexed = in_turn(commands, 2 * rounds + 1)
        require(importing.answer["added"] == info.answer["input"]["games"], "the corpus")
        report_cost(f"`import` of {source.name}, with its clocks{label}", importing, "`info`", info)
        report_cost("The same with `--no-index`", unindexed, "`info`", info)


def two_threads(masters: Path, kgs: Path, rounds: int) -> None:
    joined = WORK / "kgs.tar.gz"
    save(["cat", *sorted(kgs.glob("*.tar.gz"))], joined)
    pairs = {
        f"`info` on {masters.name}": [moveweave("info", masters, threads=n) for n in (2, 1)],
        f"`import` of {masters.name}": [
            moveweave("import", masters, "-o", FRESH, threads=n) for n in (2, 1)
        ],
        "`network` on KGS": [moveweave("network", kgs, threads=n) for n in (2, 1)],
        f"`network` on {joined.name}": [moveweave("network", joined, threads=n) for n in (2, 1)],
    }
    for work, commands in pairs.items():
        two, one = in_turn(commands, 2 * rounds + 1)
        require(two.answer["input"] == one.answer["input"], work)
        report(f"{work}, two threads", two, "one thread", one)
