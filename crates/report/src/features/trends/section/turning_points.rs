//! The part of the trends page on how much each period changed, and on the turning points.

use moveweave_analysis::trends::{
    DetectedTurningPoint, FEWEST_PERIODS, OpeningSeries, TURNING_POINT_FACTOR, Trends,
    USUAL_CHANGE_WINDOW,
};
use moveweave_openings::OpeningLineKind;

use super::periods::{INTERVALS, estimates, gap_before, noun, time_axis};
use crate::lines::{kind_name, plural};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{count, decimal, number};
use crate::{Figure, PageSection, ReportFinding, TextTable};

pub fn findings(trends: &Trends) -> Vec<ReportFinding> {
    if trends.turning_points.is_empty() {
        return vec![ReportFinding::new(no_turning_point(trends))];
    }
    let points = trends.clearest_first().into_iter().enumerate();
    let findings = points.map(|(index, (point, _))| {
        let headline = (index == 0).then(|| headline(trends, point));
        ReportFinding::new(turning_point(trends, point))
            .with_headline(headline)
            .shown_in(figure_id(point.kind))
    });
    findings.collect()
}

fn headline(trends: &Trends, point: &DetectedTurningPoint) -> String {
    let cause = match point.holds() {
        Some(true) => ", also among the same players",
        Some(false) => ", but mostly because the players changed",
        None => ", perhaps only because the players changed",
    };
    let lines = if point.kind.corner.is_some() { "joseki" } else { "openings" };
    let margin = if point.is_marginal() { " The evidence is marginal." } else { "" };
    format!("The clearest change in the {lines} came {}{cause}.{margin}", when(trends, point))
}

fn when(trends: &Trends, point: &DetectedTurningPoint) -> String {
    let since = trends.calendar.periods[point.since];
    let period = trends.calendar.periods[point.period];
    match period.since(since) {
        1 => format!("in {period}"),
        _ => format!("between {since} and {period}"),
    }
}

fn figure_id(kind: OpeningLineKind) -> String {
    format!("trends-change-{}", kind_name(kind))
}

fn no_turning_point(trends: &Trends) -> String {
    let series = trends.main_series();
    let noun = noun(&trends.calendar);
    let measured = series.measures.len();
    match series.median_change(&trends.calendar) {
        Some(usual) if measured >= FEWEST_PERIODS => format!(
            "No turning point stands out in {}. The {} change by about {:.3} bits a {noun}, and no \
             {noun} has a significant change of {TURNING_POINT_FACTOR} times the usual size.",
            count(measured, noun),
            plural(series.kind),
            usual,
        ),
        _ => format!(
            "Too few games to find a turning point: that needs {FEWEST_PERIODS} {noun}s with {} \
             each, and there {} {measured}.",
            count(series.fewest_games, "game"),
            if measured == 1 { "is" } else { "are" },
        ),
    }
}

fn turning_point(trends: &Trends, point: &DetectedTurningPoint) -> String {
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
        (false, Some(true)) => "Play changed",
        (false, _) => "The games shifted",
    };

    let steady = decimal(point.steady.map(|steady| steady.change.value.max(0.0)), 3);
    let who = format!("players active in both {}s", noun(&trends.calendar));
    let cause = match point.holds() {
        Some(true) => format!("The {who} changed too, by {steady} bits"),
        Some(false) => format!(
            "The {who} changed by only {steady} bits, so the main cause is a different set of \
             players"
        ),
        None => {
            format!(
                "There are too few games between {who} to tell whether play changed or the sources \
                 did"
            )
        }
    };
    format!("{event} {when}: {size}. {cause}.")
}

pub fn add_to(section: &mut PageSection, trends: &Trends) {
    section.add_figures(trends.all_series.iter().rev().map(|series| change_figure(trends, series)));
    section.text_table("Turning points", text_table(trends));
    if trends.corners().is_some() && !trends.turning_points.is_empty() {
        section.text(
            "Peaks in the openings and in the corner lines count as one turning point if they are \
             in neighbouring periods.",
        );
    }
    if !trends.turning_points.is_empty() {
        section.text(
            "A database's sources change over the years, which can look like a change in play. \
             Each change is therefore measured again on the steady players, who are active in both \
             periods, by comparing each with their own games. The change holds if they show at \
             least half of it. A turning point is marginal if its confidence interval reaches \
             below the threshold.",
        );
    }
}

fn change_figure(trends: &Trends, series: &OpeningSeries) -> Figure {
    let calendar = &trends.calendar;
    let noun = noun(calendar);
    let changes = series.measures.iter();
    let changes = changes.filter_map(|measures| Some((measures.period, measures.change.as_ref()?)));
    let points = trends.turning_points.iter().map(|(point, _)| point);
    let points: Vec<_> = points.filter(|point| point.kind == series.kind).collect();

    // A change across a gap would dwarf the rest.
    let is_single_step = |period| gap_before(calendar, series, period).is_none();
    let is_turn = |period| points.iter().any(|point| point.period == period);
    let others = changes.filter(|&(period, _)| is_single_step(period) && !is_turn(period));
    let others = others.map(|(period, change)| (period, change.divergence.excess));
    let steady = points.iter().filter_map(|point| Some((point.period, point.steady?.change)));
    let steady = steady.map(|(period, change)| (calendar.periods[period].middle(), change.value));
    let threshold = series.usual_changes(calendar).into_iter();
    let threshold = threshold.filter(|&(period, _)| is_single_step(period) || is_turn(period));
    let threshold = threshold
        .map(|(period, usual)| (calendar.periods[period].middle(), TURNING_POINT_FACTOR * usual));

    let name = match points[..] {
        [only] => format!("Turning point, {}", calendar.periods[only.period]),
        _ => "Turning point".into(),
    };
    let plot = Plot::new(time_axis(calendar), PlotAxis::linear("Change, bits")).with([
        estimates("Change", 0, calendar, others),
        estimates(name, 1, calendar, points.iter().map(|at| (at.period, at.change))).marker(4),
        PlotSeries::points("Among steady players", 2, steady),
        PlotSeries::guide(format!("{TURNING_POINT_FACTOR} times the usual"), threshold),
    ]);
    let measured_part = match series.kind.corner {
        Some(_) => "first three moves in each corner",
        None => "common opening positions",
    };
    let caption = format!(
        "The change is the Jensen-Shannon divergence between each {noun}'s {measured_part} and \
         those of the {noun} before, minus its average when their games are shuffled. After a gap, \
         it is drawn only for a turning point. The usual change is the median of all changes, or \
         of the {USUAL_CHANGE_WINDOW} on each side if that is larger. {INTERVALS}"
    );
    let id = figure_id(series.kind);
    Figure::plot(id, format!("How much the {} changed", plural(series.kind)), caption, plot)
}

fn text_table(trends: &Trends) -> TextTable {
    let points = trends.clearest_first();
    let rows = points.iter().map(|(point, _)| {
        let composition = &trends.compositions;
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
                number(composition[point.since].players),
                number(composition[point.period].players)
            ),
        ]
    });
    let marginal = points.iter().map(|(point, _)| point.is_marginal().then(|| "yes".into()));
    TextTable::new(&["Period", "In", "Change", "Usual", "Steady players", "Holds", "Players"], rows)
        .with_column("Marginal", marginal)
}
