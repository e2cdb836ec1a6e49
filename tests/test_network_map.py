"""Tests the map of the network, in the report and in the explorer, and the views beside it."""

import random
import re
from itertools import combinations
from pathlib import Path

import moveweave as mw
import networkx as nx
import pandas as pd
import pytest
from browsing import ask, centre, explorer, heading, request, settled, submit, watched
from conftest import CHESS, GO, games, run
from playwright.sync_api import expect

# The knights' moves to and fro on each wing. A planted game changes wings only once.
SHUFFLES = [["Nf3 Nf6 Ng1 Ng8", "Nh3 Nh6 Ng1 Ng8"], ["Nc3 Nc6 Nb1 Nb8", "Na3 Na6 Nb1 Nb8"]]
CARDS = """links => links.map((link) => {
  const { x, y, width, height } = link.querySelector("rect").getBoundingClientRect();
  return [x, y, x + width, y + height];
})"""


def nodes_of(reply):
    return [pattern["card"]["node"] for pattern in reply["patterns"]]


@pytest.mark.parametrize(
    ("filters", "options"),
    [
        ({}, {}),
        ({"result": "white", "phase": "last:30"}, {"where": "winner=white", "phase": "last:30"}),
        ({"player": "Ash"}, {"where": "player=Ash", "moves_by": "player=Ash"}),
        ({"player": "Ash", "opponents": "true"}, {"where": "player=Ash"}),
        ({"date": "2001-2002"}, {"where": "date=2001..2002"}),
    ],
)
def test_the_views_of_the_network_are_those_of_the_commands(filters, options):
    table = pd.DataFrame(games(CHESS, "--sample", "200"))[["moves", "winner"]]
    table["moves"] = table.moves.str.join(" ")
    table["white"] = ["Ash", "Oak", "Elm", "Fir"] * 50
    table["black"] = ["Oak", "Ash", "Fir", "Elm"] * 50
    table["date"] = [2000, 2001, 2002, 2003, 2004] * 40
    table.to_csv("games.csv", index=False)
    ranks = mw.rank("games.csv", **options).tables["ranks"].to_pandas()
    expected = ranks[ranks["count"] > 0].nlargest(12, "pagerank")
    eigenvalues = mw.spectrum("games.csv", count=12, **options).tables["eigenvalues"].to_pandas()
    with explorer("games.csv") as url:
        found = ask(url, "network", size=12, **filters)
        assert nodes_of(found) == expected.node.tolist()
        assert [it["pagerank"] for it in found["patterns"]] == pytest.approx(
            expected.pagerank.tolist()
        )
        card = ask(url, "pattern", node=nodes_of(found)[0], communities="false", **filters)["card"]
        assert card["count"] == expected["count"].iloc[0]
        assert ask(url, "spectrum", **filters)["eigenvalues"][1]["re"] == pytest.approx(
            eigenvalues.re[1], abs=1e-6
        )


def test_the_maps_arrows_and_communities_follow_the_links(go_url):
    found = ask(go_url, "network", size=20)
    nodes = nodes_of(found)
    links = mw.network(GO, pattern="atari").to_scipy().toarray()
    titles = re.findall(r"([\d.]+)% of the replies to (\d+) are (\d+)", found["map"])
    arrows = {(int(a) - 1, int(b) - 1): float(share) for share, a, b in titles}
    assert len(arrows) == 30
    for (source, target), share in arrows.items():
        row = links[nodes[source]]
        assert share == pytest.approx(100 * row[nodes[target]] / row.sum(), abs=0.51)

    among = links[nodes][:, nodes] * [[a != b for a in nodes] for b in nodes]
    for source, row in enumerate(among):
        assert any(row[target] == row.max() for start, target in arrows if start == source)
    graph = nx.from_numpy_array(among, create_using=nx.DiGraph)
    groups = pd.DataFrame(found["patterns"]).groupby("community").groups.values()
    best = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert nx.community.modularity(graph, map(set, groups)) > 0.95 * best > 0.15


def test_planted_families_get_their_own_communities_and_colours():
    rng, lines = random.Random(0), []
    for _ in range(60):
        first, second = rng.sample(SHUFFLES, 2)
        lines.append(" ".join(rng.choices(first, k=6) + rng.choices(second, k=6)))
    pd.DataFrame({"moves": lines}).to_csv("games.csv")
    with explorer("games.csv", "--keep-repeats", "--distance", "7") as url:
        # Eigenvector 2 sets the played moves apart from all others.
        patterns = ask(url, "network", eigenvector=3)["patterns"]
    wings = [[it for it in patterns if square in it["card"]["pattern"]] for square in ("g1", "b1")]
    assert [len(wing) for wing in wings] == [4, 4]
    communities = [{it["community"] for it in wing} for wing in wings]
    signs = [{it["component"] > 0 for it in wing} for wing in wings]
    assert not communities[0] & communities[1]
    assert sorted(map(list, signs)) == [[False], [True]]


def test_the_map_zooms_and_shows_a_pressed_patterns_neighbours_and_games(browser, go_url):
    with watched(browser, f"{go_url}#/network", refusals=True) as page:
        expect(page.locator(".found")).to_contain_text("PageRank is how often")
        patterns = settled(page).locator("#map a")
        boxes = patterns.evaluate_all(CARDS)
        widths = [right - left for left, _, right, _ in boxes]
        assert len(boxes) == 30 and widths[0] > widths[10] > widths[29]
        for a, b in combinations(boxes, 2):
            assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]

        page.get_by_role("button", name="Zoom in").click()
        page.keyboard.press("+")
        left, _, right, _ = patterns.evaluate_all(CARDS)[0]
        assert right - left == pytest.approx(2.25 * widths[0], rel=0.02)
        x, y = centre(page.locator("#map"))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 60, y, steps=3)
        page.mouse.up()
        assert patterns.evaluate_all(CARDS)[0][0] == pytest.approx(left + 60, abs=2)
        assert "node" not in settled(page).url

        patterns.nth(3).focus()
        page.keyboard.press("Enter")
        expect(heading(page)).to_have_text("Pattern 4")
        expect(patterns.nth(3)).to_be_focused()
        expect(page.locator(".of-chosen [data-source='4']")).to_have_count(5)
        expect(page.locator("#games tbody tr")).to_have_count(10)
        expect(page.locator(".found")).to_contain_text("CheiRank goes backwards")

        fills = "cells => new Set(cells.map((cell) => cell.getAttribute('fill-opacity'))).size"
        assert page.eval_on_selector_all(".cell", fills) == 1
        page.get_by_label("Colour by").select_option("2")
        assert settled(page).eval_on_selector_all(".cell", fills) > 5
        submit(page, "Date", "1900")
        expect(page.get_by_role("alert")).to_contain_text("no game with linked moves matches")
        page.get_by_role("button", name="Clear filters").click()
        expect(heading(page)).to_have_text("Pattern 4")


def test_a_patterns_games_go_on_past_ten_and_name_the_mover(browser, chess_url):
    moves = mw.moves(CHESS, sample=300, columns=["node", "pattern"]).to_pandas()
    for pattern in ("Pe2-e4", moves.pattern.value_counts().loc[lambda it: it == 6].index[0]):
        expected = moves[moves.pattern == pattern].groupby("game_index").first()[::-1]
        found, has_more = [], True
        while has_more:
            reply = ask(chess_url, "pattern", node=pattern, communities="false", offset=len(found))
            found, has_more = found + reply["games"], reply["has_more_games"]
        places = [(it["game"]["game_index"], it["move"], it["swapped"]) for it in found]
        assert places == list(
            zip(expected.index, expected.ply, expected.side == "black", strict=True)
        )

    with watched(browser, f"{chess_url}#/patterns?node=Pc2-c4") as page:
        settled(page).get_by_role("button", name="Next").click()
        settled(page).get_by_role("row", name="Black, mirrored").first.get_by_role("link").click()
        expect(page.locator("#moves [aria-current]")).to_have_text("c5")
        page.go_back()
        before = heading(settled(page)).inner_text()
        page.get_by_label("Result").select_option("draw")
        expect(heading(page)).not_to_have_text(before)


def test_the_reports_map_and_tree_have_the_commands_numbers():
    run("report", CHESS, "--only", "network,rank,tree", "-o", "out")
    leading = pd.read_csv("out/rank/ranks.csv").nlargest(20, "pagerank")
    assert pd.read_csv("out/figures/network-map.csv").shows.tolist() == leading.pattern.tolist()

    drawn, database = pd.read_csv("out/figures/opening-tree.csv"), mw.open(CHESS)
    assert len(drawn) > 6
    for line, label in zip(drawn.shows, drawn.label, strict=True):
        share = len(database.where(f"opening={line}")) / len(database)
        assert float(label.split("; ")[1].rstrip("%")) == pytest.approx(100 * share, abs=0.51)


def test_a_map_of_few_games_or_a_bad_request_is_no_failure():
    Path("games").write_text("1. e4 e5 *")
    with explorer("games") as url:
        assert len(ask(url, "network")["patterns"]) == 1
        for query, status in [
            ("size=0", 400),
            ("columns=101", 400),
            ("eigenvector=99", 404),
            ("phase=late", 400),
        ]:
            assert request(url, f"/api/network?{query}")[0] == status
