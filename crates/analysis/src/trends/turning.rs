//! The periods in which play changed far more than it usually does.

use std::ops::Range;

use moveweave_numerics::IntervalEstimate;
use moveweave_openings::OpeningLineKind;

use crate::trends::series::{PeriodOpeningChange, SHUFFLES};
use crate::trends::{GamesByPeriod, OpeningSeries, SamePlayersOpeningChange};

/// The accepted chance that games with shuffled dates show a turning point anywhere.
const SIGNIFICANCE_LEVEL: f64 = 0.01;
pub const TURNING_POINT_FACTOR: f64 = 3.0;
/// The number of changes on each side of a period from which its usual change is taken.
pub const USUAL_CHANGE_WINDOW: usize = 10;
/// The number of periods on each side of a turning point in which shifted lines are sought.
const SPAN_PERIODS: u32 = 5;

#[derive(Debug, Clone)]
pub struct DetectedTurningPoint {
    /// The index of the period in the calendar.
    pub period: usize,
    /// The index of the previous measured period in the calendar.
    pub since: usize,
    /// The kind of line that shows the change most clearly.
    pub kind: OpeningLineKind,
    pub change: IntervalEstimate,
    /// The largest change that the usual pace would give in the same time.
    pub usual: f64,
    /// The chance that shuffled games give so clear a change in any period.
    pub p_value: f64,
    pub(crate) z: f64,
    pub steady: Option<SamePlayersOpeningChange>,
}

/// A run of periods whose changes are about as large as the largest among them.
struct OpeningChangePeak {
    /// The first of the periods, in which play began to turn.
    start: DetectedTurningPoint,
    /// The calendar index of the period with the largest change.
    top: usize,
}

/// The change into one period, and the time that it took.
struct TimedPeriodChange<'a> {
    period: usize,
    change: &'a PeriodOpeningChange,
    /// The number of periods that the change took, which is more than 1 across a gap.
    periods: f64,
}

impl TimedPeriodChange<'_> {
    /// Returns the change per period.
    fn pace(&self) -> IntervalEstimate {
        self.change.divergence.excess.map(|change| change / self.periods)
    }

    /// Returns whether this step is a peak on one side, whose steps are given nearest first. The
    /// pace must fall clearly below this step's before it rises above it.
    fn stands_above<'a>(&self, side: impl Iterator<Item = &'a TimedPeriodChange<'a>>) -> bool {
        let own = self.pace();
        let is_below = |other: &IntervalEstimate| other.high < own.low;
        let mut before_a_dip =
            side.map(TimedPeriodChange::pace).take_while(|other| !is_below(other));
        before_a_dip.all(|other| other.value < own.value)
    }
}

impl DetectedTurningPoint {
    /// Returns the turning points in order of time. Of two peaks that touch, the clearer is kept.
    pub(crate) fn find(calendar: &GamesByPeriod, all_series: &[OpeningSeries]) -> Vec<Self> {
        let by_chance = largest_by_chance(all_series);
        let peaks = all_series.iter().flat_map(|series| peaks(calendar, series, &by_chance));
        let mut peaks: Vec<_> = peaks.collect();
        peaks.sort_by(|a, b| b.start.z.total_cmp(&a.start.z));

        let mut apart = Vec::<OpeningChangePeak>::new();
        for peak in peaks {
            if apart.iter().all(|it| it.top < peak.start.since || peak.top < it.start.since) {
                apart.push(peak);
            }
        }
        let mut points = Vec::from_iter(apart.into_iter().map(|peak| peak.start));
        points.sort_by_key(|point| point.period);
        points
    }

    /// Returns whether the players of both periods changed too, or `None` if that is unclear.
    pub fn holds(&self) -> Option<bool> {
        self.steady?.confirms(self.change.value)
    }

    /// Returns whether the interval of the change reaches below the threshold for a turning point.
    pub fn is_marginal(&self) -> bool {
        !self.change.has_interval() || self.change.low < TURNING_POINT_FACTOR * self.usual
    }

    /// Returns the calendar indices of the periods before this point, and of those from it on.
    /// Neither span reaches past another turning point in `all`.
    pub(crate) fn spans(&self, calendar: &GamesByPeriod, all: &[Self]) -> [Range<usize>; 2] {
        let periods = &calendar.periods;
        let turns = all.iter().map(|point| point.period);
        let earliest = turns.clone().rfind(|&turn| turn < self.period).unwrap_or(0);
        let end = turns.clone().find(|&turn| turn > self.period).unwrap_or(periods.len());

        let is_near =
            |earlier: usize, later: usize| periods[later].since(periods[earlier]) < SPAN_PERIODS;
        let first = (earliest..self.since).find(|&period| is_near(period, self.since));
        let beyond = (self.period..end).find(|&period| !is_near(self.period, period));
        [first.unwrap_or(self.since)..self.since + 1, self.period..beyond.unwrap_or(end)]
    }
}

/// Returns, for each shuffle, its highest score in any period of any series.
fn largest_by_chance(all_series: &[OpeningSeries]) -> Vec<f64> {
    let mut largest = vec![f64::NEG_INFINITY; SHUFFLES];
    let measures = all_series.iter().flat_map(|series| &series.measures);
    for change in measures.filter_map(|measures| measures.change.as_ref()) {
        for (largest, &score) in largest.iter_mut().zip(&change.divergence.shuffled_scores) {
            *largest = largest.max(score);
        }
    }
    largest
}

fn peaks(
    calendar: &GamesByPeriod,
    series: &OpeningSeries,
    by_chance: &[f64],
) -> Vec<OpeningChangePeak> {
    let steps = steps(calendar, series);
    let if_large = |index: usize| {
        let PeriodOpeningChange { since, divergence, steady } = steps[index].change;
        let point = DetectedTurningPoint {
            period: steps[index].period,
            since: *since,
            kind: series.kind,
            change: divergence.excess,
            usual: usual_around(&steps, index)?,
            p_value: divergence.p_value_among(by_chance),
            z: divergence.z,
            steady: *steady,
        };
        let is_large = point.change.value >= TURNING_POINT_FACTOR * point.usual;
        (is_large && point.p_value <= SIGNIFICANCE_LEVEL).then_some(point)
    };

    let tops = steps.iter().enumerate().filter(|&(index, step)| {
        step.stands_above(steps[..index].iter().rev())
            && step.stands_above(steps[index + 1..].iter())
    });
    let peaks = tops.filter_map(|(top, step)| {
        // Chance decides which of two equal changes in a row is the larger.
        let as_large = (0..top).rev().take_while(|&it| steps[it].pace().value >= step.pace().low);
        let start = as_large.map_while(if_large).last();
        Some(OpeningChangePeak { start: start.unwrap_or(if_large(top)?), top: step.period })
    });
    peaks.collect()
}

/// Returns the change in a step's time at the median pace of all other steps, or of nearby steps if
/// that is more. An era with a few tournaments a year swings far more than one with thousands.
fn usual_around(steps: &[TimedPeriodChange<'_>], index: usize) -> Option<f64> {
    let (earlier, later) = (&steps[..index], &steps[index + 1..]);
    let within =
        |reach| median_pace(earlier.iter().rev().take(reach).chain(later.iter().take(reach)));
    // A drift that keeps its direction diverges with the square of the time.
    Some(within(steps.len())?.max(within(USUAL_CHANGE_WINDOW)?) * steps[index].periods.powi(2))
}

fn steps<'a>(calendar: &GamesByPeriod, series: &'a OpeningSeries) -> Vec<TimedPeriodChange<'a>> {
    let steps = series.measures.iter().filter_map(|measures| {
        let change = measures.change.as_ref()?;
        let periods = calendar.periods[measures.period].since(calendar.periods[change.since]);
        Some(TimedPeriodChange { period: measures.period, change, periods: periods.into() })
    });
    steps.collect()
}

impl OpeningSeries {
    /// Returns the calendar index and the usual change of each period that has one.
    pub fn usual_changes(&self, calendar: &GamesByPeriod) -> Vec<(usize, f64)> {
        let steps = steps(calendar, self);
        let usual = |index: usize| Some((steps[index].period, usual_around(&steps, index)?));
        (0..steps.len()).filter_map(usual).collect()
    }

    /// Returns the median change from one period to the next.
    pub fn median_change(&self, calendar: &GamesByPeriod) -> Option<f64> {
        median_pace(steps(calendar, self).iter())
    }
}

/// Returns the median pace of some steps, but at least 0, as only chance makes a change negative.
fn median_pace<'a>(steps: impl Iterator<Item = &'a TimedPeriodChange<'a>>) -> Option<f64> {
    let mut paces: Vec<_> = steps.map(|step| step.pace().value).collect();
    paces.sort_by(f64::total_cmp);
    let last = paces.len().checked_sub(1)?;
    Some(paces[last / 2].midpoint(paces[last.div_ceil(2)]).max(0.0))
}
