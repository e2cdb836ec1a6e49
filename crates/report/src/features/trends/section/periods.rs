//! Words, axes and columns for periods, which the parts of the trends page share.

use moveweave_analysis::trends::{GamesByPeriod, OpeningSeries, Period, PeriodLength, Trends};
use moveweave_numerics::IntervalEstimate;

use crate::TextTable;
use crate::plot::{PlotAxis, PlotSeries};

pub const INTERVALS: &str = "Each period is drawn at its midpoint. Its 95% confidence interval \
    allows for one player's games being alike, and is left out if one \
    player has most of the games.";

/// Returns the word for a period in prose, such as `month` or `decade`.
pub fn noun(calendar: &GamesByPeriod) -> &'static str {
    match calendar.length {
        PeriodLength::Month => "month",
        PeriodLength::Years(1) => "year",
        PeriodLength::Years(10) => "decade",
        _ => "period",
    }
}

/// Returns the period that a change is measured from, unless that is the one right before.
pub fn gap_before(
    calendar: &GamesByPeriod,
    series: &OpeningSeries,
    index: usize,
) -> Option<Period> {
    let since = calendar.periods[series.in_period(index)?.change.as_ref()?.since];
    (calendar.periods[index].since(since) > 1).then_some(since)
}

/// Adds the columns `Change since`, for changes across a gap, and `Median level`.
pub fn with_gaps_and_levels(table: TextTable, trends: &Trends, periods: &[usize]) -> TextTable {
    let gap = |&period: &usize| gap_before(&trends.calendar, trends.main_series(), period);
    let level = |&period: &usize| trends.compositions[period].median_level;
    table
        .with_column("Change since", periods.iter().map(|period| Some(gap(period)?.to_string())))
        .with_column(
            "Median rating or rank",
            periods.iter().map(|period| Some(level(period)?.to_string())),
        )
}

pub fn time_axis(calendar: &GamesByPeriod) -> PlotAxis {
    if calendar.length == PeriodLength::Month { PlotAxis::months() } else { PlotAxis::years() }
}

/// Returns a series of estimates by period index, each drawn at the middle of its period.
pub fn estimates(
    name: impl Into<String>,
    style: usize,
    calendar: &GamesByPeriod,
    by_period: impl IntoIterator<Item = (usize, IntervalEstimate)>,
) -> PlotSeries {
    let by_time =
        by_period.into_iter().map(|(index, figure)| (calendar.periods[index].middle(), figure));
    PlotSeries::estimates(name, style, by_time)
}
