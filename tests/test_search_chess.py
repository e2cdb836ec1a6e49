"""Tests every chess condition against python-chess, on random games and on real ones."""

import csv
import gzip
import io
import random
from collections import Counter
from functools import cache

import chess
import chess.pgn
import moveweave as mw
import pytest
from conftest import ROOT


@cache
def opening_names():
    with (ROOT / "crates/store/data/openings.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    boards = (chess.pgn.read_game(io.StringIO(row["pgn"])).end().board() for row in rows)
    return {board.epd(): (row["eco"], row["name"]) for board, row in zip(boards, rows, strict=True)}


class ReplayedGame:
    """A game replayed by python-chess, with all that a condition can ask of each position."""

    def __init__(self, moves):
        self.moves, self.boards = moves, [chess.Board()]
        for move in moves:
            self.boards.append(self.boards[-1].copy(stack=False))
            self.boards[-1].push(move)
        self.epds = [board.epd() for board in self.boards]
        self.materials = [material(board) for board in self.boards]
        named = [(ply, epd) for ply, epd in enumerate(self.epds) if epd in opening_names()]
        self.named_ply, epd = named[-1] if named else (None, None)
        self.eco, self.name = opening_names().get(epd, ("", ""))

    def hits(self, holds):
        held = [holds(self, ply) for ply in range(len(self.boards))]
        return [ply for ply, now in enumerate(held) if now and not (ply and held[ply - 1])]

    def is_named(self, ply):
        return self.named_ply is not None and ply >= self.named_ply


def material(board):
    def side(color):
        kinds = reversed(chess.PIECE_TYPES)
        return "".join(chess.piece_symbol(k).upper() * len(board.pieces(k, color)) for k in kinds)

    return f"{side(chess.WHITE)}v{side(chess.BLACK)}"


def pawns(board):
    return [board.pieces_mask(chess.PAWN, color) for color in chess.COLORS]


def conditions_of(model, rng):
    """Yields conditions that hold somewhere in `model`, each with a function that defines it."""
    at = rng.randrange(min(len(model.boards), rng.choice([8, 30, 999])))
    board, fields = model.boards[at], rng.randint(1, 4)
    # Some programs name the skipped square even where no pawn can take.
    fen = " ".join(board.fen(en_passant="fen").split()[:fields])
    start = model.epds[at].split()[:fields]
    yield f"position={fen}", lambda game, ply: game.epds[ply].split()[:fields] == start
    if 0 < at < 30:
        line = chess.Board().variation_san(model.moves[:at])
        yield f"position={line}", lambda game, ply: game.epds[ply] == model.epds[at]

    pieces = rng.sample(sorted(board.piece_map().items()), 2)
    yield (
        "pieces=" + " ".join(piece.symbol() + chess.square_name(sq) for sq, piece in pieces),
        lambda game, ply: all(game.boards[ply].piece_at(sq) == piece for sq, piece in pieces),
    )
    yield f"pawns={board.fen()}", lambda game, ply: pawns(game.boards[ply]) == pawns(board)

    exact = model.materials[at]
    non_pawns = exact.replace("P", "")
    yield f"material={exact}", lambda game, ply: game.materials[ply] == exact
    yield (
        f"material={non_pawns.replace('v', 'P*v')}P*",
        lambda game, ply: game.materials[ply].replace("P", "") == non_pawns,
    )

    if model.eco:
        family = model.name.split(":")[0]
        yield f"eco={model.eco}", lambda game, ply: game.eco == model.eco and game.is_named(ply)
        yield (
            f"opening_name={family}*",
            lambda game, ply: game.name.startswith(family) and game.is_named(ply),
        )


def assert_agrees(path, games, models, rng):
    database = mw.open(path, keep_repeats=True, strict=True)
    asked = [each for model in models for each in conditions_of(model, rng)]
    for (condition, holds), (other, also_holds) in zip(asked, asked[1:] + asked[:1], strict=True):
        low, high = rng.choice([(0, 999), (0, 999), (rng.randrange(12), rng.randrange(12, 80))])
        ranged = f"{condition}:{low}..{high}"
        expected = assert_hits(database.search(ranged), games, holds, range(low, high + 1))
        assert_hits(
            mw.search(path, for_=ranged, keep_repeats=True), games, holds, range(low, high + 1)
        )
        for kept in (database.where(ranged), mw.open(path, where=ranged)):
            assert [game.game_index for game in kept] == sorted({index for index, *_ in expected})

        def both(game, ply, holds=holds, also_holds=also_holds):
            return holds(game, ply) and also_holds(game, ply)

        if not (condition.startswith("position") and other.startswith("position")):
            assert_hits(database.search(condition, other), games, both, range(999))


def assert_hits(result, games, holds, plies):
    expected = [
        (index, ply, game.moves[ply].uci() if ply < len(game.moves) else None)
        for index, game in enumerate(games)
        for ply in game.hits(holds)
        if ply in plies
    ]
    hits = result["hits"].select(["game_index", "ply", "continuation"]).to_pylist()
    assert [tuple(hit.values()) for hit in hits] == expected, result.summary["options"]["for"]

    followed = Counter()
    for row in result["continuations"].to_pylist():
        followed[row["move"]] += row["hits"]
    assert followed == Counter(move for *_, move in expected if move)
    return expected


def random_moves(rng):
    """Returns a random game, maybe of over 255 plies. Openings are few, so games share them."""
    board = chess.Board()
    for _ in range(rng.choice([12, 60, 330])):
        moves = sorted(board.legal_moves, key=chess.Move.uci)
        rare = [move for move in moves if board.is_en_passant(move) or board.is_castling(move)]
        if not moves:
            break
        pool = moves[-9:-6] if board.ply() < 4 else rare if rare and rng.random() < 0.6 else moves
        board.push(rng.choice(pool or moves))
    return board.move_stack


def test_random_games(tmp_path):
    rng = random.Random(1)
    games = [ReplayedGame(random_moves(rng)) for _ in range(40)]
    text = "".join(f"{chess.Board().variation_san(game.moves)} *\n\n" for game in games)
    (tmp_path / "games.pgn").write_text(text)
    assert_agrees("games.pgn", games, games, rng)


def test_twic1148(data):
    path, rng = data / "chess/twic1148.pgn.gz", random.Random(2)
    with gzip.open(path, "rt", encoding="latin-1") as file:
        records = list(iter(lambda: chess.pgn.read_game(file), None))
    games = [ReplayedGame(list(record.mainline_moves())) for record in records]
    assert_agrees(path, games, rng.sample(games, 3), rng)


@pytest.mark.parametrize(
    ("field", "games"), [("", [0, 1]), (" w KQkq -", [1]), (" w KQkq d6", [0]), (" w Kkq", [])]
)
def test_a_capture_en_passant_is_part_of_a_position(field, games):
    database = mw.open(mw.chess_games(["e4 a6 e5 d5", "e4 d5 e5 a6"]))
    fen = "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR" + field
    assert database.search(f"position={fen}")["hits"]["game_index"].to_pylist() == games
