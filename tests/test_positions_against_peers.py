"""Tests novelties, departures and counts by position against python-chess and sgfmill."""

import random
from collections import Counter, defaultdict
from pathlib import Path

import chess
import chess.polyglot
import pandas as pd
import pytest
from browsing import ask, explorer
from conftest import games, run
from sgfmill import boards, common


def chess_positions(game):
    board = chess.Board()
    yield board.epd()
    for move in game["moves"]:
        board.push_uci(move)
        yield board.epd()


def canonical_stones(board):
    last = board.side - 1
    stones = board.list_occupied_points()
    images = []
    for _ in range(4):
        stones = [(colour, (column, last - row)) for colour, (row, column) in stones]
        images += [sorted(stones), sorted((colour, point[::-1]) for colour, point in stones)]
    return tuple(min(images))


def go_positions(game):
    board = boards.Board(game["size"])
    black, white = (
        [common.move_from_vertex(stone, board.side) for stone in game[f"setup_{colour}"]]
        for colour in ("black", "white")
    )
    board.apply_setup(black, white, [])
    mover = game["first_player"][0]
    yield mover, canonical_stones(board)
    for move in game["moves"]:
        if move != "pass":
            board.play(*common.move_from_vertex(move, board.side), mover)
        mover = common.opponent_of(mover)
        yield mover, canonical_stones(board)


def positions(game):
    return list(chess_positions(game) if game["game"] == "chess" else go_positions(game))


DEPTH = 40


def first_unknown_ply(own, known):
    return next((ply for ply, position in enumerate(own) if ply and position not in known), None)


def novelties(all_games, paths):
    """Returns each game's novelty ply and number of predecessors, and the games per position."""
    seen, found = Counter(), {}
    order = sorted(
        range(len(paths)), key=lambda n: (all_games[n]["date"], all_games[n]["time"] or "")
    )
    for number in order:
        ply = first_unknown_ply(paths[number][: DEPTH + 1], seen)
        found[number] = ply, ply and seen[paths[number][ply - 1]]
        seen.update(set(paths[number]))
    return found, seen


def shuffling_chess(path, count, seed):
    """Writes games in which few pieces move back and forth, so they often transpose and repeat."""
    rng, records = random.Random(seed), []
    files = chess.BB_FILE_E & ~chess.BB_BACKRANKS
    squares = chess.SquareSet(files | chess.BB_G1 | chess.BB_F3 | chess.BB_G8 | chess.BB_F6)
    for number in range(count):
        board = chess.Board()
        for _ in range(rng.randrange(1, 25)):
            moves = [m for m in board.legal_moves if {m.from_square, m.to_square} <= set(squares)]
            if moves:
                board.push(rng.choice(moves))
        date = f'[Date "2020.01.{rng.randrange(10, 20)}"][UTCTime "{rng.randrange(10, 20)}:00:00"]'
        records.append(
            f'[White "{number}"]{date} {chess.Board().variation_san(board.move_stack)} *'
        )
    Path(path).write_text("\n".join(records))
    return path


def crowded_go(path, count, seed):
    """Writes games on a 3x3 board, with captures, passes, setup stones and either side first."""
    rng, records = random.Random(seed), []
    for number in range(count):
        board, mover = boards.Board(3), rng.choice("bbbw")
        record = f"(;SZ[3]PB[{number}]DT[2020-01-{rng.randrange(10, 20)}]"
        if rng.random() < 0.2:
            board.play(2, 0, "b")
            record, mover = record + "AB[aa]", "w"
        ko = None
        for _ in range(rng.randrange(1, 12)):
            point, after = (rng.randrange(3), rng.randrange(3)), board.copy()
            is_open = board.get(*point) is None and point != ko
            ko = after.play(*point, mover) if is_open else None
            is_legal = is_open and after.get(*point) == mover
            board, ko = (after, ko) if is_legal else (board, None)
            record += f";{mover.upper()}[{'abc'[point[1]] + 'cba'[point[0]] if is_legal else ''}]"
            mover = common.opponent_of(mover)
        records.append(record + ")")
    Path(path).write_text("\n".join(records))
    return path


def check_explorer(source, reference=None, most=150):
    all_games = games(source)
    paths = [positions(game) for game in all_games]
    known = games(reference) if reference else []
    found, _ = novelties(known + all_games, [*map(positions, known), *paths])
    expected = [found[len(known) + number] for number in range(len(paths))]
    successors = defaultdict(Counter)
    for path in paths:
        for position in set(path):
            after = path[path.index(position) + 1 :][:1]
            successors[position][after[0] if after else None] += 1

    rng = random.Random(0)
    options = ["--reference", reference] if reference else []
    with explorer(source, *options, "--keep-repeats") as url:
        for number in rng.sample(range(len(paths)), most):
            game = all_games[number]
            assert ask(url, "game", id=number)["novelty"] == expected[number][0], number

            ply = rng.randint(1, min(len(game["moves"]), (expected[number][0] or 9) + 1))
            start = {key: ",".join(game[key] or []) for key in ("setup_black", "setup_white")}
            start["first_player"] = game["first_player"]
            found = ask(url, "openings", moves=" ".join(game["moves"][:ply]), **start)
            counts = successors[paths[number][ply]]
            assert found["games"] == counts.total(), (number, ply)
            played = sorted(each["results"]["games"] for each in found["continuations"])
            listed = sorted(count for after, count in counts.items() if after)[-50:]
            assert [count for count in played if count] == listed

            place = found["page"][-1]
            opened = ask(
                url, "game", id=place["game"]["id"], move=place["move"], turn=place["turn"]
            )
            assert (opened["rows"], opened["to_move"]) == (found["rows"], found["to_move"])


@pytest.mark.parametrize("make", [shuffling_chess, crowded_go])
def test_the_explorer_counts_positions(make):
    check_explorer(make("games", 400, 1))
    check_explorer("games", reference=make("reference", 200, 2), most=60)


@pytest.mark.parametrize(
    ("path", "selection"),
    [
        ("chess/twic1148.pgn.gz", ["--where", "moves=1.."]),
        ("go/kgs", ["--where", "date=2002..2003", "--where", "moves=1..90"]),
    ],
)
def test_the_explorer_counts_real_positions(data, path, selection):
    export = "pgn" if path.startswith("chess") else "sgf"
    Path("selected").write_text(run("games", data / path, *selection, "--format", export))
    check_explorer("selected")


@pytest.mark.parametrize("make", [shuffling_chess, crowded_go])
def test_growth_lists_new_positions(make):
    """A game with setup stones counts as an earlier game, but has no row of its own."""
    all_games = games(make("games", 400, 3))
    paths = [positions(game) for game in all_games]
    found, reached = novelties(all_games, paths)
    expected = {
        all_games[number]["game_index"]: [ply, before, reached[paths[number][ply]] - 1]
        for number, (ply, before) in found.items()
        if ply and not all_games[number]["setup_black"]
    }
    run("growth", "games", "--keep-repeats", "-o", "out")
    table = pd.read_csv("out/novelties.csv", index_col="game_index")
    assert table[["depth", "predecessors", "followers"]].T.to_dict("list") == expected


@pytest.mark.parametrize("make", [shuffling_chess, crowded_go])
def test_a_game_leaves_the_reference_at_its_first_unknown_position(make):
    known = Counter(
        key for game in games(make("reference", 300, 4)) for key in set(positions(game))
    )
    paths = [positions(game) for game in games(make("games", 200, 5))]
    run("tree", "games", "--reference", "reference", "--keep-repeats", "-o", "out")
    table = pd.read_csv("out/departures.csv")
    plies = [first_unknown_ply(path, known) or 0 for path in paths]
    assert table.depth.fillna(0).tolist() == plies
    assert table.reference_games.tolist() == [
        known[path[ply - 1]] for path, ply in zip(paths, plies, strict=True)
    ]


def test_a_polyglot_book_has_the_moves_of_each_position():
    special = [
        "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O O-O",
        "1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. O-O-O O-O-O",
        "1. e4 a6 2. e5 d5 3. exd6 a5 4. dxc7 a4 5. cxb8=N",
        # The pawn on e5 is pinned, and the format's key still counts its capture.
        "1. e4 e6 2. e5 Qe7 3. d4 Qb4+ 4. Ke2 Qe7 5. d5 exd5 6. a3 f5 7. a4",
    ]
    source = Path(shuffling_chess("games", 300, 6))
    source.write_text(source.read_text() + "".join(f"\n{line} *" for line in special * 2))
    expected = Counter()
    for game in games(source):
        board, steps = chess.Board(), set()
        for move in map(chess.Move.from_uci, game["moves"][:14]):
            steps.add((chess.polyglot.zobrist_hash(board), board.epd(en_passant="xfen"), move))
            board.push(move)
        expected.update(steps)
    expected = {step: games for step, games in expected.items() if games >= 2}

    for _ in range(2):
        run("tree", source, "--keep-repeats", "--depth", "14", "--book", "book.bin")
    with chess.polyglot.open_reader("book.bin") as book:
        assert len(book) == len(expected)
        for (_, epd, move), count in expected.items():
            entries = list(book.find_all(chess.Board(f"{epd} 0 1")))
            assert {entry.move: entry.weight for entry in entries}[move] == count
            assert entries[0].weight == max(entry.weight for entry in entries)
