//! Each period's diversity and departure depth, and the periods that could not be measured.

use moveweave_analysis::trends::{PeriodLength, PeriodSeries, Trends};

use super::{INTERVALS, estimates, noun, time_axis, with_gaps};
use crate::lines::{kind_name, plural};
use crate::plot::{Axis, Plot};
use crate::words::{count, decimal, list, number, percent};
use crate::{Figure, Finding, PageSection, TextTable};

/// More sparse periods than these are not named one by one.
const SPARSE_NAMED: usize = 4;

pub fn left_out(trends: &Trends) -> Vec<Finding> {
    let calendar = &trends.calendar;
    let causes = [(calendar.undated, "without a date"), (calendar.too_coarse, "without a month")];
    let causes = causes.into_iter().filter(|&(games, _)| games > 0);
    let causes: Vec<_> =
        causes.map(|(games, cause)| format!("{} {cause}", count(games, "game"))).collect();
    let undated = (!causes.is_empty()).then(|| format!("Left out: {}.", list(&causes)));
    let gaps = [undated, sparse_periods(trends), periods_without_openings(trends)];
    gaps.into_iter().flatten().map(Finding::new).collect()
}

/// A game with a handicap has corner lines, but no opening.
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
    let course = trends.main_course();
    let places = (0..calendar.periods.len()).filter(|&place| course.in_period(place).is_none());
    let sizes: Vec<_> = places.clone().map(|place| calendar.games[place].len()).collect();
    let names: Vec<_> = places.map(|place| calendar.periods[place].to_string()).collect();
    let which = match &names[..] {
        [] => return None,
        [first, .., last] if names.len() > SPARSE_NAMED => {
            format!("{} between {first} and {last}", count(names.len(), noun(calendar)))
        }
        few => list(few),
    };

    let lack_lines = sizes.iter().any(|&games| games >= course.fewest_games);
    let longer = longer_period(calendar.length).filter(|_| names.len() > SPARSE_NAMED);
    let advice = longer
        .filter(|_| !lack_lines)
        .map(|longer| format!(" Longer periods, as with --period {longer}, take in more."));
    Some(format!(
        "Not measured, for having fewer than {}{}: {which}, with {} in all.{}",
        count(course.fewest_games, "game"),
        if lack_lines { format!(" with {}", plural(course.kind)) } else { String::new() },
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
    for course in trends.courses.iter().filter(|course| course.measures.len() > 1) {
        section.figure(diversity_figure(trends, course));
        section.figure(departure_figure(trends, course));
    }
}

fn diversity_figure(trends: &Trends, course: &PeriodSeries) -> Figure {
    let lines = plural(course.kind);
    let values = course.measures.iter().map(|measures| (measures.period, measures.diversity));
    let series = estimates("Diversity", 0, &trends.calendar, values).unlisted();
    let y = Axis::linear(format!("Effective number of {lines}")).starting_at(0.0);
    let caption = format!(
        "Exp of the entropy of their first {} plies, in samples of {}. {INTERVALS}",
        course.diversity_depth,
        count(course.sample_size, "game"),
    );
    Figure::plot(
        format!("trends-diversity-{}", kind_name(course.kind)),
        format!("How varied the {lines} were"),
        caption,
        Plot::new(time_axis(&trends.calendar), y).with([series]),
    )
}

fn departure_figure(trends: &Trends, course: &PeriodSeries) -> Figure {
    let measures = course.measures.iter();
    let values = measures.filter_map(|measures| Some((measures.period, measures.departure_depth?)));
    let series = estimates("Departure depth", 0, &trends.calendar, values).unlisted();
    let caption = format!(
        "The mean first ply whose position is in none of {} from the {} before. It falls when \
         players repeat less of them. A novelty must be new to all earlier games, and so comes \
         later. {INTERVALS}",
        count(course.reference_size(), "game"),
        count(course.reference_periods, &format!("measured {}", noun(&trends.calendar))),
    );
    Figure::plot(
        format!("trends-novelty-{}", kind_name(course.kind)),
        format!("How soon the {} left a sample of earlier games", plural(course.kind)),
        caption,
        Plot::new(time_axis(&trends.calendar), Axis::linear("Departure depth, plies"))
            .with([series]),
    )
}

/// The last few measured periods, with their make-up beside them.
pub fn periods_grid(trends: &Trends, most: usize) -> TextTable {
    let measures = &trends.main_course().measures;
    let measures = &measures[measures.len().saturating_sub(most)..];
    let rows = measures.iter().map(|main| {
        let openings = trends.openings().in_period(main.period);
        [
            trends.calendar.periods[main.period].to_string(),
            number(trends.calendar.games[main.period].len()),
            decimal(openings.map(|openings| openings.diversity.value), 1),
            decimal(openings.and_then(|openings| Some(openings.departure_depth?.value)), 2),
            decimal(main.change.as_ref().map(|change| change.divergence.excess.value), 3),
            number(trends.make_up[main.period].players),
            percent(trends.make_up[main.period].newcomers.value()),
        ]
    });
    let levels = measures.iter().map(|main| trends.make_up[main.period].median_level);
    let heads =
        ["Period", "Games", "Diversity", "Departure depth", "Change", "Players", "Newcomers"];
    with_gaps(TextTable::new(&heads, rows), trends, measures.iter().map(|main| main.period))
        .with_column("Median level", levels.map(|level| level.map(|level| level.to_string())))
}
