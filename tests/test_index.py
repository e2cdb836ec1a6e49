"""Tests that an indexed corpus gives Python, the explorer and other tools the same answers."""

import random
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import chess
import duckdb
import moveweave as mw
import pandas as pd
import polars as pl
import pytest
from browsing import ask, explorer
from conftest import CHESS, GO, assert_same_tables, games, run


def damage_the_index(corpus, rng):
    for file in Path(corpus, "_index").glob("*.index"):
        data = bytearray(file.read_bytes())
        for _ in range(20):
            data[rng.randrange(len(data) * 9 // 10)] ^= 1 << rng.randrange(8)
        file.write_bytes(data)


def tour(url, is_go):
    """Follows one game far past its opening, and returns every reply."""
    moves = ask(url, "game", id=7)["moves"]
    replies = [ask(url, "info"), ask(url, "game", id=7, move=9), ask(url, "names", text="")]
    for plies in (0, 1, 3, 12, 45):
        for more in ({}, {"transpositions": "false", "sort": "strongest"}, {"result": "white"}):
            replies.append(ask(url, "openings", moves=",".join(moves[:plies]), **more))
        assert replies[-3]["games"] > 0
    if is_go:
        replies += [ask(url, "openings", corners="true", moves=line) for line in ("", "Q16", "R16")]
    sought = "shape=?X?/X.X/?X?" if is_go else "material=KRP*vKRP*"
    return [*replies, ask(url, "search", **{"for": sought})]


@pytest.mark.parametrize("source", [GO, CHESS])
def test_the_explorer_answers_alike_from_files_an_index_and_a_damaged_index(source):
    run("import", source, "-o", "corpus")
    with explorer(source) as url:
        expected = tour(url, source == GO)
    for seed in (None, 1):
        if seed:
            damage_the_index("corpus", random.Random(seed))
        with explorer("corpus") as url:
            assert tour(url, source == GO) == expected


def test_positions_before_and_after_the_indexed_opening_agree_with_python_chess():
    run("import", CHESS, "-o", "corpus")
    database, rng = mw.open("corpus", keep_repeats=True), random.Random(0)
    visits = {}
    for number, game in enumerate(games(CHESS)[:400]):
        board = chess.Board()
        for ply, move in enumerate(game["moves"], 1):
            board.push_uci(move)
            visits.setdefault(board.epd(), []).append((number, ply))

    recurring = [position for position, seen in visits.items() if len(seen) > 1]
    for position in rng.sample(recurring, 60) + rng.sample(list(visits), 60):
        hits = database[:400].search(f"position={position}")["hits"].to_pydict()
        assert list(zip(hits["game_index"], hits["ply"], strict=True)) == visits[position]


def test_a_database_outlives_its_corpus():
    mw.import_games(CHESS, output="corpus")
    database = mw.open("corpus")
    shutil.rmtree("corpus")
    assert_same_tables(database.search("position=d4"), mw.search(CHESS, for_="position=d4"))


def test_a_damaged_index_whose_corpus_is_gone_raises_an_exception():
    mw.import_games(CHESS, output="corpus")
    (file,) = Path("corpus/_index").glob("part-*")
    data = file.read_bytes()
    file.write_bytes(bytes(len(data) * 9 // 10) + data[len(data) * 9 // 10 :])
    database = mw.open("corpus")
    shutil.rmtree("corpus")
    for read in (lambda: database[5].moves, lambda: database.group_by("year"), database.tree):
        with pytest.raises(mw.FileError, match=r"part-0000001\.parquet"):
            read()


def test_other_tools_read_an_indexed_corpus():
    added = mw.import_games(CHESS, output="corpus").summary["added"]
    assert list(Path("corpus/_index").glob("*.index"))
    assert len(pd.read_parquet("corpus")) == len(pl.read_parquet("corpus/*.parquet")) == added
    assert duckdb.sql("select count(*) from 'corpus/*.parquet'").fetchall() == [(added,)]

    mw.import_games(CHESS, output="bare", no_index=True)
    assert not Path("bare/_index").exists()


def test_only_files_that_take_long_bring_the_advice_to_import(data):
    masters = data / "chess/masters.pgn.zst"
    found = mw.search(masters, for_="position=e4", where="date=..1900", quiet=True)
    assert any("import them into a corpus" in warning for warning in found.warnings)
    assert not mw.search(CHESS, for_="position=e4").warnings


def tasks_at_work(url):
    return [task["title"] for task in ask(url, "progress")["tasks"]]


def wait_until(is_reached):
    deadline = time.monotonic() + 30
    while not is_reached():
        assert time.monotonic() < deadline


def test_the_explorer_bounds_its_searches_and_drops_those_that_nobody_waits_for():
    Path("games.sgf").write_text(run("games", GO, "--format=sgf") * 150)
    with explorer("games.sgf", "--keep-repeats") as url:
        address, clients = urlsplit(url), []
        for number in range(40):
            # Each search replays every game 200 times. Together they would outlast the last wait.
            sought = "|".join([f"XOXO/OXOX:{number}.."] * 200)
            query = urlencode({"for": f"shape={sought}"})
            clients.append(socket.create_connection((address.hostname, address.port)))
            request = f"GET {address.path}api/search?{query} HTTP/1.1\r\nHost: localhost\r\n\r\n"
            clients[-1].sendall(request.encode())

        wait_until(lambda: tasks_at_work(url) == ["Searching"] * 2)
        assert ask(url, "openings", moves="Q16")["games"] > 0
        assert len(tasks_at_work(url)) <= 2

        for client in clients:
            client.close()
        wait_until(lambda: not tasks_at_work(url))
        assert ask(url, "search", **{"for": "position=Q16"})["games"] > 0


def test_opening_and_selecting_import_neither_numpy_nor_pyarrow():
    script = (
        "import sys, moveweave\n"
        "games = moveweave.open(moveweave.chess_games(['e4 e5', 'd4'])).where('moves=2')\n"
        "print(len(games), {'numpy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 set()\n"
