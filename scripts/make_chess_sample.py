"""Generates samples/stockfish.pgn.gz: Stockfish against itself, with some chance in its choices.

The script needs Debian's `stockfish` and `pip install chess`. Run it from the repository's root.
"""

import gzip
import math
import random
import shutil

import chess
import chess.engine
import chess.pgn

GAMES = 2000
OPENING_PLIES = 14
MAX_PLIES = 160
RESIGN_CENTIPAWNS = 600

ScoredMoves = list[tuple[chess.Move, int]]


def best_moves(
    engine: chess.engine.SimpleEngine, board: chess.Board, depth: int, count: int
) -> ScoredMoves:
    lines = engine.analyse(board, chess.engine.Limit(depth=depth), multipv=count)
    return [(line["pv"][0], line["score"].relative.score(mate_score=10_000)) for line in lines]


def play(
    engine: chess.engine.SimpleEngine, book: dict[str, ScoredMoves], rng: random.Random
) -> tuple[chess.Board, str]:
    """Plays a game in which better moves are likelier, so openings recur as in human play."""
    board = chess.Board()
    while not board.is_game_over() and board.ply() < MAX_PLIES:
        if board.ply() >= OPENING_PLIES:
            choices = best_moves(engine, board, depth=2, count=1)
        elif (choices := book.get(board.epd(), [])) == []:
            choices = book[board.epd()] = best_moves(
                engine, board, depth=9 if board.ply() < 4 else 4, count=6
            )
        best = max(score for _, score in choices)
        if best < -RESIGN_CENTIPAWNS:
            return board, "0-1" if board.turn == chess.WHITE else "1-0"
        weights = [
            math.exp((score - best) / 25) / rank**1.5 for rank, (_, score) in enumerate(choices, 1)
        ]
        board.push(rng.choices([move for move, _ in choices], weights)[0])
    return board, board.result() if board.is_game_over() else "1/2-1/2"


def main() -> None:
    rng = random.Random(0)
    book: dict[str, ScoredMoves] = {}
    program = shutil.which("stockfish") or "/usr/games/stockfish"
    with (
        chess.engine.SimpleEngine.popen_uci(program) as engine,
        gzip.GzipFile("samples/stockfish.pgn.gz", "wb", mtime=0) as out,
    ):
        for number in range(1, GAMES + 1):
            board, result = play(engine, book, rng)
            game = chess.pgn.Game.from_board(board)
            name = engine.id["name"]
            game.headers.update(
                Event="Engine self-play", Round=str(number), White=name, Black=name, Result=result
            )
            out.write(f"{game}\n\n".encode())


if __name__ == "__main__":
    main()
