"""Tests `trends` on simulated games whose truth is known, and against SciPy and python-chess."""

import math
import random
from collections import Counter

import chess
import moveweave
import numpy as np
import pandas as pd
import pytest
from conftest import CHESS, assert_same_tables, games
from scipy import optimize, spatial, stats

USUAL = {"e4 e5": 4, "e4 c5": 3, "d4 d5": 2, "d4 Nf6": 1.5, "c4 e5": 1, "e4 c6": 0.5}
FASHION = USUAL | {"e4 c6": 4}
PLAYERS = [f"player {number}" for number in range(40)]


def draw(rng, weights):
    return rng.choices(list(weights), list(weights.values()))[0]


def simulate(opening, years=range(2000, 2012), size=400, seed=0, players=lambda year: PLAYERS):
    """Returns a table of random games, whose moves come from `opening(rng, year, white, black)`."""
    rng = random.Random(seed)
    rows = []
    for year in years:
        for _ in range(size(year) if callable(size) else size):
            white, black = rng.sample(players(year), 2)
            date = f"{year}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
            winner = rng.choice(["1-0", "0-1", "1/2-1/2"])
            rows.append((date, white, black, winner, opening(rng, year, white, black)))
    return pd.DataFrame(rows, columns=["date", "white", "black", "result", "moves"])


def steady(rng, *_):
    return draw(rng, USUAL)


def turning_in(turn):
    return lambda rng, year, *_: draw(rng, FASHION if year >= turn else USUAL)


def trends(table, **options):
    return moveweave.trends(table, **{"keep_repeats": True, "quiet": True} | options)


def turns(result):
    return [(point["period"], point["holds"]) for point in result.summary["turning_points"]]


def shares(weights):
    return np.array(list(weights.values())) / sum(weights.values())


@pytest.mark.parametrize("year", [2001, 2006, 2011])
def test_a_planted_change_is_found_at_its_date_and_credited_to_its_move(year):
    result = trends(simulate(turning_in(year), seed=year))
    assert turns(result) == [(str(year), True)]

    first = result.to_pandas("changes").iloc[0]
    assert (first["line"], first["opening_name"]) == ("1.e4 c6", "Caro-Kann Defense")
    assert (first["period"], first["direction"]) == (str(year), "riser")
    assert result.summary["followed"][0]["condition"] == first["condition"] == "position=1.e4 c6"


def test_a_planted_month_is_found_without_being_asked_for_months():
    table = simulate(steady, years=[2020], size=4000)
    later = table["date"] >= "2020-08"
    rng = random.Random(1)
    table.loc[later, "moves"] = [draw(rng, FASHION) for _ in range(later.sum())]
    result = trends(table)
    assert (result.summary["options"]["period"], turns(result)) == ("month", [("2020-08", True)])
    assert result.summary["turning_points"][0]["lines"]["before"] == "2020-03..2020-07"


def test_a_planted_joseki_is_found_in_any_corner_and_orientation():
    corners = [("Q16", "R17", "R14", "O17"), ("D4", "C3", "C6", "F3"), ("D16", "C17", "C14", "F17")]

    def opening(rng, year, *_):
        moves = []
        for star, invasion, *approaches in rng.sample(corners, 2):
            invades = rng.random() < (0.3 if year >= 2004 else 0.05)
            moves += [star, invasion if invades else rng.choice(approaches)]
        return " ".join(moves)

    result = trends(
        simulate(opening, years=range(2000, 2008)).assign(size=19).drop(columns="result")
    )
    assert turns(result) == [("2004", True)]
    first = result.to_pandas("changes").iloc[0]
    assert (first["kind"], first["line"]) == ("corner", "Q16 R17")
    assert [first["before"], first["after"]] == pytest.approx([0.05, 0.3], abs=0.02)


def test_shuffled_dates_have_no_turning_point():
    table = simulate(turning_in(2006), size=150)
    rng = np.random.default_rng(0)
    shuffles = (table.assign(date=rng.permutation(table["date"])) for _ in range(100))
    assert sum(bool(turns(trends(shuffled))) for shuffled in shuffles) <= 5


def test_a_steady_drift_is_beyond_chance_and_yet_no_turning_point():
    def drifting(rng, year, *_):
        # Equal steps of this angle are equal steps of divergence.
        return "e4" if rng.random() < math.sin(0.2 + 0.1 * (year - 2000)) ** 2 else "d4"

    result = trends(simulate(drifting, size=3000))
    assert (result.to_pandas("periods")["change_low"].dropna() > 0).all()
    assert turns(result) == []


def test_a_gap_in_the_dates_may_hold_its_years_of_drift():
    def wandering(rng, year, *_):
        step = 0.1 * (year % 2) + (0.3 if year > 2010 else 0)
        return "e4" if rng.random() < math.sin(0.5 + step) ** 2 else "d4"

    result = trends(simulate(wandering, years=[*range(2000, 2005), *range(2020, 2025)], size=3000))
    after_gap = result.to_pandas("periods").set_index("period").loc["2020"]
    assert after_gap["since"] == "2004"
    assert after_gap["change"] > 3 * result.summary["median_change"]
    assert turns(result) == []


def test_a_drift_in_one_direction_is_no_turn_across_a_gap():
    def drifting(rng, year, *_):
        return "e4" if rng.random() < math.sin(0.2 + 0.06 * (year - 2000)) ** 2 else "d4"

    years = [*range(2000, 2006), *range(2010, 2016)]
    assert turns(trends(simulate(drifting, years=years, size=3000))) == []


@pytest.mark.parametrize("seed", range(3))
def test_one_slow_rise_has_one_turning_point_at_most(seed):
    def rising(rng, year, *_):
        return "e4 c6" if rng.random() < logistic(year, 0.02, 0.9, 2006, 2.5) else "e4 e5"

    found = turns(trends(simulate(rising, years=range(1980, 2030), size=2000, seed=seed)))
    assert len(found) <= 1 and all(abs(int(year) - 2006) <= 5 for year, _ in found)


def test_two_changes_are_two_turning_points():
    def opening(rng, year, *_):
        return draw(rng, FASHION if 2004 <= year < 2007 else USUAL)

    assert turns(trends(simulate(opening, size=1000))) == [("2004", True), ("2007", True)]


def test_a_change_holds_among_thousands_of_occasional_players():
    many = [f"player {number}" for number in range(6000)]
    table = simulate(turning_in(2003), years=range(2000, 2006), size=6000, players=lambda _: many)
    point = trends(table).to_pandas("turning_points").iloc[0]
    assert (point["period"], point["holds"]) == ("2003", True)
    assert point["steady_change"] == pytest.approx(point["change"], rel=0.25)


def test_new_sources_are_told_from_new_play():
    guests = [f"guest {number}" for number in range(40)]
    table = simulate(
        lambda rng, year, white, black: draw(rng, {"e4 c6": 1} if black in guests else USUAL),
        size=1200,
        players=lambda year: PLAYERS + guests * (year >= 2006),
    )
    result = trends(table)
    assert turns(result) == [("2006", False)]
    assert "a different set of players" in result.summary["findings"][0]

    period = result.to_pandas("periods").set_index("period").loc["2006"]
    appearances = table[table["date"].str.startswith("2006")][["white", "black"]].stack()
    assert (period["players"], period["newcomers"]) == (
        80,
        pytest.approx(appearances.isin(guests).mean()),
    )
    weights = appearances.value_counts()
    assert period["effective_players"] == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


def test_one_account_that_gets_busy_is_no_change_of_play():
    table = simulate(
        lambda rng, year, white, black: "b3 e5" if white == "bot" else draw(rng, USUAL),
        size=1000,
        players=lambda year: [*PLAYERS, "bot"],
    )
    more = simulate(lambda *_: "b3 e5", years=range(2006, 2012), size=600).assign(white="bot")
    assert turns(trends(pd.concat([table, more]))) == [("2006", False)]


def test_no_figure_grows_with_the_number_of_games():
    sample = [" ".join(game["moves"][:12]) for game in games(CHESS)]
    sizes = {2000: 300, 2001: 300, 2002: 300, 2003: 300, 2004: 5000, 2005: 5000, 2006: 5000}
    result = trends(simulate(lambda rng, *_: rng.choice(sample), years=sizes, size=sizes.get))
    periods = result.to_pandas("periods")
    assert (result.summary["sample_size"], result.summary["reference_size"]) == (300, 900)
    assert turns(result) == []
    for figure in ("diversity", "novelty_depth"):
        small, large = periods.iloc[3], periods.iloc[6]
        assert small[f"{figure}_low"] < large[figure] < small[f"{figure}_high"], figure


def test_the_intervals_cover_the_true_change_and_diversity():
    def alternating(rng, year, *_):
        return draw(rng, FASHION if year % 2 else USUAL)

    periods = trends(simulate(alternating, years=range(1800, 2000))).to_pandas("periods").iloc[1:]
    change = spatial.distance.jensenshannon(shares(USUAL), shares(FASHION), base=2) ** 2
    assert periods["change"].mean() == pytest.approx(change, rel=0.05)
    assert (
        0.9 < ((periods["change_low"] < change) & (change < periods["change_high"])).mean() < 0.99
    )

    truths = [math.exp(stats.entropy(shares(weights))) for weights in (USUAL, FASHION)]
    diversity = periods["period"].map(lambda year: truths[int(year) % 2])
    covered = (periods["diversity_low"] < diversity) & (diversity < periods["diversity_high"])
    assert 0.9 < covered.mean() < 0.99


def positions(moves):
    board = chess.Board()
    return [board.push_uci(move) and board.epd() for move in moves]


def test_novelty_depth_is_the_first_position_that_the_reference_lacks():
    sample = [game["moves"][:40] for game in games(CHESS)][:600]
    table = pd.DataFrame({"moves": map(" ".join, sample), "date": ["2000", "2001"] * 300})
    known = {position for moves in sample[::2] for position in positions(moves)}
    plies = [
        next(ply for ply, position in enumerate(positions(moves), 1) if position not in known)
        for moves in sample[1::2]
    ]
    assert trends(table).to_pandas("periods")["novelty_depth"][1] == pytest.approx(np.mean(plies))


def test_transpositions_are_one_line():
    def opening(rng, year, *_):
        order = draw(rng, {"d4 Nf6 c4 e6": 3, "c4 e6 d4 Nf6": 2})
        return f"{order} {draw(rng, {'Nc3': 2, 'g3': 1 if year < 2006 else 3})}"

    result = trends(simulate(opening))
    first = result.to_pandas("changes").iloc[0]
    assert (first["line"], first["of_before"]) == ("1.d4 Nf6 2.c4 e6 3.g3", 5 * 400)

    def reordered(rng, year, *_):
        return "d4 Nf6 c4 e6" if year < 2006 else "c4 e6 d4 Nf6"

    assert turns(trends(simulate(reordered))) == []


def test_named_spans_test_players_and_rank_by_games():
    sample = [game["moves"] for game in games(CHESS)]
    queens = [moves for moves in sample if moves[0] == "d2d4"]

    def opening(rng, year, white, _):
        taste = PLAYERS.index(white) / 100 + 0.3 * (year - 2000)
        return " ".join(rng.choice(queens if rng.random() < taste else sample))

    table = simulate(opening, years=[2000, 2001], size=1000)
    result = trends(table, before="2000", after="2001")
    row = result.to_pandas("changes").iloc[0]
    assert (row["line"], row["units"], row["period"]) == ("1.d4", "players", "2001")

    plays, year = table["moves"].str.startswith("d2d4"), table["date"].str[:4]
    assert [row["before"], row["after"]] == pytest.approx(list(plays.groupby(year).mean()))
    counts = stats.chi2_contingency(pd.crosstab(plays, year), correction=False)
    assert row["z"] == pytest.approx(math.sqrt(counts.statistic))

    votes = plays.groupby([year, table["white"]]).mean()
    tests = [
        stats.ttest_ind(votes["2000"], votes["2001"], equal_var=same) for same in (False, True)
    ]
    assert row["p_value"] == pytest.approx(max(test.pvalue for test in tests), rel=1e-6, abs=0)
    assert row["steady_after"] == pytest.approx(votes["2001"].mean())

    shuffled = table.assign(date=np.random.default_rng(0).permutation(table["date"]))
    between = trends(shuffled, before="2000", after="2001").summary["between_spans"]
    assert (between["riser_count"], between["faller_count"]) == (0, 0)
    assert between["tested"] >= result.summary["between_spans"]["tested"] > 20


def logistic(time, start, end, midpoint, scale):
    return start + (end - start) / (1 + np.exp((midpoint - time) / scale))


@pytest.mark.parametrize("truth", [(0.02, 0.4, 2006.2, 0.8), (0.6, 0.0, 2004.0, 1.3)])
def test_a_followed_share_has_wilsons_intervals_and_the_likeliest_logistic(truth):
    def opening(rng, year, *_):
        return "e4 c6" if rng.random() < logistic(year + 0.5, *truth) else "e4 e5"

    table = simulate(opening)
    result = trends(table, follow="position=e4 c6")
    followed = result.to_pandas("followed")
    counts = (table["moves"] == "e4 c6").groupby(table["date"].str[:4]).sum()
    assert list(followed["games"]) == list(counts) and set(followed["of"]) == {400}
    for row in followed.itertuples():
        wilson = stats.binomtest(row.games, row.of).proportion_ci(method="wilson")
        # These players have no habits, so allowing for them may only add a little noise.
        assert row.low <= wilson.low + 1e-6 and wilson.high <= row.high + 1e-6
        assert row.high - row.low < 2 * (wilson.high - wilson.low)

    times = np.arange(2000.5, 2012)

    def misfit(curve):
        return -stats.binom.logpmf(counts, 400, logistic(times, *curve)).sum()

    bounds = [(1e-9, 1), (1e-9, 1), (2000, 2012), (0.1, 9)]
    best = optimize.differential_evolution(misfit, bounds, seed=0, tol=1e-9)
    fit = result.to_pandas("logistic_fits").iloc[0]
    assert [fit["from"], fit["to"], fit["midpoint"]] == pytest.approx(best.x[:3], abs=0.01)
    assert fit["years"] == pytest.approx(best.x[3] * math.log(81), rel=0.01)
    assert fit["midpoint_low"] < truth[2] < fit["midpoint_high"]

    exact = -stats.binom.logpmf(counts, 400, counts / 400).sum()
    scatter = max(1, 2 * (best.fun - exact) / (len(times) - 4))
    for end in (fit["midpoint_low"], fit["midpoint_high"]):
        held = optimize.differential_evolution(
            misfit, [*bounds[:2], (end, end), bounds[3]], seed=0, tol=1e-9
        )
        assert 0.9 < 2 * (held.fun - best.fun) / scatter / stats.chi2.ppf(0.95, 1) < 2


@pytest.mark.parametrize(
    ("share", "words"),
    [
        (lambda year: 0.2, "A single rise or fall does not fit"),
        (lambda year: 0.4 if 2004 <= year < 2008 else 0.1, "A single rise or fall does not fit"),
        (lambda year: 0.001 * 1.7 ** (year - 2000), "It is rising"),
    ],
    ids=["constant", "up and down", "still taking off"],
)
def test_other_courses_get_no_midpoint(share, words):
    table = simulate(
        lambda rng, year, *_: "e4 c6" if rng.random() < share(year) else "e4 e5", size=2000
    )
    summary = trends(table, follow="opening=e4 c6").summary
    assert summary["followed"][0]["midpoint"] is None
    assert words in " ".join(summary["findings"])


def test_the_planted_leaders_come_first_and_only_the_mover_is_credited():
    starts = dict.fromkeys(PLAYERS, 2008) | {"player 7": 2004, "player 3": 2006}

    def opening(rng, year, white, black):
        return "e4 c6" if rng.random() < (0.7 if year >= starts[black] else 0.005) else "e4 e5"

    table = simulate(opening, size=1000).sort_values("date", kind="stable", ignore_index=True)
    table["white_elo"] = table["white"].map(lambda name: 2000 if starts[name] == 2008 else 2600)
    table["black_elo"] = table["black"].map(lambda name: 2000 if starts[name] == 2008 else 2600)
    result = trends(table, follow=["position=e4 c6", "opening_name=Caro-Kann*"])
    assert result.summary["followed"][0]["leaders"][:2] == ["player 7", "player 3"]

    adopters = result.to_pandas("adopters")
    movers = adopters[adopters["condition"] == "position=e4 c6"]
    uses = table[table["moves"] == "e4 c6"]
    first_uses = uses.drop_duplicates("black")
    assert list(movers["player"]) == list(first_uses["black"])
    assert list(movers["first_date"]) == list(first_uses["date"])
    assert list(movers["game_index"]) == list(first_uses.index)
    assert (movers["count_before"] + movers["count_after"]).sum() == len(uses)
    assert (adopters["count_before"] + adopters["count_after"]).sum() == 3 * len(uses)

    leader = movers.set_index("player").loc["player 7"]
    assert leader["habit_date_low"] <= "2004-01-01" <= leader["habit_date"] < "2005"
    assert [leader["before"], leader["after"]] == pytest.approx([0, 0.35], abs=0.06)

    fits = (
        result.to_pandas("logistic_fits").query("condition == 'position=e4 c6'").set_index("level")
    )
    # Two players are too few for their level to get a curve.
    assert math.isnan(fits.loc["2600-2799", "midpoint"])
    assert fits.loc["2000-2199", "midpoint"] == pytest.approx(2008, abs=0.3)

    points = Counter(uses["result"])
    score = (points["0-1"] + points["1/2-1/2"] / 2) / len(uses)
    assert [each["score"] for each in result.summary["followed"]] == pytest.approx(
        [score, 1 - score]
    )


def test_an_old_habit_does_not_make_a_late_follower_a_leader():
    def opening(rng, year, white, black):
        start = {"player 7": 2006, "player 3": 2009}.get(black, 2007)
        plays_it = year >= start or (black == "player 3" and year < 2000)
        return "e4 c6" if rng.random() < (0.7 if plays_it else 0.005) else "e4 e5"

    table = simulate(opening, years=range(1992, 2012), size=1000)
    leaders = trends(table, follow="position=e4 c6").summary["followed"][0]["leaders"]
    assert leaders[0] == "player 7" and "player 3" not in leaders


def test_a_habit_that_grew_in_two_steps_dates_from_the_first():
    def opening(rng, year, white, black):
        share = 0.02 if black != "player 7" or year < 2003 else 0.4 if year < 2008 else 1
        return "e4 c6" if rng.random() < share else "e4 e5"

    adopters = trends(simulate(opening, size=2000), follow="opening=e4 c6").to_pandas("adopters")
    assert adopters.set_index("player").loc["player 7", "habit_date"].startswith("2003")


def test_hardly_a_habit_is_dated_before_the_day_on_which_all_changed():
    many = [f"player {number}" for number in range(300)]
    table = simulate(turning_in(2004), range(2000, 2008), size=12000, players=lambda year: many)
    habits = trends(table, follow="position=e4 c6").to_pandas("adopters")["habit_date"].dropna()
    assert len(habits) > 200 and (habits < "2004").mean() < 0.02


def test_few_players_seem_to_take_up_what_all_play_alike():
    many = [f"player {number}" for number in range(300)]
    table = simulate(steady, size=3000, players=lambda year: many)
    habits = trends(table, follow="position=e4 c5").to_pandas("adopters")["habit_date"]
    assert len(habits) == 300 and habits.notna().mean() < 0.03


def test_a_database_gives_what_the_files_give_on_any_number_of_threads():
    simulate(turning_in(2006)).to_csv("games.csv", index=False)
    of_files = trends("games.csv", where="date=2002..", period=2, threads=1)
    database = moveweave.open("games.csv").where("date=2002..")
    assert_same_tables(database.trends(keep_repeats=True, period=2, threads=2), of_files)
    assert turns(of_files) == [("2006..2007", True)]
    assert "When play changed" in of_files._repr_html_()
