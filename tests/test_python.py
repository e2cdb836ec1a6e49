"""Tests the Python package against the command line."""

import doctest
import os
import signal
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path
from xml.etree import ElementTree

import moveweave as mw
import nbclient
import nbformat
import networkx
import numpy as np
import pyarrow.parquet as parquet
import pytest
from conftest import CASES, CHESS, GO, ROOT, games, run, summary

CALLS = [
    ("info", CHESS, {}),
    (
        "network",
        GO,
        {"pattern": "atari", "phase": "first:60", "moves_by": "winner", "per_move": True},
    ),
    ("rank", GO, {"pattern": "square", "personalize": 7, "where": "moves=200.."}),
    ("spectrum", CHESS, {"count": 8, "dual": True, "alpha": 0.9}),
    ("communities", CHESS, {"count": 10}),
    ("anomalies", CHESS, {"count": 3, "sample": 300, "seed": 4}),
    ("compare", CHESS, {"a": "opening=e4", "permutations": 99}),
    ("priors", GO, {"positions": 3000, "pattern": "square"}),
    ("tree", GO, {"depth": 6, "symmetry": "keep"}),
    ("growth", CHESS, {"order": "input"}),
    ("simulate", None, {"games": 5000, "model": "nonlinear"}),
]


@pytest.mark.parametrize(("name", "source", "options"), CALLS, ids=[call[0] for call in CALLS])
def test_each_function_gives_what_its_command_gives(name, source, options):
    inputs = [source] if source else []
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in options.items()
    ]
    expected = summary(name, *inputs, *flags, "--threads=1", "--tables=parquet", "-o", "command")
    result = getattr(mw, name)(*inputs, **options, threads=1, tables="parquet", output="function")
    assert result.summary == expected
    assert sorted(os.listdir("function")) == sorted(os.listdir("command"))
    assert set(result) == {path.stem for path in Path("command").glob("*.parquet")}
    for table in result:
        assert result[table].equals(parquet.read_table(f"command/{table}.parquet")), table
    assert result.figures or name == "priors"
    for figure in result.figures.values():
        assert ElementTree.fromstring(figure._repr_svg_()).tag.endswith("svg")
        assert len(figure.table) > 0


def test_a_network_converts_and_its_eigenvectors_are_those_of_its_matrix():
    net = mw.network(CHESS)
    links, matrix, graph = net.to_pandas("links"), net.to_scipy(), net.to_networkx()
    assert net.to_polars("links")["count"].sum() == matrix.sum() == net.summary["links"]
    assert np.array_equal(matrix[links["source"], links["target"]], links["count"])
    assert dict(graph.in_degree(weight="weight")) == dict(graph.nodes(data="in_links"))
    other = net.to_igraph()
    assert other.strength(mode="out", weights="weight") == other.vs["out_links"]
    assert net.to_igraph(min_links=5).ecount() == (links["count"] >= 5).sum() == net.to_scipy(5).nnz
    mw.network(CHESS, graph="moves.graphml", min_links=5)
    assert (
        networkx.read_graphml("moves.graphml").number_of_edges()
        == net.to_networkx(5).number_of_edges()
    )

    spectrum = mw.spectrum(net, count=6, keep_traps=True)
    vectors, outflow = spectrum.eigenvectors, matrix.sum(axis=1)[:, None]
    image = matrix.T @ (vectors / np.maximum(outflow, 1)) + (vectors * (outflow == 0)).sum(
        axis=0
    ) / len(vectors)
    assert np.abs(image - vectors * spectrum.eigenvalues).max() < 1e-8
    assert np.allclose(np.linalg.norm(vectors, axis=0), 1)
    assert np.array_equal(spectrum.eigenvector(3), vectors[:, 2])


def test_lists_of_moves_are_games():
    listed = [game["moves"] for game in games(CHESS)]
    assert mw.network(listed)["links"] == mw.network(CHESS, keep_repeats=True)["links"]
    listed = mw.go_games(game["moves"] for game in games(GO))
    assert mw.tree(listed)["popularity"] == mw.tree(GO, keep_repeats=True)["popularity"]
    halves = [mw.network(mw.go_games(listed.games[start::2])) for start in (0, 1)]
    with pytest.warns(mw.InputWarning, match="duplicates across"):
        assert mw.merge(halves)["links"] == mw.network(listed)["links"]
    with pytest.raises(mw.InputError, match="game 1, move 2: illegal-san"):
        mw.info([["e4"], ["e4", "e4"]])
    with pytest.raises(mw.UsageError, match="go_games"):
        mw.info([["E4", "E5"]])


def test_games_are_listed_exported_and_imported():
    assert mw.import_games(GO, output="corpus").summary["added"] == 150
    assert mw.games("corpus")["games"]["moves"].to_pylist() == [game["moves"] for game in games(GO)]
    mw.games(CHESS, where="opening=e4", format="pgn", output="e4.pgn")
    assert Path("e4.pgn").read_text() == run("games", CHESS, "--where=opening=e4", "--format=pgn")
    with pytest.raises(mw.InputError, match="cannot be written as sgf"):
        mw.games(CHESS, format="sgf", output="none.sgf")
    assert sorted(os.listdir()) == ["corpus", "e4.pgn"]


@pytest.mark.parametrize("format", ["jsonl", "csv", "excel", "sgf", "pgn"])
def test_an_export_overwrites_other_content_only_by_force(format):
    sources = [CASES / "chess", CHESS] if format == "pgn" else [CASES / "go", GO]

    def export(**options):
        mw.games(sources, format=format, output="absent/../export", quiet=True, **options)
        return Path("export").read_text()

    whole = run("games", *sources, "--format", format)
    assert export() == export() == whole
    for text, options in [(whole, {"where": "moves=4"}), (whole + "{mine}", {}), ("notes", {})]:
        Path("export").write_text(text)
        with pytest.raises(mw.Error, match="force"):
            export(**options)
        assert Path("export").read_text() == text
    assert export(force=True) == whole
    assert os.listdir() == ["export"]


def test_a_result_replaces_only_an_unchanged_one_of_its_command():
    tree = mw.tree(CHESS, output="out")
    tree.write("out")
    with pytest.raises(OSError, match=r"result of `tree`.*force"):
        mw.info(CHESS, output="out")

    Path("out/depths.csv").write_text("mine")
    for call in (lambda: tree.write("out"), lambda: mw.tree(CHESS, output="out")):
        with pytest.raises(OSError, match=r"depths.csv, which has been changed.*force"):
            call()
    assert Path("out/depths.csv").read_text() == "mine"

    tree.write("out", force=True)
    assert Path("out/depths.csv").read_text().startswith("depth,")
    mw.info(CHESS, output="out", force=True)
    assert not Path("out/depths.csv").exists()


def test_games_drops_repeats_if_told_to():
    for source in ([GO, GO], mw.open(GO, GO)):
        assert len(mw.games(source)["games"]) == 300
        assert len(mw.games(source, keep_repeats=True)["games"]) == 300
        assert len(mw.games(source, keep_repeats=False)["games"]) == 150
    assert mw.import_games(GO, GO, keep_repeats=False, output="corpus").summary["added"] == 150


@pytest.mark.parametrize("condition", ["corner=Q16", "rank=3d", "opening=e4 e5|d4 D5"])
def test_a_condition_that_cannot_hold_is_an_error(condition):
    games = mw.open(CHESS)
    for call in (
        lambda: games.where(condition),
        lambda: games.tree(where=condition),
        lambda: mw.open(CHESS, where=condition),
        lambda: mw.games(CHESS, where=condition),
    ):
        with pytest.raises(mw.UsageError, match=condition.split("=")[0]):
            call()


def test_a_selection_says_what_its_condition_could_not_judge():
    Path("two.pgn").write_text('[ECO "B00"][WhiteElo "2000"] 1. e4 *\n[ECO "A40"] 1. d4 *\n')
    games = mw.open("two.pgn")
    with pytest.warns(mw.InputWarning, match="leaves out 1 game with no rating for white"):
        assert len(games.where("white_elo=1900..")) == 1
    with pytest.warns(mw.InputWarning, match="ECO"):
        assert len(games.where("tag.EKO=B00")) == 0


def test_no_spelling_of_an_output_harms_a_file():
    Path("keep").mkdir()
    Path("keep/games.pgn").write_text("1. e4 e5 *\n")
    Path("link").symlink_to("keep")
    network = mw.network("keep")
    for folder in ("keep", "absent/../keep", "link", "link/absent/..", Path("keep").absolute()):
        for call in (
            network.write,
            lambda path: mw.info(GO, output=path),
            lambda path: mw.import_games(GO, output=path),
            lambda path: mw.network(GO, graph=f"{path}/games.pgn"),
            lambda path: mw.tree(CHESS, book=f"{path}/games.pgn"),
            lambda path: mw.simulate(games=9, write_games=f"{path}/games.pgn"),
            lambda path: mw.games("keep", output=f"{path}/new.jsonl"),
        ):
            with pytest.raises(mw.Error):
                call(folder)
    assert sorted(os.listdir()) == ["keep", "link"]
    assert {file.name: file.read_text() for file in Path("keep").iterdir()} == {
        "games.pgn": "1. e4 e5 *\n"
    }


def test_errors_have_their_classes_and_name_their_cause():
    Path("bad.pgn").write_text("1. e4 e5 1-0\n\n1. e4 e4 0-1\n")
    for error, words, call in [
        (FileNotFoundError, "nowhere", lambda: mw.info("nowhere")),
        (mw.UsageError, "pattern=.*square, atari", lambda: mw.network(GO, pattern="round")),
        (ValueError, "depth=-1", lambda: mw.tree(GO, depth=-1)),
        (mw.UsageError, "alpha", lambda: mw.rank(GO, alpha=float("nan"))),
        (mw.InputError, "line 3.*illegal-san", lambda: mw.info("bad.pgn", strict=True)),
        (mw.NumericalError, "memory", lambda: mw.spectrum(CHESS, max_memory=1e-6)),
        (OSError, "left untouched", lambda: mw.info(GO, output=".")),
        (TypeError, "must be paths", lambda: mw.info(3)),
        (TypeError, "list of games", lambda: mw.chess_games("e4 e5")),
        (TypeError, "where takes a text", lambda: mw.info(GO, where={"rank": "6d"})),
        (mw.UsageError, "format='pgn'", lambda: mw.games(CHESS, output="games.pgn")),
        (KeyError, "nodes", lambda: mw.network(CHESS)["knots"]),
    ]:
        with pytest.raises(error, match=words):
            call()
    with pytest.warns(mw.InputWarning, match="skipped 1 game") as caught:
        assert mw.info("bad.pgn")["skipped"]["line"].to_pylist() == [3]
    assert caught[0].filename == __file__


def test_a_count_may_be_written_as_a_power_of_ten():
    assert mw.simulate(games=1e3, nu=1.0).summary == summary("simulate", "--games=1000", "--nu=1")


def test_communities_draw_themselves_and_personalize_a_ranking():
    found = mw.communities(GO, pattern="square", method="leiden", output="found")
    first = found.communities[1]
    assert first._repr_html_().count("<svg") == min(24, first.traits["size"])
    by_folder = mw.rank(GO, pattern="square", personalize="found:1", threads=1)
    assert (
        mw.rank(GO, pattern="square", personalize=first, threads=1)["ranks"] == by_folder["ranks"]
    )
    assert mw.Pattern(first.patterns[0].text, "square").node == first.nodes[0]


def test_names_from_files_stay_text_in_a_notebook():
    Path("x.pgn").write_text('[White "<script>alert(1)</script>"]\n\n1. e4 e5 1-0\n')
    for result in (mw.anomalies("x.pgn"), mw.report("x.pgn")):
        assert "alert(1)" in result._repr_html_()
        assert "<script" not in result._repr_html_()
    assert Path("report/index.html").read_text() == result.page
    assert result.folders["tree"]["openings"]["line"].to_pylist() == ["1.e4", "1.e4 e5"]


def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_work(request):
    """The work would take minutes, and the signal comes from a thread that needs the GIL."""
    # A shell starts background jobs with Ctrl-C ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        mw.simulate(games=200_000, trees=5_000, output="model")
    assert os.listdir() == []
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.02:
            return
    pytest.fail("the work goes on")


def test_the_explorer_serves_until_it_is_closed():
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with mw.explore(CHESS, port=0, count=3) as explorer:
        assert b"moveweave" in opener.open(explorer.url).read()
    with pytest.raises(urllib.error.URLError):
        opener.open(explorer.url)


def test_the_package_installs_the_command():
    command = Path(sys.executable).with_name("moveweave")
    assert subprocess.check_output([command, "info", GO], text=True) == run("info", GO)
    assert subprocess.run([command, "info"], capture_output=True).returncode == 2


@pytest.mark.parametrize(
    "module", [mw, mw._database, mw._drawings, mw._inputs], ids=lambda module: module.__name__
)
def test_the_examples_in_docstrings_run(module, monkeypatch):
    monkeypatch.chdir(ROOT)
    outcome = doctest.testmod(module, extraglobs=vars(mw))
    assert outcome.attempted > 0 and outcome.failed == 0


def test_the_notebook_runs_and_draws():
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", as_version=4)
    nbclient.NotebookClient(
        notebook, timeout=300, resources={"metadata": {"path": ROOT / "docs"}}
    ).execute()
    outputs = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert (
        sum("<svg" in data.get("text/html", "") + data.get("image/svg+xml", "") for data in outputs)
        >= 5
    )


def test_rankings_among_seen_nodes_are_whole_shares():
    ranks = mw.rank(mw.chess_games(["e4 e5 Nf3 Nc6 Bb5 a6"]), quiet=True).to_pandas()
    assert ranks["pagerank"].sum() < 0.1
    for name in ("pagerank", "cheirank"):
        assert list(ranks[f"{name}_seen"]) == pytest.approx(list(ranks[name] / ranks[name].sum()))


def test_a_community_is_named_only_after_what_most_of_its_moves_do():
    table = mw.communities(GO, method="leiden", quiet=True).to_pandas("communities")
    words = {"captures": "capture", "ataris": "atari", "connections": "connection"}
    checked = 0
    for row in table.to_dict("records"):
        name, _, minor = row["label"].partition(", with some ")
        for word, tactic in words.items():
            assert word not in name or row[tactic] >= 0.5
            assert word not in minor or row[tactic] < 0.5
            checked += word in row["label"]
    assert checked > 0
