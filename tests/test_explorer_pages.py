"""Tests the explorer in a real Chromium, by mouse, touch and keyboard."""

import re
from itertools import pairwise
from pathlib import Path

import chess
import pytest
from browsing import (
    HOSTILE,
    ask,
    centre,
    drag,
    explorer,
    heading,
    hostile_copy,
    point,
    settled,
    state,
    stones,
    submit,
    watched,
)
from conftest import CHESS, GO, games, summary
from playwright.sync_api import expect

PROGRESS_REPLY = {"tasks": [{"title": "Finding eigenvectors", "share": None}]}


@pytest.mark.parametrize("sample", [GO, CHESS])
def test_a_walk_by_touch_survives_reloads_and_the_back_button(browser, sample):
    source = [hostile_copy(sample), "--sample", "150", "--reference", sample]
    with explorer(*source) as url, watched(browser, f"{url}#/openings?", 390) as page:
        link = page.get_by_role
        steps = [
            *([point(page, "D4")] if sample == GO else []),
            page.locator("#continuations a").first,
            link("button", name="Next"),
            page.locator("#games a").first,
            link("link", name="Search from here"),
            page.locator("#continuations a").first,
            page.locator("#games a").first,
            link("link", name="Its pattern"),
            link("link", name="Network"),
            page.locator("#map a").nth(2),
            link("link", name="Spectrum"),
            page.locator(".cards a").first,
        ]
        if sample == GO:
            steps[2:3] = []
            steps += [
                link("link", name="Joseki"),
                point(page, "Q16"),
                link("button", name="Elsewhere"),
            ]

        states = [state(page)]
        for step in steps:
            step.tap()
            states.append(state(page))
            assert states[-1] != states[-2], step
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert sum(HOSTILE in text for text, _ in states) > 5

        for here, before in pairwise(reversed(states)):
            page.reload()
            assert state(page) == here
            page.go_back()
            assert state(page) == before


def test_a_typed_filter_is_kept_when_the_field_is_left(browser, small_url):
    with watched(browser, small_url) as page:
        settled(page).get_by_label("Date").fill("2002..")
        # The reply to the filter comes while the button is down, and would put 1.d4 in this place.
        page.mouse.move(*centre(page.get_by_role("link", name="e4", exact=True)))
        with page.expect_response(re.compile("date=2002")):
            page.mouse.down()
        page.mouse.up()
        expect(heading(page)).to_have_text("1 game, Black to move")
        expect(page.locator("#line")).to_have_text("1.e4")

        page.get_by_role("button", name="Start").click()
        settled(page).get_by_label("Player", exact=True).fill("Ash")
        page.keyboard.press("Tab")
        page.get_by_label("Date").fill("..20")
        expect(page.locator(".found")).to_contain_text("player Ash")
        page.keyboard.type("01")
        point(page, "e2").click()
        expect(heading(page)).to_have_text("1 game, White to move")
        expect(page.get_by_label("Date")).to_have_value("..2001")
        point(settled(page), "e4").click()
        expect(page.locator("#line")).to_have_text("1.e4")


def test_filters_last_through_a_game_and_each_narrows_the_games(browser, small_url):
    with watched(browser, small_url) as page:
        settled(page).get_by_label("Player", exact=True).press_sequentially("a")
        expect(page.locator("#names option")).to_have_count(2)
        submit(page, "Player", "Ash")
        expect(page.get_by_role("row", name="e4")).to_contain_text("50% of 2")

        page.get_by_label("Result").select_option("loss")
        settled(page).locator("#games a").first.click()
        page.get_by_role("link", name="This position in the openings").click()
        expect(heading(page)).to_have_text("2 games, White to move")

        page.get_by_label("Speed").select_option("rapid")
        expect(heading(page)).to_have_text("1 game, White to move")
        page.get_by_role("button", name="Clear filters").click()
        settled(page).get_by_label("Condition").press_sequentially("event=open")
        expect(page.locator("#names option[value='event=Spring Open']")).to_have_count(1)
        page.get_by_label("Condition").fill("event=Spring Open")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download all as PGN").click()
        assert [game["white"] for game in games(download.value.path())] == ["Oak"]


def test_a_bad_filter_is_named_on_a_page_that_works_after_a_reload(browser, small_url):
    with watched(browser, small_url, refusals=True) as page:
        submit(page, "Date", "soon")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("“date”: 'soon' is not a date")
        expect(page.get_by_label("Date")).to_have_value("soon")
        submit(page, "Date", "2003")
        expect(heading(page)).to_have_text("1 game, White to move")
        expect(page.get_by_role("alert")).to_be_hidden()


def test_any_of_a_players_names_finds_all_their_games(browser):
    Path("games").write_text('[White "Ash,A"] 1. e4 *\n[White "Ash, Ann"] 1. d4 *\n1. c4 *\n')
    Path("aliases").write_text('name,same_as\n"Ash,A","Ash, Ann"\n')
    with explorer("games", "--aliases", "aliases", "--player", "Ash,A") as url:
        counts = [ask(url, "openings", player=name)["games"] for name in ("ash,a", "Ash, Ann")]
        assert counts == [2, 2]
        with watched(browser, url) as page:
            expect(page.get_by_role("link", name="Ash, Ann")).to_have_count(2)
            submit(page, "Player", "")
            page.reload()
            expect(heading(page)).to_have_text("3 games, White to move")


def test_a_flipped_board_stays_so_and_plays_an_underpromotion(browser, chess_url):
    with watched(browser, chess_url) as page:
        page.goto(f"{chess_url}#/openings?moves=e4,d5,exd5,c6,dxc6,Nf6,cxb7,Nc6")
        settled(page).get_by_role("button", name="Flip").click()
        page.reload()
        a1, h8 = (centre(point(settled(page), square)) for square in ("a1", "h8"))
        assert a1[0] > h8[0] and a1[1] < h8[1]
        assert centre(page.locator(".board .piece").first) == pytest.approx(a1, abs=8)
        drag(page, "b7", "a8")
        page.get_by_role("button", name="Knight").click()
        expect(page.locator("#line")).to_contain_text("5.bxa8=N")


def test_openings_have_their_names_and_work_by_keyboard(browser, chess_url):
    with watched(browser, chess_url) as page:
        settled(page).get_by_role("button", name="Dark theme").focus()
        for key in ["Tab", *["ArrowDown"] * 6, *["ArrowRight"] * 4, "Enter"]:
            page.keyboard.press(key)
        for key in ["ArrowUp", "ArrowUp", "Enter"]:
            page.keyboard.press(key)
        expect(page.get_by_role("cell", name="B20 Sicilian Defense")).to_be_visible()
        expect(point(page, "e4")).to_be_focused()

        page.goto(f"{chess_url}#/openings?moves=d4,e6,e4,d5,e5")
        expect(page.locator("#opening")).to_have_text("C02 French Defense: Advance Variation")
        for key in ["Tab", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"]:
            page.keyboard.press(key)
        expect(page.locator("#line")).to_have_text("1.d4 e6 2.e4")

        settled(page).locator("#games a").first.press("Enter")
        expect(page.locator("#place")).to_contain_text("Move 2 of")
        for key in ["ArrowRight", "PageDown", "ArrowRight"]:
            page.keyboard.press(key)
        expect(page.locator("#place")).to_contain_text("Move 8 of 27, by White.")
        expect(page.locator("#moves .novelty")).to_have_count(1)
        expect(page.locator("#moves .surprise")).to_have_count(5)


def test_a_go_game_opens_as_the_board_lies(browser, go_url):
    with watched(browser, go_url) as page:
        point(settled(page), "C4").click()
        settled(page).get_by_role("button", name="Forward").click()
        expect(settled(page).locator("#forecast a")).to_have_count(5)
        played = stones(page)
        for index in range(3):
            settled(page).locator("#games a").nth(index).click()
            expect(page.locator("#place")).to_contain_text("Move 2 of")
            assert stones(page) == played
            page.go_back()


def test_handicap_games_are_pointed_out_and_followed(browser):
    Path("games").write_text("(;B[pd])" + "(;PB[Ash]HA[2]AB[pd][dp];W[qf];B[nc])" * 2)
    with explorer("games", "--keep-repeats") as url, watched(browser, url) as page:
        expect(page.locator("#starts")).to_contain_text("2 games from 2 stones (Q16 D4)")
        page.locator("#starts a").click()
        expect(heading(page)).to_have_text("2 games, White to move")
        page.locator("#games a").first.click()
        expect(page.locator("h2 .go-black")).to_have_text("Ash")
        page.keyboard.press("End")
        settled(page).get_by_role("link", name="This position in the openings").click()
        expect(page.locator("#line")).to_have_text("R14 O17")
        expect(heading(page)).to_have_text("2 games, White to move")


def test_a_drawn_shape_is_sought_in_its_region_and_opens_as_drawn(browser, go_url):
    shape = "shape=#......../#......../#..O...../#......../#...X..../#......../#......../#......../"
    expected = summary("search", GO, "--for", shape + "#########")
    with watched(browser, f"{go_url}#/search") as page:
        point(settled(page), "D4").click()
        page.get_by_role("button", name="White", exact=True).click()
        point(settled(page), "C6").click()
        drag(settled(page), "H8", "A1")
        expect(heading(page)).to_contain_text(f"Found in {expected['games']} of 150 games")

        letter, name = re.search(
            r"(\w): \w+ (\w+)", settled(page).locator(".move").first.inner_text()
        ).groups()
        mark = page.locator(".mark", has_text=letter).locator("circle")
        assert centre(mark) == pytest.approx(centre(point(page, name)), abs=2)

        drawn = {(x, y) for x, y, _ in stones(page)}
        for index in range(4):
            settled(page).locator("#games a").nth(index).click()
            expect(page.locator("#place")).to_be_visible()
            assert {(x, y) for x, y, _ in stones(page) if int(x) < 8 and int(y) > 10} == drawn
            page.go_back()

        settled(page).get_by_role("button", name="Region").press("Enter")
        for corner in ("B3", "E7"):
            point(settled(page), corner).press("Enter")
        expect(page).to_have_url(re.compile("region=B7-E3"))


def test_pieces_are_set_up_or_pasted(browser, chess_url):
    def found(condition):
        return f"Found in {ask(chess_url, 'search', **{'for': condition})['games']} of 300"

    with watched(browser, f"{chess_url}#/search", refusals=True) as page:
        settled(page).get_by_role("button", name="Black knight").click()
        point(settled(page), "d4").click()
        drag(settled(page), "d4", "d5")
        expect(heading(page)).to_contain_text(found("pieces=nd5"))

        submit(page, "FEN or moves", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1")
        expect(heading(page)).to_contain_text(found("position=e4"))
        settled(page).get_by_role("link", name="A: c5").click()
        expect(heading(page)).to_contain_text(found("position=e4 c5"))
        submit(page, "FEN or moves", "1. d4 d4")
        page.reload()
        expect(page.get_by_label("FEN or moves")).to_have_value("1. d4 d4")
        expect(page.locator(".below-stage")).to_contain_text("'d4' is not legal")
        submit(page, "FEN or moves", '[Event "?"] 1. d4 { [%clk 0:03:00] } 1... d5 1/2-1/2')
        expect(heading(page)).to_contain_text(found("position=d4 d5"))
        submit(page, "FEN or moves", "8/8/8/8/8/8/8/9")
        expect(page.locator(".found")).not_to_contain_text("Found in")


def test_a_position_may_be_pasted_in_any_usual_form(browser, chess_url):
    board = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR"
    games = ask(chess_url, "search", **{"for": "position=d4"})["games"]
    assert 0 < games < 300
    for text in (
        f'[FEN "{board} b KQkq - 0 1"]',
        f"{board} b HAha -",
        f'{board} b KQkq - bm d5; id "one";',
        f"https://example.org/analysis/{board}_b_KQkq_-_0_1",
    ):
        with watched(browser, f"{chess_url}#/search") as page:
            submit(page, "FEN or moves", text)
            expect(heading(page)).to_contain_text(f"Found in {games} of 300")

    with watched(browser, f"{chess_url}#/search") as page:
        submit(page, "FEN or moves", f'[FEN "{board} b KQkq - 0 1"] 1... d5')
        after = ask(chess_url, "search", **{"for": "position=d4 d5"})["games"]
        expect(heading(page)).to_contain_text(f"Found in {after} of 300")


def test_the_year_chart_has_a_scale_and_joins_years_with_few_games(browser):
    lines = [(1500 + 10 * number, "d4") for number in range(30)]
    lines += [
        (year, "e4" if n < year - 1999 else "d4") for year in range(2000, 2010) for n in range(40)
    ]
    Path("games").write_text("".join(f'[Date "{year}"] 1. {move} *\n' for year, move in lines))
    with (
        explorer("games", "--keep-repeats") as url,
        watched(browser, f"{url}#/search?for=position=e4") as page,
    ):
        bars = settled(page).locator("#years .bars > div")
        titles = bars.evaluate_all("bars => bars.map((bar) => bar.title)")
        assert titles[:2] == ["1500–1690: 0% of 20 games", "1700–2000: 2.0% of 50 games"]
        assert (len(titles), titles[-1]) == (11, "2009: 25% of 40 games")
        expect(page.locator("#years .scale span")).to_have_text(["40%", "20%", "0%"])
        whole, filled = (each.bounding_box() for each in (bars.last, bars.last.locator("span")))
        assert filled["height"] / whole["height"] == pytest.approx(25 / 40, abs=0.02)


def test_following_letters_lets_the_region_grow_with_the_stones(browser):
    Path("games").write_text("(;B[pd];W[qc];B[qd];W[pc];B[nc];W[oc];B[od];W[nb];B[mc];W[mb])")
    with explorer("games") as url, watched(browser, f"{url}#/search") as page:
        for tool, names in (("Black", ["Q16", "R16"]), ("White", ["R17", "Q17"])):
            for name in names:
                page.get_by_role("button", name=tool, exact=True).click()
                point(page, name).click()
        # The tool is White's throughout, and the letters place stones of both colours.
        for name in ("O17", "P17", "P16", "O18", "N17", "N18"):
            expect(settled(page).locator(".move")).to_contain_text(name)
            point(page, name).click()
        colours = [classes.split()[1] for _, _, classes in stones(settled(page))]
        assert (colours.count("black"), colours.count("white")) == (5, 5)


def test_a_lettered_chess_move_is_played_unless_a_tool_was_just_picked(browser, small_url):
    with watched(browser, f"{small_url}#/search") as page:
        page.get_by_role("button", name="Start").click()
        point(settled(page), "e4").dblclick()
        expect(settled(page).locator(".move")).to_have_count(2)
        point(page, "c5").click()
        expect(heading(settled(page))).to_contain_text("Found in 1 of 3")

        page.go_back()
        settled(page).get_by_role("button", name="White queen").click()
        expect(page.locator(".mark")).to_have_count(0)
        point(page, "c5").click()
        expect(point(page, "c5")).to_have_attribute("aria-description", "white queen")


def test_an_isolated_queens_pawn_of_either_colour_is_found(browser, chess_url):
    def has_one(game):
        board = chess.Board()
        for move in game["moves"]:
            board.push_uci(move)
            for side in chess.COLORS:
                files = {chess.square_file(pawn) for pawn in board.pieces(chess.PAWN, side)}
                if files & {2, 3, 4} == {3}:
                    return True
        return False

    expected = sum(map(has_one, games(CHESS, "--sample", "300")))
    assert 30 < expected < 270
    with watched(browser, f"{chess_url}#/search") as page:
        for file in "cdde":
            page.get_by_role("button", name=f"White's pawns on the {file}-file").click()
        white_only = heading(settled(page)).inner_text()
        page.get_by_label("Colours").select_option("either")
        expect(heading(page)).to_contain_text(f"Found in {expected} of 300")
        assert heading(page).inner_text() != white_only


def test_the_pattern_editor_keeps_its_stones_and_knows_ataris(browser, go_url):
    with watched(browser, f"{go_url}#/patterns?node=.../.*./...", refusals=True) as page:
        for label, expected in [
            ("Column 2, row 1", ".X./.*./..."),
            ("Column 1, row 1", "XX./.*./..."),
            ("Column 3, row 1", "XXX/.*./..."),
            ("Column 2, row 1", "XOX/.*./..."),
            ("Column 2, row 1", "XxX/.*./..."),
            ("Column 2, row 1", "XoX/.*./..."),
        ]:
            settled(page).get_by_label(label).click()
            expect(page.get_by_label("Pattern or node")).to_have_value(expected)
            is_possible = "x" not in expected
            expect(page.locator(".stage [role=alert]")).to_have_count(0 if is_possible else 1)
        expect(page.get_by_role("heading", name="Its communities")).to_be_visible()


def test_chess_patterns_take_san_and_say_that_blacks_are_mirrored(browser, chess_url):
    with watched(browser, f"{chess_url}#/patterns") as page:
        expect(page.locator(".stage")).to_contain_text("Black's are mirrored")
        for typed, reading in [
            ("Nf3", "White's: Ng1-f3"),
            ("c5", "Black's, mirrored: Pc2-c4"),
            ("3.e5", "White's: Pe4-e5"),
            ("1...e5", "Black's, mirrored: Pe2-e4"),
            ("O-O", "White's: Ke1-g1"),
        ]:
            submit(page, "Pattern or node", typed)
            expect(page.locator("#reading")).to_have_text(f"Read as {reading}.")


def test_every_eigenvalue_can_be_pressed_and_slow_work_is_shown(browser, chess_url):
    with watched(browser, chess_url) as page:
        held = []
        page.route("**/api/spectrum?*", lambda route: held.append(route), times=1)
        page.route("**/api/progress?*", lambda route: route.fulfill(json=PROGRESS_REPLY))
        settled(page).get_by_role("link", name="Spectrum").click()
        expect(page.get_by_role("status")).to_contain_text("Finding eigenvectors")
        held[0].continue_()
        expect(page.get_by_role("status")).to_be_empty()

        for number in range(1, 13):
            mark = settled(page).get_by_label(re.compile(f"^Eigenvalue {number}:"))
            page.mouse.click(*centre(mark))
            expect(heading(page)).to_contain_text(f"Eigenvector {number} of G")
        page.keyboard.press("ArrowLeft")
        expect(heading(page)).to_contain_text("Eigenvector 11 of G")
