"""Tests what the explorer offers for study: its table, a game's notes, and the engine."""

import re
from pathlib import Path

import chess
import chess.engine
import pytest
from browsing import (
    HOSTILE,
    ask,
    centre,
    drag,
    explorer,
    heading,
    point,
    request,
    settled,
    stones,
    watched,
)
from conftest import CHESS, fake_engine
from playwright.sync_api import expect

ANNOTATED_PGN = f"""
[White "Ash"][Black "Oak"][Date "2020.01.01"] 1. e4 e5 2. Nf3 *

[White "Elm"][Black "Oak"][Date "2021.03.04"][Event "{HOSTILE}"]
[Site "https://lichess.org/abcdEFGH"]
{{ Before. }} 1. e4 {{ [%eval 0.3] [%clk 0:05:00] }} e5 {{ [%eval 0.3] [%clk 0:04:50] }}
2. Qh5 $5 {{ {HOSTILE} [%eval -0.3] [%clk 0:04:00] [%cal Rh5f7] [%csl Ge5] }}
( {{ Calmer: }} 2. Nf3 Nc6 ( 2... -- 3. Nxe5 ) 3. Bb5 ) ( 2. f4 )
2... Ke7 {{ [%eval #1] [%clk 0:01:00] }} 3. Qxe5# 1-0

[White "Fir"][Site "javascript:alert(1)"] 1. d4 *
"""
ANNOTATED_SGF = f"""
(;SZ[9]C[Start.];B[cc]C[{HOSTILE}]TR[cc]LB[dd:<b>]
  (;W[gg];B[gc])
  (;AB[ab]AW[aa]AE[cc]C[Set up.];B[ba];B[ee]))
"""


def column(page, head):
    """Returns the first line of each cell in the column of the table of moves that has `head`."""
    heads = page.locator("#continuations th").all_inner_texts()
    place = 1 + next(index for index, text in enumerate(heads) if head in text)
    cells = page.locator(f"#continuations td:nth-child({place})").all_inner_texts()
    return [text.split("\n")[0] for text in cells]


def test_the_table_sorts_by_every_column_and_shows_a_hovered_move(browser):
    rows = [("e4", "2001.05.06", "1-0", 2000)] * 3 + [("d4", "2010.01.02", "0-1", 2400)] * 2
    rows += [("c4", "2005.07.08", "1/2-1/2", 2200), ("c4", "1990.??.??", "1-0", 2200)]
    template = '[Date "{1}"][WhiteElo "{3}"][BlackElo "{3}"] 1. {0} {2}\n'
    Path("games").write_text("".join(template.format(*row) for row in rows))
    with explorer("games", "--keep-repeats") as url, watched(browser, url) as page:
        for head, first in [
            ("Last played", "d4 c4 e4"),
            ("Results", "e4 c4 d4"),
            ("Strength", "d4 c4 e4"),
            ("First here", "c4 e4 d4"),
            ("Move", "c4 d4 e4"),
        ]:
            for order in (first.split(), first.split()[::-1]):
                settled(page).locator("#continuations").get_by_role("button", name=head).click()
                expect(page.locator(".move")).to_have_text(order)
        page.reload()
        assert column(settled(page), "Last played") == ["2001-05-06", "2010-01-02", "2005-07-08"]
        assert page.locator("#continuations th div").count() == 0

        page.locator("#continuations tbody tr").nth(1).hover()
        arrow = page.locator(".preview .arrow")
        assert centre(arrow) == pytest.approx(centre(point(page, "d3")), abs=12)
        heading(page).hover()
        expect(arrow).to_have_count(0)


def test_a_hovered_go_move_shows_its_stone(browser, go_url):
    with watched(browser, f"{go_url}#/openings?moves=Q16") as page:
        row = settled(page).locator("#continuations tbody tr").nth(1)
        row.hover()
        shown = centre(page.locator(".preview .stone.white"))
        assert shown == pytest.approx(centre(point(page, row.get_attribute("data-move"))), abs=2)


def test_the_widest_table_fits_beside_the_board(browser, data):
    options = ["--sample", "4000", "--player", "jishanshaikh4", "--engine", fake_engine()]
    options += ["--reference", data / "chess/twic1148.pgn.gz"]
    with explorer(data / "chess/online.pgn.zst", *options) as url, watched(browser, url) as page:
        table = settled(page).locator("#continuations")
        expect(table.locator("th:visible")).to_have_count(10)
        # The table must also fit where a scroll bar takes some of the window.
        page.evaluate("document.body.style.marginRight = '17px'")
        assert table.evaluate(
            "it => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]"
        ) == [0, 0]
        expect(table.locator("th:visible")).to_have_count(10)


def test_a_repertoires_moves_are_marked_even_if_never_played(browser):
    Path("games").write_text("1. e4 c5 *\n1. e4 e5 *\n1. d4 *\n")
    Path("repertoire").write_text("1. e4 c6 (1... c5) *")
    with (
        explorer("games", "--repertoire", "repertoire") as url,
        watched(browser, f"{url}#/openings?moves=e4") as page,
    ):
        expect(page.locator(".move")).to_have_text(["c5★", "e5", "c6★"])

    Path("games").write_text("(;B[pd];W[dp])(;B[pd];W[dd])(;B[qd])")
    Path("repertoire").write_text("(;B[dp];W[pp])")
    with explorer("games", "--repertoire", "repertoire") as url:
        for line in ("", "Q16", "D16"):
            moves = ask(url, "openings", moves=line)["continuations"]
            assert sorted(each["in_repertoire"] for each in moves) == [False, True]


def test_a_chess_game_shows_its_notes_as_text(browser):
    Path("games").write_text(ANNOTATED_PGN)
    with explorer("games") as url, watched(browser, url) as page:
        listed = settled(page).locator("#games")
        expect(listed).to_contain_text(HOSTILE)
        expect(listed.locator("a[target]")).to_have_attribute(
            "href", "https://lichess.org/abcdEFGH"
        )
        listed.get_by_role("link", name="Elm").click()

        moves = settled(page).locator("#moves")
        expect(moves.locator("> a > span")).to_have_text(["e4", "e5", "Qh5!?", "Ke7??", "Qxe5#"])
        expect(moves.locator(".comment")).to_have_text(["Before.", HOSTILE, "Calmer:"])
        expect(moves.locator(".variation").first).to_have_text(
            re.compile(r"Calmer: 2.Nf3 +Nc6 +2...-- +3.Nxe5 +3.Bb5")
        )
        e4, e5, qh5, ke7 = (moves.locator("> a").nth(n).bounding_box() for n in range(4))
        assert e4["y"] == e5["y"] and e4["x"] == qh5["x"] < e5["x"] == ke7["x"]

        page.get_by_role("button", name="Go to the novelty").click()
        expect(page.locator("#place")).to_have_text("Move 2 of 3, by White, with 4:00 left.")
        expect(page.locator(".drawn.red .arrow, .drawn.green circle")).to_have_count(2)
        for key in ("ArrowDown", "ArrowRight", "ArrowDown", "ArrowRight"):
            page.keyboard.press(key)
        settled(page).reload()
        expect(moves.locator("[aria-current]")).to_have_text("3.Nxe5")
        expect(point(page, "e5")).to_have_attribute("aria-description", "white knight")

        expect(page.locator("#clocks .scale span")).to_have_text(["5:00", "2:30", "0:00"])
        graph = page.locator("#evaluation .frame")
        graph.click(position={"x": graph.bounding_box()["width"] * 2 / 5, "y": 9})
        expect(moves.locator("[aria-current]")).to_contain_text("e5")
        drag(page, "f2", "f4")
        expect(moves.locator("[aria-current]")).to_have_text("2.f4")
        drag(page, "e5", "f4")
        drag(page, "d2", "d4")
        for key, tried in (("ArrowLeft", "2...exf4"), ("ArrowRight", "2...exf4 3.d4")):
            page.keyboard.press(key)
            expect(page.locator("#place")).to_have_text(f"Trying {tried}.")
        page.get_by_role("button", name="Back to the game").click()
        expect(page.locator("#place")).to_contain_text("Move 1 of 3, by Black")


def test_a_go_game_shows_its_marks_and_variations_with_set_up_stones(browser):
    Path("games").write_text(ANNOTATED_SGF)
    with (
        explorer(
            "games", "--engine", fake_engine("analysis", "-model", "m", "-config", "c")
        ) as url,
        watched(browser, f"{url}#/game?move=1") as page,
    ):
        expect(page.locator("#moves .comment")).to_have_text(["Start.", HOSTILE, "Set up."])
        expect(page.locator(".drawn .label")).to_have_text("<b>")
        page.locator(".variation a").last.click()
        # Black has captured the white stone that was set up, and has then moved again.
        assert stones(page) == [
            ["1", "0", "stone black"],
            ["0", "1", "stone black"],
            ["4", "4", "stone black"],
        ]
        expect(page.locator("#engine li")).to_contain_text("A1")
        turned = ask(url, "notes", id=0, turn=3)["lines"][0]["steps"][0]
        assert (
            turned["marks"][0]["point"]
            == turned["move"]
            == ask(url, "game", id=0, turn=3)["moves"][0]
            != "C7"
        )


def test_the_engine_judges_any_position_as_python_chess_does(browser, stockfish):
    def score(line):
        board = chess.Board()
        for move in line.split():
            board.push_san(move)
        limit, board = chess.engine.Limit(nodes=2000), chess.Board(board.epd())
        best = engine.analyse(board, limit, multipv=3, game=object())[0]
        return f"{best['score'].white().score() / 100:+.2f}"

    Path("games").write_text(ANNOTATED_PGN)
    with (
        chess.engine.SimpleEngine.popen_uci(stockfish) as engine,
        explorer("games", "--engine", stockfish, "--nodes", "2000") as url,
        watched(browser, url) as page,
    ):
        assert column(settled(page), "Engine") == [score("e4"), score("d4")]
        page.goto(f"{url}#/game?id=0&move=2")
        drag(settled(page), "d2", "d4")
        expect(settled(page).locator("#engine b").first).to_have_text(score("e4 e5 d4"))
        expect(page.locator(".drawn.blue")).to_have_count(1)
        page.get_by_role("button", name="Deeper").click()
        expect(page.locator("#engine")).to_contain_text("20,000 nodes")
        page.locator("#engine li a").nth(1).click()
        expect(page.locator("#place")).to_have_text(re.compile(r"Trying 2.d4 \S+ 3.\S+"))

        expect(page.locator("#evaluation")).to_have_count(0)
        page.get_by_role("button", name="Evaluate the whole game").click()
        points = settled(page).locator("#evaluation .of-white").get_attribute("d")
        assert re.findall(r"(\d),", points) == [*"0123"]
        page.goto(f"{url}#/game?id=1&move=5")
        expect(settled(page).locator("#engine li")).to_contain_text("The game is over.")


def test_the_engine_gets_the_positions_of_chess960(browser, stockfish):
    board = chess.Board.from_chess960_pos(3)
    Path("games").write_text(f'[Variant "Chess960"][FEN "{board.fen()}"] 1. O-O O-O 2. e4 *')
    with (
        chess.engine.SimpleEngine.popen_uci(stockfish) as engine,
        explorer("games", "--engine", stockfish, "--nodes", "2000") as url,
        watched(browser, f"{url}#/game?move=1&graph=engine") as page,
    ):
        board.push_san("O-O")
        best = engine.analyse(board, chess.engine.Limit(nodes=2000), multipv=3)[0]
        expect(settled(page).locator("#engine a").first).to_have_text(
            f"1...{board.san(best['pv'][0])}"
        )
        assert page.locator("#evaluation .of-white").get_attribute("d").count(",") == 4
        assert len(ask(url, "analysis", moves="BQNNRKRB", last=3)["positions"]) == 1


def test_katago_judges_a_game_under_its_own_komi(katago):
    Path("games").write_text("(;SZ[9]KM[0.5];B[ee])(;SZ[9]KM[20.5];B[ee];W[cc])")
    with explorer("games", "--engine", "katago", "--engine-model", katago["engine_model"]) as url:
        replies = [ask(url, "analysis", id=game, moves="E5")["positions"][0] for game in (0, 1)]
    low, high = (reply["lines"][0]["evaluation"]["black_lead"] for reply in replies)
    assert low > 0 > high and low - high > 12


def test_only_the_command_line_chooses_the_engine():
    with explorer(CHESS, "--sample", "20") as url:
        assert request(url, "/api/analysis")[0] == 404
    with explorer(CHESS, "--sample", "20", "--engine", fake_engine()) as url:
        for name in ("engine", "engine_model", "cache", "nodes"):
            status, body = request(url, f"/api/analysis?{name}=other")
            assert status == 400 and "not a parameter" in body["error"]
        for query in ("effort=101", "last=9", "next=e2e5", "fen=8/8/8/8/8/8/8/8+w%0Aquit"):
            assert request(url, f"/api/analysis?{query}")[0] == 400
        assert "search" not in Path("engine.log").read_text()


def test_a_failing_engine_is_named_and_the_page_works_on(browser, monkeypatch):
    monkeypatch.setenv("FAKE_FAULT", "illegal")
    with explorer(CHESS, "--sample", "20", "--engine", fake_engine(), "--cache", "cache") as url:
        page = browser.new_page()
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("not legal")
        assert set(column(settled(page), "Engine")) == {"–"}
        expect(page.locator("#engine")).not_to_contain_text("searching")
        page.get_by_role("button", name="Engine", exact=True).first.click()
        page.keyboard.press("ArrowRight")
        expect(heading(settled(page))).to_contain_text("Black to move")
        page.close()
