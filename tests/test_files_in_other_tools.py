"""What moveweave reads and writes, as sgfmill, python-chess, DuckDB, pandas and NetworkX see it."""

import gzip
import io
import tarfile

import chess.pgn
import duckdb
import networkx
import pandas as pd
import pytest
from conftest import CASES, CHESS, GO, games, run, summary
from sgfmill import common, sgf, sgf_grammar, sgf_moves


def replayed_by_sgfmill(game):
    """The setup stones and the moves, without passes."""
    board, plays = sgf_moves.get_setup_and_moves(game)
    setup = {common.format_vertex(point) for _, point in board.list_occupied_points()}
    for colour, point in plays:
        if point:
            board.play(*point, colour)
    return setup, [common.format_vertex(point) for _, point in plays if point]


def stones_and_moves(game):
    return {*game["setup_black"], *game["setup_white"]}, [move for move in game["moves"] if move != "pass"]


def chess_games(file):
    return iter(lambda: chess.pgn.read_game(file), None)


def uci(game):
    assert not game.errors
    return [move.uci() for move in game.mainline_moves()]


def test_exported_sgf_is_the_same_games_in_sgfmill():
    trees = sgf_grammar.parse_sgf_collection(run("games", CASES / "go", GO, "--format", "sgf").encode())
    for ours, tree in zip(games(CASES / "go", GO), trees, strict=True):
        theirs = sgf.Sgf_game.from_coarse_game_tree(tree)
        assert replayed_by_sgfmill(theirs) == stones_and_moves(ours)
        assert (theirs.get_player_name("b"), theirs.get_komi()) == (ours["black"], ours["komi"] or 0)


def test_exported_pgn_is_the_same_games_in_python_chess():
    selection = (CASES / "chess", CHESS, "--sample", 400)
    exported = chess_games(io.StringIO(run("games", *selection, "--format", "pgn")))
    for ours, theirs in zip(games(*selection), exported, strict=True):
        assert (uci(theirs), theirs.headers["Result"]) == (ours["moves"], ours["result"])
        assert theirs.headers["White"] == (ours["white"] or "?")


def test_real_games_have_the_peers_moves(data):
    archive = data / "go/kgs/KGS-2016_02-19-577-.tar.gz"
    with tarfile.open(archive) as tar:
        records = [tar.extractfile(member).read() for member in tar if member.isfile()]
    for ours, record in zip(games(archive), records, strict=True):
        assert replayed_by_sgfmill(sgf.Sgf_game.from_bytes(record)) == stones_and_moves(ours)
    for path, opener in ((data / "chess/lichess-2025-05-head.pgn", open), (data / "chess/twic1148.pgn.gz", gzip.open)):
        with opener(path, "rt", encoding="latin-1") as file:
            assert [uci(game) for game in chess_games(file)] == [game["moves"] for game in games(path)]


def test_a_corpus_opens_as_it_is():
    run("import", CASES, GO, "-o", "corpus")
    expected = games(CASES, GO)
    frame = pd.read_parquet("corpus")
    assert [list(moves) for moves in frame["moves"]] == [game["moves"] for game in expected]
    assert [dict(tags) for tags in frame["tags"]] == [game["tags"] for game in expected]
    rows = duckdb.sql("select black, date, komi, moves, tags from 'corpus/*.parquet'").fetchall()
    assert rows == [tuple(game[key] for key in ("black", "date", "komi", "moves", "tags")) for game in expected]


@pytest.mark.parametrize("sample", [CHESS, GO])
def test_a_book_has_every_shared_line(sample):
    run("tree", sample, "--book", "book", "--min-games", 3, "--depth", 8, "-o", "tree")
    with open("book") as file:
        root = chess.pgn.read_game(file) if sample == CHESS else sgf.Sgf_game.from_string(file.read()).get_root()
    assert sample == GO or not root.errors
    found, pending = [], [(root, 0)]
    while pending:
        node, depth = pending.pop()
        children = node.variations if sample == CHESS else list(node)
        counts = [
            int((child.comments[0] if sample == CHESS else child.get("C")).split()[0].replace(",", ""))
            for child in children
        ]
        assert counts == sorted(counts, reverse=True)
        found += [(depth + 1, count) for count in counts]
        pending += [(child, depth + 1) for child in children]
    table = pd.read_csv("tree/popularity.csv").query("popularity >= 3")
    assert sorted(found) == [(row.depth, row.popularity) for row in table.itertuples() for _ in range(row.vertices)]


def test_graphml_has_the_frequent_links():
    assert summary("network", GO, "--graph", "net.graphml", "--min-links", 3, "-o", "net")["links"] > 0
    links = pd.read_csv("net/links.csv").query("count >= 3")
    edges = networkx.read_graphml("net.graphml", node_type=int).edges(data="weight")
    assert sorted(edges) == list(links.itertuples(index=False, name=None))
