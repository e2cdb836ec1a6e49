"""Times what a user waits for when opening millions of games, beside Scid in the same run."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from clicks import SimulatedVisitor, private_megabytes, visiting_explorer
from harness import (
    ROOT,
    WORK,
    Command,
    Timing,
    in_turn,
    moveweave,
    report_cost,
    require,
    run,
    save,
    touch_memory,
)
from searches import NAJDORF, SHAPES, TKSCID
from waiting import imported

PROGRAM = ROOT / "target/release/moveweave"
THREADS = 2
TOUR_VISITS = 40
SCID_OPENING = "Scid, opening and searching"
# The start has the most games. The last line is past the part of the opening that is indexed.
OPENINGS = {
    "the start": "",
    "1.e4 c5": "e4 c5",
    "the Najdorf": NAJDORF,
    "a rare opening": "e4 Nf6 Qf3",
    "a Najdorf at move 15": f"{NAJDORF} Be3 e5 Nb3 Be6 f3 Be7 Qd2 O-O O-O-O Nbd7 g4 b5 g5 b4 "
    "Ne2 Ne8 f4 a5 f5 a4",
}
# The peak resident size includes the mapped index, so private memory is bounded by a limit instead.
WITHIN_A_GIGABYTE: Command = ["prlimit", "--data=1000000000"]
WHERE = [["date=2000..", "elo=2600.."], ["player=*Kasparov*"]]


@dataclass
class EnlargedMasters:
    """The same games as a PGN file, as a corpus and as a database of Scid's."""

    pgn: Path
    corpus: Path
    scid: Path

    @classmethod
    def made(cls, python: Path, masters: Path, copies: int) -> "EnlargedMasters":
        stem = WORK / f"enlarged-{copies}"
        games = cls(stem.with_suffix(".pgn"), stem, stem.with_name(f"{stem.name}-scid"))
        if not games.pgn.exists():
            tables = WORK / "enlarged-tables"
            shutil.rmtree(tables, ignore_errors=True)
            run([python, ROOT / "benchmarks/enlarge.py", imported(masters), tables, copies])
            export: Command = [PROGRAM, "games", tables, "--format", "pgn", "--quiet"]
            save(export, stem.with_suffix(".part"))
            stem.with_suffix(".part").rename(games.pgn)
        return games

    def import_anew(self) -> Timing:
        shutil.rmtree(self.corpus, ignore_errors=True)
        return run(importing(self.pgn, self.corpus))

    def by_scid(self, job: str, argument: str | Path) -> Command:
        return [TKSCID, ROOT / "benchmarks/scid_open.tcl", job, self.scid, argument]

    def search(self, *options: str) -> Command:
        return searching(self.corpus, f"position={NAJDORF}", *options)

    def evict(self) -> None:
        """Removes the corpus and Scid's files from the page cache."""
        os.sync()
        for path in [*self.corpus.rglob("*.*"), *WORK.glob(f"{self.scid.name}.*")]:
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def importing(games: Path, corpus: Path, *options: str) -> Command:
    return [
        *WITHIN_A_GIGABYTE,
        *moveweave("import", games, "-o", corpus, *options, threads=THREADS),
    ]


def searching(corpus: Path, condition: str, *options: str) -> Command:
    return moveweave("search", corpus, "--for", condition, *options, threads=THREADS)


def print_figure(work: str, figure: str) -> None:
    print(f"| {work} | {figure} | | | |", flush=True)


def median_of(rounds: int, measure: Callable[[], Timing]) -> Timing:
    timings = [measure() for _ in range(rounds)]
    seconds = statistics.median(each.seconds for each in timings)
    return Timing(seconds, max(each.megabytes for each in timings), timings[-1].answer)


def first_answer(corpus: Path, **parameters: str) -> Timing:
    """Times the explorer from the start of its process to the two replies that fill a page."""
    touch_memory()
    start = time.perf_counter()
    with visiting_explorer([PROGRAM, "explore", corpus]) as visitor:
        visitor.click("info")
        reply = visitor.click("openings", **parameters)
        return Timing(time.perf_counter() - start, private_megabytes(visitor.process), reply)


def opening_rows(python: Path, games: EnlargedMasters, rounds: int) -> None:
    ours, scid = in_turn([games.search(), games.by_scid("search", NAJDORF)], rounds, THREADS)
    with_repeats = run(games.search("--keep-repeats"))
    require(with_repeats.answer["games"] == scid.answer["games"], "the Najdorf")
    report_cost("`search` for the Najdorf", ours, SCID_OPENING, scid)

    for name, line in OPENINGS.items():
        moves = line.replace(" ", ",")
        ours = median_of(rounds, partial(first_answer, games.corpus, moves=moves))
        report_cost(f"The explorer's first answer: {name}", ours, SCID_OPENING, scid)

    for conditions in WHERE:
        selected = f"moveweave.open({str(games.corpus)!r}).where({conditions})"
        script = f"import json, moveweave; print(json.dumps(dict(n=len({selected}))))"
        (ours,) = in_turn([[python, "-W", "ignore", "-c", script]], rounds, THREADS)
        flags = [f"--where={condition}" for condition in conditions]
        listed = run(moveweave("info", games.corpus, *flags)).answer["input"]["selected"]
        require(ours.answer["n"] == listed, str(conditions))
        report_cost(f"`open` and `where`: {', '.join(conditions)}", ours, SCID_OPENING, scid)

    for threads in (1, THREADS):
        timed: Command = [python, ROOT / "benchmarks/timed_search.py", games.corpus, threads]
        ours, tree = in_turn([[*timed, f"position={NAJDORF}"], games.by_scid("tree", NAJDORF)], 3)
        ours.seconds = ours.answer["searches"][0]["seconds"][0]
        work = f"The Najdorf in an open database, threads: {threads}"
        report_cost(work, ours, "Scid's tree search", tree)


def cold_rows(games: EnlargedMasters) -> None:
    def cold(measure: Callable[[], Timing]) -> Timing:
        def after_evicting() -> Timing:
            games.evict()
            return measure()

        return median_of(3, after_evicting)

    scid = cold(lambda: run(games.by_scid("search", NAJDORF)))
    report_cost("`search`, cold cache", cold(lambda: run(games.search())), SCID_OPENING, scid)
    explorer = cold(lambda: first_answer(games.corpus, moves="e4,c5"))
    report_cost("The explorer's answer to 1.e4 c5, cold cache", explorer, SCID_OPENING, scid)


def visit(visitor: SimulatedVisitor, number: int, filters: dict[str, str]) -> int:
    """Plays a line, searches, steps through a game, and returns that game's id."""
    found = visitor.play_a_line(filters)
    others = ["material=KRPvKR", "pieces=Bh7 Ng5 kg8", "pawns=8/pp3ppp/2p5/3p4/3P4/4P3/PP3PPP/8"]
    sought = others[number // 5 % 3] if number % 5 == 0 else f"position={found['fen']}"
    visitor.click("search", **{"for": sought}, **filters)
    game: int = visitor.rng.choice(found["page"])["game"]["id"] if found["page"] else 0
    for move in (0, 1):
        visitor.click("game", id=game, move=move)
    return game


def tour_rows(corpus: Path) -> None:
    """Times a tour in which every line is played under a filter that the explorer has not met."""
    with visiting_explorer([PROGRAM, "explore", corpus]) as visitor:
        game = 0
        for number in range(TOUR_VISITS):
            player = visitor.click("game", id=game)["game"]["white"]
            visitor.click("names", text=player[:3])
            filters = [
                {"level": f"{2000 + 10 * number}.."},
                {"date": f"{1960 + number}..2024"},
                {"player": player},
                {"date": f"{1950 + number}..", "result": "white"},
            ]
            game = visit(visitor, number, filters[number % len(filters)])
        memory = f"{private_megabytes(visitor.process):,.0f} MB"
        print_figure("The explorer's private memory after the tour", memory)

    every = [each for times in visitor.times.values() for each in times]
    for view, times in {"every view": every, **visitor.times}.items():
        slow = sorted(times)[len(times) * 95 // 100]
        figures = f"median {statistics.median(times):.0f} ms, 95% within {slow:.0f} ms"
        print_figure(f"{len(times)} clicks: {view}", f"{figures}, the longest {max(times):,.0f} ms")


def adding_a_week(corpus: Path, week: Path, *options: str) -> Timing:
    """Times the import of a week's games into a linked copy of a corpus."""
    copy = WORK / "extended"
    shutil.rmtree(copy, ignore_errors=True)
    subprocess.run(["cp", "--archive", "--link", corpus, copy], check=True)
    return run(importing(week, copy, *options))


def tenfold_rows(small: Path, large: Path, week: Path, rounds: int) -> None:
    measures: dict[str, Callable[[Path], Timing]] = {
        "`search` for the Najdorf": lambda corpus: run(searching(corpus, f"position={NAJDORF}")),
        "The explorer's first answer: the start": first_answer,
        "The explorer's first answer: 1.e4 c5": lambda corpus: first_answer(corpus, moves="e4,c5"),
        "Adding a week": lambda corpus: adding_a_week(corpus, week),
        "Adding a week with `--no-index`": lambda corpus: adding_a_week(corpus, week, "--no-index"),
    }
    for work, measure in measures.items():
        tenth, whole = (median_of(rounds, partial(measure, corpus)) for corpus in (small, large))
        report_cost(work, whole, "on a tenth of the games", tenth)


def size_row(corpus: Path) -> None:
    games = run(moveweave("info", corpus)).answer["input"]["games"]
    parts, index = (
        sum(path.stat().st_size for path in corpus.glob(pattern) if path.is_file()) / games
        for pattern in ("*", "_index/*")
    )
    figure = f"{parts + index:,.0f} bytes a game, of which {index:,.0f} are the index"
    print_figure(f"{corpus.name} on disk", figure)


def against_scid(python: Path, chess: Path, rounds: int) -> None:
    masters = chess / "masters.pgn.zst"
    games, tenth = (EnlargedMasters.made(python, masters, copies) for copies in (10, 1))
    ours, scid = games.import_anew(), run(games.by_scid("import", games.pgn))
    require(ours.answer["corpus_games"] == scid.answer["games"], "the games")
    report_cost("`import` from PGN, with the index", ours, "Scid's import", scid)
    tenth.import_anew()
    size_row(imported(masters))

    opening_rows(python, games, 2 * rounds + 1)
    tour_rows(games.corpus)
    tenfold_rows(tenth.corpus, games.corpus, chess / "twic1148.pgn.gz", 2 * rounds + 1)
    cold_rows(games)


def go_rows(source: Path, rounds: int) -> None:
    """Times the first joseki and the first shape search of a corpus against those of its source."""
    corpus, shape = imported(source), f"shape={SHAPES['corner']}"
    ours, streamed = in_turn([searching(path, shape) for path in (corpus, source)], rounds, THREADS)
    require(ours.answer["hits"] == streamed.answer["hits"], "the shape")
    report_cost(f"`search` for a shape in {corpus.name}", ours, "in its source", streamed)

    ours, read = (
        median_of(rounds, partial(first_answer, path, corners="true", moves="Q16,R17"))
        for path in (corpus, source)
    )
    require(ours.answer["games"] == read.answer["games"], "the joseki")
    report_cost(f"The explorer's first joseki in {corpus.name}", ours, "in its source", read)
    size_row(corpus)


def ten_million(python: Path, chess: Path, rounds: int) -> None:
    """Prints what a reference database costs, for docs/how-to/scale.md."""
    games = EnlargedMasters.made(python, chess / "masters.pgn.zst", 25)
    imported_games = games.import_anew()
    timings = {
        f"`import` of {imported_games.answer['corpus_games']:,} games": imported_games,
        "Adding a week": adding_a_week(games.corpus, chess / "twic1148.pgn.gz"),
        "`search` for the Najdorf": median_of(rounds, lambda: run(games.search())),
        "`search` for material": median_of(
            rounds, lambda: run(searching(games.corpus, "material=KRPvKR"))
        ),
        "The explorer's first answer": median_of(rounds, lambda: first_answer(games.corpus)),
    }
    for work, timing in timings.items():
        print_figure(work, f"{timing.seconds:.2f} s, {timing.megabytes:,.0f} MB")
    size_row(games.corpus)
    tour_rows(games.corpus)
