//! Whose games each period has.

use moveweave_analysis::trends::{Composition, Trends};

use super::{noun, time_axis, with_gaps};
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, decimal, number, percent, shortened};
use crate::{Figure, PageSection, TextTable};

const PERIODS_LISTED: usize = 120;

pub fn add_to(section: &mut PageSection, trends: &Trends) {
    if trends.calendar.periods.len() > 1 {
        section.figure(sizes_figure(trends));
        section.figure(sources_figure(trends));
    }

    let places = shown_periods(trends);
    let listed = &places[places.len().saturating_sub(PERIODS_LISTED)..];
    let title = match listed.len() < places.len() {
        true => format!("The last {}", count(listed.len(), noun(&trends.calendar))),
        false => format!("Each {}", noun(&trends.calendar)),
    };
    section.grid(title, grid(trends, listed));
}

/// The measured ones, if there are enough to make a course.
fn shown_periods(trends: &Trends) -> Vec<usize> {
    match &trends.main_course().measures[..] {
        [] | [_] => (0..trends.calendar.periods.len()).collect(),
        measures => measures.iter().map(|measures| measures.period).collect(),
    }
}

fn series(trends: &Trends, name: &str, style: usize, value: impl Fn(usize) -> f64) -> Series {
    let places = shown_periods(trends).into_iter();
    Series::points(
        name,
        style,
        places.map(|place| (trends.calendar.periods[place].middle(), value(place))),
    )
}

fn sizes_figure(trends: &Trends) -> Figure {
    let make_up = &trends.make_up;
    let plot = Plot::new(time_axis(&trends.calendar), Axis::log("Number")).with([
        series(trends, "Games", 0, |place| trends.calendar.games[place].len() as f64),
        series(trends, "Players", 1, |place| make_up[place].players as f64),
        series(trends, "Effective players", 2, |place| make_up[place].effective_players),
    ]);
    let caption = "So many equally busy players would weigh as the real ones do. Where they are \
                   few, a change may be one account's.";
    Figure::plot("trends-sizes", "Games, players and effective players", caption, plot)
}

fn sources_figure(trends: &Trends) -> Figure {
    let make_up = &trends.make_up;
    let main_event =
        |period: &Composition| period.main_event.as_ref().map(|(_, share)| share.value());
    let handicap = make_up.iter().any(|period| period.handicap.count > 0).then(|| {
        series(trends, "With a handicap", 2, |place| 100.0 * make_up[place].handicap.value())
    });
    let y = Axis::linear("Share of the games, %").starting_at(0.0);
    let plot = Plot::new(time_axis(&trends.calendar), y)
        .with([
            series(trends, "Of newcomers", 0, |place| 100.0 * make_up[place].newcomers.value()),
            series(trends, "Of the main event", 1, |place| {
                100.0 * main_event(&make_up[place]).unwrap_or(f64::NAN)
            }),
        ])
        .with(handicap);
    let caption = format!(
        "A newcomer has no game in the {} before, and counts for half of a game. A jump at a \
         turning point speaks for a change of sources.",
        noun(&trends.calendar)
    );
    Figure::plot("trends-sources", "Where the games come from", caption, plot)
}

fn grid(trends: &Trends, places: &[usize]) -> TextTable {
    let make_ups = places.iter().map(|&place| &trends.make_up[place]);
    let rows = places.iter().zip(make_ups.clone()).map(|(&place, make_up)| {
        let change = trends.main_course().in_period(place).and_then(|main| main.change.as_ref());
        [
            trends.calendar.periods[place].to_string(),
            number(trends.calendar.games[place].len()),
            decimal(change.map(|change| change.divergence.excess.value), 3),
            decimal(change.and_then(|change| Some(change.steady?.change.value)), 3),
            number(make_up.players),
            percent(make_up.newcomers.value()),
            number(make_up.events),
        ]
    });
    let levels =
        make_ups.clone().map(|make_up| make_up.median_level.map(|level| level.to_string()));
    let events = make_ups.map(|make_up| {
        let (name, share) = make_up.main_event.as_ref()?;
        Some(format!("{} ({})", shortened(name, 40), percent(share.value())))
    });
    let heads =
        ["Period", "Games", "Change", "Of steady players", "Players", "Newcomers", "Events"];
    with_gaps(TextTable::new(&heads, rows), trends, places.iter().copied())
        .with_column("Median level", levels)
        .with_column("Main event", events)
}
