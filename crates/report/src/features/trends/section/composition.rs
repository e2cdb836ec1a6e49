//! The part of the trends page on each period's players and events.

use moveweave_analysis::trends::{PeriodPlayersAndEvents, Trends};

use super::periods::{noun, time_axis, with_gaps_and_levels};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{count, decimal, number, percent, shortened};
use crate::{Figure, PageSection, TextTable};

const PERIODS_LISTED: usize = 120;

pub fn add_to(section: &mut PageSection, trends: &Trends) {
    if trends.calendar.periods.len() > 1 {
        section.figure(sizes_figure(trends));
        section.figure(sources_figure(trends));
    }

    let indexes = shown_periods(trends);
    let listed = &indexes[indexes.len().saturating_sub(PERIODS_LISTED)..];
    let title = match listed.len() < indexes.len() {
        true => format!("The last {}", count(listed.len(), noun(&trends.calendar))),
        false => format!("Each {}", noun(&trends.calendar)),
    };
    section.text_table(title, text_table(trends, listed));
}

/// Returns the indexes of the measured periods, or of all periods if under two were measured.
fn shown_periods(trends: &Trends) -> Vec<usize> {
    match &trends.main_series().measures[..] {
        [] | [_] => (0..trends.calendar.periods.len()).collect(),
        measures => measures.iter().map(|measures| measures.period).collect(),
    }
}

fn series(trends: &Trends, name: &str, style: usize, value: impl Fn(usize) -> f64) -> PlotSeries {
    let indexes = shown_periods(trends).into_iter();
    let points = indexes.map(|index| (trends.calendar.periods[index].middle(), value(index)));
    PlotSeries::points(name, style, points)
}

fn sizes_figure(trends: &Trends) -> Figure {
    let composition = &trends.compositions;
    let plot = Plot::new(time_axis(&trends.calendar), PlotAxis::log("Number")).with([
        series(trends, "Games", 0, |index| trends.calendar.games[index].len() as f64),
        series(trends, "Players", 1, |index| composition[index].players as f64),
        series(trends, "Effective players", 2, |index| composition[index].effective_players),
    ]);
    let caption = "The effective number is how many equally active players would carry the same \
        weight as the real ones. Where it is low, a change may be due to one account.";
    Figure::plot("trends-sizes", "Games, players and effective players", caption, plot)
}

fn sources_figure(trends: &Trends) -> Figure {
    let composition = &trends.compositions;
    let main_event = |period: &PeriodPlayersAndEvents| {
        period.main_event.as_ref().map(|(_, share)| share.value())
    };
    let handicap = composition.iter().any(|period| period.handicap.count > 0).then(|| {
        series(trends, "With a handicap", 2, |index| 100.0 * composition[index].handicap.value())
    });
    let y = PlotAxis::linear("Share of the games, %").starting_at(0.0);
    let plot = Plot::new(time_axis(&trends.calendar), y)
        .with([
            series(trends, "By newcomers", 0, |index| 100.0 * composition[index].newcomers.value()),
            series(trends, "From the main event", 1, |index| {
                100.0 * main_event(&composition[index]).unwrap_or(f64::NAN)
            }),
        ])
        .with(handicap);
    let caption = format!(
        "A newcomer is a player with no game in the {} before, and each player counts for half of \
         a game. A jump at a turning point suggests a change of sources.",
        noun(&trends.calendar)
    );
    Figure::plot("trends-sources", "Where the games come from", caption, plot)
}

fn text_table(trends: &Trends, indexes: &[usize]) -> TextTable {
    let compositions = indexes.iter().map(|&index| &trends.compositions[index]);
    let rows = indexes.iter().zip(compositions.clone()).map(|(&index, composition)| {
        let change = trends.main_series().in_period(index).and_then(|main| main.change.as_ref());
        [
            trends.calendar.periods[index].to_string(),
            number(trends.calendar.games[index].len()),
            decimal(change.map(|change| change.divergence.excess.value), 3),
            decimal(change.and_then(|change| Some(change.steady?.change.value)), 3),
            number(composition.players),
            percent(composition.newcomers.value()),
            number(composition.events),
        ]
    });
    let events = compositions.map(|composition| {
        let (name, share) = composition.main_event.as_ref()?;
        Some(format!("{} ({})", shortened(name, 40), percent(share.value())))
    });
    let heads =
        ["Period", "Games", "Change", "Among steady players", "Players", "Newcomers", "Events"];
    with_gaps_and_levels(TextTable::new(&heads, rows), trends, indexes)
        .with_column("Main event", events)
}
