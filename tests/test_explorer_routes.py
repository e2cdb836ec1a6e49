"""Tests the explorer's routes without a browser."""

import random
import urllib.request
from pathlib import Path
from urllib.parse import urlencode, urljoin, urlsplit

import pandas as pd
import pytest
from browsing import ask, explorer, request
from conftest import CASES, CHESS, GO, games, run, summary


def opening(url, **parameters):
    return ask(url, "openings", **parameters)


def test_openings_fold_and_come_back_as_played():
    with explorer(GO) as url:
        for line in ("Q16 D4", "D4 Q16", "C4"):
            found = opening(url, moves=line, transpositions="false")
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
            ({"player": "ash", "result": "win"}, [0, 2]),
            ({"player": "oak", "result": "win"}, []),
            ({"player": "oak", "result": "loss", "where": ["white!=Ash", "tag.Date=19*"]}, [1]),
            ({"result": "draw"}, []),
        ):
            assert [
                each["game"]["id"] for each in opening(url, moves="d4 Nf6 c4", **parameters)["page"]
            ] == ids


def test_the_search_route_answers_as_the_command_does():
    sought = ["pieces=Nf3 pc5", "eco=B20..B99"]
    flags = [f"--for={condition}" for condition in sought]
    expected = summary("search", CHESS, *flags, "--where", "player=*", "-o", "out")
    query = urlencode({"for": sought, "player": "*", "sort": "oldest", "offset": 3}, doseq=True)
    with explorer(CHESS) as url:
        _, found = request(url, f"/api/search?{query}")
        assert request(url, f"/api/search?{query}&date=1900")[1]["games"] == 0

    assert (found["games"], found["hits"]) == (expected["games"], expected["hits"])
    commonest = pd.read_csv("out/continuations.csv").iloc[0].dropna().to_dict()
    known = {key: value for key, value in found["continuations"][0].items() if value is not None}
    assert known == pytest.approx(commonest)
    first_hits = pd.read_csv("out/hits.csv").groupby("game_index").ply.first()
    places = {place["game"]["game_index"]: place["move"] for place in found["page"]}
    assert places == first_hits.iloc[3:23].to_dict() and len(places) == 20


@pytest.mark.parametrize("asked", ["search?for=position%3De4", "openings?moves=e4"])
def test_a_listed_id_opens_its_game_under_a_filter(asked):
    with explorer(CHESS) as url:
        listed = request(url, f"/api/{asked}&result=black")[1]["page"]
        assert len(listed) > 5
        for place in listed:
            assert ask(url, "game", id=place["game"]["id"])["game"] == place["game"]


def test_bad_requests_get_a_reason():
    with explorer(CHESS, "--sample", "50") as url:
        for path, status, cause in (
            ("/api/openings?moves=e5", 400, "not legal"),
            ("/api/openings?level=strong", 400, "whole number"),
            ("/api/openings?colour=white", 400, "not a parameter"),
            ("/api/openings?moves=" + "a" * 9000, 414, "at most"),
            ("/api/openings?result=win", 400, "name a player"),
            ("/api/openings?where=shape=X", 400, "is for Go"),
            ("/api/openings?corners=true", 400, "no joseki"),
            ("/api/openings?first_player=black", 400, "only to whole games of Go"),
            ("/api/game?id=1&turn=8", 400, "0 to 7"),
            ("/api/search", 400, "name something to find"),
            ("/api/search?for=shape=X", 400, "is for Go"),
            ("/api/search?for=shape=@games", 400, "cannot be read from a file"),
            ("/api/search?for=pawns=8/8", 400, "field 1 of the FEN"),
            ("/api/game?id=50", 404, "0 to 49"),
            ("/api/game?id=1&move=-1", 400, "move"),
            ("/api/pattern?node=Ke1-e8", 404, "not a node"),
            ("/api/spectrum?eigenvector=0", 404, "from 1"),
            ("/nothing", 404, "no such"),
        ):
            reply = request(url, path)
            assert reply[0] == status and cause in reply[1]["error"], reply
        assert request(url, "/api/info", Host="example.org")[0] == 403
        assert request(url, "/api/info", "POST")[0] == 405


def test_the_first_here_goes_by_the_time_of_day_and_opens_at_its_own_ply():
    template = '[White "{}"][Date "{}"][UTCTime "{}"] {} *\n'
    rows = [
        ("Evening", "2020.05.01", "18:00:00", "e4 e5 Nf3"),
        ("Vague", "2020.??.??", "01:00:00", "e4 e5 Nf3 Nc6"),
        ("Morning", "2020.05.01", "09:00:00", "e3 e6 e4 e5 Nf3"),
    ]
    Path("games").write_text("".join(template.format(*row) for row in rows))
    with explorer("games") as url:
        found = opening(url, moves="e4 e5")
    first = found["continuations"][0]["first_place"]
    assert (first["game"]["white"], first["move"]) == ("Morning", 5)
    assert [place["game"]["white"] for place in found["page"]] == ["Vague", "Evening", "Morning"]


def test_white_moving_first_keeps_its_colours_and_handicaps_have_their_own_start():
    Path("games").write_text(
        "(;RE[W+R];W[pd];B[dp])(;RE[B+R];B[pd];W[dp])(;RE[W+R]HA[2]AB[dd][pp];W[pd];B[dp])"
    )
    with explorer("games") as url:
        assert opening(url)["results"] == dict(games=1, black_wins=1, white_wins=0, draws=0)
        assert opening(url, first_player="white", moves="Q16")["results"]["white_wins"] == 1
        handicap = opening(url, setup_black="D4,Q16")
        assert (handicap["games"], handicap["to_move"]) == (1, "white")
        assert {len(start["setup_black"]) for start in ask(url, "info")["starts"]} == {0, 2}
    run("tree", "games", "-o", "out")
    assert pd.read_csv("out/openings.csv").black_wins.tolist() == [2, 2]


def test_a_players_score_keeps_their_moves_and_their_opponents_apart():
    template = '[White "{}"][Black "{}"][WhiteElo "2000"][BlackElo "1600"] 1. e4 {}\n'
    rows = [("Ash", "Oak", "1-0"), ("Ash", "Elm", "1/2-1/2"), ("Oak", "Ash", "1-0")]
    Path("games").write_text("".join(template.format(*row) for row in rows))
    with explorer("games") as url:
        move = opening(url, player="ash")["continuations"][0]
        assert ask(url, "names", text="A")["names"] == ["Ash", "Oak"]
    counts = dict(games=2, wins=1, draws=1, losses=0, rated=2)
    expected = 1 / (1 + 10 ** (-435 / 400))
    own = move["played"].pop("gain")
    assert own["low"] < own["value"] == pytest.approx(0.75 - expected)
    assert move["played"] == counts | {"predicted_points": pytest.approx(2 * expected)}
    assert move["gain"]["value"] == pytest.approx(2.5 / 3 - expected)
    assert (move["faced"]["games"], move["faced"]["losses"]) == (1, 1)


def test_joseki_are_the_corners_that_a_search_finds():
    with explorer(GO) as url:
        line = []
        for _ in range(5):
            line.append(
                opening(url, corners="true", moves=" ".join(line))["continuations"][0]["move"]
            )
            found = opening(url, corners="true", moves=" ".join(line), transpositions="false")
            assert found["games"] == summary("search", GO, f"--for=corner={' '.join(line)}")["hits"]

        twice_elsewhere = opening(url, corners="true", moves="Q16 pass pass")
        assert twice_elsewhere["games"] == opening(url, corners="true", moves="D4")["games"] > 0
        assert request(url, "/api/openings?corners=true&moves=Q16,Q16")[0] == 400
        assert any(place["swapped"] for place in found["page"])
        for place in found["page"]:
            game = ask(url, "game", id=place["game"]["id"], move=place["move"], turn=place["turn"])
            colours = str.maketrans("XO", "OX" if place["swapped"] else "XO")
            corner = [row[-8:].translate(colours) for row in game["rows"][:8]]
            assert corner == [row[-8:] for row in found["rows"][:8]]


@pytest.mark.parametrize(
    ("sample", "route", "asked", "condition"),
    [
        (CHESS, "openings", {"moves": "e4", "result": "black"}, "position=e4"),
        (GO, "search", {"for": "corner=Q16 R14", "result": "black"}, "corner=Q16 R14"),
    ],
)
def test_a_download_is_the_export_of_the_games_shown(sample, route, asked, condition):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with explorer(sample, "--keep-repeats") as url:
        saved = direct.open(f"{url}api/download/{route}?{urlencode(asked)}").read().decode()
    notation = "pgn" if sample == CHESS else "sgf"
    selection = ["--where", condition, "--where", "winner=black"]
    assert saved.strip() == run("games", sample, *selection, "--format", notation).strip() != ""


def test_the_predictors_moves_are_those_of_the_command():
    model = CASES.parent / "model-v1/chess"
    run("predict", model, "--position", "e4", "-o", "out")
    with explorer(CHESS, "--sample", "50", "--model", model) as url:
        forecast = pd.DataFrame(opening(url, moves="e4")["forecast"])
    expected = pd.read_csv("out/moves.csv").head(5)
    assert forecast.move.tolist() == expected.move.tolist()
    assert forecast.probability.tolist() == pytest.approx(expected.probability.tolist())


def test_nothing_is_served_without_the_token(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("config").absolute()))
    with explorer(CHESS, "--sample", "20") as url:
        token = urlsplit(url).path.strip("/")
        assert len(token) == 32 and ask(url, "info")["games"] == 20
        near_miss = token[:-1] + ("0" if token[-1] != "0" else "1")
        for root in ("", f"/{near_miss}", f"/{token[:-1]}", f"/{token}0"):
            for path in ("/", "/main.js", "/api/info", "/api/download/openings"):
                status, body = request(urljoin(url, "/"), root + path)
                assert status == 403 and token not in str(body)

    kept = Path("config/moveweave/explorer-token")
    assert kept.stat().st_mode & 0o077 == 0
    with explorer(CHESS, "--sample", "20") as url:
        assert urlsplit(url).path == f"/{token}/"
    kept.chmod(0o644)
    with explorer(CHESS, "--sample", "20") as url:
        assert token not in url


@pytest.mark.parametrize(("token", "root"), [("club-7", "/club-7/"), ("", "/")])
def test_the_user_may_choose_the_token(token, root):
    with explorer(CHESS, "--sample", "20", "--token", token) as url:
        assert urlsplit(url).path == root and ask(url, "info")["games"] == 20


def test_a_simultaneous_display_is_not_among_the_strongest_games():
    games = ['[WhiteElo "2850"] 1. e4 *', '[WhiteElo "2500"][BlackElo "2400"] 1. e4 e5 *']
    Path("games").write_text("\n".join(games))
    with explorer("games") as url:
        page = opening(url, sort="strongest")["page"]
    assert [place["game"]["id"] for place in page] == [1, 0]


def test_a_novelty_is_judged_among_the_games_that_are_not_selected_too():
    games = ['[Date "2001"] 1. e4 c5 *', '[Date "2002"] 1. e4 c5 2. c3 *', '[Date "2002"] 1. d4 *']
    Path("games").write_text("\n".join([*games, '[Date "2002.05.05"] 1. d4 d5 *']))
    with explorer("games", "--where", "date=2002") as url:
        replies = [ask(url, "game", id=number) for number in range(3)]
    assert (replies[0]["novelty"], replies[0]["novelty_is_certain"]) == (3, True)
    assert [each["novelty_is_certain"] for each in replies if each["novelty"] == 1] == [False]


def test_surprises_are_judged_against_every_game_of_a_large_database():
    first = "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 *\n\n"
    lines = ["1. e4 e5 2. Nf3 *\n\n", "1. e4 c5 2. Nf3 *\n\n", "1. d4 Nf6 2. c4 *\n\n"]
    others = random.Random(1).choices(lines, k=120_000)
    replies = []
    # The same games in another order have the same network, but no sample of them has.
    for order in (others, sorted(others)):
        Path("games.pgn").write_text("".join(f'[Event "?"]\n\n{it}' for it in [first, *order]))
        with explorer("games.pgn", "--keep-repeats") as url:
            replies.append(ask(url, "game", id=0))
            assert ask(url, "game", id=0, surprises="false") == replies[-1] | {"surprises": []}
    assert len(replies[0]["surprises"]) == 5
    assert replies[0]["surprises"] == replies[1]["surprises"]
