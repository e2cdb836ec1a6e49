//! The part of the trends page on how good the moves of each period were.

use moveweave_analysis::MeanLosses;
use moveweave_analysis::trends::Trends;
use moveweave_numerics::IntervalEstimate;

use super::periods::{INTERVALS, time_axis};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{decimal, number, percent};
use crate::{Figure, PageSection, TextTable};

pub const TITLE: &str = "How good the moves were";

/// Adds the figures and the table of the periods that have evaluations, if there are any.
pub fn add_to(section: &mut PageSection, trends: &Trends) {
    let figure = |id,
                  title,
                  axis: &str,
                  measure: &dyn Fn(&MeanLosses) -> Option<IntervalEstimate>| {
        let periods = trends.calendar.periods.iter().zip(&trends.losses);
        let estimates = periods.filter_map(|(period, it)| Some((period.middle(), measure(it)?)));
        let plot = Plot::new(time_axis(&trends.calendar), PlotAxis::linear(axis).starting_at(0.0))
            .with([PlotSeries::estimates(title, 0, estimates)]);
        let caption = format!(
            "Periods are comparable only if the same engine and search size evaluated them. \
             {INTERVALS}"
        );
        Figure::plot(id, title, caption, plot)
    };
    section.add_figures([
        figure("trends-loss", "Average loss of a move", "Winning chance, %", &MeanLosses::loss),
        figure(
            "trends-loss-points",
            "Average loss in points",
            "Points",
            &MeanLosses::loss_in_points,
        ),
        figure("trends-agreement", "Agreement with the engine", "Share of the moves, %", &|it| {
            Some(it.agreement()?.map(|share| 100.0 * share))
        }),
    ]);
    section.text_table("The periods with evaluations", text_table(trends));
}

pub fn text_table(trends: &Trends) -> TextTable {
    let periods =
        trends.calendar.periods.iter().zip(&trends.losses).filter(|(_, it)| it.moves() > 0);
    let rows = periods.clone().map(|(period, it)| {
        [period.to_string(), number(it.moves()), decimal(it.loss().map(|loss| loss.value), 2)]
    });
    let losses = periods.map(|(_, losses)| losses);
    TextTable::new(&["Period", "Moves", "Average loss"], rows)
        .with_column(
            "In points",
            losses.clone().map(|it| Some(format!("{:.2}", it.loss_in_points()?.value))),
        )
        .with_column("Agreement", losses.map(|it| Some(percent(it.agreement()?.value))))
}
