"""Tests the report and the other written pages in a real Chromium."""

from pathlib import Path

import pandas as pd
import pytest
from browsing import HOSTILE, hostile_copy, watched
from conftest import CASES, CHESS, GO, run
from playwright.sync_api import expect

CLIPPED_TEXTS = """() => [...document.querySelectorAll("figure > svg text, svg:root text")]
  .filter((text) => {
    const own = text.getBoundingClientRect();
    const drawing = text.closest("figure > svg") ?? document.documentElement;
    const { left, right, bottom } = drawing.getBoundingClientRect();
    return own.left < left - 1 || own.right > right + 1 || own.bottom > bottom + 1;
  })
  .map((text) => text.textContent)"""


@pytest.mark.parametrize("sample", [GO, CHESS])
def test_the_report_opens_alone_at_any_width(browser, sample):
    options = ["--player", "<script>*", "--reference", sample, "--sample", "1000"]
    run("report", hostile_copy(sample), *options, "-o", "out")
    assert Path("out/index.html").stat().st_size < 10e6
    for width in (1280, 390):
        with watched(browser, Path("out/index.html").resolve().as_uri(), width) as page:
            assert page.locator("figure").count() > 30
            expect(page.locator("#info")).to_contain_text(HOSTILE)
            links = "links => links.map(link => link.getAttribute('href'))"
            for link in page.eval_on_selector_all("a", links):
                is_inner = link.startswith("#")
                assert page.locator(link).count() == 1 if is_inner else Path("out", link).is_file()
            check_findings_and_sections(page, width)

    with watched(browser, Path("out").resolve().as_uri()) as page:
        for figure in Path("out/figures").glob("*.svg"):
            page.goto(figure.resolve().as_uri())
            assert page.evaluate("document.querySelectorAll('parsererror, script').length") == 0
            assert page.evaluate(CLIPPED_TEXTS) == [], figure
            assert not set(figure.read_text()) & set("♟♞♝♜♛♚"), figure
        page.goto("about:blank")

    for table in map(pd.read_csv, Path("out/figures").glob("*.csv")):
        assert "shows" in table or table[["x_axis", "y_axis"]].notna().all(axis=None)


def check_findings_and_sections(page, width):
    headlines = page.locator("#findings li")
    expect(headlines.first).to_contain_text("<script>* scores")
    assert 3 < headlines.count() <= 8
    expect(headlines.first).to_be_in_viewport(ratio=1)
    expect(headlines.locator(".thumbnail > svg")).to_have_count(headlines.count())
    expect(page.locator("#player figure").first).to_be_visible()
    expect(page.locator("#spectrum")).to_be_hidden()

    for link in page.locator("#findings a").all():
        link.click()
        expect(page.locator(link.get_attribute("href"))).to_be_in_viewport()
    expect(page.get_by_role("link", name="Findings", exact=True)).to_be_in_viewport()
    page.get_by_role("link", name="Communities of moves", exact=True).click()
    expect(page.locator("#communities")).to_be_in_viewport()

    named = page.locator("#communities .findings span").first.inner_text().split("are: ")[1]
    shown = page.locator("#communities td:nth-child(2)").all_inner_texts()
    assert set(named.strip(". ").split("; ")) <= set(shown)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")


@pytest.mark.parametrize("sample", [GO, CHESS])
def test_the_report_opens_with_the_network_and_the_tree(browser, sample):
    run("report", sample, "--sample", "150", "--only", "info,network,tree", "-o", "out")
    for width, pictures in ((1280, ["network-map", "opening-tree"]), (390, ["network-map"])):
        with watched(browser, Path("out/index.html").resolve().as_uri(), width) as page:
            for picture in pictures:
                expect(page.locator(f"#figure-{picture} > svg")).to_be_in_viewport(ratio=1)
            expect(page.locator("#findings li .thumbnail > svg")).to_have_count(4)
            expect(page.locator("#findings")).to_contain_text("on the network's map")


def test_a_figures_table_names_its_levels():
    ratings = [1500] * 15 + [2100] * 10
    games = {"white_elo": ratings, "black_elo": ratings, "moves": "e4"}
    pd.DataFrame(games).to_csv("games.csv")
    run("report", "games.csv", "--keep-repeats", "--only", "info", "-o", "out")
    levels = pd.read_csv("out/figures/levels.csv")
    assert dict(zip(levels.x_name, levels.y, strict=True)) == {1400: 30, 2000: 20}
    assert set(levels.y_axis) == {"Games"}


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
