"""Tests `compare` against SciPy, on a planted habit, and on players who are alike."""

import random
from collections import Counter, defaultdict

import chess
import moveweave
import numpy as np
import pandas as pd
import pytest
from conftest import CHESS, games
from scipy import stats

THREE_THREE = "./.../..*../..O/."


@pytest.fixture(scope="module")
def sample():
    return [game["moves"] for game in games(CHESS)]


def club_games(sample, seed=0, habit=None, busy_games=0):
    """Returns the games of two clubs of 30. Club b opens with `habit` in half of its games."""
    rng = random.Random(seed)
    with_habit = [moves for moves in sample if moves[0] == habit]
    rows = []
    for index, moves in enumerate(rng.sample(sample, len(sample))):
        event = "ab"[index % 2]
        white, black = (f"{event}{player}" for player in rng.sample(range(30), 2))
        if habit and event == "b" and rng.random() < 0.5:
            moves = rng.choice(with_habit)
        rows.append((event, white, black, " ".join(moves)))
    bots_game = " ".join(next(moves for moves in sample if moves[0] == "c2c4"))
    rows += [("b", "bot", "other bot", bots_game)] * busy_games
    return pd.DataFrame(rows, columns=["event", "white", "black", "moves"])


def compare(table, **options):
    settings = {"a": "event=a", "b": "event=b", "keep_repeats": True, "permutations": 99}
    return moveweave.compare(table, **settings | options)


def test_a_planted_habit_is_found_with_welchs_t_over_players(sample):
    table = club_games(sample, habit="d2d4")
    result = compare(table)
    assert result.summary["units"] == "players"
    assert "play differently" in result.summary["verdict"]

    row = result.to_pandas("distinctive_lines").set_index("line").loc["1.d4"]
    opened = table["moves"].str.startswith("d2d4").groupby([table["event"], table["white"]]).mean()
    welch = stats.ttest_ind(opened["a"], opened["b"], equal_var=False)
    assert (row["kind"], row["more_in"], row["eco"]) == ("opening", "b", "A40")
    assert [row["share_a"], row["share_b"]] == pytest.approx(
        [opened["a"].mean(), opened["b"].mean()]
    )
    assert row["z"] == pytest.approx(welch.statistic)
    assert row["p_value"] == pytest.approx(
        max(welch.pvalue, stats.ttest_ind(opened["a"], opened["b"]).pvalue)
    )


def test_a_move_belongs_to_the_player_who_made_it(sample):
    table = club_games(sample, habit="c2c4")
    played, made = Counter(), defaultdict(int)
    for game in table.itertuples():
        board = chess.Board()
        for uci in game.moves.split():
            player = game.white if board.turn else game.black
            move = chess.Move.from_uci(uci)
            is_bishop = board.piece_type_at(move.from_square) == chess.BISHOP
            is_quiet = not board.is_capture(move)
            played[player] += is_bishop and is_quiet and uci == ("f1g2" if board.turn else "f8g7")
            made[player] += 1
            board.push(move)

    shares = [[played[name] / made[name] for name in made if name[0] == event] for event in "ab"]
    row = compare(table).to_pandas("distinctive").query("kind == 'pattern' and pattern == 'Bf1-g2'")
    assert row["z"].item() == pytest.approx(stats.ttest_ind(*shares, equal_var=False).statistic)


def test_players_who_are_alike_are_seldom_told_apart(sample):
    found = [compare(club_games(sample, seed), permutations=1) for seed in range(20)]
    assert all(result.summary["features_tested"] > 300 for result in found)
    assert (
        sum(len(result["distinctive"]) + len(result["distinctive_lines"]) > 0 for result in found)
        <= 2
    )


def test_one_busy_account_has_one_vote(sample):
    result = compare(club_games(sample, busy_games=3000))
    assert len(result["distinctive"]) == len(result["distinctive_lines"]) == 0
    assert result.summary["effective_players"][0] > 10
    assert result.summary["effective_players"][1] < 2
    assert "too little data to tell whether similar players differ" in result.summary["verdict"]


def test_handicap_stones_are_not_counted_as_moves(tmp_path):
    starts = {"a": "HA[2]AB[pd][dp];W[dc];B[qp]", "b": ";B[qd];W[cp];B[qp];W[dc]"}
    fight = ";W[jj];B[jk]"
    records = [
        f"(;SZ[19]EV[{event}]PB[{event}{number % 20}]PW[{event}{20 + number % 20}]{start}{fight})"
        for event, start in starts.items()
        for number in range(400)
    ]
    (tmp_path / "games.sgf").write_text("\n".join(records))
    result = compare(tmp_path / "games.sgf", quiet=True)
    assert result.to_pandas("distinctive_lines").empty


def test_few_games_are_too_little_to_tell(sample):
    result = compare(club_games(sample).head(12))
    assert result.summary["units"] == "games"
    assert result.summary["verdict"].startswith("There is too little data to tell")


@pytest.mark.parametrize("tables", ["csv", "parquet"])
def test_the_page_links_its_tables_and_says_what_was_left_out(sample, tmp_path, tables):
    table = club_games(sample, habit="d2d4")
    table.loc[:76, "event"] = "c"
    result = compare(table, output="out", tables=tables)
    page = (tmp_path / "out/index.html").read_text()
    assert result.summary["verdict"] in page
    assert '>In neither group</td><td class="number">77</td>' in page
    for name in ("distinctive", "distinctive_lines", "node_differences"):
        assert f'href="{name}.{tables}"' in page and (tmp_path / f"out/{name}.{tables}").exists()


def test_errors_over_players_are_the_scatter_of_the_halves(sample):
    database = moveweave.open(club_games(sample))
    halves = [database.half_of_players(seed) for seed in range(5)]
    assert all(800 < len(half) < 1200 for half in halves)
    estimates = [half.growth(order="input").summary["nu"] for half in halves]
    row = database.growth(order="input", player_errors=5).to_pandas("player_errors").iloc[0]
    assert row["figure"] == "nu"
    # The scatter of five halves is widened by Student's t over the normal law's 95% point.
    assert [row["error"], row["mean_of_halves"]] == pytest.approx(
        [np.std(estimates, ddof=1) * 2.776445 / 1.959964, np.mean(estimates)]
    )


def test_kgs_before_and_after_the_engines(data):
    result = moveweave.compare(
        data / "go/kgs",
        where="handicap=0",
        a="date=2015",
        b="date=2019",
        permutations=19,
        quiet=True,
    )
    patterns = result.to_pandas("distinctive").query("kind == 'pattern'")
    assert len(patterns) >= 50 and THREE_THREE in list(patterns["pattern"].head(5))
    assert result.to_pandas("distinctive_lines")["line"][0] == "Q16 R17"
    assert result.summary["effective_players"][1] == pytest.approx(3.5, abs=0.1)
