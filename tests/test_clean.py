"""Tests that python-chess and sgfmill read what `clean` writes."""

import io
from pathlib import Path

import chess.pgn
import moveweave
import pytest
from conftest import CASES, games
from sgfmill import sgf, sgf_grammar


def read_pgn(path):
    with open(path, encoding="utf-8") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def read_sgf(path):
    trees = sgf_grammar.parse_sgf_collection(Path(path).read_bytes())
    return [sgf.Sgf_game.from_coarse_game_tree(tree) for tree in trees]


def stones(game):
    moves = (node.get_move() for node in game.get_main_sequence())
    return [f"{'ABCDEFGHJKLMNOPQRSTUVWXYZ'[point[1]]}{point[0] + 1}" for _, point in moves if point]


def assert_peers_read(folder):
    ours = games(folder)
    chess_games = [game for game in ours if game["game"] == "chess"]
    if chess_games:
        for game, theirs in zip(chess_games, read_pgn(f"{folder}/games.pgn"), strict=True):
            assert [move.uci() for move in theirs.mainline_moves()] == game["moves"], game
    go_games = [game for game in ours if game["game"] == "go"]
    if go_games:
        for game, theirs in zip(go_games, read_sgf(f"{folder}/games.sgf"), strict=True):
            played = [move for move in game["moves"] if move != "pass"]
            # A lone handicap stone is read as a move, and several may be written as moves.
            played = played[theirs.get_root().has_property("AB") and not game["setup_black"] :]
            assert stones(theirs)[len(stones(theirs)) - len(played) :] == played, game
            if theirs.get_root().has_property("PB") and game["black"]:
                assert theirs.get_player_name("b").split() == game["black"].split()


def test_peers_read_every_case_after_cleaning():
    assert moveweave.clean(CASES, keep_repeats=True, output="out", quiet=True).summary["kept"] > 50
    assert_peers_read("out")


def test_comments_and_variations_survive_in_any_charset():
    text = '[White "Müller"]\n\n1. e4 {größer, schöner} e5 (1... c5 {Sizilianisch}) 2. Ng1-f3? *'
    Path("old.pgn").write_bytes(text.encode("cp1252"))
    moveweave.clean("old.pgn", output="out")
    (ours,) = read_pgn("out/games.pgn")
    assert str(ours) == str(chess.pgn.read_game(io.StringIO(text)))
    assert ours.variations[0].comments == ["größer, schöner"]


def test_a_database_keeps_its_comments():
    Path("one.pgn").write_text("1. e4 {best by test} *")
    moveweave.open("one.pgn").clean(output="out")
    assert read_pgn("out/games.pgn")[0].next().comments == ["best by test"]


@pytest.mark.parametrize(
    "name",
    [
        "go/formats",
        "go/neural-engines.tar.zst",
        "chess/twic1148.pgn.gz",
        "chess/engines-annotated.pgn.zst",
    ],
)
def test_peers_read_real_games_after_cleaning(data, name):
    moveweave.clean(data / name, output="out", quiet=True)
    assert_peers_read("out")


@pytest.mark.parametrize("name", ["chess/masters.pgn.zst", "go/professional.tar.zst"])
def test_real_copies_go_once_and_for_all(data, name):
    result = moveweave.clean(data / name, output="out", quiet=True)
    summary = result.summary
    assert summary["kept"] + summary["dropped"] == summary["input"]["games"] + len(
        result["skipped"]
    )
    assert summary["dropped_by_reason"]["cut-short"] > 0
    assert "winner" in result["conflicts"]["reason"].to_pylist()
    assert moveweave.clean("out").summary["dropped"] == 0
