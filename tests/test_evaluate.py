"""Tests `evaluate` against python-chess driving Stockfish, KataGo itself and Lichess's formulas."""

import io
import json
import math
import re
import statistics
import subprocess
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import moveweave as mw
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import CHESS, GO, fake_engine, run
from sgfmill import common, sgf
from test_notes import without_inner_empty_lines

pytestmark = pytest.mark.filterwarnings("ignore::moveweave.InputWarning")

NODES = 5000
SCHOLAR = "1. e4 {Mine} e5 2. Qh5 $5 (2. Nf3 {Sound} Nc6) Nc6 {[%clk 0:01:00]} 3. Bc4 Nf6 4. Qxf7#"


def chance(score):
    """Returns Lichess's winning chance of the side whose score this is."""
    centipawns = max(-1000, min(1000, score.score(mate_score=100_000)))
    return 50 + 50 * (2 / (1 + math.exp(-0.00368208 * centipawns)) - 1)


def peer_lines(engine, board):
    """Returns the last exact score and first move of each of three lines, as python-chess reads."""
    if not any(board.legal_moves):
        score = chess.engine.Mate(0) if board.is_check() else chess.engine.Cp(0)
        return [(None, chess.engine.PovScore(score, board.turn))]
    bare = chess.Board(board.epd(), chess960=board.chess960)
    lines = {}
    with engine.analysis(bare, chess.engine.Limit(nodes=NODES), multipv=3, game=object()) as infos:
        for info in infos:
            if "pv" in info and "lowerbound" not in info and "upperbound" not in info:
                lines[info["multipv"]] = (info["pv"][0], info["score"])
    return [lines[rank] for rank in sorted(lines)]


def peer_losses(engine, game):
    board = game.board()
    before = peer_lines(engine, board)
    for move in game.mainline_moves():
        side, best = board.turn, board.uci(before[0][0])
        board.push(move)
        after = peer_lines(engine, board)
        played = next((score for first, score in before if first == move), after[0][1])
        yield best, max(0, chance(before[0][1].pov(side)) - chance(played.pov(side)))
        before = after


def comment(node):
    return " ".join(" ".join(node.comments).split())


def read_games(text):
    handle = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(handle), None))


@pytest.mark.parametrize("variant", ["standard", "chess960"])
def test_losses_are_those_of_python_chess_driving_stockfish(stockfish, variant):
    text = run("games", CHESS, "--sample", 2, "--format", "pgn") + SCHOLAR
    if variant == "chess960":
        start = '[Variant "Chess960"]\n[FEN "rk5r/pppqpppp/8/8/8/8/PPPQPPPP/RK5R w KQkq - 0 1"]'
        text = f"{start}\n\n1. O-O-O O-O-O 2. Qxd7+ Rxd7 3. Rd6 exd6 *"
    Path("games.pgn").write_text(text)
    ours = mw.evaluate("games.pgn", engine=stockfish, nodes=NODES, plies="1..40").to_pandas("moves")
    with chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
        games = [peer_losses(engine, game) for game in read_games(text)]
        theirs = [row for game in games for _, row in zip(range(40), game, strict=False)]
    assert list(ours.best_move) == [best for best, _ in theirs]
    assert list(ours.loss) == pytest.approx([loss for _, loss in theirs], abs=1e-9)
    assert (ours.loss[ours.move == ours.best_move] == 0).all() and ours.loss.max() > 15


def test_the_written_games_keep_their_notes_and_serve_other_commands(stockfish):
    Path("games.pgn").write_text(SCHOLAR)
    result = mw.evaluate("games.pgn", engine=stockfish, nodes=NODES, output="out")
    (game,) = read_games(Path("out/games.pgn").read_text())
    nodes = list(game.mainline())
    assert not game.errors and game.headers["EvaluatedBy"].startswith("Stockfish")
    assert "Mine" in comment(nodes[0]) and 5 in nodes[2].nags and nodes[3].clock() == 60
    assert "Sound" in comment(nodes[1].variations[1])
    assert nodes[5].eval().white() == chess.engine.Mate(1) and nodes[5].nags == {4}
    assert re.search(r"Blunder\. \S+ was best\.", comment(nodes[5]))
    assert len(nodes[4].variations) == 2
    assert all(node.eval() for node in nodes[:-1]) and nodes[-1].eval() is None

    moves = result.to_pandas("moves")
    assert list(mw.moves("out", columns=["loss"]).to_pandas().loss) == list(moves.loss)
    # The games need no engine again, and a second run adds nothing to them.
    again = mw.evaluate("out", engine=fake_engine(), output="again")
    assert again.summary["moves_from_records"] == len(moves)
    assert again.to_pandas("moves").drop(columns="file").equals(moves.drop(columns="file"))
    assert Path("again/games.pgn").read_text() == Path("out/games.pgn").read_text()


def test_evaluations_in_a_record_count_until_they_are_superseded():
    Path("games.pgn").write_text("1. Nf3 {[%eval 0.3] Mine} Nf6 {[%eval 3.0]} 2. Nc3 *")
    kept = mw.evaluate("games.pgn", engine=fake_engine(), output="kept")
    assert kept.summary["moves_from_records"] == 2
    assert mw.open("kept")[0].eval_cp == [30, 300, -100]

    fresh = mw.evaluate("games.pgn", engine=fake_engine(), reevaluate=True, output="fresh")
    assert fresh.summary["moves_from_records"] == 0
    assert mw.open("fresh")[0].eval_cp == [-100, 100, -100]
    assert "[%evalX 0.3] Mine" in Path("fresh/games.pgn").read_text()


def lichess_accuracies(scores):
    """Returns White's and Black's accuracy, from White's score after each move."""
    chances = [chance(chess.engine.Cp(15)), *map(chance, scores)]
    size = max(2, min(8, len(scores) // 10))
    sliding = [chances[at : at + size] for at in range(len(chances) - size + 1)]
    windows = [chances[:size]] * (size - 2) + sliding
    weights = np.clip([np.std(window) for window in windows], 0.5, 12)
    losses = -np.diff(chances) * np.resize([1, -1], len(scores))
    fitted = np.clip(103.16681 * np.exp(-0.04354415 * losses) - 3.16692 + 1, 0, 100)
    accuracies = np.where(losses <= 0, 100, fitted)
    return [
        np.average(accuracies[side::2], weights=weights[side::2]) / 2
        + statistics.harmonic_mean(np.maximum(1, accuracies[side::2]).tolist()) / 2
        for side in (0, 1)
    ]


def test_accuracies_follow_lichess_on_the_world_cup(data):
    path = data / "annotated/world-cup-2025.pgn.zst"
    ours = mw.evaluate(path, keep_repeats=True).to_pandas("games")
    text = unpacked_text(path)
    # python-chess reads a mate only as `#-4`.
    text = re.sub(r"([+-])#", r"#\1", without_inner_empty_lines(text))
    compared = 0
    for row, game in zip(ours.itertuples(), read_games(text), strict=True):
        scores = [node.eval() for node in game.mainline()]
        if len(scores) > 1 and all(scores):
            expected = lichess_accuracies([score.white() for score in scores])
            assert [row.white_accuracy, row.black_accuracy] == pytest.approx(expected, abs=1e-6)
            compared += 1
    assert compared > 500


def unpacked_text(path):
    with pa.input_stream(path, compression="zstd") as stream:
        return stream.read().decode("utf-8-sig").replace("\r", "")


def katago_by_itself(katago, game, plies):
    """Returns KataGo's answer for each position, from one query for the whole game."""
    Path("own.cfg").write_text(
        "numAnalysisThreads=1\nnumSearchThreads=1\nnnMaxBatchSize=1\nnnRandomize=false\n"
        "reportAnalysisWinratesAs=WHITE\nnnCacheSizePowerOfTwo=10\nnnMutexPoolSizePowerOfTwo=8"
    )
    moves = [["BW"[index % 2], move] for index, move in enumerate(game.moves[:plies])]
    query = {"id": "", "moves": moves, "rules": "japanese", "komi": 6.5, "maxVisits": 1}
    query |= {"boardXSize": 19, "boardYSize": 19, "analyzeTurns": list(range(plies + 1))}
    command = ["katago", "analysis", "-config", "own.cfg", "-model", katago["engine_model"]]
    done = subprocess.run(command, input=json.dumps(query), capture_output=True, text=True)
    answers = sorted(map(json.loads, done.stdout.splitlines()), key=lambda it: it["turnNumber"])
    return [answer["rootInfo"] for answer in answers]


def test_go_losses_are_those_of_katago_by_itself(katago):
    game = mw.open(GO)[0]
    points = [common.move_from_vertex(move, 19) for move in game.moves[:30]]
    nodes = [f";{'BW'[n % 2]}[{chr(97 + x)}{chr(115 - y)}]" for n, (y, x) in enumerate(points)]
    Path("game.sgf").write_text(f"(;KM[6.5]C[Mine]{nodes[0]}C[First]TR[aa]{''.join(nodes[1:])})")
    ours = mw.evaluate("game.sgf", nodes=1, output="out", **katago).to_pandas("moves")

    theirs = pd.DataFrame(katago_by_itself(katago, game, 30))
    falls = theirs[["winrate", "scoreLead"]].diff()[1:].mul(np.resize([1, -1], 30), axis=0)
    expected = falls.clip(lower=0).mul((ours.move != ours.best_move).to_numpy(), axis=0)
    assert list(ours.loss) == pytest.approx(list(100 * expected.winrate), abs=0.02)
    assert list(ours.loss_points) == pytest.approx(list(expected.scoreLead), abs=0.02)
    assert 0 < (ours.move == ours.best_move).sum() < 30

    root, *written = sgf.Sgf_game.from_bytes(Path("out/games.sgf").read_bytes()).get_main_sequence()
    assert root.get("C") == "Mine" and "First" in written[0].get("C") and written[0].get("TR")
    percents = [float(node.get("SBKV")) for node in written]
    assert percents == pytest.approx(list(100 - 100 * theirs.winrate[1:]), abs=0.02)
    columns = ["loss", "loss_points"]
    assert mw.moves("out", columns=columns).to_pandas()[columns].equals(ours[columns])


def test_katago_judges_a_handicap_game_with_a_configuration_of_the_user_s(katago):
    Path("game.sgf").write_text("(;SZ[9]HA[2]AB[cc][gg];W[ee];B[aa])")
    Path("my own.cfg").write_text(
        "numAnalysisThreads=1\nnumSearchThreads=1\nnnMaxBatchSize=1\nreportAnalysisWinratesAs=WHITE"
        "\nnnCacheSizePowerOfTwo=10\nnnMutexPoolSizePowerOfTwo=8"
    )
    katago = katago | {"engine": "katago analysis -config 'my own.cfg'"}
    moves = mw.evaluate("game.sgf", nodes=20, output="out", **katago).to_pandas("moves")
    assert moves.loss_points[1] > 4 and mw.open("out")[0].black_lead[0] > 5


def test_patterns_and_trends_give_the_mean_losses():
    rng = np.random.default_rng(0)
    with Path("games.pgn").open("w") as file:
        for number in range(600):
            year = 2000 + number % 3
            pawns = rng.uniform(0, 2 if year == 2002 else 1)
            tags = f'[White "w{number}"][Black "b{number}"][Date "{year}"]'
            print(tags, f"1. e4 {{[%eval 0.15]}} a6 {{[%eval {pawns + 0.15:.2f}]}} *", file=file)
    result = mw.evaluate("games.pgn")
    moves = result.to_pandas("moves")
    pattern = result.to_pandas("patterns").query("mean_loss > 0").iloc[0]
    replies = moves.query("ply == 2").loss
    assert (pattern.moves, pattern.mean_loss) == (600, pytest.approx(replies.mean(), abs=1e-6))
    assert pattern.error == pytest.approx(replies.sem(), rel=0.15)

    trends = mw.trends("games.pgn")
    periods = trends.to_pandas("periods")
    by_year = moves.groupby(moves.game_index % 3).loss.mean()
    assert list(periods.mean_loss) == pytest.approx(list(by_year), abs=1e-6)
    assert periods.mean_loss_low[2] > periods.mean_loss_high[1] > periods.mean_loss_low[0]
    assert "trends-loss" in trends.figures
    Path("bare.pgn").write_text(run("games", "games.pgn", "--no-notes", "--format", "pgn"))
    assert "mean_loss" not in mw.trends("bare.pgn")["periods"].column_names


def test_a_new_verdict_replaces_the_advice_of_an_old_one_but_not_the_user_s(stockfish):
    Path("games.pgn").write_text("1. Nf3 {Mine} Nf6 $4 *")
    mw.evaluate("games.pgn", engine=fake_engine(), output="old")
    assert Path("old/games.pgn").read_text().count("Blunder.") == 2
    mw.evaluate("old", engine=stockfish, nodes=NODES, reevaluate=True, output="new")
    first, second = read_games(Path("new/games.pgn").read_text())[0].mainline()
    assert (first.nags, second.nags) == (set(), {4})
    assert "Mine" in comment(first) and "was best" not in comment(first) + comment(second)


def test_the_notes_of_a_dropped_copy_go_to_the_game_that_is_kept():
    games = [
        f'[White "Ash"][Black "Elm"]\n\n1. Nf3 {{{note}}} Nf6 *\n\n' for note in ("Mine", "Yours")
    ]
    Path("games.pgn").write_text("".join(games))
    mw.evaluate("games.pgn", engine=fake_engine(), output="out")
    (game,) = read_games(Path("out/games.pgn").read_text())
    assert "Mine" in comment(game.next()) and "Yours" in comment(game.next())


def test_the_first_move_of_any_start_counts_for_the_accuracy():
    start = '[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBN1 w Qkq - 0 1"]'
    Path("games.pgn").write_text(f"{start}\n\n1. Nf3 *")
    result = mw.evaluate("games.pgn", engine=fake_engine())
    expected = 103.16681 * math.exp(-0.04354415 * result.summary["mean_loss"]) - 2.16692
    assert result.to_pandas("games").white_accuracy[0] == pytest.approx(expected)
