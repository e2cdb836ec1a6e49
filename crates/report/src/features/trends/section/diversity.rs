//! The part of the trends page on each period's diversity, departure depth, or lack of games.

use moveweave_analysis::trends::{OpeningSeries, PeriodLength, Trends};

use super::periods::{INTERVALS, estimates, noun, time_axis, with_gaps_and_levels};
use crate::lines::{kind_name, plural};
use crate::plot::{Plot, PlotAxis};
use crate::words::{count, decimal, list, number, percent};
use crate::{Figure, PageSection, ReportFinding, TextTable};

/// The most periods with too few games that a finding names one by one.
const SPARSE_NAMED: usize = 4;

pub fn left_out(trends: &Trends) -> Vec<ReportFinding> {
    let calendar = &trends.calendar;
    let causes = [(calendar.undated, "without a date"), (calendar.too_coarse, "without a month")];
    let causes = causes.into_iter().filter(|&(games, _)| games > 0);
    let causes: Vec<_> =
        causes.map(|(games, cause)| format!("{} {cause}", count(games, "game"))).collect();
    let undated = (!causes.is_empty()).then(|| format!("Left out: {}.", list(&causes)));
    let gaps = [undated, sparse_periods(trends), periods_without_openings(trends)];
    gaps.into_iter().flatten().map(ReportFinding::new).collect()
}

/// Reports periods in which only corners were measured, as handicap games have no opening.
fn periods_without_openings(trends: &Trends) -> Option<String> {
    let openings = trends.openings();
    let measured = trends.corners()?.measures.iter();
    let periods = measured.filter(|corners| openings.in_period(corners.period).is_none()).count();
    (periods > 0).then(|| {
        format!(
            "Only the corner lines are measured in {}, where fewer than {} start on an empty \
             board.",
            count(periods, noun(&trends.calendar)),
            count(openings.fewest_games, "game"),
        )
    })
}

fn sparse_periods(trends: &Trends) -> Option<String> {
    let calendar = &trends.calendar;
    let series = trends.main_series();
    let indexes = (0..calendar.periods.len()).filter(|&index| series.in_period(index).is_none());
    let sizes: Vec<_> = indexes.clone().map(|index| calendar.games[index].len()).collect();
    let names: Vec<_> = indexes.map(|index| calendar.periods[index].to_string()).collect();
    let which = match &names[..] {
        [] => return None,
        [first, .., last] if names.len() > SPARSE_NAMED => {
            format!("{} between {first} and {last}", count(names.len(), noun(calendar)))
        }
        few => list(few),
    };

    let lack_lines = sizes.iter().any(|&games| games >= series.fewest_games);
    let longer = longer_period(calendar.length).filter(|_| names.len() > SPARSE_NAMED);
    let advice = longer
        .filter(|_| !lack_lines)
        .map(|longer| format!(" Longer periods, such as --period {longer}, include more games."));
    Some(format!(
        "Not measured, because of having fewer than {}{}: {which}, with {} in all.{}",
        count(series.fewest_games, "game"),
        if lack_lines { format!(" with {}", plural(series.kind)) } else { String::new() },
        count(sizes.iter().sum::<usize>(), "game"),
        advice.unwrap_or_default(),
    ))
}

fn longer_period(length: PeriodLength) -> Option<&'static str> {
    match length {
        PeriodLength::Month => Some("year"),
        PeriodLength::Years(..10) => Some("10"),
        PeriodLength::Years(10..25) => Some("25"),
        _ => None,
    }
}

pub fn add_to(section: &mut PageSection, trends: &Trends) {
    for series in trends.all_series.iter().filter(|series| series.measures.len() > 1) {
        section.figure(diversity_figure(trends, series));
        section.figure(departure_figure(trends, series));
    }
}

fn diversity_figure(trends: &Trends, series: &OpeningSeries) -> Figure {
    let lines = plural(series.kind);
    let values = series.measures.iter().map(|measures| (measures.period, measures.diversity));
    let points = estimates("Diversity", 0, &trends.calendar, values);
    let y = PlotAxis::linear(format!("Effective number of {lines}")).starting_at(0.0);
    let caption = format!(
        "The effective number is the exponential of the entropy of the first {} plies, in samples \
         of {}. {INTERVALS}",
        series.diversity_depth,
        count(series.sample_size, "game"),
    );
    Figure::plot(
        format!("trends-diversity-{}", kind_name(series.kind)),
        format!("How varied the {lines} were"),
        caption,
        Plot::new(time_axis(&trends.calendar), y).with([points]),
    )
}

fn departure_figure(trends: &Trends, series: &OpeningSeries) -> Figure {
    let measures = series.measures.iter();
    let values = measures.filter_map(|measures| Some((measures.period, measures.departure_depth?)));
    let points = estimates("Departure depth", 0, &trends.calendar, values);
    let caption = format!(
        "The departure depth is the average ply at which a game first reaches a position that is \
         in none of {} from the {} before. It falls when players follow those games less. A \
         novelty must be new to all earlier games, and so comes later. {INTERVALS}",
        count(series.reference_size(), "game"),
        count(series.reference_periods, &format!("measured {}", noun(&trends.calendar))),
    );
    Figure::plot(
        format!("trends-novelty-{}", kind_name(series.kind)),
        format!("How soon the {} left a sample of earlier games", plural(series.kind)),
        caption,
        Plot::new(time_axis(&trends.calendar), PlotAxis::linear("Departure depth, plies"))
            .with([points]),
    )
}

/// Returns a table of the last `most` measured periods, with their measures and players.
pub fn periods_text_table(trends: &Trends, most: usize) -> TextTable {
    let measures = &trends.main_series().measures;
    let measures = &measures[measures.len().saturating_sub(most)..];
    let rows = measures.iter().map(|main| {
        let openings = trends.openings().in_period(main.period);
        [
            trends.calendar.periods[main.period].to_string(),
            number(trends.calendar.games[main.period].len()),
            decimal(openings.map(|openings| openings.diversity.value), 1),
            decimal(openings.and_then(|openings| Some(openings.departure_depth?.value)), 2),
            decimal(main.change.as_ref().map(|change| change.divergence.excess.value), 3),
            number(trends.compositions[main.period].players),
            percent(trends.compositions[main.period].newcomers.value()),
        ]
    });
    let periods: Vec<_> = measures.iter().map(|main| main.period).collect();
    let heads =
        ["Period", "Games", "Diversity", "Departure depth", "Change", "Players", "Newcomers"];
    with_gaps_and_levels(TextTable::new(&heads, rows), trends, &periods)
}
