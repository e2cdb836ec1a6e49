"""The report and the explorer in a real Chromium."""

import http.client
import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pandas as pd
import pytest
from conftest import CASES, CHESS, GO, PROGRAM, games, run, summary
from playwright.sync_api import expect, sync_playwright

HOSTILE = "<script>alert(1)</script>"
# With late replies, a step that does not wait for its view fails every time, and not only on a busy
# machine.
LATE_REPLIES = """{
  const prompt = window.fetch;
  window.fetch = (...request) =>
    new Promise((go) => setTimeout(go, 150)).then(() => prompt(...request));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def watched(browser, url, width=1280):
    """A page on which any error, dialog or request to another place fails the test."""
    page, faults = browser.new_page(viewport={"width": width, "height": 900}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda request: request.url.startswith((url, "data:")) or faults.append(request.url),
    )
    page.add_init_script(LATE_REPLIES)
    page.goto(url)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()
    assert faults == []


@contextmanager
def explorer(*arguments):
    command = [PROGRAM, "explore", *arguments, "--port", "0", "-k", "12"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.kill()


def request(url, path, method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request(method, path, headers=headers)
    reply = connection.getresponse()
    return reply.status, json.load(reply)


def hostile_copy(sample):
    """The sample under names that would run, if they were not kept as text."""
    text = run("games", sample, "--format", "sgf" if sample == GO else "pgn")
    text = re.sub(r'(PB\[|\[White ")[^]"]*', rf"\1{HOSTILE}", text)
    text = re.sub(r'(PW\[|\[Black ")[^]"]*', r"\1=1+1", text).replace("????.??.??", "2020.01.02")
    Path("games").write_text(text)
    return "games"


@pytest.mark.parametrize("sample", [GO, CHESS])
def test_the_report_opens_alone_at_any_width(browser, sample):
    run("report", hostile_copy(sample), "--player", "<script>*", "-o", "out")
    assert Path("out/index.html").stat().st_size < 10e6
    for width in (1280, 375):
        with watched(browser, Path("out/index.html").resolve().as_uri(), width) as page:
            assert page.locator("figure").count() > 30 and page.locator(".findings li").count() > 8
            expect(page.locator("#info")).to_contain_text(HOSTILE)
            for link in page.eval_on_selector_all(
                "a", "links => links.map(link => link.getAttribute('href'))"
            ):
                assert (
                    page.locator(link).count() == 1
                    if link.startswith("#")
                    else Path("out", link).is_file()
                )
    with watched(browser, Path("out").resolve().as_uri()) as page:
        for figure in Path("out/figures").glob("*.svg"):
            page.goto(figure.resolve().as_uri())
            assert page.evaluate("document.querySelectorAll('parsererror, script').length") == 0
        page.goto("about:blank")


@pytest.mark.parametrize(("sample", "width"), [(GO, 1280), (CHESS, 1280), (GO, 375), (CHESS, 375)])
def test_a_walk_through_every_view(browser, sample, width):
    with (
        explorer(hostile_copy(sample), "--reference", sample) as url,
        watched(browser, url, width) as page,
    ):
        for point in ["D4"] if sample == GO else ["e2", "e4"]:
            page.get_by_label(point, exact=True).click()
        first, line = ("D4", "D4 Q16") if sample == GO else ("1.e4", "1.e4 c5")
        expect(page.locator("#line")).to_have_text(first)
        page.keyboard.press("ArrowRight")
        expect(page.locator("#line")).to_have_text(line)
        expect(page.get_by_role("columnheader", name="Reference")).to_be_visible()
        page.reload()
        expect(page.locator("#line")).to_have_text(line)
        for date, heading in (("1900", "No games"), ("2000..", re.compile(r"^\d"))):
            page.get_by_label("Date").fill(date)
            page.get_by_label("Date").press("Enter")
            expect(page.locator("h2").first).to_contain_text(heading)

        page.locator("#games a").first.click()
        expect(page.locator("h2").first).to_have_text(f"{HOSTILE} – =1+1")
        for _ in range(3):
            page.keyboard.press("ArrowRight")
        expect(page.locator("#place")).to_contain_text("Move 5 of")
        assert (
            page.locator(".moves .novelty").count(),
            page.locator(".moves .surprise").count(),
        ) == (1, 5)

        page.get_by_role("link", name="Its pattern").click()
        expect(page.get_by_role("heading", name="What follows it")).to_be_visible()
        expect(page.get_by_role("heading", name="Its communities")).to_be_visible()
        if sample == GO:
            for typed, canonical in (
                ("./.O./..*../.../.", "./.../..*../.O./."),
                ("./.../..*../.../.",) * 2,
            ):
                page.get_by_label("Pattern or node").fill(typed)
                page.get_by_label("Pattern or node").press("Enter")
                expect(page.locator("main").get_by_role("img").first).to_have_accessible_name(
                    canonical
                )
            page.get_by_label("Column 3, row 2").click()
            expect(page.get_by_label("Pattern or node")).to_have_value("./.../..*../.X./.")

        page.get_by_role("link", name="Spectrum").click()
        page.get_by_label(re.compile("^Eigenvalue 1:")).click()
        expect(page.locator("h2").first).to_contain_text(
            "Eigenvector 1 of G, with eigenvalue 1.000"
        )
        page.locator(".cards a").first.click()
        expect(page.locator("#games a").first).to_be_visible()


def test_a_flipped_board_plays_an_underpromotion(browser):
    with explorer(CHESS, "--sample", "50") as url, watched(browser, url) as page:
        page.goto(f"{url}#/openings?moves=e4,d5,exd5,c6,dxc6,Nf6,cxb7,Nc6")
        expect(page.locator("#line")).to_contain_text("cxb7 Nc6")
        page.get_by_role("button", name="Flip").click()

        def centre(locator):
            box = locator.bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

        a1, h8 = (centre(page.get_by_label(square, exact=True)) for square in ("a1", "h8"))
        assert a1[0] > h8[0] and a1[1] < h8[1]
        assert centre(page.locator(".board text").first) == pytest.approx(a1, abs=8)
        for square in ("b7", "a8"):
            page.get_by_label(square, exact=True).click()
        page.get_by_role("button", name="Knight").click()
        expect(page.locator("#line")).to_contain_text("5.bxa8=N")


def opening(url, **parameters):
    status, body = request(url, f"/api/openings?{urlencode(parameters)}")
    assert status == 200, body
    return body


def test_openings_fold_and_come_back_as_played():
    with explorer(GO) as url:
        for line in ("Q16 D4", "D4 Q16", "C4"):
            found = opening(url, moves=line)
            assert found["games"] == len(games(GO, "--where", f"folded_opening={line}"))
            for move in found["continuations"][:3]:
                assert move["results"]["games"] == len(
                    games(GO, "--where", f"folded_opening={line} {move['move']}")
                )


def test_transpositions_filters_and_order():
    rows = [
        ("d4 Nf6 c4 e6", "Ash", 2001, 2000),
        ("c4 Nf6 d4 g6", "Birch", 1999, 2600),
        ("c4 Nf6 d4 e6", "Ash", 1990, 2300),
    ]
    template = '[White "{1}"][Black "Oak"][Date "{2}"][WhiteElo "{3}"][BlackElo "{3}"] {0} 1-0\n'
    Path("games").write_text("".join(template.format(*row) for row in rows))
    with explorer("games") as url:
        top = opening(url, moves="d4 Nf6 c4")["continuations"][0]
        assert (
            top["text"],
            top["results"]["white_wins"],
            top["mean_rating"],
            top["first"]["date"],
        ) == (
            "e6",
            2,
            "2150",
            "1990",
        )
        for parameters, ids in (
            ({"transpositions": "false"}, [0]),
            ({"sort": "oldest"}, [2, 1, 0]),
            ({"sort": "strongest", "offset": 1}, [2, 0]),
            ({"level": "2200..", "date": "..1995"}, [2]),
            ({"player": "ash", "color": "white"}, [0, 2]),
            ({"player": "ash", "color": "black"}, []),
        ):
            assert [
                each["game"]["id"] for each in opening(url, moves="d4 Nf6 c4", **parameters)["page"]
            ] == ids


def test_any_of_a_players_names_finds_all_their_games(browser):
    Path("games").write_text('[White "Ash,A"] 1. e4 *\n[White "Ash, Ann"] 1. d4 *\n1. c4 *\n')
    Path("aliases").write_text('name,same_as\n"Ash,A","Ash, Ann"\n')
    with explorer("games", "--aliases", "aliases", "--player", "Ash,A") as url:
        assert [opening(url, player=name)["games"] for name in ("ash,a", "Ash, Ann")] == [2, 2]
        with watched(browser, url) as page:
            expect(page.get_by_role("link", name="Ash, Ann")).to_have_count(2)


def test_the_search_route_answers_as_the_command_does():
    sought = ["pieces=Nf3 pc5", "eco=B20..B99"]
    flags = [f"--for={condition}" for condition in sought]
    expected = summary("search", CHESS, *flags, "--where", "player=*", "-o", "out")
    query = urlencode({"for": sought, "player": "*", "sort": "oldest", "offset": 3}, doseq=True)
    with explorer(CHESS) as url:
        _, found = request(url, f"/api/search?{query}")
        assert request(url, f"/api/search?{query}&date=1900")[1]["games"] == 0

    assert (found["games"], found["hits"]) == (expected["games"], expected["hits"])
    commonest = pd.read_csv("out/continuations.csv").iloc[0].to_dict()
    assert found["continuations"][0] == pytest.approx(commonest)
    first_hits = pd.read_csv("out/hits.csv").groupby("game_index").ply.first()
    places = {place["game"]["game_index"]: place["move"] for place in found["page"]}
    assert places == first_hits.iloc[3:23].to_dict() and len(places) == 20


def test_openings_have_their_names(browser):
    with explorer(CHESS, "--sample", "200") as url, watched(browser, url) as page:
        page.goto(f"{url}#/openings?moves=e4")
        expect(page.get_by_role("cell", name="B20 Sicilian Defense")).to_be_visible()
        page.goto(f"{url}#/openings?moves=d4,e6,e4,d5,e5")
        expect(page.locator("#opening")).to_have_text("C02 French Defense: Advance Variation")


@pytest.mark.parametrize(
    ("sample", "sought"), [(GO, "shape=?X?/X.X/?X?|" + "?" * 19), (CHESS, "position=e4 c5")]
)
def test_a_search_page_opens_alone_at_any_width(browser, sample, sought):
    run("search", hostile_copy(sample), "--for", sought, "-o", "out")
    for width in (1280, 375):
        with watched(browser, Path("out/index.html").resolve().as_uri(), width) as page:
            expect(page.locator("#figure-sought-1 text", has_text="A").last).to_be_visible()
            expect(page.locator("#games")).to_contain_text(HOSTILE)


@pytest.mark.parametrize(("sample", "game"), [(GO, "go"), (CHESS, "chess")])
def test_a_prediction_page_opens_alone_at_any_width(browser, sample, game):
    model = CASES.parent / "model-v1" / game
    run("predict", model, hostile_copy(sample), "--sample", "8", "--position", "", "-o", "out")
    for width in (1280, 375):
        with watched(browser, Path("out/index.html").resolve().as_uri(), width) as page:
            expect(page.locator("#figure-likeliest-moves svg").first).to_be_visible()
            expect(page.locator("#games")).to_contain_text(HOSTILE)
            assert page.locator("#games .cards svg").first.bounding_box()["width"] >= 300


def test_a_trends_page_opens_alone_at_any_width(browser):
    rows = [
        (year, HOSTILE if number % 2 else f"player {number}", f"Event {HOSTILE}", opening)
        for year in range(2000, 2008)
        for number, opening in enumerate(["e4 e5"] * 60 + ["e4 c5"] * (60 if year > 2003 else 0))
    ]
    pd.DataFrame(rows, columns=["date", "black", "event", "moves"]).to_csv("games.csv")
    run("trends", "games.csv", "--keep-repeats", "-o", "out")
    for width in (1280, 375):
        with watched(browser, Path("out/index.html").resolve().as_uri(), width) as page:
            expect(page.locator("#findings")).to_contain_text("in 2004")
            expect(page.locator("#figure-trends-risers-1")).to_contain_text("Sicilian")
            expect(page.locator("#who")).to_contain_text(HOSTILE[:20])
            for link in page.locator(".files a").all():
                assert Path("out", link.get_attribute("href")).is_file()


def test_bad_requests_get_a_reason():
    with explorer(CHESS, "--sample", "50") as url:
        for path, status, cause in (
            ("/api/openings?moves=e5", 400, "not legal"),
            ("/api/openings?level=strong", 400, "whole number"),
            ("/api/openings?colour=white", 400, "not a parameter"),
            ("/api/openings?moves=" + "a" * 9000, 414, "at most"),
            ("/api/search", 400, "name something to find"),
            ("/api/search?for=shape=X", 400, "is for Go"),
            ("/api/search?for=shape=@games", 400, "cannot be read from a file"),
            ("/api/search?for=pawns=8/8", 400, "field 1 of the FEN"),
            ("/api/game?id=50", 404, "0 to 49"),
            ("/api/game?id=1&move=-1", 400, "move"),
            ("/api/pattern?node=Ke1-e8", 404, "no node"),
            ("/api/spectrum?eigenvector=0", 404, "from 1"),
            ("/nothing", 404, "no such"),
        ):
            reply = request(url, path)
            assert reply[0] == status and cause in reply[1]["error"], reply
        assert request(url, "/api/info", Host="example.org")[0] == 403
        assert request(url, "/api/info", "POST")[0] == 405
