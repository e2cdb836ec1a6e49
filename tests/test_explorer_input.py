"""Tests that the explorer takes every press and filter as it was meant, and waits for no reply."""

import random
import re
from pathlib import Path

import chess
import pytest
from browsing import (
    ask,
    centre,
    drag,
    explorer,
    heading,
    held_replies,
    point,
    settled,
    stones,
    submit,
    watched,
)
from conftest import GO, games
from playwright.sync_api import expect
from sgfmill import boards, common

REPLAY_CHESS = """async ([fen, isChess960, moves]) => {
  const { ChessPosition } = await import("./rules/chess.js");
  let position = ChessPosition.of(fen, isChess960);
  return moves.map((move) => {
    const facts = [[...position.legalMoves()].sort(), position.text(move)];
    position = position.play(move);
    return [...facts, position.fen()];
  });
}"""
REPLAY_GO = """async (moves) => {
  const { startPosition } = await import("./rules/positions.js");
  let position = startPosition({ game: "go", size: 5 }, new URLSearchParams());
  const names = [..."ABCDE"].flatMap((letter) => [1, 2, 3, 4, 5].map((row) => letter + row));
  return moves.map((move) => {
    const legal = names.filter((name) => position.isLegal(name));
    position = position.play(move);
    return [legal, position.stonesOf("black").sort(), position.stonesOf("white").sort()];
  });
}"""
RECORD_SLIDES = """() => {
  const animate = Element.prototype.animate;
  window.slid = [];
  Element.prototype.animate = function (...all) {
    slid.push(this.dataset.piece);
    return animate.apply(this, all);
  };
}"""
THREE_GO_GAMES = """
(;PB[Ash]PW[Oak]RE[B+R];B[pd];W[dp];B[jj];W[fq];B[nc])
(;PB[Elm]PW[Ash]RE[W+R];B[jj];W[pd];B[ij];W[jk];B[kk];W[nc])
(;PB[Oak]PW[Elm]RE[B+R];B[jk];W[pd];B[qf])
"""


def random_chess_game(rng, board):
    """Plays random moves, but takes most chances to castle or to capture en passant."""
    facts, moves = [], []
    while len(moves) < 160 and (legal := list(board.legal_moves)):
        rare = [move for move in legal if board.is_castling(move) or board.is_en_passant(move)]
        keeping = [
            it
            for it in legal
            if board.piece_type_at(it.from_square) not in (chess.KING, chess.ROOK)
        ]
        move = rng.choice((rng.random() < 0.7 and rare) or (len(moves) < 40 and keeping) or legal)
        facts.append([sorted(each.uci() for each in legal), board.san(move)])
        moves.append(move.uci())
        board.push(move)
        facts[-1].append(board.epd(shredder=board.chess960, en_passant="fen"))
    return moves, facts


def test_the_pages_chess_rules_agree_with_python_chess(browser, chess_url):
    rng, texts = random.Random(1), []
    with watched(browser, chess_url) as page:
        for number in range(40):
            board = (
                chess.Board.from_chess960_pos(rng.randrange(960)) if number % 2 else chess.Board()
            )
            start = [board.fen(), board.chess960]
            moves, expected = random_chess_game(rng, board)
            found = page.evaluate(REPLAY_CHESS, [*start, moves])
            for ours, theirs in zip(found, expected, strict=True):
                assert ours[:2] == theirs[:2]
                assert chess.Board(ours[2], chess960=start[1]) == chess.Board(
                    theirs[2], chess960=start[1]
                )
            texts += [text for _, text, _ in expected]
    for rare in ("O-O-O", "O-O$", "=", "#", r"^[NR][a-h][a-h]", r"^[NR]\d"):
        assert any(re.search(rare, text) for text in texts), rare


def random_go_game(rng):
    """Plays random moves on 5x5, and counts the points that the ko rule has closed."""
    board, ko, kos, facts, moves = boards.Board(5), None, 0, [], []
    for colour in "bw" * 60:
        legal = []
        for place in board.board_points:
            if board.get(*place) is None and place != ko:
                trial = board.copy()
                trial.play(*place, colour)
                legal += [place] if trial.get(*place) else []
        place = rng.choice(legal or [None])
        ko = place and board.play(*place, colour)
        kos += ko is not None
        moves.append(common.format_vertex(place))
        own = [[at for side, at in board.list_occupied_points() if side == it] for it in "bw"]
        facts.append([sorted(map(common.format_vertex, points)) for points in (legal, *own)])
    return moves, facts, kos


def test_the_pages_go_rules_agree_with_sgfmill(browser, go_url):
    played = [random_go_game(random.Random(seed)) for seed in range(30)]
    assert sum(kos for _, _, kos in played) > 10
    with watched(browser, go_url) as page:
        for moves, expected, _ in played:
            assert page.evaluate(REPLAY_GO, moves) == expected


def test_moves_are_played_and_slide_while_the_server_is_silent(browser, chess_url):
    with watched(browser, chess_url) as page:
        release = held_replies(settled(page))
        page.evaluate(RECORD_SLIDES)
        for square in [
            "e2",
            "e4",
            "e7",
            "e5",
            "g1",
            "f3",
            "b8",
            "c6",
            "f1",
            "c4",
            "f8",
            "c5",
            "e1",
            "h1",
        ]:
            page.mouse.click(*centre(point(page, square)))
        expect(page.locator("#line")).to_have_text("1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.O-O")
        assert page.evaluate("slid") == [*"PpNnBbRK"]
        drag(page, "g8", "f6")
        for key in ["ArrowLeft"] * 7 + ["ArrowRight"] * 2:
            page.keyboard.press(key)
        expect(page.locator("#line")).to_have_text("1.e4 e5 2.Nf3")
        release()
        expect(heading(page)).to_contain_text(
            f"{ask(chess_url, 'openings', moves='e4 e5 Nf3')['games']} games"
        )


def test_fast_steps_follow_the_commonest_moves(browser, chess_url):
    line = []
    for _ in range(5):
        line.append(ask(chess_url, "openings", moves=",".join(line))["continuations"][0]["move"])
    with watched(browser, chess_url) as page:
        release = held_replies(settled(page))
        for key in ["ArrowRight"] * 6 + ["ArrowLeft"]:
            page.keyboard.press(key)
        release()
        expect(page.locator("#line")).to_have_text(
            ask(chess_url, "openings", moves=",".join(line))["line"]
        )
        assert settled(page).url.endswith(",".join(line))


def test_input_never_acts_on_a_view_that_is_out_of_date(browser, chess_url):
    with watched(browser, f"{chess_url}#/openings?moves=e2e4", refusals=True) as page:
        release = held_replies(settled(page))
        drag(page, "c7", "c5")
        drag(page, "g1", "f3")
        page.locator("#continuations a").nth(1).click()
        expect(page.locator("#line")).to_have_text("1.e4 c5 2.Nf3")

        page.keyboard.press("ArrowRight")
        page.locator("#games a").first.click()
        address = page.url
        page.keyboard.press("ArrowRight")
        assert page.url == address
        release()
        settled(page).get_by_role("link", name="Openings", exact=True).click()
        expect(settled(page).locator("#line")).to_have_text("1.e4 c5 2.Nf3")

        page.goto(f"{chess_url}#/game?id=999")
        expect(page.get_by_role("alert")).to_contain_text("0 to 299")
        expect(page.locator(".board")).to_have_count(0)


def test_a_held_arrow_key_loses_no_step(browser, go_url):
    with watched(browser, f"{go_url}#/game?id=0") as page:
        held_replies(settled(page))
        keys = ["ArrowRight"] * 100 + ["ArrowLeft"] * 100 + ["ArrowRight"] * 37
        page.evaluate(
            "keys => keys.forEach((key) => dispatchEvent(new KeyboardEvent('keydown', { key })))",
            keys,
        )
        expect(page.locator("#place")).to_contain_text("Move 37 of")
        expect(page).to_have_url(re.compile("move=37$"))


def test_fast_presses_in_the_pattern_editor_all_count(browser, go_url):
    with watched(browser, f"{go_url}#/patterns?node=.../.*./...") as page:
        held_replies(settled(page))
        for label in ("Column 1, row 1", "Column 3, row 3", "Column 3, row 3", "Column 2, row 1"):
            page.mouse.click(*centre(page.get_by_label(label)))
        expect(page.get_by_label("Pattern or node")).to_have_value("XX./.*./..O")


def test_a_double_click_plays_one_move_and_the_line_adds_no_history(browser, chess_url):
    with watched(browser, chess_url) as page:
        # The second click comes once the next position's moves are in the table.
        page.mouse.move(*centre(settled(page).locator("#continuations a").first))
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            settled(page)
        expect(page.locator("#line")).to_have_text("1.e4")

        page.locator("#continuations tbody td").nth(1).click()
        settled(page).locator("#line a").first.click()
        expect(page.locator("#line")).to_have_text("1.e4")
        steps = settled(page).evaluate("history.length")
        page.locator("#games a").first.click()
        for ply in (4, 9, 2):
            settled(page).locator("#moves a").nth(ply).click()
        expect(page.locator("#place")).to_contain_text("Move 2 of")
        assert settled(page).evaluate("history.length") == steps + 1
        page.go_back()
        expect(page.locator("#line")).to_have_text("1.e4")


@pytest.mark.parametrize(
    ("typed", "kept"), [("e4,c5,Nf3,Qh4,d4", "1.e4 c5 2.Nf3"), ("e2e4,e7e6,e4e6", "1.e4 e6")]
)
def test_an_illegal_move_in_an_address_leaves_the_moves_before_it(browser, chess_url, typed, kept):
    with watched(browser, f"{chess_url}#/openings?moves={typed}", refusals=True) as page:
        expect(settled(page).locator("#line")).to_have_text(kept)
        expect(page.get_by_role("alert")).to_contain_text("is not legal")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#line")).to_contain_text(f"{kept} ")
        expect(page.get_by_role("alert")).to_be_hidden()


def test_the_arrow_keys_step_after_a_menu_is_used(browser, small_url):
    with watched(browser, small_url) as page:
        menu = settled(page).get_by_label("Result")
        menu.focus()
        page.keyboard.press("ArrowDown")
        expect(heading(page)).to_have_text("2 games, White to move")
        page.keyboard.press("ArrowRight")
        expect(heading(page)).to_have_text("1 game, Black to move")
        expect(menu).to_have_value("white")


def test_a_mistyped_condition_leaves_the_others_and_clearing_leaves_none(browser):
    Path("games").write_text('[White "Ash"][Date "2001"] 1. e4 *\n[White "Ash"] 1. d4 *\n1. c4 *\n')
    with explorer("games", "--player", "Ash") as url, watched(browser, url, refusals=True) as page:
        submit(page, "Condition", "dat=2001")
        submit(page, "Condition 2", "date=2001")
        expect(heading(page)).to_have_text("1 game, White to move")
        expect(page.locator("[aria-invalid]")).to_have_value("dat=2001")

        page.get_by_label("Transpositions").select_option("false")
        page.get_by_label("Date").fill("1990")
        page.get_by_role("button", name="Clear filters").click()
        expect(heading(page)).to_have_text("3 games, White to move")
        values = "fields => fields.map((field) => field.value).join('')"
        assert settled(page).eval_on_selector_all(".filters :is(input, select)", values) == ""


def test_a_page_number_does_not_outlast_its_filter(browser, chess_url):
    with watched(browser, f"{chess_url}#/openings?offset=280") as page:
        expect(page.locator("#games")).to_contain_text("281 to 300 of 300")
        page.get_by_role("link", name="Search", exact=True).click()
        settled(page).get_by_label("Result").select_option("black")
        settled(page).get_by_role("link", name="Openings").click()
        expect(page.locator("#games")).to_contain_text("1 to 20 of")
        page.goto(f"{chess_url}#/openings?result=draw&offset=280")
        expect(settled(page).locator("#games")).to_contain_text("1 to ")
        assert "offset" not in page.url


def test_ranges_and_names_may_be_typed_as_people_do(browser):
    rows = [
        ("Birch, Ann", 1999, 2750),
        ("Birch, Ann", 2005, 2750),
        ("Birch, Ann", 2006, 2600),
        ("Birchall, Bo", 2005, 2800),
    ]
    template = '[White "{0}"][Date "{1}"][WhiteElo "{2}"][BlackElo "{2}"] 1. e4 *\n'
    Path("games").write_text("".join(template.format(*row) for row in rows))
    with explorer("games", "--keep-repeats") as url, watched(browser, url) as page:
        for label, text, left in [
            ("Date", "2000-2010", "3 games"),
            ("Elo of both", "2700+", "2 games"),
            ("Player", "ánn birch", "1 game"),
            ("Player", "birch", "1 game"),
        ]:
            submit(page, label, text)
            expect(heading(page)).to_have_text(f"{left}, White to move")
        expect(page.locator(".found")).to_contain_text("player Birch, Ann")
        page.locator(".found").get_by_role("link", name="Birchall, Bo", exact=True).click()
        expect(page.locator("#games")).to_contain_text("Birchall")
        submit(page, "Condition", "white=Bo")
        expect(page.locator(".found")).to_contain_text("write white=*Bo*")


def test_a_download_that_submits_a_bad_filter_saves_nothing(browser, small_url):
    with watched(browser, small_url, refusals=True) as page:
        saved = []
        page.on("download", lambda download: saved.append(download))
        for date in ("soon", "2003"):
            settled(page).get_by_label("Date").fill(date)
            page.get_by_role("link", name="Download all").click()
            expect(settled(page).get_by_role("alert")).to_have_count(int(date == "soon"))
        if not saved:
            page.wait_for_event("download")
        assert [[game["white"] for game in games(each.path())] for each in saved] == [["Oak"]]


def test_joseki_have_the_colours_of_their_board_throughout(browser):
    Path("games").write_text(THREE_GO_GAMES)
    with explorer("games") as url, watched(browser, f"{url}#/joseki?moves=Q16") as page:
        expect(heading(page)).to_have_text("4 corners, White to move")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the 3 games that have them").click()
        assert len(games(download.value.path())) == 3

        # Ash played first in two corners, with either colour, and won both games.
        page.get_by_label("Result").select_option(label="Black (first in the corner) won")
        expect(heading(page)).to_have_text("2 corners, White to move")
        expect(page.locator("#games .go-black")).to_have_text(["Ash", "Ash"])
        expect(page.locator("#games td", has_text="B+")).to_have_count(2)
        expect(page.get_by_role("img", name="White 0, draws 0, Black 2")).to_have_count(1)
        assert ask(url, "openings", corners="true", player="Ash", color="black")["games"] == 2
        assert ask(url, "openings", corners="true", player="Ash", color="white")["games"] == 1

        page.get_by_role("button", name="Elsewhere").click()
        settled(page).locator("#games a").nth(1).click()
        expect(page.locator("#place")).to_contain_text("Move 5 of 6")
        assert [(x, y) for x, y, _ in stones(page) if int(y) < 8] == [("15", "3")]


def test_joseki_filters_split_the_corners_of_the_sample():
    with explorer(GO) as url:
        whole = ask(url, "openings", corners="true", moves="Q16")["results"]
        for side in ("black", "white"):
            won = ask(url, "openings", corners="true", moves="Q16", result=side)["results"]
            assert won["games"] == won[f"{side}_wins"] == whole[f"{side}_wins"] > 50
