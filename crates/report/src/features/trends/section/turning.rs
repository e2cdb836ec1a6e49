//! The change of each period, and the turning points.

use moveweave_analysis::trends::{
    FEWEST_PERIODS, PeriodSeries, TIMES_THE_USUAL, Trends, TurningPoint, USUAL_REACH,
};
use moveweave_openings::LineKind;

use super::{INTERVALS, estimates, gap_before, noun, time_axis};
use crate::lines::{kind_name, plural};
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, decimal, number};
use crate::{Figure, Finding, PageSection, TextTable};

pub fn findings(trends: &Trends) -> Vec<Finding> {
    if trends.turning_points.is_empty() {
        return vec![Finding::new(no_turning_point(trends))];
    }
    let points = trends.clearest_first().into_iter().enumerate();
    let findings = points.map(|(place, (point, _))| {
        let headline = (place == 0).then(|| headline(trends, point));
        Finding::new(turning_point(trends, point))
            .headlined(headline)
            .shown_in(figure_id(point.kind))
    });
    findings.collect()
}

fn headline(trends: &Trends, point: &TurningPoint) -> String {
    let cause = match point.holds() {
        Some(true) => ", also among the same players",
        Some(false) => ", but mostly because other players came",
        None => ", perhaps only because other players came",
    };
    let lines = if point.kind.corner.is_some() { "joseki" } else { "openings" };
    let margin = if point.is_marginal() { " It is only marginal." } else { "" };
    format!("The clearest change in the {lines} came {}{cause}.{margin}", when(trends, point))
}

fn when(trends: &Trends, point: &TurningPoint) -> String {
    let since = trends.calendar.periods[point.since];
    let period = trends.calendar.periods[point.period];
    match period.since(since) {
        1 => format!("in {period}"),
        _ => format!("between {since} and {period}"),
    }
}

fn figure_id(kind: LineKind) -> String {
    format!("trends-change-{}", kind_name(kind))
}

fn no_turning_point(trends: &Trends) -> String {
    let course = trends.main_course();
    let noun = noun(&trends.calendar);
    let measured = course.measures.len();
    match course.median_change(&trends.calendar) {
        Some(usual) if measured >= FEWEST_PERIODS => format!(
            "No turning point stands out in {}: the {} change by about {:.3} bits a {noun}, and \
             no {noun} is both beyond chance and {TIMES_THE_USUAL} times the usual.",
            count(measured, noun),
            plural(course.kind),
            usual,
        ),
        _ => format!(
            "Too few games for a turning point: that takes {FEWEST_PERIODS} {noun}s with {} \
             each, and there {} {measured}.",
            count(course.fewest_games, "game"),
            if measured == 1 { "is" } else { "are" },
        ),
    }
}

fn turning_point(trends: &Trends, point: &TurningPoint) -> String {
    let when = when(trends, point);
    let size = format!(
        "the {} changed by {:.3} bits{}, where {:.3} is usual (p ≤ {:.3})",
        plural(point.kind),
        point.change.value,
        match point.change {
            change if change.has_interval() =>
                format!(" ({:.3} to {:.3})", change.low.max(0.0), change.high),
            _ => String::new(),
        },
        point.usual,
        point.p_value,
    );
    let event = match (point.is_marginal(), point.holds()) {
        (true, _) => "There is a marginal turning point",
        (false, Some(true)) => "Play turned",
        (false, _) => "The games shifted",
    };

    let steady = decimal(point.steady.map(|steady| steady.change.value.max(0.0)), 3);
    let who = format!("players who are in both {}s", noun(&trends.calendar));
    let cause = match point.holds() {
        Some(true) => format!("The {who} changed too, by {steady}"),
        Some(false) => format!(
            "The {who} changed by only {steady}, so it is mostly a change of whose games these are"
        ),
        None => {
            format!("Too few games are between {who} to tell a change of play from one of sources")
        }
    };
    format!("{event} {when}: {size}. {cause}.")
}

pub fn add_to(section: &mut PageSection, trends: &Trends) {
    for course in trends.courses.iter().rev() {
        section.figure(change_figure(trends, course));
    }
    section.grid("Turning points", grid(trends));
    if trends.corners().is_some() && !trends.turning_points.is_empty() {
        section.text("Peaks of both kinds of line in neighbouring periods are one turning point.");
    }
    if !trends.turning_points.is_empty() {
        section.text(
            "A database changes its sources over the years, and that looks like a change of play. \
             So each change is measured again on the steady players, who are in both periods, each \
             against their own games. It holds if they show at least half of it. A point is \
             marginal if the interval of its change reaches below the bar.",
        );
    }
}

fn change_figure(trends: &Trends, course: &PeriodSeries) -> Figure {
    let calendar = &trends.calendar;
    let noun = noun(calendar);
    let changes = course.measures.iter();
    let changes = changes.filter_map(|measures| Some((measures.period, measures.change.as_ref()?)));
    let points = trends.turning_points.iter().map(|(point, _)| point);
    let points: Vec<_> = points.filter(|point| point.kind == course.kind).collect();

    // A change across a gap would dwarf the rest.
    let is_single_step = |period| gap_before(calendar, course, period).is_none();
    let is_turn = |period| points.iter().any(|point| point.period == period);
    let others = changes.filter(|&(period, _)| is_single_step(period) && !is_turn(period));
    let others = others.map(|(period, change)| (period, change.divergence.excess));
    let steady = points.iter().filter_map(|point| Some((point.period, point.steady?.change)));
    let steady = steady.map(|(period, change)| (calendar.periods[period].middle(), change.value));
    let bar = course.usual_changes(calendar).into_iter();
    let bar = bar.filter(|&(period, _)| is_single_step(period) || is_turn(period));
    let bar =
        bar.map(|(period, usual)| (calendar.periods[period].middle(), TIMES_THE_USUAL * usual));

    let name = match points[..] {
        [only] => format!("Turning point, {}", calendar.periods[only.period]),
        _ => "Turning point".into(),
    };
    let plot = Plot::new(time_axis(calendar), Axis::linear("Change, bits")).with([
        estimates("Change", 0, calendar, others),
        estimates(name, 1, calendar, points.iter().map(|at| (at.period, at.change))).marker(4),
        Series::points("Its steady players", 2, steady),
        Series::guide(format!("{TIMES_THE_USUAL} times the usual"), bar),
    ]);
    let caption = format!(
        "The Jensen-Shannon divergence of each {noun}'s {} from those of the {noun} before, less \
         its mean with their games shuffled. After a gap it is drawn only for a turning point. The \
         usual change is the median of all, or of the {USUAL_REACH} on each side if that is more. \
         {INTERVALS}",
        measured_part(course.kind),
    );
    let id = figure_id(course.kind);
    Figure::plot(id, format!("How much the {} changed", plural(course.kind)), caption, plot)
}

fn measured_part(kind: LineKind) -> &'static str {
    if kind.corner.is_some() {
        "first three moves in each corner"
    } else {
        "common opening positions"
    }
}

fn grid(trends: &Trends) -> TextTable {
    let points = trends.clearest_first();
    let rows = points.iter().map(|(point, _)| {
        let make_up = &trends.make_up;
        let holds = match point.holds() {
            Some(true) => "yes",
            Some(false) => "no",
            None => "too few to tell",
        };
        [
            trends.calendar.periods[point.period].to_string(),
            plural(point.kind).into(),
            format!("{:.3}", point.change.value),
            format!("{:.3}", point.usual),
            decimal(point.steady.map(|steady| steady.change.value), 3),
            holds.into(),
            format!(
                "{} to {}",
                number(make_up[point.since].players),
                number(make_up[point.period].players)
            ),
        ]
    });
    TextTable::new(&["Period", "In", "Change", "Usual", "Steady players", "Holds", "Players"], rows)
        .with_column(
            "Marginal",
            points.iter().map(|(point, _)| point.is_marginal().then(|| "yes".into())),
        )
}
