"""Tests moveweave's files in sgfmill, python-chess, DuckDB, pandas, Polars and NetworkX."""

import gzip
import io
import json
import tarfile
from pathlib import Path

import chess.pgn
import duckdb
import networkx
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from conftest import CASES, CHESS, GO, games, run, summary
from sgfmill import common, sgf, sgf_grammar, sgf_moves, sgf_properties


def replayed_by_sgfmill(game):
    """Returns the setup stones and the moves, without passes."""
    board, plays = sgf_moves.get_setup_and_moves(game)
    setup = {common.format_vertex(point) for _, point in board.list_occupied_points()}
    for colour, point in plays:
        if point:
            board.play(*point, colour)
    return setup, [common.format_vertex(point) for _, point in plays if point]


def stones_and_moves(game):
    return {*game["setup_black"], *game["setup_white"]}, [
        move for move in game["moves"] if move != "pass"
    ]


def chess_games(file):
    return iter(lambda: chess.pgn.read_game(file), None)


def uci(game):
    assert not game.errors
    return [move.uci() for move in game.mainline_moves()]


SGF_PROPERTIES = set(sgf_properties.Presenter(19, "UTF-8").property_types_by_ident)
MOVE_PROPERTIES = {"B", "W", "KO", "MN", "BM", "DO", "IT", "TE", "BL", "WL", "OB", "OW"}
EXPORT_PARTS = 6


def one_line(text):
    return text and " ".join(text.split())


def exported_roots(*inputs):
    """Checks the SGF export with sgfmill, and yields each game with its root's properties."""
    trees = sgf_grammar.parse_sgf_collection(run("games", *inputs, "--format", "sgf").encode())
    for ours, tree in zip(games(*inputs), trees, strict=True):
        theirs = sgf.Sgf_game.from_coarse_game_tree(tree)
        root = theirs.get_root()
        # `get` raises an error if a value does not have its property's type.
        values = {name: root.get(name) for name in root.properties() if name in SGF_PROPERTIES}
        values |= {
            name: b" ".join(root.get_raw_list(name)).decode()
            for name in {*root.properties()} - SGF_PROPERTIES
        }
        assert not MOVE_PROPERTIES & values.keys()
        black, white, _ = root.get_setup_stones()
        assert {*map(common.format_vertex, black)} == {*ours["setup_black"]}
        assert {*map(common.format_vertex, white)} == {*ours["setup_white"]}
        # A node that holds only notes has no colour, whereas a pass has one.
        nodes = [node.get_move() for node in theirs.get_main_sequence()[1:]]
        moves = [(colour, point) for colour, point in nodes if colour]
        assert [common.format_vertex(point) for _, point in moves] == ours["moves"]
        assert not moves or moves[0][0] == ours["first_player"][0]
        assert (theirs.get_size(), values.get("KM")) == (ours["size"], ours["komi"])
        assert theirs.get_winner() == {"black": "b", "white": "w"}.get(ours["winner"])
        assert values.get("DT", "").startswith(ours["date"] or "")
        for name, field in [("PB", "black"), ("PW", "white"), ("EV", "event")]:
            assert one_line(values.get(name)) == one_line(ours[field])
        for name in {"PC", "RO", "RU", "GN", "GC", "OT", "SO", "US", "C"} & ours["tags"].keys():
            assert one_line(values[name]) == one_line(ours["tags"][name])
        yield ours, values


def test_exported_sgf_is_the_same_games_in_sgfmill():
    assert len(list(exported_roots(CASES / "go", GO))) > 150


def test_exported_sgf_keeps_lists_and_composed_values():
    source = (
        rb"(;AP[A\:B:1.0]LB[aa:x\:y][bb:2]TR[cc][dd:ee]AR[aa:bb]FG[1:a\:b]VW[]C[a: b\]]"
        rb";BL[9]MN[3]B[pd])"
    )
    Path("in").write_bytes(
        source + b"(;TM[1h 30m]AP[bare]AP[second])(;RE[Both lost]TM[sudden death]TR[zz][aa])"
    )
    (_, first), (_, second), (_, third) = exported_roots("in")
    root = sgf.Sgf_game.from_bytes(source).get_root()
    for name in ["AP", "LB", "TR", "AR", "FG", "VW", "C"]:
        assert first[name] == root.get(name), name
    assert (second["TM"], second["TMX"], second["AP"]) == (5400, "1h 30m", ("bare", ""))
    assert (third["RE"], third["REX"]) == ("?", "Both lost")
    assert ("TM" in third, third["TMX"], third["TR"]) == (False, "sudden death", {(18, 0)})


# sgfmill is slow, so it reads a sample of each collection, in parts that can run in parallel.
@pytest.mark.parametrize("part", range(EXPORT_PARTS))
def test_every_real_go_collection_exports_as_sgfmill_reads_it(data, part):
    collections = sorted((data / "go").iterdir())[part::EXPORT_PARTS]
    assert collections
    for collection in collections:
        assert sum(1 for _ in exported_roots(collection, "--sample", 6000)) > 0, collection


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
    for path, opener in (
        (data / "chess/lichess-2025-05-head.pgn", open),
        (data / "chess/twic1148.pgn.gz", gzip.open),
    ):
        with opener(path, "rt", encoding="latin-1") as file:
            assert [uci(game) for game in chess_games(file)] == [
                game["moves"] for game in games(path)
            ]


def test_a_corpus_opens_as_it_is():
    run("import", CASES, GO, "-o", "corpus")
    expected = games(CASES, GO)
    frame = pd.read_parquet("corpus")
    assert [list(moves) for moves in frame["moves"]] == [game["moves"] for game in expected]
    assert [dict(tags) for tags in frame["tags"]] == [game["tags"] for game in expected]
    rows = duckdb.sql("select black, date, komi, moves, tags from 'corpus/*.parquet'").fetchall()
    assert rows == [
        tuple(game[key] for key in ("black", "date", "komi", "moves", "tags")) for game in expected
    ]
    frame = pl.read_parquet("corpus/*.parquet")
    assert frame["moves"].to_list() == [game["moves"] for game in expected]
    assert frame["black"].to_list() == [game["black"] for game in expected]


SAVERS = {
    "pandas to Parquet": lambda: (
        pd.read_parquet("corpus").drop(columns="tags").to_parquet("saved", compression="gzip")
    ),
    "pandas to CSV": lambda: (
        pd.read_parquet("corpus").drop(columns=["fingerprint", "tags"]).to_csv("saved")
    ),
    "Polars": lambda: pl.read_parquet("corpus/*.parquet").write_parquet("saved"),
    "Polars to JSON": lambda: (
        pl.read_parquet("corpus/*.parquet").drop("fingerprint").write_ndjson("saved")
    ),
    "Arrow": lambda: pq.write_table(pq.read_table("corpus"), "saved"),
    "DuckDB": lambda: duckdb.sql("copy 'corpus/*.parquet' to 'saved' (format parquet)"),
    "DuckDB to CSV": lambda: duckdb.sql(
        "copy (select * exclude fingerprint from 'corpus/*.parquet') to 'saved'"
    ),
}


@pytest.mark.parametrize("saver", SAVERS)
def test_games_that_another_tool_saved_are_the_same_games(saver):
    run("import", CASES, GO, "-o", "corpus")
    SAVERS[saver]()
    for saved, game in zip(games("saved", "--strict"), games("corpus"), strict=True):
        assert saved | {"tags": None} == game | {"tags": None}
        assert "CSV" in saver or "pandas" in saver or saved["tags"] == game["tags"]


def test_lichess_s_typed_columns_are_read():
    row = """select 'Ash' White, 1510::smallint WhiteElo, date '2020-01-02' UTCDate,
        time '03:04:05' UTCTime, '1-0' Result, '60+0' TimeControl,
        '1. e4 { [%clk 0:01:00] } 1... e5 1-0' movetext"""
    duckdb.sql(f"copy ({row}) to 'games.parquet'")
    (game,) = games("games.parquet")
    fields = [
        game[key] for key in ("white", "white_elo", "date", "time", "winner", "speed", "moves")
    ]
    assert fields == ["Ash", 1510, "2020-01-02", "03:04:05", "white", "bullet", ["e2e4", "e7e5"]]


def test_pandas_reads_the_tables_for_excel_as_it_reads_the_plain_ones():
    Path("in").write_text(json.dumps({"white": "Jürg", "black": "柯洁", "moves": "e4 d5 exd5"}))
    for tables in ("csv", "excel"):
        run("growth", "in", "--order", "input", "--tables", tables, "-o", tables)
    assert pd.read_csv("excel/novelties.csv").equals(pd.read_csv("csv/novelties.csv"))
    assert Path("excel/novelties.csv").read_text("utf-8").startswith("\ufeff")
    assert pd.read_csv("excel/novelties.csv").black[0] == "柯洁"


@pytest.mark.parametrize("sample", [CHESS, GO])
def test_a_book_has_every_shared_line(sample):
    run("tree", sample, "--book", "book", "--min-games", 3, "--depth", 8, "-o", "tree")
    with open("book") as file:
        root = (
            chess.pgn.read_game(file)
            if sample == CHESS
            else sgf.Sgf_game.from_string(file.read()).get_root()
        )
    assert sample == GO or not root.errors
    found, pending = [], [(root, 0)]
    while pending:
        node, depth = pending.pop()
        children = node.variations if sample == CHESS else list(node)
        counts = [
            int(
                (child.comments[0] if sample == CHESS else child.get("C"))
                .split()[0]
                .replace(",", "")
            )
            for child in children
        ]
        assert counts == sorted(counts, reverse=True)
        found += [(depth + 1, count) for count in counts]
        pending += [(child, depth + 1) for child in children]
    table = pd.read_csv("tree/popularity.csv").query("popularity >= 3")
    assert sorted(found) == [
        (row.depth, row.popularity) for row in table.itertuples() for _ in range(row.vertices)
    ]


def test_graphml_has_the_frequent_links():
    assert (
        summary("network", GO, "--graph", "net.graphml", "--min-links", 3, "-o", "net")["links"] > 0
    )
    links = pd.read_csv("net/links.csv").query("count >= 3")
    edges = networkx.read_graphml("net.graphml", node_type=int).edges(data="weight")
    assert sorted(edges) == list(links.itertuples(index=False, name=None))
