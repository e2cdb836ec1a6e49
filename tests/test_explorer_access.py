"""Tests that everyone can reach the explorer: on a phone, by keyboard, and with a screen reader."""

import os
import pty
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import moveweave as mw
import pytest
from browsing import ask, explorer, request, settled, watched
from conftest import CHESS, PROGRAM, ROOT, fake_engine, run
from playwright.sync_api import expect
from test_explorer_study import ANNOTATED_PGN

AXE = ROOT / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => (await axe.run()).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))"""
CHESS_VIEWS = [
    "openings?moves=e2e4",
    "search?fen=8/8/8/8/4P3/8/8/8",
    "game?id=1&move=3",
    "network",
    "patterns",
    "spectrum",
]
GO_VIEWS = [
    "openings?moves=Q16",
    "joseki?moves=Q16",
    "search?board=19/19/19/15X3",
    "game?move=9",
    "network?eigenvector=2",
    "patterns",
]
# The height that a common phone of this width leaves to a page.
PHONE = {"width": 390, "height": 664}


def violations(page):
    if not AXE.exists():
        pytest.skip("needs axe-core, which `npm ci` installs")
    page.evaluate(AXE.read_text())
    return page.evaluate(VIOLATIONS)


@pytest.mark.parametrize(("theme", "width"), [("light", 390), ("dark", 1280)])
def test_an_accessibility_check_finds_nothing_serious(browser, go_url, theme, width):
    Path("games").write_text(
        ANNOTATED_PGN + run("games", CHESS, "--sample", "40", "--format", "pgn")
    )
    options = ["--player", "*", "--reference", "games", "--repertoire", "games"]
    with explorer("games", *options, "--engine", fake_engine()) as chess_url:
        for url, views in ((chess_url, CHESS_VIEWS), (go_url, GO_VIEWS)):
            with watched(browser, url, width, theme=theme) as page:
                for view in views:
                    page.goto(f"{url}#/{view}")
                    assert violations(settled(page)) == [], view
                page.evaluate("document.querySelector('#theme').textContent = ''")
                assert violations(page) != []


def test_the_reports_first_screen_passes_the_accessibility_check(browser):
    run("report", CHESS, "--sample", "200", "--only", "info,network,tree", "-o", "out")
    with watched(browser, Path("out/index.html").resolve().as_uri()) as page:
        assert violations(page) == []


def test_the_theme_follows_the_system_until_one_is_picked(browser, small_url):
    with watched(browser, small_url, theme="dark") as page:
        expect(page.locator("body")).to_have_css("background-color", "rgb(27, 26, 24)")
        page.get_by_role("button", name="Light theme").click()
        page.reload()
        expect(settled(page).locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_phone_shows_the_board_together_with_its_moves(browser, chess_url, go_url):
    first_row, current = "#continuations tbody tr", "#moves [aria-current]"
    for url, view, move in [
        (chess_url, "openings?moves=e2e4", first_row),
        (chess_url, "game?move=40", current),
        (chess_url, "search?fen=8/8/8/8/4P3/8/8/8", first_row),
        (go_url, "joseki?moves=Q16", first_row),
        (go_url, "game?move=120", current),
    ]:
        with watched(browser, f"{url}#/{view}", **PHONE) as page:
            for part in (".board", move):
                expect(settled(page).locator(part).first).to_be_in_viewport(ratio=0.99)
            widths = "all => all.filter((it) => it.scrollWidth > it.clientWidth).length"
            assert page.eval_on_selector_all("#continuations", widths) == 0


def test_a_search_with_many_hits_fits_a_phone(browser, data):
    view = "search?board=19/19/16O2/15X3"
    with explorer(data / "go/kgs") as url, watched(browser, f"{url}#/{view}", **PHONE) as page:
        moves = settled(page).locator("#continuations")
        assert moves.evaluate("(it) => it.scrollWidth <= it.clientWidth")
        expect(moves.get_by_role("button", name="Later")).to_be_in_viewport(ratio=0.99)


def test_the_tab_key_reaches_every_control(browser, go_url):
    unreached = """() => [...document.querySelectorAll("main :is(a, button, input, select)")]
      .filter((it) => it.checkVisibility() && !it.disabled && !it.dataset.reached)
      .filter((it) => !it.closest(".board:not(.plaquette), #moves, .plot"))
      .map((it) => it.outerHTML)"""
    with watched(browser, go_url) as page:
        page.evaluate("addEventListener('focusin', ({ target }) => (target.dataset.reached = 1))")
        for view in ("joseki?moves=Q16", "search", "game?move=9", "network?size=12", "spectrum"):
            page.goto(f"{go_url}#/{view}")
            settled(page).locator("#theme").focus()
            page.keyboard.press("Tab")
            while page.evaluate("document.activeElement.closest('main') !== null"):
                page.keyboard.press("Tab")
            assert page.evaluate(unreached) == [], view


def test_another_address_is_served_only_with_a_token_of_its_own(chess_url):
    with explorer(CHESS, "--sample", "20", "--host", "127.0.0.2") as url:
        assert urlsplit(url).hostname == "127.0.0.2" and ask(url, "info")["games"] == 20
        assert request(f"http://{urlsplit(url).netloc}/", "/api/info")[0] == 403
        assert urlsplit(url).path != urlsplit(chess_url).path
        assert request(url, "/api/info", Host="example.org")[0] == 403
        with pytest.raises(ConnectionRefusedError):
            request(url.replace("127.0.0.2", "127.0.0.1"), "/api/info")
    for options, cause in [
        ({"host": "127.0.0.2", "token": ""}, "needs a `token`"),
        ({"host": "phone"}, "IP address"),
    ]:
        with pytest.raises(mw.UsageError, match=cause):
            mw.explore(CHESS, port=0, **options)


@pytest.mark.parametrize(
    ("on_terminal", "flags", "opens"),
    [(True, [], True), (True, ["--no-browser"], False), (False, [], False)],
)
def test_a_terminal_opens_the_browser_without_showing_the_token(on_terminal, flags, opens):
    os.mkfifo("opened")
    Path("xdg-open").write_text(f'#!/bin/sh\necho "$@" > {Path("opened").resolve()}\n')
    Path("xdg-open").chmod(0o755)
    environment = os.environ | {
        "PATH": f"{Path.cwd()}:{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(Path.cwd()),
    }
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    command = [PROGRAM, "explore", CHESS, "--sample", "20", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=theirs, env=environment) as server, open(ours) as output:
        try:
            url = re.search(r"http\S+", output.readline())[0]
            # The server answers only after it has tried the browser.
            assert ask(url, "info")["games"] == 20
            page = Path(f"moveweave/explorer-{urlsplit(url).port}.html").resolve()
            assert page.exists() == opens
            if opens:
                assert Path("opened").read_text().strip() == str(page)
                assert url in page.read_text() and page.stat().st_mode & 0o077 == 0
        finally:
            server.kill()
            os.close(theirs)
