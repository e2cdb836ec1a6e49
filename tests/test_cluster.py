"""Tests that `moveweave.dask` on two worker processes gives the results of one process."""

import os
import random
import signal
import sqlite3
from functools import partial
from pathlib import Path

import chess as python_chess
import cloudpickle
import moveweave as mw
import moveweave.dask as cluster
import pytest
from conftest import CASES, CHESS, GO, assert_same_tables, fake_engine, games, run
from distributed import Client, LocalCluster, WorkerPlugin
from moveweave._workers import Workers

pytestmark = pytest.mark.filterwarnings("ignore::moveweave.InputWarning")

COMMAND_OPTIONS = {"growth": {"order": "input"}, "search": {"for_": "position=e4 e5|d4"}}


@pytest.fixture(scope="module")
def client():
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as local,
        Client(local) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def chess(tmp_path_factory):
    """Writes overlapping PGN files with short and illegal games, a Go game and a text file."""
    folder = tmp_path_factory.mktemp("chess")
    texts = ["[Event" + text for text in run("games", CHESS, "--format=pgn").split("[Event")[1:]]
    for number in range(9):
        short = f'[White "{number % 5}"][Black "Ash"]\n\n1. e4 1-0\n\n' * 40 + "1. e4 e4 *\n\n"
        (folder / f"{number}.pgn").write_text(
            "".join(texts[220 * number : 220 * number + 300]) + short
        )
    (folder / "3.sgf").write_text("(;SZ[9];B[cc];W[dd])")
    (folder / "notes.txt").write_text("no games")
    return folder


def assert_same(ours, theirs):
    assert ours.summary == theirs.summary
    assert repr(ours) == repr(theirs)
    assert ours.warnings == theirs.warnings
    assert_same_tables(ours, theirs)


@pytest.mark.parametrize("keep_repeats", [True, False])
@pytest.mark.parametrize("name", ["network", "tree", "growth", "search"])
def test_results_equal_those_of_one_process(client, chess, name, keep_repeats):
    options = {"keep_repeats": keep_repeats, "seed": 3, **COMMAND_OPTIONS.get(name, {})}
    expected = getattr(mw, name)(chess, **options)
    assert expected.summary["input"]["repeats"] > 900
    # A `Database` holds its games in memory, and so reaches the same result by other code.
    assert_same_tables(getattr(mw, name)(mw.open(chess), **options), expected)
    for parts in (1, 3, 12):
        assert_same(getattr(cluster, name)(client, chess, parts=parts, **options), expected)


@pytest.mark.parametrize("name", ["network", "tree", "growth", "search"])
def test_shares_of_an_indexed_corpus_give_the_results_of_its_parts(client, chess, name):
    for file in sorted(chess.glob("*.pgn"))[::2]:
        mw.import_games(file, output="corpus", no_index=True)
    Path("aliases.csv").write_text("name,same_as\n1,2\n")
    corpus, aliases = Path("corpus").absolute(), Path("aliases.csv").absolute()
    own = {"network": {"moves_by": "player=Ash"}, "search": {"for_": "pieces=Nf3 pe5"}}
    for more in ({}, {"keep_repeats": True}, {"where": "winner=white", "aliases": aliases}):
        options = {**COMMAND_OPTIONS.get(name, {}), **(own.get(name, {}) if more else {}), **more}
        expected = getattr(mw, name)(sorted(corpus.glob("*.parquet")), **options)
        assert expected.summary["input"]["repeats"] > 100
        ours = getattr(cluster, name)(client, corpus, parts=3, **options)
        assert_same_tables(ours, expected)
        assert ours.warnings == expected.warnings
        assert ours.summary | {"options": None} == expected.summary | {"options": None}
    assert (corpus / "_index").is_dir()


def test_workers_search_for_conditions_and_for_a_shape_that_only_the_client_has(client, chess):
    where = ["position=e4 e5", "eco!=C60..C99"]
    assert_same(cluster.tree(client, chess, where=where), mw.tree(chess, where=where))

    Path("shape.txt").write_text("?X?\nX.X\n?X?\n")
    options = {"for_": "shape=@shape.txt:..80", "where": "shape=@shape.txt:..60"}
    expected = mw.search(GO, CASES, **options)
    assert 0 < expected.summary["games_searched"] < 150
    assert_same(cluster.search(client, GO, CASES, **options), expected)

    with pytest.raises(mw.UsageError, match="selects games"):
        cluster.search(client, chess, for_="date=2000")
    with pytest.raises(mw.InputError, match="this search is for Go"):
        cluster.search(client, chess, for_="corner=Q16")


def test_the_best_copy_counts_whichever_share_has_it(client):
    moves = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O"
    moves += " 9. h3 Nb8 10. d4 Nbd7"
    names = '[White "Ash"][Black "Birch"]'
    for number, ending in enumerate(["*", "11. c4 *", "11. c4 0-1", "11. c4 c6 *"]):
        Path(f"{number}.pgn").write_text(f"{names} {moves} {ending}\n")
    options = {"for_": "position=e4"}
    ours = cluster.search(client, Path.cwd(), parts=4, **options)
    assert_same(ours, mw.search(Path.cwd(), **options))
    assert [Path(file).name for file in ours["hits"]["file"].to_pylist()] == ["2.pgn"]


def test_a_clean_folder_is_read_with_what_was_added_to_it(client, chess):
    kept = mw.clean(chess / "0.pgn", output="clean").summary["kept"]
    Path("clean/mine.pgn").write_text("1. a3 a6 *\n")
    folder = Path("clean").absolute()
    ours = cluster.tree(client, folder, parts=3)
    assert_same(ours, mw.tree(folder))
    assert ours.summary["input"]["games"] == kept + 1


def test_go_and_messy_files_with_options(client):
    options = {"pattern": "atari", "phase": "first:80", "shuffle": True, "where": "size=19"}
    assert_same(cluster.network(client, CASES, GO, **options), mw.network(CASES, GO, **options))
    options = {"depth": 7, "top": 3, "bootstrap": 5}
    assert_same(cluster.tree(client, CASES, GO, **options), mw.tree(CASES, GO, **options))


def random_go_game(rng):
    """Returns a game on few points, so that duplicates, prefixes and transpositions are common."""
    colors = rng.choice(["BW", "BW", "BW", "WB"])
    points = rng.sample(["aa", "ac", "ae", "ca", "cc", "gg", ""], rng.randint(1, 6))
    moves = "".join(f";{colors[ply % 2]}[{point}]" for ply, point in enumerate(points))
    date = rng.choice(["", "2001", "2002-03", "2001-05-06", "2002-03-04", "2002-03-05"])
    return f"(;SZ[9]DT[{date}]PB[{rng.random()}]RE[{rng.choice('BW')}+R]{moves})"


@pytest.mark.parametrize("seed", range(8))
def test_random_trees_in_parts_equal_those_of_games_in_memory(client, seed):
    rng = random.Random(seed)
    for file in range(rng.randint(1, 4)):
        games = [random_go_game(rng) for _ in range(rng.choice([9, 40, 900]))]
        Path(f"{file}.sgf").write_text("".join(games))
    common = {"depth": rng.randint(1, 6), "symmetry": rng.choice(["fold", "keep"])}
    own = {"tree": {"top": rng.randint(1, 30)}, "growth": {"order": ["date", "year"][seed % 2]}}
    own["growth"]["where"] = ["winner=black"] if seed >= 4 else []
    for name, options in own.items():
        ours = getattr(cluster, name)(
            client, Path.cwd(), parts=rng.randint(1, 6), **common, **options
        )
        assert_same(ours, getattr(mw, name)(mw.open(Path.cwd()), **common, **options))


def test_a_history_outlasts_its_workers_and_their_errors_reach_the_caller(
    client, chess, monkeypatch
):
    history = cluster.growth(client, chess, order="input")
    monkeypatch.setattr(Workers, "try_to_fetch", lambda *_: 1 / 0)
    assert history["novelties"] == mw.growth(chess, order="input")["novelties"]

    with pytest.raises(ZeroDivisionError):
        cluster.tree(client, chess)


def test_an_import_extends_a_corpus_as_one_process_does(client, chess):
    for inputs in ([chess / "2.pgn", chess / "5.pgn"], [chess, GO], [chess]):
        ours, theirs = (
            cluster.import_games(client, inputs, output="ours"),
            mw.import_games(inputs, output="theirs"),
        )
        assert ours.summary | {"parts": 0} == theirs.summary | {"parts": 0}
        assert games("ours") == games("theirs")
    assert ours.summary["added"] == 0
    assert not list(Path("ours").glob(".*"))
    assert_same(cluster.tree(client, Path("ours").resolve()), mw.tree(Path("ours").resolve()))


def test_errors_come_from_the_workers_and_leave_nothing(client, chess):
    with pytest.raises(mw.InputError, match="illegal-san"):
        cluster.import_games(client, chess, output="corpus", strict=True)
    with pytest.raises(mw.InputError, match="no usable game"):
        cluster.tree(client, chess, where="elo=4000..", output="tree")
    with pytest.raises(mw.InputError, match="no usable game"):
        cluster.network(client, Path.cwd())
    with pytest.raises(mw.InputError, match="not a corpus"):
        cluster.import_games(client, GO, output=chess)
    assert os.listdir() == []


def test_games_in_memory_are_refused(client):
    table = mw.games(GO)
    for held in (mw.open(GO), table, table.to_pandas(), [["e4"]], [GO, table]):
        with pytest.raises(mw.UsageError, match=r"in memory.*import_games"):
            cluster.tree(client, held)
    with pytest.raises(TypeError, match="unexpected keyword argument 'sample'"):
        cluster.tree(client, GO, sample=5)


def test_a_cluster_notices_a_damaged_corpus_and_repairs_it(client, chess):
    cluster.import_games(client, chess, output="corpus", quiet=True)
    before = mw.games("corpus")["games"]
    part = Path("corpus/part-0000001.parquet")
    damaged = bytearray(part.read_bytes())
    damaged[100] ^= 1
    part.write_bytes(damaged)
    with pytest.raises(mw.InputError, match="has changed since it was written"):
        cluster.network(client, "corpus")
    assert cluster.import_games(client, chess, output="corpus", quiet=True).summary["restored"] > 0
    assert mw.games("corpus")["games"] == before


def test_a_task_that_outlives_its_import_leaves_nothing(client, chess, monkeypatch):
    late = []

    def fail(job, *wanted):
        late.append((job, list(Path("corpus").resolve().glob(".*/*/*"))))
        raise KeyboardInterrupt

    monkeypatch.setattr(cluster.Job, "compute", fail)
    with pytest.raises(KeyboardInterrupt):
        cluster.import_games(client, chess, output="corpus")
    ((job, folders),) = late
    with pytest.raises(OSError, match=r"\.moveweave-"):
        job.here("stage", str(folders[0]), 1)
    assert os.listdir() == []


def test_no_part_holds_much_of_a_tree_whose_games_open_alike(client, chess, monkeypatch):
    pieces, submit = [], Workers.submit

    def spy(workers, name, step, common, inputs, *rest):
        if name == "measure":
            pieces.append(inputs)
        return submit(workers, name, step, common, inputs, *rest)

    monkeypatch.setattr(Workers, "submit", spy)
    cluster.tree(client, chess, where="opening=e4", parts=4)
    sizes = [sum(map(len, part)) for part in client.gather(pieces)]
    assert len(sizes) == 4 and max(sizes) < 0.35 * sum(sizes)


class KillWorkerOnce(WorkerPlugin):
    """A plugin that kills the first worker to finish a task of one kind, losing its results."""

    name = "kill-once"

    def __init__(self, kind, marker):
        self.kind, self.marker = kind, marker

    def transition(self, key, start, finish, **details):
        if str(key).startswith(self.kind) and start == "executing" and finish == "memory":
            try:
                self.marker.touch(exist_ok=False)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("network", "merge_networks"),
        ("tree", "measure"),
        ("growth", "sort"),
        ("growth", "answer"),
        ("search", "read_finds"),
        ("import_games", "stage"),
    ],
)
def test_a_killed_worker_changes_nothing(client, chess, name, kind):
    cloudpickle.register_pickle_by_value(__import__(__name__))
    marker = Path("killed").resolve()
    client.wait_for_workers(2, timeout=300)
    client.register_plugin(KillWorkerOnce(kind, marker))
    if name == "import_games":
        cluster.import_games(client, chess, output="corpus", parts=8)
        assert games("corpus") == games(chess)
    else:
        options = {"keep_repeats": True, **COMMAND_OPTIONS.get(name, {})}
        ours = getattr(cluster, name)(client, chess, parts=8, **options)
        assert_same(ours, getattr(mw, name)(chess, **options))
    assert marker.exists()


def test_real_games(client, data):
    kgs, mixed = data / "go/kgs", [data / "chess/masters.pgn.zst", data / "chess/online.pgn.zst"]
    assert_same(cluster.network(client, kgs, keep_repeats=True), mw.network(kgs, keep_repeats=True))
    assert_same(cluster.tree(client, mixed, parts=7), mw.tree(mixed))
    assert_same(cluster.growth(client, kgs), mw.growth(mw.open(kgs)))


def test_workers_follow_aliases_and_name_the_nearest_player(client):
    Path("in").mkdir()
    for number, name in enumerate(["Anand,V", "Anand, Viswanathan", "Ash"]):
        Path(f"in/{number}.pgn").write_text(f'[White "{name}"]\n\n1. e4 {"abc"[number]}6 *')
    Path("aliases.csv").write_text('name,same_as\n"Anand,V","Anand, Viswanathan"\n')

    options = {"aliases": "aliases.csv", "parts": 3}
    assert cluster.tree(client, "in", where="player=Anand,V", **options).summary["games"] == 2
    with pytest.raises(mw.InputError, match="the nearest name is 'Ash'"):
        cluster.network(client, "in", where="player=Asch", **options)


@pytest.mark.parametrize("keep_repeats", [True, False])
def test_each_share_writes_its_moves(client, chess, keep_repeats):
    mw.import_games(chess, output="corpus")
    options = {"columns": "fen,player,linked_ply", "plies": "..30", "keep_repeats": keep_repeats}
    for source in (chess, Path("corpus").resolve()):
        expected = mw.moves(source, **options)
        table = cluster.moves(client, source, parts=3, output="out", **options)
        assert len(os.listdir("out/moves")) == 3
        assert table["moves"].equals(expected["moves"])
        assert table.summary["rows"] == len(expected["moves"]) > 10_000

    with pytest.raises(mw.UsageError, match="earlier_games"):
        cluster.moves(client, chess, columns="earlier_games", output="history")
    assert sorted(os.listdir()) == ["corpus", "out"]


def test_evaluate_runs_the_engines_on_the_workers(client, stockfish):
    options = {"engine": stockfish, "nodes": 2000, "sample": 6, "plies": "1..20", "quiet": True}
    ours = cluster.evaluate(client, CHESS, cache="cluster", output="ours", **options)
    theirs = mw.evaluate(CHESS, cache="local", output="theirs", **options)
    assert_same_tables(ours, theirs)
    assert Path("ours/games.pgn").read_text() == Path("theirs/games.pgn").read_text()
    assert ours.summary["positions_searched"] == theirs.summary["positions_searched"] > 50
    assert mw.evaluate(CHESS, cache="cluster", **options).summary["positions_searched"] == 0


def test_evaluate_keeps_what_a_dying_engine_has_finished(client):
    games = mw.chess_games([["Nf3", "Nf6", "Nc3", "Nc6", "e3", "e6", "d3", "d6"]])
    engine = f"env FAKE_FAULT=die FAKE_AFTER=7 {fake_engine()}"
    with pytest.raises(mw.EngineError, match="out of memory"):
        cluster.evaluate(client, games, engine=engine, cache="cache", quiet=True)
    finished = Path("engine.log").read_text().count("search")
    assert 7 <= finished < 9
    cache = sqlite3.connect("cache")
    assert cache.execute("select count(*) from evaluations").fetchone() == (finished,)
    with pytest.raises(mw.EngineError, match="was not found"):
        cluster.evaluate(client, games, engine="no-such-engine")


def test_games_that_were_set_up_are_earlier_games_of_novelties(client):
    rng, board = random.Random(0), python_chess.Board()
    Path("games").mkdir()
    for number in range(300):
        board.reset()
        for _ in range(8):
            board.push(rng.choice(list(board.legal_moves)[:3]))
        moves, start = board.move_stack[:], rng.choice([0, 0, 2, 3])
        while len(board.move_stack) > start:
            board.pop()
        fen = f'[FEN "{board.fen()}"]' if start else ""
        tags = f'[White "{number}"][Date "{rng.randrange(2000, 2003)}.01.01"]{fen}'
        with Path(f"games/{number // 50}.pgn").open("a") as file:
            print(tags, board.variation_san(moves[start:]), "*\n", file=file)

    games = Path("games").resolve()
    for options in ({}, {"order": "input"}, {"where": "date=2001.."}):
        rows = mw.moves(games, columns=["is_novelty", "tag.FEN"], **options).to_pandas()
        rows = rows[rows.is_novelty & rows["tag.FEN"].isna()]
        expected = set(zip(rows.file, rows.game_index, rows.ply, strict=True))
        for growth in (
            mw.growth,
            partial(cluster.growth, client),
            lambda path, **more: mw.open(path).growth(**more),
        ):
            found = growth(games, **options).to_pandas("novelties")
            assert set(zip(found.file, found.game_index, found.depth, strict=True)) == expected
