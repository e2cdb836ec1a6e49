"""Tests the predictor and the engine in Python against python-chess, sgfmill and GNU Go."""

import random
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import chess
import moveweave as mw
import pytest
from conftest import CASES, CHESS, GO, PROGRAM, ROOT, summary
from sgfmill import common

sys.path.append(str(ROOT))
from reproduction.monte_carlo.elo import Difference, share_for
from reproduction.monte_carlo.programs import Misbehaviour, Program, gnugo

MODELS = CASES.parent / "model-v1"

needs_gnugo = pytest.mark.skipif(not shutil.which(gnugo()[0]), reason="needs GNU Go")


def test_a_chess_forecast_has_the_legal_moves_in_their_places():
    predictor = mw.Predictor(MODELS / "chess")
    rng = random.Random(1)
    promotions = 0
    for _ in range(6):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 200:
            forecast = predictor.forecast(move.uci() for move in board.move_stack)
            assert set(forecast.moves) == {move.uci() for move in board.legal_moves}
            assert forecast.probabilities.sum() == pytest.approx(1)

            move = rng.choice(list(board.legal_moves))
            squares = (move.from_square, move.to_square)
            index = tuple(line for square in squares for line in (7 - square // 8, square % 8))
            alike = [chance for uci, chance in forecast.moves.items() if uci[:4] == move.uci()[:4]]
            assert forecast.probabilities[index] == pytest.approx(sum(alike))
            promotions += len(alike) == 4
            board.push(move)
    assert promotions


def test_a_go_forecast_is_an_array_and_a_drawing():
    predictor = mw.Predictor(MODELS / "go")
    game = mw.open(GO)[0]
    forecast = predictor.forecast(game.position(30))
    assert forecast.moves == predictor.forecast(game.moves[:30]).moves
    assert list(forecast.moves.values()) == sorted(forecast.moves.values(), reverse=True)

    assert forecast.probabilities.shape == (19, 19)
    assert (forecast.probabilities > 0).sum() == len(forecast.moves)
    for vertex, chance in forecast.moves.items():
        row_from_bottom, column = common.move_from_vertex(vertex, 19)
        assert forecast.probabilities[18 - row_from_bottom, column] == chance

    drawing = ElementTree.fromstring(forecast._repr_svg_())
    assert f"{100 * forecast.probabilities.max():.0f}" in drawing.itertext()
    with pytest.raises(mw.UsageError, match="the model is for 19x19 Go, and the game is chess"):
        predictor.forecast(mw.open(CHESS)[0].position(0))


def test_a_model_in_memory_predicts_as_its_folder_and_the_command_do():
    games = mw.open(CHESS)
    model = games[:200].priors(test=games[200:210], output="model")
    assert model.summary["options"]["pattern"] == "move"
    games[200:210].games(output="test.pgn", format="pgn")

    expected = summary("predict", "model", "test.pgn", "--position", "e4", "-o", "command")
    assert mw.predict("model", "test.pgn", position="e4", output="function").summary == expected
    for each in (model, model.predictor, Path("model")):
        assert games[200:210].predict(each).summary["top1"] == pytest.approx(model.summary["top1"])

    moves = mw.predict(model, position="1. e4")["moves"].to_pydict()
    forecast = model.predictor.forecast("e4")
    assert dict(zip(moves["move"], moves["probability"], strict=True)) == forecast.moves
    with pytest.raises(mw.NotFoundError):
        mw.predict("nowhere")


def test_an_engine_answers_and_refuses():
    engine = mw.gtp(MODELS / "go", playouts=20, seed=3)
    with pytest.warns(mw.InputWarning, match="plays worse on 9x9"):
        engine.send("boardsize 9")
    vertex = engine.send("genmove b")
    with pytest.raises(mw.UsageError, match="illegal move"):
        engine.send(f"play w {vertex}")
    assert repr(engine).count("X") == 1


@needs_gnugo
def test_fixed_handicaps_are_those_of_gnu_go():
    def stones(program, size, count):
        program.ask(f"boardsize {size}")
        program.ask("clear_board")
        try:
            return set(program.ask(f"fixed_handicap {count}").split())
        except Misbehaviour:
            return None

    with Program([str(PROGRAM), "gtp", str(MODELS / "go")]) as ours, Program(gnugo()) as theirs:
        # On a 12x12 board the protocol puts the stones on the third line, and GNU Go on the fourth.
        for size in set(range(7, 20)) - {12}:
            for count in range(2, 11):
                assert stones(ours, size, count) == stones(theirs, size, count), (size, count)


@needs_gnugo
def test_the_matches_go_on_where_they_were_stopped(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    rng = random.Random(2)
    points = [column + row for column in "cdefg" for row in "cdefg"]
    moves = (zip("BWBWBW", rng.sample(points, 6), strict=True) for _ in range(30))
    nodes = ("".join(f";{color}[{point}]" for color, point in game) for game in moves)
    Path("games.sgf").write_text("".join(f"(;SZ[9]{game})" for game in nodes))

    def play(games):
        script = [sys.executable, "-m", "reproduction.monte_carlo", "games.sgf", "matches"]
        options = ["--program", PROGRAM, "--only", "network-gnugo-none", "--up-to", str(games)]
        return subprocess.check_output([*script, *options], text=True)

    assert " of 2 |" in play(2)
    log = Path("matches/network-gnugo-none.jsonl")
    stopped = log.read_text() + '\n{"pairing": "net'
    log.write_text(stopped)
    assert " of 4 |" in play(4)
    assert log.read_text().startswith(stopped)
    assert log.read_text().count('"number"') == 4


@pytest.mark.parametrize(("elo", "lopsided"), [(0, 0), (100, 0), (400, 0), (0, 0.4)])
def test_elo_intervals_cover_the_truth(elo, lopsided):
    rng = random.Random(3)
    chances = [share_for(elo) + lopsided, share_for(elo) - lopsided]
    matches = [
        Difference.of([sum(rng.random() < chance for chance in chances) for _ in range(200)])
        for _ in range(400)
    ]
    assert 0.92 < sum(match.low < elo < match.high for match in matches) / 400 < 0.98
    assert elo == 0 or all(match.low > 0 for match in matches)
