"""Tests that python-chess and sgfmill find the same trees after a corpus as before it."""

import io
import json
import random
import re
import tarfile
import urllib.request
from pathlib import Path

import chess
import chess.pgn
import duckdb
import moveweave
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import CASES, games, run, summary
from sgfmill import sgf, sgf_grammar

NOTES = CASES.parent / "notes"
LISTS = ["clock_seconds", "elapsed_seconds", "eval_cp", "eval_mate", "black_win_rate", "black_lead"]
WORDS = [
    "good",
    "größer",
    "好",
    "(so)",
    "1-0",
    "[Event",
    '"x"]',
    "\\",
    ";",
    "$1",
    "%",
    "a:b",
    "\n",
    "\n\n",
]


def chess_games(text):
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


def nodes_of(root, children):
    """Lists a tree's nodes in preorder, each with the number of its children."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node, len(children(node))
        waiting.extend(reversed(children(node)))


def starting_comments(node):
    return node.starting_comments if node.parent else []


def chess_tree(game):
    assert not game.errors
    nodes = [
        (node.move, count, node.comments, starting_comments(node), set(node.nags))
        for node, count in nodes_of(game, lambda node: node.variations)
    ]
    return game.board().fen(), game.board().chess960, nodes


def go_trees(text):
    """Returns each game's nodes with their properties. Of the root, only its comment counts."""
    trees = []
    for coarse in sgf_grammar.parse_sgf_collection(text.encode()):
        root = sgf.Sgf_game.from_coarse_game_tree(coarse).get_root()
        properties = [
            (
                {name: node.get(name) for name in node.properties() if node.parent or name == "C"},
                count,
            )
            for node, count in nodes_of(root, list)
        ]
        trees.append(properties)
    return trees


def through_a_corpus(source, file_format):
    run("import", source, "--strict", "-o", "corpus")
    return run("games", "corpus", "--format", file_format)


def unpacked(path):
    return (
        pa.input_stream(path, compression="zstd").read().decode("utf-8-sig").replace("\r\n", "\n")
    )


def without_inner_empty_lines(text):
    """Removes the empty lines inside games but outside comments, at which python-chess stops."""
    return re.sub(r"(\{[^}]*\})|\n\s*\n(?!\s*\[)", lambda found: found[1] or "\n", text)


def random_comment(rng):
    return " ".join(["say", *rng.choices(WORDS, k=rng.randrange(4)), "end"])


def random_chess_game(rng):
    board = (
        chess.Board.from_chess960_pos(rng.randrange(960)) if rng.random() < 0.3 else chess.Board()
    )
    for _ in range(rng.choice([0, 0, 7])):
        board.push(rng.choice(list(board.legal_moves)))
    game = chess.pgn.Game()
    game.setup(chess.Board(board.fen(), chess960=board.chess960))

    nodes = [game]
    for _ in range(rng.randrange(1, 60)):
        parent = nodes[-1] if rng.random() < 0.7 else rng.choice(nodes)
        if moves := list(parent.board().legal_moves):
            nodes.append(parent.add_variation(rng.choice(moves)))

    has_only_numbers = rng.random() < 0.3
    for node in nodes[1:]:
        if rng.random() < 0.5:
            node.set_clock(rng.randrange(400_000) / 10)
        if not has_only_numbers and rng.random() < 0.3:
            node.comments.append(random_comment(rng))
            node.nags.update(rng.sample(range(1, 140), rng.randrange(3)))
            if node.starts_variation():
                node.starting_comments = [random_comment(rng)]
    return game


def random_go_game(rng):
    game = sgf.Sgf_game(19)
    # Stones on every second line never touch, so that any order of them is legal.
    points = [(row, column) for row in range(0, 19, 2) for column in range(0, 19, 2)]
    rng.shuffle(points)
    nodes = [(game.get_root(), "b")]
    game.get_root().set("C", random_comment(rng))

    for point in points[: rng.randrange(1, 60)]:
        parent, color = nodes[-1] if rng.random() < 0.7 else rng.choice(nodes)
        node = parent.new_child()
        has_move = parent is game.get_root() or rng.random() < 0.9
        if has_move:
            node.set_move(color, point if rng.random() < 0.95 else None)
        nodes.append((node, {"b": "w", "w": "b"}[color] if has_move else color))

        for name, value in [
            ("C", random_comment(rng) + rng.choice(["", "]", "\\", ");B[aa]"])),
            ("TR", set(rng.sample(points, 2))),
            ("LB", [(point, "a:]b")]),
            ("AR", [(point, points[-1])]),
            (color.upper() + "L", rng.randrange(9000) / 10),
            ("XY", "private"),
        ]:
            if rng.random() < 0.2:
                node.set(name, value)
    return game


def test_random_chess_trees_come_back_from_a_corpus():
    rng = random.Random(1)
    text = "\n\n".join(str(random_chess_game(rng)) for _ in range(200))
    Path("in.pgn").write_text(text)
    before = chess_games(text)

    assert list(map(chess_tree, chess_games(through_a_corpus("in.pgn", "pgn")))) == list(
        map(chess_tree, before)
    )
    for ours, theirs in zip(games("corpus"), before, strict=True):
        clocks = [node.clock() for node in theirs.mainline()]
        assert (ours["clock_seconds"] or [None] * len(clocks)) == pytest.approx(clocks)
        assert ours["moves"] == [move.uci() for move in theirs.mainline_moves()]


def test_random_go_trees_come_back_from_a_corpus():
    rng = random.Random(2)
    text = b"".join(random_go_game(rng).serialise(wrap=None) for _ in range(200)).decode()
    Path("in.sgf").write_text(text)
    assert go_trees(through_a_corpus("in.sgf", "sgf")) == go_trees(text)


def test_cleaning_two_annotated_copies_keeps_every_note_of_both():
    def notes(game):
        found = set()
        for node, _ in nodes_of(game, lambda node: node.variations):
            line = tuple(node.board().move_stack)
            texts = [text.split("] ")[-1] for text in node.comments + starting_comments(node)]
            found |= {(line, note) for note in [None, *texts, *node.nags]}
        return found

    rng = random.Random(3)
    pairs = []
    for number in range(40):
        one = random_chess_game(rng)
        one.headers.update(White="Ash", Black="Birch", Round=str(number + 1))
        other = chess.pgn.Game(one.headers)
        other.add_line(one.mainline_moves())
        for node in [other, *other.mainline()][:-1]:
            branch = node.add_variation(
                rng.choice(list(node.board().legal_moves)), comment=f"theirs {rng.random()}"
            )
            branch.nags.add(3)
        pairs.append((one, other))
    Path("in.pgn").write_text("\n\n".join(str(game) for pair in pairs for game in pair))

    run("clean", "in.pgn", "-o", "out")
    cleaned = chess_games(Path("out/games.pgn").read_text())
    for merged, (one, other) in zip(cleaned, pairs, strict=True):
        assert list(merged.mainline_moves()) == list(one.mainline_moves())
        assert notes(merged) == notes(one) | notes(other)


def test_chess960_has_the_legal_moves_of_python_chess():
    rng = random.Random(4)
    records = []
    for _ in range(60):
        board = chess.Board.from_chess960_pos(rng.randrange(960))
        # Without the other pieces, castling is soon possible and often hindered.
        for square in chess.SquareSet(board.knights | board.bishops | board.queens):
            if rng.random() < 0.8:
                board.remove_piece_at(square)
        while board.ply() < 40 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        records.append(chess.pgn.Game.from_board(board))
    Path("in.pgn").write_text("\n\n".join(map(str, records)))

    castlings = 0
    for ours, theirs in zip(moveweave.open("in.pgn"), records, strict=True):
        assert ours.fen == theirs.board().fen()
        for position, node in zip(ours.positions(), [theirs, *theirs.mainline()], strict=True):
            board = node.board()
            assert sorted(position.legal_moves) == sorted(map(board.uci, board.legal_moves))
            castlings += len(list(board.generate_castling_moves()))
    assert castlings > 200


def test_other_tools_read_the_lists_of_a_corpus():
    run("import", NOTES, "-o", "corpus")
    expected = games(NOTES)
    frame = pd.read_parquet("corpus")
    for name in LISTS:
        lists = [game[name] for game in expected]
        assert pl.read_parquet("corpus/*.parquet")[name].to_list() == lists
        assert [
            row[0] for row in duckdb.sql(f"select {name} from 'corpus/*.parquet'").fetchall()
        ] == lists
        assert frame[name].explode().dropna().tolist() == [
            value for row in lists for value in row or [] if value is not None
        ]


def test_an_extended_corpus_of_an_earlier_format_has_one_schema():
    Path("corpus").mkdir()
    for file in (CASES.parent / "corpus-v2").iterdir():
        Path("corpus", file.name).write_bytes(file.read_bytes())
    run("import", NOTES, "-o", "corpus")
    clocks = [game["clock_seconds"] for game in games("corpus")]
    assert pl.read_parquet("corpus/*.parquet")["clock_seconds"].to_list() == clocks
    assert pd.read_parquet("corpus")["clock_seconds"].count() == 4


def test_a_python_game_has_its_notes_and_so_has_its_table():
    database = moveweave.open(NOTES)
    game = database[0]
    e5 = game.main_line[1]
    assert (game.termination, game.eval_cp) == ("time", [17, None, None, None])
    assert (e5.move, e5.nags, e5.properties["csl"]) == ("e7e5", [1], ["Rf7"])
    assert e5.marks[0] == moveweave.BoardMark("arrow", "g1", "f3", "green", None)
    assert (e5.variations[0].comment, [it.move for it in e5.variations[0]]) == (
        "Or",
        ["c7c5", "g1f3", "d7d6"],
    )

    texts = [game["movetext"] for game in games(NOTES)]
    table = database.games()["games"]
    assert table["movetext"].to_pylist() == texts
    assert [game.movetext for game in moveweave.open(table.to_pandas())] == texts
    assert database.games(no_notes=True)["games"]["movetext"].null_count == len(texts)


def test_the_explorer_s_download_has_the_notes():
    with moveweave.explore(NOTES / "chess.pgn", where="start=518", port=0) as explorer:
        text = urllib.request.urlopen(explorer.url + "api/download/openings").read().decode()
    assert text == run("games", NOTES / "chess.pgn", "--where", "start=518", "--format", "pgn")
    assert "A lesson on the centre." in text


@pytest.mark.parametrize(
    "name",
    [
        "annotated/world-cup-2025.pgn.zst",
        "annotated/repertoire-caro-kann.pgn.zst",
        "annotated/chess960-league.pgn.zst",
        "chess/engines-annotated.pgn.zst",
    ],
)
def test_real_chess_trees_come_back_from_a_corpus(data, name):
    before = chess_games(without_inner_empty_lines(unpacked(data / name)))
    after = chess_games(through_a_corpus(data / name, "pgn"))
    ours = games("corpus")
    for one, other, game in zip(before, after, ours, strict=True):
        assert chess_tree(other) == chess_tree(one)
        assert game["moves"] == [move.uci() for move in one.mainline_moves()]

    # The reference counted with python-chess, which misses a command that a line break divides, and
    # a mate written as `+#11`. So the clocks and evaluations are read again without those quirks.
    nodes = [node for game in after for node in game.mainline()]
    seen = {
        "clocks": sum(node.clock() is not None for node in nodes),
        "evaluations": sum(node.eval() is not None for node in nodes),
    }
    for node in nodes:
        node.comments = [
            " ".join(text.split()).replace("+#", "#").replace("-#", "#-").replace(" ]", "]")
            for text in node.comments
        ]

    def listed(name):
        return [value for game in ours for value in game[name] or [None] * len(game["moves"])]

    if name.startswith("annotated"):
        scores = [node.eval() and node.eval().white() for node in nodes]
        assert listed("clock_seconds") == [node.clock() for node in nodes]
        assert listed("eval_cp") == [score and score.score() for score in scores]
        assert listed("eval_mate") == [score and score.mate() for score in scores]

    def plies(line):
        return len(line) + sum(plies(other) for move in line for other in move.variations)

    counts = {
        "games_with_moves": sum(bool(game["moves"]) for game in ours),
        "plies": sum(len(game["moves"]) for game in ours),
        **seen,
        "plies_with_variations": sum(plies(game.main_line) for game in moveweave.open("corpus")),
    }
    if name.startswith("annotated"):
        assert counts == json.loads((data.parent / "reference.json").read_text())[name]


@pytest.mark.parametrize("name", ["katago-analysed.sgf", "kgs-time-left.sgf"])
def test_real_go_trees_come_back_from_a_corpus(data, name):
    path = data / "annotated" / name
    before = go_trees(path.read_text())
    assert go_trees(through_a_corpus(path, "sgf")) == before


def test_real_games_from_ogs_keep_the_time_of_each_move(data):
    path = data / "annotated/ogs-json.tar.gz"
    run("import", path, "-o", "corpus")
    Path("out.sgf").write_text(run("games", "corpus", "--format", "sgf"))

    with tarfile.open(path) as archive:
        for ours, exported in zip(games("corpus"), games("out.sgf"), strict=True):
            record = json.load(archive.extractfile(ours["file"].split("tar.gz/")[1]))
            times = [move[2] / 1000 for move in record.get("gamedata", record)["moves"]]
            assert ours["elapsed_seconds"] == times[len(times) - len(ours["moves"]) :]
            assert exported["movetext"] == ours["movetext"]
    assert len(go_trees(Path("out.sgf").read_text())) == 11


def test_hardly_any_engine_game_is_skipped(data):
    assert sum(summary("info", data / "chess/engines.pgn.zst")["input"]["skipped"].values()) < 50


def test_clocks_take_less_room_in_a_corpus_than_in_their_download(data):
    source = data / "chess/online.pgn.zst"
    run("import", source, "-o", "corpus")
    assert (
        sum(part.stat().st_size for part in Path("corpus").glob("*.parquet"))
        <= source.stat().st_size
    )
    [(stored,)] = duckdb.sql(
        "select sum(list_count(clock_seconds)) from 'corpus/*.parquet'"
    ).fetchall()
    assert stored > 0.98 * unpacked(source).count("[%clk")
