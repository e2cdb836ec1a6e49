"""Tests that the review of a player's openings finds what was planted, and nothing in luck."""

import random
from pathlib import Path

import pandas as pd
import pytest
from conftest import run, summary

FIRST_MOVES = ["Nf3", "Nc3", "d3", "c3", "f4", "Bc4", "b3", "g3"]
REPLIES = ["e5", "c5", "e6", "c6", "d6"]


def review(chance, *options, games=2000, seed=0, opponent=lambda line: 1800):
    """Reviews Ash, rated 1800, who opens 1.e4 and wins with `chance(line, predicted score)`."""
    rng, rows = random.Random(seed), []
    for _ in range(games):
        line = f"e4 {rng.choice(REPLIES)} {rng.choice(FIRST_MOVES)}"
        predicted = 1 / (1 + 10 ** ((opponent(line) - 1800) / 400))
        result = "1-0" if rng.random() < chance(line, predicted) else "0-1"
        rows.append(("Ash", "Oak", 1800, opponent(line), result, line))
    columns = ["white", "black", "white_elo", "black_elo", "result", "moves"]
    pd.DataFrame(rows, columns=columns).to_csv("games.csv")
    return report("games.csv", *options)


def report(source, *options):
    flags = ["--player", "Ash", "--keep-repeats", "--only", "player"]
    return summary("report", source, *flags, *options, "-o", "out")["findings"]


def table(name):
    return pd.read_csv(f"out/player/{name}.csv")


def test_a_planted_weakness_and_a_planted_strength_are_found():
    planted = {"e4 c5 f4": 0.1, "e4 e6 b3": 0.9}
    findings = review(lambda line, predicted: planted.get(line, predicted))
    assert "The worst opening as White is 1.e4 c5 2.f4 (B21" in findings[1]
    assert "The best opening as White is 1.e4 e6 2.b3" in findings[2]
    assert "the true advantage is probably about" in findings[2]

    worst = table("worst_lines").iloc[0]
    assert f"shortfall is probably about {-100 * worst.gain:.0f} percentage points" in findings[1]
    assert worst.score - worst.expected < worst.gain < worst.gain_high < 0
    assert worst.gain_low < -0.4 < worst.gain_high
    assert table("repertoire").clear.sum() == 2
    assert (table("line_games").line == worst.line).sum() == worst.games


def test_a_players_main_opening_is_named_if_it_is_clearly_bad():
    rows = [("e4 c5", "1-0")] * 100 + [("e4 c5", "0-1")] * 20 + [("e4 e5", "0-1")] * 60
    Path("games").write_text("".join(f'[Black "Ash"] {line} {result}\n' for line, result in rows))
    assert "The worst opening as Black is 1.e4 c5" in report("games")[1]


def test_playing_elsewhere_is_no_departure_where_the_reference_never_answers():
    Path("games").write_text("(;PW[Ash]RE[B+R];B[pd];W[jj];B[qf])" * 4)
    Path("reference").write_text("(;B[pd];W[jj])" * 20 + "(;B[pd];W[nc])" * 3)
    report("games", "--reference", "reference")
    assert table("corners/departures").move.tolist() == ["R14"] * 4
    assert table("corners/departure_positions").empty


def test_luck_is_not_called_a_weakness():
    for seed in range(10):
        findings = review(lambda _, predicted: predicted, seed=seed)
        assert not table("repertoire").clear.any()
        assert findings[1].startswith("No opening scores worse than luck can explain")


def test_stronger_opponents_and_a_bad_year_are_no_fault_of_an_opening():
    review(
        lambda _, predicted: 0.7 * predicted,
        opponent=lambda line: 2200 if "c5" in line else 1800,
    )
    choices = table("repertoire").set_index("line")
    assert choices.score["1.e4 c5 2.Nf3"] < 0.2 and not choices.clear.any()
    assert choices.predicted["1.e4 c5 2.Nf3"] == pytest.approx(0.7 / 11, abs=0.03)
    assert "1.e4" not in table("worst_lines").line.tolist()
    assert set(choices.depth) == {1, 3}


def test_only_the_players_own_departures_are_advised_and_the_costliest_come_first():
    rows = [
        *[("e4 e5 Nf3 Nc6 a3", "0-1")] * 3,
        *[("Nf3 Nc6 e4 e5 h3", "0-1")] * 2,
        *[("e4 c5 a4", "1-0")] * 8,
        *[("e4 a5", "0-1")] * 9,
        *[("e4 e6 Ke2", "0-1")] * 2,
        *[("e4 e5 Nf3 Nc6 Bb5", "1-0")] * 6,
    ]
    Path("games").write_text("".join(f'[White "Ash"] {line} {result}\n' for line, result in rows))
    theory = ["e4 e5 Nf3 Nc6 Bb5", "Nf3 Nc6 e4 e5 Bb5", "e4 c5 Nf3", "e4 e6 d4"]
    Path("reference").write_text("".join(f"{line} *\n" for line in theory * 3))

    findings = report("games", "--reference", "reference")
    exits = table("departure_positions")
    assert exits[["line", "games", "moves", "reference_moves"]].values.tolist() == [
        ["1.e4 e5 2.Nf3 Nc6", 5, "a3 h3", "Bb5"],
        ["1.e4 c5", 8, "a4", "Nf3"],
    ]
    assert "most costly after 1.e4 e5 2.Nf3 Nc6" in findings[-1]
    assert table("departures").by_player.sum() == 15


def test_handicap_games_are_reviewed_in_openings_and_joseki():
    start = "(;PB[Ash]BR[1d]WR[3d]HA[2]KM[0.5]AB[pd][dp]RE[{}+R];W[qf];B[{}])"
    games = [start.format("W", "qh")] * 40 + [start.format("B", "nc")] * 40
    Path("games").write_text("".join(games + [start.format(side, "pf") for side in "BW" * 20]))
    findings = report("games")
    assert "Handicap games (120 of the 120)" in findings[0]
    assert "The worst opening as Black is 2 stones (Q16 D4), then R14 R12" in findings[1]
    assert "The best joseki when first in the corner is Q16 R14 O17" in findings[-1]
    assert table("worst_lines").setup_black[0] == "Q16 D4"
    assert findings[1] in run("tree", "games", "--player", "Ash", "--keep-repeats")


def test_a_go_book_is_not_passed_off_as_polyglot():
    Path("games").write_text("(;B[pd])")
    with pytest.raises(AssertionError, match=r"end its name in \.sgf"):
        run("tree", "games", "--book", "book.bin")


def test_the_prediction_allows_for_the_colour():
    findings = review(lambda *_: 0.5, games=200)
    assert "ratings and colour predict 55%" in findings[0]
