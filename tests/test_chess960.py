"""Compares the analyses of Chess960 and of set-up games with replays by python-chess."""

import csv
import io
import random
from collections import Counter
from pathlib import Path

import chess
import chess.pgn
import pytest
from browsing import ask, explorer, settled, watched
from conftest import run, summary
from playwright.sync_api import expect

# King and rook swap in the first start, and in the second the king castles without moving.
BACK_RANKS = ["BBQNRKRN", "BBQNNRKR", "RKRNNQBB", "RNBQKBNR"]
SET_UP = [
    "r3k2r/pp4pp/8/3p4/4P3/8/PP4PP/R3K2R b KQkq - 0 23",
    "4k3/2P5/8/8/3N4/8/5p2/1K6 w - - 0 60",
    "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2",
]


def fen_of(back_rank):
    return f"{back_rank.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{back_rank} w KQkq - 0 1"


def random_games(fens, is_chess960):
    """Plays games that share their first moves, and castle as soon as they can."""
    rng = random.Random(960)
    boards = []
    for _ in range(120):
        board = chess.Board(rng.choice(fens), chess960=is_chess960)
        while len(board.move_stack) < 50 and (moves := sorted(board.legal_moves, key=str)):
            castlings = [move for move in moves if board.is_castling(move)]
            usual = moves[-3:] if len(board.move_stack) < 3 else moves
            board.push(rng.choice(castlings if castlings and rng.random() < 0.5 else usual))
        boards.append(board)
    return boards


def write(boards):
    games = [chess.pgn.Game.from_board(board) for board in boards]
    for index, game in enumerate(games):
        game.headers.update(Date=f"{1900 + index}.01.01", White=f"W{index}", Black=f"B{index}")
    Path("games.pgn").write_text("\n\n".join(map(str, games)))
    return boards


@pytest.fixture
def drawn():
    return write(random_games([fen_of(back_rank) for back_rank in BACK_RANKS], True))


@pytest.fixture
def set_up():
    return write(random_games([*SET_UP, chess.STARTING_FEN], False))


@pytest.fixture(params=["drawn", "set_up"])
def boards(request):
    return request.getfixturevalue(request.param)


def rows(path):
    return list(csv.DictReader(io.StringIO(Path(f"{path}.csv").read_text())))


def positions(game):
    """Yields each position of a game with the move that follows it, which is None at the end."""
    board = game.root()
    for move in game.move_stack:
        yield board.copy(stack=False), move
        board.push(move)
    yield board, None


def line_of(game):
    return [game.root().board_fen()[-8:], *map(str, game.move_stack)]


def node_and_landing(board, move):
    start, end = move.from_square, move.to_square
    if board.is_castling(move):
        rank = chess.square_rank(start)
        start = chess.square(4, rank)
        end = chess.square(6 if board.is_kingside_castling(move) else 2, rank)
    seen = [chess.square_name(at if board.turn else chess.square_mirror(at)) for at in (start, end)]
    letter = board.piece_at(move.from_square).symbol().upper()
    sign = "x" if board.is_capture(move) else "-"
    promotion = f"={chess.piece_symbol(move.promotion).upper()}" if move.promotion else ""
    return f"{letter}{seen[0]}{sign}{seen[1]}{promotion}", end


def test_networks_count_every_game_and_castle_as_ordinary_chess_does(boards):
    links = Counter()
    for game in boards:
        moves = [node_and_landing(board, move) for board, move in positions(game) if move]
        for index, (node, square) in enumerate(moves):
            near = (it for it, at in moves[index + 1 :] if chess.square_distance(at, square) <= 2)
            if reply := next(near, None):
                links[node, reply] += 1
    assert {"Ke1-g1", "Ke1-c1"} <= {source for source, _ in links}

    run("network", "games.pgn", "-o", "network")
    names = {row["node"]: row["pattern"] for row in rows("network/nodes")}
    found = rows("network/links")
    assert {(names[it["source"]], names[it["target"]]): int(it["count"]) for it in found} == links


# A book needs the games in memory, and without one they are streamed.
@pytest.mark.parametrize("more", [[], ["--book", "book.pgn"]])
def test_the_tree_begins_with_the_start(drawn, more):
    run("tree", "games.pgn", "--depth", 4, "--top", 1000, "-o", "tree", *more)
    lines = Counter(" ".join(line_of(game)[:depth]) for game in drawn for depth in range(1, 5))
    assert {row["moves"]: int(row["games"]) for row in rows("tree/openings")} == lines


def test_the_tree_leaves_out_set_up_games(set_up):
    usual = sum(game.root().fen() == chess.STARTING_FEN for game in set_up)
    found = summary("tree", "games.pgn")
    assert (found["games"], found["games_with_setup"]) == (usual, len(set_up) - usual)


def test_the_book_has_a_game_for_each_start(drawn):
    run("tree", "games.pgn", "--book", "book.pgn", "--depth", 3, "--min-games", 2)
    lines = Counter(tuple(line_of(game)[:depth]) for game in drawn for depth in range(2, 5))
    found = {}
    with open("book.pgn") as book:
        nodes = list(iter(lambda: chess.pgn.read_game(book), None))
    assert len(nodes) == len(BACK_RANKS)
    assert not any(game.errors for game in nodes)
    while nodes:
        for node in nodes.pop().variations:
            found[tuple(line_of(node.board()))] = int(node.comments[0].split()[0])
            nodes.append(node)
    assert found == {line: games for line, games in lines.items() if games >= 2}


@pytest.mark.parametrize("more", [[], ["--player-errors", "2"]])
def test_novelties_are_at_the_plies_of_the_game(drawn, more):
    known, novelties = set(), {}
    for index, game in enumerate(drawn):
        keys = [board.epd() for board, _ in positions(game)]
        ply = next(ply for ply in range(1, len(keys)) if keys[ply] not in known)
        novelties[index] = (ply, str(game.move_stack[ply - 1]), f"{'BW'[ply % 2]}{index}")
        known.update(keys)

    run("growth", "games.pgn", "-o", "growth", *more)
    found = rows("growth/novelties")
    assert novelties == {
        int(row["game_index"]): (int(row["depth"]), row["move"], row["player"]) for row in found
    }
    with explorer("games.pgn") as url:
        for index in range(0, len(drawn), 7):
            assert ask(url, "game", id=index)["novelty"] == novelties[index][0]


def searches_from(board):
    """Returns conditions that hold on a board, each with its own test of any board."""

    def pawns(other):
        return [other.pieces(chess.PAWN, color) for color in chess.COLORS]

    def material(other):
        letters = sorted(piece.symbol() for piece in other.piece_map().values())
        return "v".join("".join(filter(side, letters)) for side in (str.isupper, str.islower))

    some = list(board.piece_map().items())[::3]
    pieces = " ".join(piece.symbol() + chess.square_name(at) for at, piece in some)
    return {
        f"position={board.epd()}": lambda other: other.epd() == board.epd(),
        f"pawns={board.board_fen()}": lambda other: pawns(other) == pawns(board),
        f"material={material(board)}": lambda other: material(other) == material(board),
        f"pieces={pieces}": lambda other: all(other.piece_at(at) == it for at, it in some),
    }


def test_searches_agree_with_and_without_the_prefilter(boards):
    replays = [[board for board, _ in positions(game)] for game in boards]
    with explorer("games.pgn") as url:
        for replay, ply in zip(replays, [0, 1, 2, 8, 30] * 3, strict=False):
            for condition, holds in searches_from(replay[min(ply, len(replay) - 1)]).items():
                games = sum(any(map(holds, each)) for each in replays)
                assert summary("search", "games.pgn", "--for", condition)["games"] == games
                assert ask(url, "search", **{"for": condition})["games"] == games, condition


def test_castling_is_told_from_a_step_of_the_king():
    fen = "4k3/8/8/8/8/8/8/R4K{} w {} - 0 1"
    castles = chess.Board(fen.format("R1", "GA"), chess960=True)
    steps = chess.Board(fen.format("2", "A"), chess960=True)
    castles.push_san("O-O")
    steps.push_san("Kg1")
    write([castles, steps])
    run("search", "games.pgn", "--for", "pieces=Kf1", "-o", "found")
    found = {(row["move"], row["move_text"]) for row in rows("found/continuations")}
    assert found == {("f1g1", "O-O (Kf1, Rg1)"), ("f1g1", "Kf1-g1")}


def test_the_explorer_numbers_moves_from_the_start_of_the_game(set_up):
    with explorer("games.pgn") as url:
        for index, game in enumerate(set_up[:12]):
            shown = ask(url, "game", id=index, move=2)
            written = game.root().variation_san(game.move_stack).replace(". ", ".")
            assert " ".join(shown["texts"]) == written
            start = {"fen": shown["start"]["fen"]} if shown["start"]["fen"] else {}
            opening = ask(url, "openings", moves=",".join(shown["moves"][:2]), **start)
            assert (
                opening["fen"] == shown["fen"] == list(positions(game))[2][0].epd(en_passant="fen")
            )


@pytest.mark.parametrize("width", [1280, 390])
def test_a_start_is_chosen_and_the_king_castles_by_taking_its_rook(browser, drawn, width):
    from_start = [game for game in drawn if line_of(game)[0] == BACK_RANKS[0]]
    castled = sum(line_of(game)[1] == "f1g1" for game in from_start)
    assert castled > 1
    with explorer("games.pgn") as url, watched(browser, url, width) as page:
        heading = page.locator(".found h2").first
        expect(heading).to_have_text(f"{len(drawn)} games, by start position")
        page.get_by_role("link", name=BACK_RANKS[0]).click()
        expect(heading).to_have_text(f"{len(from_start)} games, White to move")

        for square in ("f1", "g1"):
            settled(page).get_by_label(square, exact=True).click()
        expect(page.locator("#line")).to_have_text(f"{BACK_RANKS[0]} 1.O-O")
        expect(heading).to_have_text(f"{castled} games, Black to move")

        page.locator("#games td a").first.click()
        expect(page.locator("#place")).to_contain_text("Move 1 of 25, by White")
        page.get_by_role("link", name="This position in the openings").click()
        expect(heading).to_have_text(f"{castled} games, Black to move")
