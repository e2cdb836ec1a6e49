"""Measures moveweave against its peers on real games, and prints the manual's performance tables.

    python3 benchmarks/run.py DATA [ROW...]

DATA holds go/kgs/*.tar.gz, go/professional.tar.zst, and in chess/ masters.pgn.zst, online.pgn.zst
and twic1148.pgn.gz. The run needs Linux, `zstd`, `perf`, Scid 4.7, Stockfish, KataGo with a network
named by MOVEWEAVE_KATAGO_MODEL, and 70 GB of disk. Run nothing else meanwhile.
Without ROW it runs every row, which takes about two hours.
"""

import argparse
import csv
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import clicks
import engines
import move_table
import opening
import prediction
import scale
import searches
import waiting
from harness import (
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
    save,
)

PYTHON = WORK / "venv/bin/python"
PYTHON_PEER: Command = [PYTHON, ROOT / "benchmarks/peers.py"]
CORPUS_COMMANDS = ("network", "tree", "growth", "search")
RUST_PEER = ROOT / "benchmarks/peers/target/release/examples/peers"


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def install_package(extras: str = "", *others: str) -> None:
    if not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / "venv"], check=True)
    install: list[str | Path] = [WORK / "venv/bin/pip", "install", "-q"]
    subprocess.run([*install, f"{ROOT}{extras}", *others], check=True)


class Benchmarks:
    def __init__(self, data: Path, rounds: int) -> None:
        self.kgs, self.chess, self.rounds = data / "go/kgs", data / "chess", rounds
        self.tars = [WORK / archive.stem for archive in sorted(self.kgs.glob("*.tar.gz"))]

    def set_up(self) -> None:
        build = ["cargo", "build", "-q", "--release", "--locked", "--workspace", "--examples"]
        subprocess.run([*build, "--bins"], cwd=ROOT, check=True)
        WORK.mkdir(exist_ok=True)

    def set_up_peers(self) -> None:
        build = ["cargo", "build", "-q", "--release", "--locked", "--examples"]
        subprocess.run(build, cwd=ROOT / "benchmarks/peers", check=True)
        if (WORK / "network/links.bin").exists():
            return
        subprocess.run([sys.executable, "-m", "venv", WORK / "venv"], check=True)
        packages = ["numpy", "scipy", "igraph", "numba", "sgfmill", "chess"]
        subprocess.run([WORK / "venv/bin/pip", "install", "-q", *packages], check=True)
        for name in ("masters.pgn", "online.pgn"):
            save(["zstd", "-dc", self.chess / f"{name}.zst"], WORK / name)
        for tar in self.tars:
            save(["gzip", "-dc", self.kgs / f"{tar.name}.gz"], tar)
        run(moveweave("network", self.kgs, "--keep-repeats", "-o", WORK / "network"))
        run(
            moveweave(
                "network", self.kgs, "--keep-repeats", "--tables", "parquet", "-o", WORK / "parquet"
            )
        )
        run([*PYTHON_PEER, "save_links", WORK / "network"])

    def main_jobs(self) -> None:
        waiting.in_gzip_units(self.kgs, self.chess / "masters.pgn.zst", self.rounds)

    def growth_scaling(self) -> None:
        scale.tenfold_growth(self.rounds)

    def importing(self) -> None:
        waiting.corpus(self.chess / "masters.pgn.zst", self.rounds)

    def clocks(self) -> None:
        waiting.importing_clocks(self.chess / "online.pgn.zst", self.rounds)

    def serial(self) -> None:
        scale.serial_shares(self.chess / "masters.pgn.zst", self.kgs)

    def copies(self) -> None:
        scale.memory_for_copies()

    def scaling(self) -> None:
        scale.tenfold()

    def network(self) -> None:
        commands: list[Command] = [
            moveweave("network", self.kgs),
            [RUST_PEER, "sgf", *self.tars],
            [*PYTHON_PEER, "sgfmill_replay", 80, *self.tars],
        ]
        ours, parser, sgfmill = in_turn(commands, self.rounds)
        moves = ours.answer["input"]["moves"]
        # A few records have two moves of one colour in a row; moveweave counts a pass between them.
        require(
            ours.answer["input"]["games"] == parser.answer["games"]
            and 0 <= moves - parser.answer["moves"] < 1000,
            "SGF",
        )
        sgfmill.seconds *= moves / sgfmill.answer["moves"]
        report("`network` on KGS", ours, "`sgf-parse`, parsing unpacked games", parser)
        report("`network` on KGS", ours, "`sgfmill`, scaled from every 80th game", sgfmill)

    def info(self) -> None:
        for name in ("masters.pgn", "online.pgn"):
            ours, peer = in_turn(
                [moveweave("info", WORK / name), [RUST_PEER, "pgn", WORK / name]], self.rounds
            )
            require(ours.answer["input"]["moves"] == peer.answer["moves"], name)
            report(f"`info` on {name}", ours, "`pgn-reader` and `shakmaty`", peer)

    def moves(self) -> None:
        move_table.against_python_chess(PYTHON, WORK / "online.pgn", self.rounds)
        move_table.against_info(self.chess / "masters.pgn.zst", self.rounds)
        move_table.against_info(self.kgs, self.rounds)
        move_table.two_threads(self.chess / "masters.pgn.zst", self.rounds)
        move_table.memory()

    def engines(self) -> None:
        engines.all_rows(self.chess / "online.pgn.zst", self.kgs)

    def threads(self) -> None:
        waiting.two_threads(self.chess / "masters.pgn.zst", self.kgs, self.rounds)

    def corpus(self) -> None:
        run(moveweave("import", self.kgs, "-o", WORK / "corpus"))
        corpus, archives = in_turn(
            [moveweave("network", path) for path in (WORK / "corpus", self.kgs)], self.rounds
        )
        require(corpus.answer["distinct_links"] == archives.answer["distinct_links"], "corpus")
        report("`network` on the corpus of KGS", corpus, "on its archives", archives)

    def trees(self) -> None:
        masters = self.chess / "masters.pgn.zst"
        info, tree, growth = in_turn(
            [moveweave(command, masters) for command in ("info", "tree", "growth")], self.rounds
        )
        report_cost("`tree` on masters.pgn.zst", tree, "`info`", info)
        report_cost("`growth` on masters.pgn.zst", growth, "`info`", info)

    def trends(self) -> None:
        for path in (self.kgs.parent / "professional.tar.zst", self.chess / "masters.pgn.zst"):
            for threads in (1, 2):
                commands = [
                    moveweave("trends", path, "-o", WORK / "trends", threads=threads),
                    moveweave("info", path, threads=threads),
                ]
                trends, info = in_turn(commands, self.rounds)
                require(trends.answer["input"]["games"] == info.answer["input"]["games"], path.name)
                report_cost(f"`trends` on {path.name}, threads: {threads}", trends, "`info`", info)

    def search(self) -> None:
        install_package()
        searches.shapes(PYTHON, self.kgs.parent / "professional.tar.zst", self.kgs, self.rounds)
        searches.positions(
            PYTHON, self.chess / "masters.pgn.zst", WORK / "masters.pgn", self.rounds
        )

    def millions(self) -> None:
        install_package("", "polars")
        opening.against_scid(PYTHON, self.chess, self.rounds)
        opening.go_rows(self.kgs.parent / "professional.tar.zst", self.rounds)

    def ten_million(self) -> None:
        install_package("", "polars")
        opening.ten_million(PYTHON, self.chess, self.rounds)

    def clean(self) -> None:
        games = WORK / "masters.pgn"
        scid: Command = [searches.TKSCID, ROOT / "benchmarks/scid_clean.tcl", games, WORK / "twins"]
        ours, peer = in_turn([moveweave("clean", games, "-o", WORK / "clean"), scid], self.rounds)
        # For Scid, duplicates need both names to start alike, but may have any length and date.
        require(abs(ours.answer["dropped"] / peer.answer["copies"] - 1) < 0.02, "the copies")
        report("`clean` on masters.pgn", ours, "Scid's import and search for copies", peer)

    def search_scaling(self) -> None:
        install_package()
        searches.scaling(PYTHON, generated_games(500_000), generated_games(5_000_000))

    def database(self) -> None:
        install_package()
        masters = self.chess / "masters.pgn.zst"
        script: Command = [PYTHON, ROOT / "benchmarks/database.py"]

        for row in run([*script, "selections", masters]).answer["selections"]:
            flags = [f"--where={condition}" for condition in row["conditions"]]
            command = run(moveweave("info", masters, *flags))
            require(row["games"] == command.answer["input"]["selected"], str(flags))
            work = f"`where` on masters.pgn.zst: {', '.join(row['conditions'])}"
            print(f"| {work} | {1000 * row['seconds']:.1f} ms | | | |", flush=True)

        trees, info = in_turn(
            [[*script, "years", masters], moveweave("info", masters)], self.rounds
        )
        year, ours = trees.answer["trees"].popitem()
        theirs = run(moveweave("tree", masters, f"--where=date={year}")).answer
        require(all(ours[key] == theirs[key] for key in ours.keys() - {"options"}), year)
        report_cost("`open`, and a `tree` for each of 30 years", trees, "one `info`", info)

    def predictor(self) -> None:
        prediction.rows(self.kgs, WORK, self.rounds)

    def pagerank(self) -> None:
        commands: list[Command] = [
            [ROOT / "target/release/examples/pagerank", WORK / "network/links.bin"],
            [*PYTHON_PEER, "igraph_pagerank", WORK / "network"],
        ]
        ours, peer = in_turn(commands, self.rounds)
        require(
            all(
                abs(a - b) < 1e-9
                for a, b in zip(ours.answer["top"], peer.answer["top"], strict=True)
            ),
            "PageRank",
        )
        report("PageRank of `diamond` at 0.85", ours, "`igraph`", peer)

    def eigenpairs(self, count: int, threads: int, rounds: int, *others: Command) -> list[Timing]:
        """Compares `spectrum` with ARPACK, and returns the timings of ARPACK and of `others`."""
        command = moveweave(
            "spectrum", WORK / "parquet", "-k", count, "-o", WORK / "spectrum", threads=threads
        )
        ours, *rest = in_turn(
            [command, [*PYTHON_PEER, "arpack", WORK / "network", count], *others], rounds, threads
        )
        found = [
            complex(float(row["re"]), abs(float(row["im"])))
            for row in read_table(WORK / "spectrum/eigenvalues.csv")
        ]
        for re, im in rest[0].answer["values"]:
            nearest = min(found, key=lambda value: abs(value - complex(re, abs(im))))
            require(abs(nearest - complex(re, abs(im))) < 1e-7, f"the eigenvalue {re}{im:+}i")
            found.remove(nearest)
        report(
            f"{count:,} eigenpairs of `diamond`, threads: {threads}",
            ours,
            "ARPACK through SciPy",
            rest[0],
        )
        return rest

    def eigen200(self) -> None:
        self.eigenpairs(200, 2, self.rounds)
        command = moveweave("report", self.kgs, "-o", WORK / "report", threads=2)
        arpack, whole = self.eigenpairs(200, 1, self.rounds, command)
        require(not whole.answer["omitted"], "the report lacks a section")
        report("`report` on KGS, two threads", whole, "those 200 by ARPACK", arpack)

    def eigen1000(self) -> None:
        self.eigenpairs(1000, threads=2, rounds=1)

    def simulate(self) -> None:
        command = moveweave("simulate", "--games", 1_000_000, "--trees", 4)
        ours, peer = in_turn([command, [*PYTHON_PEER, "numba_model", 1_000_000]], self.rounds)
        run([*command, "-o", WORK / "simulated"])
        widths = [float(row["vertices"]) for row in read_table(WORK / "simulated/heaps_fits.csv")]
        require(abs(widths[19] / peer.answer["widths"][19] - 1) < 0.3, "the width at depth 20")
        report("`simulate`, 4 trees of a million games", ours, "a plain Numba version", peer)

    def explorer(self) -> None:
        for path, level in ((self.chess / "masters.pgn.zst", "2500.."), (self.kgs, "6d..")):
            explore: Command = [ROOT / "target/release/moveweave", "explore", path]
            firsts, infos = [], []
            for _ in range(2 * self.rounds + 1):
                firsts.append(clicks.time_first_answer(explore))
                infos.append(run(moveweave("info", path, threads=2), threads=2).seconds)
            first, info = statistics.median(firsts), statistics.median(infos)
            print(
                f"| The explorer's first answer on {path.name} | {first:.2f} s "
                f"| `info`, two threads | {info:.2f} s | {info / first:.2f} |"
            )

            by_view = clicks.time_clicks(explore, level)
            every = [each for times in by_view.values() for each in times]
            for view, times in {"every view": every, **by_view}.items():
                slow = sorted(times)[len(times) * 95 // 100]
                figures = f"median {statistics.median(times):.1f} ms, 95% within {slow:.1f} ms"
                longest = f"the longest {max(times):,.0f} ms"
                print(f"| {len(times)} clicks: {view} | {figures} | {longest} | | |", flush=True)

    def per_million(self) -> None:
        """Prints the time, memory and disk space of a million games, for docs/how-to/scale.md."""
        for name in ("masters", "online"):
            source, corpus = self.chess / f"{name}.pgn.zst", WORK / f"{name}-corpus"
            shutil.rmtree(corpus, ignore_errors=True)
            timings = {f"`import` of {source.name}": run(moveweave("import", source, "-o", corpus))}
            for command, path in [("info", source), *((each, corpus) for each in CORPUS_COMMANDS)]:
                (timings[f"`{command}` on {path.name}"],) = in_turn(
                    [scale.analysis(command, path, threads=1)], self.rounds
                )
            for work, timing in timings.items():
                millions = timing.answer["input"]["games"] / 1e6
                cost = f"{timing.seconds / millions:.1f} s a million, {timing.megabytes:,.0f} MB"
                print(f"| {work} | {cost} | | | |")
            size = sum(part.stat().st_size for part in corpus.glob("*.parquet")) / 1e6
            index = sum(file.stat().st_size for file in corpus.glob("_index/*")) / 1e6
            sizes = f"{size / millions:,.0f} MB a million, and {index / millions:,.0f} MB of index"
            print(f"| {corpus.name} | {sizes} | | | |", flush=True)

    def cluster(self) -> None:
        install_package("[dask]", "polars")
        games = opening.EnlargedMasters.made(PYTHON, self.chess / "masters.pgn.zst", 10)
        if not games.corpus.exists():
            games.import_anew()
        scale.on_two_workers(PYTHON, games.corpus, ["search", "tree", "network"], self.rounds)


# The first rows need the peer programs, or the files that are set up with them.
ROWS_WITH_PEERS = "network info moves search clean pagerank eigen200 eigen1000 simulate"
ROWS_WITHOUT_PEERS = (
    "main_jobs growth_scaling importing clocks threads serial scaling corpus trees trends "
    "predictor explorer per_million copies database search_scaling millions ten_million cluster "
    "engines"
)


def main() -> None:
    names = [*ROWS_WITHOUT_PEERS.split(), *ROWS_WITH_PEERS.split()]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(names)}")
    parser.add_argument("--rounds", type=int, default=3, help="runs to take the median of")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(names):
        parser.error(f"no such row: {', '.join(unknown)}")
    benchmarks = Benchmarks(arguments.data.resolve(), arguments.rounds)
    benchmarks.set_up()
    if set(arguments.rows or names) & set(ROWS_WITH_PEERS.split()):
        benchmarks.set_up_peers()
    print("| Work | moveweave | Against | Its time and memory | Ratio |\n|---|--:|---|--:|--:|")
    for name in arguments.rows or names:
        row: Callable[[], None] = getattr(benchmarks, name)
        row()


if __name__ == "__main__":
    main()
