//! Checks the trends of games in which a change was planted.

use moveweave_analysis::trends::PeriodLength;
use moveweave_test_support::population::Population;
use moveweave_test_support::{assert_near, pgn};

use crate::plans::{analyses_of, findings};

#[test]
fn a_turn_that_takes_two_years_is_dated_by_the_first() {
    // The share of 1.d4 is 10%, then 49% in 2004, and 90% from 2005 on: the second step is larger.
    let game = |year: usize, number: usize| {
        let percent = [10, 49, 90][year.clamp(2003, 2005) - 2003];
        let first = if number % 100 < percent { "d4" } else { "e4" };
        let [white, black] = ["W", "B"].map(|side| format!("{side}{number}"));
        let tags = [("Date", &year.to_string()), ("White", &white), ("Black", &black)];
        pgn(&tags.map(|(key, value)| (key, value.as_str())), &format!("1. {first} e6"))
    };
    let games = (2000..2009).flat_map(|year| (0..300).map(move |number| game(year, number)));
    let trends = findings(&analyses_of(&String::from_iter(games)), None, &[]).trends;
    let periods = trends
        .turning_points
        .iter()
        .map(|(point, _)| trends.calendar.periods[point.period].to_string());
    assert_eq!(Vec::from_iter(periods), ["2004"]);
}

#[test]
fn leaders_and_first_uses_do_not_depend_on_the_period() {
    let games = analyses_of(&Population::new(60, 6000, 3).pgn);
    let by = |length| {
        let followed = findings(&games, Some(length), &["position=b3"]).followed.remove(0);
        let leaders = followed.leaders().into_iter().map(|(leader, _)| leader.player);
        let first_users = followed.first_uses.iter().map(|first| first.player);
        (Vec::from_iter(leaders.take(10)), Vec::from_iter(first_users), followed.adopters.clone())
    };
    let by_year = by(PeriodLength::Years(1));
    assert_eq!([by_year.0.len(), by_year.1.len()], [10, 10]);
    assert_eq!(by(PeriodLength::Month), by_year);
    assert_eq!(by(PeriodLength::Years(2)), by_year);
}

#[test]
fn a_peak_and_a_handful_of_uses_get_no_curve() {
    let midpoint = |percents: &[usize], games_a_year: usize| {
        let mut text = String::new();
        for (year, percent) in (2000..).zip(percents) {
            for round in 0..games_a_year {
                let first = if 100 * round < percent * games_a_year { "d4" } else { "e4" };
                text += &pgn(&[("Date", &year.to_string()), ("Round", &round.to_string())], first);
            }
        }
        let found = findings(&analyses_of(&text), None, &["position=d4"]);
        found.followed[0].curve.fit.ok().map(|fit| fit.midpoint.value)
    };
    let rise = [[5; 10], [45; 10]].concat();
    assert_near(midpoint(&rise, 400).unwrap(), 2010.0, 0.3);
    assert_eq!(midpoint(&[&rise[..], &[25]].concat(), 400), None);
    assert_eq!(midpoint(&[0, 0, 0, 0, 30, 30, 30, 30], 30), None);
}
