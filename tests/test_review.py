"""Tests that `review` finds planted habits, lapses and gaps, and none where there are none."""

import random
import warnings
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import moveweave as mw
import pytest
from browsing import HOSTILE, watched
from conftest import run, summary
from playwright.sync_api import expect
from sgfmill import common, sgf
from test_evaluate import comment, read_games, unpacked_text
from test_notes import without_inner_empty_lines

pytestmark = pytest.mark.filterwarnings("ignore::moveweave.InputWarning")


def write_chess(lines, side="White", name="games.pgn", player="Ash", tags=""):
    other = "Black" if side == "White" else "White"
    with Path(name).open("a") as file:
        for line in lines:
            names = f'[{side} "{player}"]\n[{other} "opponent {file.tell()}"]'
            print(
                f'[Event "{name}"]\n[Round "{file.tell()}"]\n{names}\n{tags}\n{line} *\n', file=file
            )


def go_nodes(moves, turn=0):
    """Returns SGF nodes for moves such as `Q16 D4`, turned by one of the eight symmetries."""
    nodes = []
    for index, move in enumerate(moves.split()):
        y, x = common.move_from_vertex(move, 19)
        x, y = (18 - x if turn & 1 else x), (y if turn & 2 else 18 - y)
        x, y = (y, x) if turn & 4 else (x, y)
        nodes.append(f";{'BW'[index % 2]}[{chr(97 + x)}{chr(97 + y)}]")
    return "".join(nodes)


def write_go(lines, name="games.sgf", player="Ash", side="B"):
    with Path(name).open("a") as file:
        for turn, line in enumerate(lines):
            names = f"P{side}[{player}]P{'W' if side == 'B' else 'B'}[opponent {file.tell()}]"
            print(f"(;KM[6.5]{names}{go_nodes(line, turn % 8)})", file=file)


def review(source, **options):
    return mw.review(source, **{"output": None} | options)


def rows(result, table, *columns):
    return list(result.to_pandas(table)[list(columns)].itertuples(index=False, name=None))


def test_planted_chess_habits_are_listed_by_their_cost(stockfish):
    write_chess(["e4 e5 Nf3 Nc6 Nxe5"] * 4 + ["Nf3 Nc6 e4 e5 Nxe5"] * 2 + ["e4 d5 Nf3"] * 5)
    write_chess(["e4 e5 Qh5 Nf6 Qxf7+"] * 2 + ["d4 d5 c4"] * 9)
    write_chess(["e4 e5 Nf3 Qh4"] * 3, side="Black")
    result = review("games.pgn", engine=stockfish, nodes=10_000, output="out")

    habits = result.to_pandas("habits")
    assert rows(result, "habits", "line", "move", "games") == [
        ("1.e4 e5 2.Nf3 Nc6", "f3e5", 6),
        ("1.e4 e5 2.Nf3", "d8h4", 3),
        ("1.e4 d5", "g1f3", 5),
    ]
    assert list(habits.cost) == pytest.approx(list(habits.games * habits.loss))
    assert habits.best_move[2] == "e4d5" and set(habits.nodes) == {100_000}
    assert habits.fen[2] == "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
    assert result.summary["player"] == "Ash"
    assert "h5f7" in set(result.to_pandas("costly_moves").move)

    chapters = read_games(Path("out/review.pgn").read_text())
    assert not any(chapter.errors for chapter in chapters)
    position = list(chapters[2].mainline())[1]
    played, better = position.variations
    assert (played.san(), better.san()) == ("Nf3", "exd5") and "5 of 5 games" in comment(played)
    assert rows(
        review("games.pgn", side="black", engine=stockfish, nodes=10_000), "habits", "move"
    ) == [("d8h4",)]


def test_a_player_who_follows_the_engine_has_no_bad_habit(stockfish):
    rng, lines = random.Random(0), []
    with chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
        for _ in range(6):
            board = chess.Board()
            for _ in range(5):
                board.push(engine.play(board, chess.engine.Limit(nodes=20_000), game=object()).move)
                if board.is_game_over():
                    break
                board.push(rng.choice(list(board.legal_moves)))
            lines += [chess.Board().variation_san(board.move_stack)] * 3
    write_chess(lines)
    result = review("games.pgn", engine=stockfish, nodes=20_000)
    assert result.summary["habits_judged"] > 20 and result.summary["habits"] == 0


GO_STARTS = ["D4 C16 Q3", "C4 D16 R4", "D3 D17 Q4", "D4 D16 Q4"]


def joseki_games(reply):
    """Returns games in which Black answers the approach Q16 R14 with `reply`, on four boards."""
    return [f"Q16 {a} {c} {b} K4 R14 {reply}" for a, b, c in map(str.split, GO_STARTS)]


def test_a_planted_joseki_habit_is_judged_on_its_real_boards(katago):
    write_go(joseki_games("T19"))
    result = review("games.sgf", nodes=8, output="out", **katago)
    assert rows(result, "habits", "kind", "line", "move", "games")[0] == (
        "corner",
        "Q16 R14",
        "T19",
        4,
    )
    habit = result.to_pandas("habits").iloc[0]
    assert (
        habit.loss_points > 5 and habit.cost == 4 * habit.loss_points and habit.best_move != "T19"
    )

    first = "(;GM" + Path("out/review.sgf").read_text().split("(;GM")[1]
    position = sgf.Sgf_game.from_string(first).get_main_sequence()[6]
    assert position.get_move()[1] == common.move_from_vertex("R14", 19) and len(position) == 2
    assert position[0].get_move()[1] == (18, 18) and "whole board in 4" in position[0].get("C")


def test_a_go_player_who_follows_the_engine_has_no_bad_habit(katago):
    moves = []
    for reply in ["D4", "K10", "C16", "R5"]:
        asked = mw.go_games([[*moves, "A1"]])
        plies = f"{len(moves) + 1}.."
        moves += [
            mw.evaluate(asked, nodes=8, plies=plies, **katago)["moves"]["best_move"][0].as_py()
        ]
        moves += [reply if reply not in moves else "K3"]
    write_go([" ".join(moves)] * 3)
    result = review("games.sgf", nodes=8, **katago)
    assert result.summary["habits_judged"] >= 4 and result.summary["habits"] == 0


def test_without_an_engine_the_records_judge_and_then_the_reference():
    judged = "1. e4 {[%eval 0.3]} d5 {[%eval 0.6]} 2. Nf3 {[%eval -0.9] Mistake. exd5 was best.}"
    write_chess([judged + " (2. exd5 Qxd5)"] + ["e4 d5 Nf3"] * 2 + ["e4 e5 Ke2"] * 8)
    write_chess(["e4 e5 Nf3"] * 200 + ["e4 e5 Ke2"] * 2, name="reference.pgn", player="Master")
    result = review("games.pgn", reference="reference.pgn")
    assert rows(result, "habits", "move", "evidence", "best_line") == [
        ("g1f3", "records", "2.exd5 Qxd5"),
        ("e1e2", "reference", "2.Nf3"),
    ]
    assert result.to_pandas("habits").reference_share[1] == 2 / 202


def test_a_joseki_that_the_reference_rarely_plays_is_found_in_twelve_games():
    write_go(joseki_games("R15") + joseki_games("R15")[:3] + joseki_games("O17") + ["Q16 R14 O17"])
    write_go(joseki_games("O17") * 65 + joseki_games("R15"), "reference.sgf", "Master")
    result = review("games.sgf", reference="reference.sgf")
    columns = "line", "move", "games", "position_games", "best_move"
    assert rows(result, "habits", *columns) == [("Q16 R14", "R15", 7, 12, "O17")]
    assert result.to_pandas("habits").reference_share[0] == 4 / 264


def test_players_who_choose_as_the_reference_does_seldom_have_an_unusual_habit():
    rng = random.Random(0)

    def lines(games):
        firsts = rng.choices(["e4", "d4", "c4", "b3", "g3", "f4"], [60, 25, 6, 4, 3, 2], k=games)
        return [
            f"{first} e6 {rng.choices(['Nf3', 'Nc3', 'a3'], [80, 16, 4])[0]}" for first in firsts
        ]

    write_chess(lines(500), name="reference.pgn", player="Master")
    reference = mw.open("reference.pgn")
    for player in range(30):
        write_chess(lines(40), name=f"{player}.pgn")
    found = [review(f"{player}.pgn", reference=reference).summary for player in range(30)]
    assert min(it["habits_found"] for it in found) > 2
    assert sum(it["habits"] > 0 for it in found) <= 2


def test_planted_lapses_and_gaps_are_found_in_chess():
    chapters = [
        "1. e4 c6 2. d4 (2. Nc3 d5 3. Nf3 Bg4 (3... dxe4)) d5 3. e5 Bf5 *",
        "1. e4 c6 2. d4 (2. Nf3 d5) d5 3. e5 (3. exd5 cxd5) Bf5 *",
    ]
    Path("repertoire.pgn").write_text("".join(f'[Event "?"]\n\n{it}\n\n' for it in chapters))
    followed = ["e4 c6 Nc3 d5 Nf3 dxe4 Nxe4", "e4 c6 d4 d5 e5 Bf5 h4", "e4 c6 d4 d5 exd5 cxd5"]
    # The first transposes into the repertoire, and the second leaves it and comes back.
    others = ["e4 c6 Nf3 d5 Nc3 e6", "d4 c6 e4 d5 e5 c5"] + ["e4 c6 d4 d5 f3"] * 3
    write_chess(followed + others + ["e4 c6 d4 d5 e5 c5"] * 2, side="Black")
    write_chess(["e4 c5"])
    write_chess(
        ["e4 c6 d4 d5 e5"] * 6 + ["e4 c6 d4 d5 f3"] * 2 + ["c4"] * 2, name="ref.pgn", player="Elm"
    )
    result = review("games.pgn", repertoire="repertoire.pgn", reference="ref.pgn")

    assert result.summary["repertoire_side"] == "black"
    assert rows(result, "lapses", "line", "move", "prepared", "games") == [
        ("1.e4 c6 2.d4 d5 3.e5", "c6c5", "c8f5", 3),
        ("1.e4 c6 2.Nf3 d5 3.Nc3", "e7e6", "c8g4 d5e4", 1),
    ]
    assert rows(result, "gaps", "line", "move", "games", "reference_share") == [
        ("1.e4 c6 2.d4 d5", "f2f3", 3, 0.25),
        ("", "d2d4", 1, 0),
    ]
    assert list(result.to_pandas("coverage").coverage) == pytest.approx([0.8] * 4 + [0.6] * 2)


def test_planted_lapses_and_gaps_are_found_in_go_in_any_orientation():
    lines = f"({go_nodes('Q16 D4 R4')[6:]})({go_nodes('Q16 D16 Q3')[6:]})"
    Path("repertoire.sgf").write_text(f"(;{go_nodes('Q16')}{lines})")
    write_go(["Q16 D16 Q3"] * 8 + ["Q16 D16 K10"] * 8 + ["Q16 C4 R4"] * 5)
    result = review("games.sgf", repertoire="repertoire.sgf")
    assert rows(result, "lapses", "ply", "move", "games") == [(3, "K10", 8)]
    assert rows(result, "gaps", "ply", "games") == [(2, 5)]

    write_go(["Q16 D16 Q3"] * 8, "follows.sgf")
    follows = review("follows.sgf", repertoire="repertoire.sgf").summary
    assert follows["games_with_a_lapse"] == follows["games_with_a_gap"] == 0


def test_real_lapses_and_gaps_are_those_of_a_naive_count(data):
    path, prepared = data / "annotated/repertoire-caro-kann.pgn.zst", {}

    def add(node, board):
        prepared.setdefault(board.epd(), set()).update(it.move for it in node.variations)
        for child in node.variations:
            board.push(child.move)
            add(child, board)
            board.pop()

    for chapter in read_games(without_inner_empty_lines(unpacked_text(path))):
        add(chapter, chapter.board())
    games = mw.open(data / "chess/online.pgn.zst", keep_repeats=True)
    games = games.where("black=jishanshaikh4", "variant=standard", "start=518")[:400]
    expected = {chess.BLACK: Counter(), chess.WHITE: Counter()}
    for game in games:
        board, seen = chess.Board(), set()
        for move in map(chess.Move.from_uci, game.moves[:40]):
            before, side = board.epd(), board.turn
            board.push(move)
            is_left = prepared.get(before) and move not in prepared[before]
            if is_left and (side == chess.BLACK or board.epd() not in prepared):
                seen.add((side, (before, move.uci())))
        for side, key in seen:
            expected[side][key] += 1

    result = review(games, repertoire=path)
    for table, side in [("lapses", chess.BLACK), ("gaps", chess.WHITE)]:
        found = rows(result, table, "fen", "move", "games")
        assert {(fen.rsplit(" ", 2)[0], move): n for fen, move, n in found} == expected[side]
        assert len(found) > 10


def timed_game(rng, errs):
    """Returns 20 moves in which White spends 4 of 80 seconds on each, and blunders when `errs`."""
    words = []
    for number in range(20):
        left, pawns = 80 - 4 * number, -2 * errs(rng, number)
        white, black = [("Nf3", "Nf6"), ("Ng1", "Ng8")][number % 2]
        words.append(f"{white} {{[%eval {pawns}] [%clk 0:{left // 60}:{left % 60}]}}")
        words.append(f"{black} {{[%eval 0] [%clk 0:0:{80 - number}]}}")
    return " ".join(words)


@pytest.mark.parametrize("is_planted", [True, False])
def test_the_clock_shows_losses_on_time_and_mistakes_in_haste(is_planted):
    def errs(rng, number):
        return rng.random() < (0.4 if is_planted and number > 16 else 0.1)

    rng = random.Random(1)
    for result, ending, games in [
        ("0-1", "Time forfeit", 7),
        ("0-1", "Normal", 21),
        ("1-0", "Time forfeit", 12),
    ]:
        tags = f'[Result "{result}"]\n[Termination "{ending}"]\n[TimeControl "80+0"]\n'
        write_chess([f"{timed_game(rng, errs)} {result}" for _ in range(games)], tags=tags)
    Path("games.pgn").write_text(Path("games.pgn").read_text().replace(" *", ""))
    result = review("games.pgn")

    assert rows(result, "clock", "games", "losses", "losses_on_time", "wins_on_time") == [
        (40, 28, 7, 12)
    ]
    columns = "time_left", "seconds_spent", "opponent_seconds_spent"
    assert rows(result, "clock_by_move", *columns)[10] == (0.5, 4, 1)
    assert [moves for (moves,) in rows(result, "costly_moves_by_time_left", "moves")] == [
        480,
        200,
        120,
        0,
    ]
    (finding,) = [text for text in result.summary["findings"] if "of the time left" in text]
    assert ("may be luck" in finding) != is_planted
    assert "Ash lost 7 games on time (25% of all losses)" in str(result)

    in_report = summary("report", "games.pgn", "--player", "Ash", "--only", "player")["findings"]
    assert set(result.summary["findings"]) <= set(in_report)


def test_the_player_is_found_only_where_that_is_clear():
    write_chess(["e4"] * 2)
    write_chess(["d4"] * 2, player="Birch")
    with pytest.raises(mw.UsageError, match=r"no player is in most.*'Ash' \(2 games\)"):
        review("games.pgn")
    with pytest.raises(mw.InputError, match="no game as Black"):
        review("games.pgn", player="Ash", side="black")
    assert review("games.pgn", player="Birch").summary["games"] == 2


def test_the_page_fits_a_phone_links_to_games_and_prints_without_its_statistics(browser):
    line = "1. e4 {[%eval 0.3]} d5 {[%eval 0.6]} 2. Nf3 {[%eval -0.9]}"
    player = HOSTILE.replace('"', '\\"')
    for site in ["https://lichess.org/abcdefgh", "javascript://example.org/1", "Elmtown"]:
        write_chess([line], player=player, tags=f'[Site "{site}"]\n')
    run("review", "games.pgn")
    assert not read_games(Path("review/review.pgn").read_text())[0].errors

    for width in (1280, 390):
        with watched(browser, Path("review/index.html").resolve().as_uri(), width) as page:
            expect(page.locator("h1")).to_contain_text(HOSTILE)
            expect(page.locator("#habits .advice svg")).to_be_visible()
            links = page.eval_on_selector_all(".games a", "all => all.map((link) => link.href)")
            assert links == ["https://lichess.org/abcdefgh#2"]
            expect(page.locator("#statistics")).to_be_hidden()
            page.emulate_media(media="print")
            expect(page.locator("#habits .advice svg")).to_be_visible()
            expect(page.locator("summary", has_text="Statistics")).to_be_hidden()


def test_a_book_gives_shares_years_and_a_model_game():
    for year, elo, result, line in [
        (1999, 2500, "1-0", "e4 e5"),
        (2003, 2600, "0-1", "e4 e5"),
        (2001, 2400, "0-1", "e4 e5"),
        (2002, 2800, "1-0", "d4"),
    ]:
        tags = f'[Date "{year}"]\n[BlackElo "{elo}"]\n[Result "{result}"]\n'
        write_chess([line], player=f"Ash}}{elo}", side="Black", tags=tags)
    Path("games.pgn").write_text(Path("games.pgn").read_text().replace(" *", ""))
    run("tree", "games.pgn", "--book", "book.pgn")
    (book,) = read_games(Path("book.pgn").read_text())
    first, last = map(comment, book.mainline())
    assert first.endswith("Played in 75% of the games, from 1999 to 2003. White scores 33%.")
    assert "Black scores 67%. Model game: " in last and "Ash)2600, 2003" in last


def test_go_records_with_only_win_rates_are_judged_in_that_unit():
    Path("games.sgf").write_text("(;PB[Ash];B[pd]SBKV[50];W[dp]SBKV[50];B[aa]SBKV[20])")
    assert "1 lost 10 percentage points of winning chance" in str(review("games.sgf"))


def test_a_repertoire_that_cannot_be_used_is_an_error():
    write_chess(["e4", "d4"])
    for text, message in [("*", "has no moves"), ("1. e4 (1. d4 d5) c6 *", "no game as Black")]:
        Path("repertoire.pgn").write_text(f'[Event "?"]\n\n{text}')
        with pytest.raises(mw.InputError, match=message):
            review("games.pgn", repertoire="repertoire.pgn")


@pytest.mark.parametrize(
    ("variation", "place"),
    [
        ("2. Nf3 d5 3. Nc4 Bg4", "after 1.e4 c6 2.Nf3 d5"),
        ("2. Nf3 d5 3. Nc4 {a quiet move} Bg4", "after 1.e4 c6 2.Nf3 d5"),
        ("2. Nf3 d5 3. Nc += Bg4", "after 1.e4 c6 2.Nf3 d5"),
        ("2. Nf3 0-0", "after 1.e4 c6 2.Nf3"),
        ("2. Nf3 d9", "after 1.e4 c6 2.Nf3"),
        ("2. Nf4 d5", "after 1.e4 c6"),
        ("2. Nf3 d5 {Bg4 comes next}", None),
        ("2. Nf3 d5 {3. Nc3 Bg4}", None),
    ],
)
def test_a_typing_error_in_a_repertoire_is_named(variation, place):
    write_chess(["e4 c6", "e4 c5"], side="Black")
    Path("repertoire.pgn").write_text(f'[Event "?"]\n\n1. e4 c6 2. d4 ({variation}) d5 *')
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        review("games.pgn", repertoire="repertoire.pgn", side="black")
    places = [str(it.message).partition("the first case is ")[2] for it in caught]
    assert places == ([place] if place else [])
