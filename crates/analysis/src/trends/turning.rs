//! The periods in which play changed far more than it usually does.

use std::ops::Range;

use moveweave_numerics::Estimate;
use moveweave_openings::LineKind;

use crate::trends::course::{PeriodChange, SHUFFLES};
use crate::trends::{GamesByPeriod, PeriodSeries, Steady};

/// The chance that games with shuffled dates show a turning point anywhere.
const LEVEL: f64 = 0.01;
pub const TIMES_THE_USUAL: f64 = 3.0;
/// The changes on each side of a period that are those of its age.
pub const USUAL_REACH: usize = 10;
/// What changed is sought in so many periods on each side.
const SPAN_PERIODS: u32 = 5;

#[derive(Debug, Clone)]
pub struct TurningPoint {
    /// Its place in the calendar.
    pub period: usize,
    /// That of the measured period before it.
    pub since: usize,
    /// The lines that show it most clearly.
    pub kind: LineKind,
    pub change: Estimate,
    /// The most that the usual change comes to in as long a time.
    pub usual: f64,
    /// The chance that shuffled games give so clear a change in any period.
    pub p_value: f64,
    pub(crate) z: f64,
    pub steady: Option<Steady>,
}

/// A run of periods whose changes are about as large as the largest among them.
struct Peak {
    /// The first of the periods, in which play began to turn.
    start: TurningPoint,
    /// The place in the calendar of the period with the largest change.
    top: usize,
}

/// A change and the time that it took.
struct Step<'a> {
    period: usize,
    change: &'a PeriodChange,
    /// More than 1 across a gap, in which play has drifted for longer.
    periods: f64,
}

impl Step<'_> {
    /// Its change for each period.
    fn pace(&self) -> Estimate {
        self.change.divergence.excess.map(|change| change / self.periods)
    }

    /// Whether it is more than a shoulder of some larger step among those on one side, the nearest
    /// first: the change has to fall clearly before it rises higher.
    fn stands_above<'a>(&self, side: impl Iterator<Item = &'a Step<'a>>) -> bool {
        let own = self.pace();
        let is_below = |other: &Estimate| other.high < own.low;
        let mut before_a_dip = side.map(Step::pace).take_while(|other| !is_below(other));
        before_a_dip.all(|other| other.value < own.value)
    }
}

impl TurningPoint {
    /// In order of time. Those of two courses that touch are one.
    pub(crate) fn find(calendar: &GamesByPeriod, courses: &[PeriodSeries]) -> Vec<Self> {
        let by_chance = largest_by_chance(courses);
        let peaks = courses.iter().flat_map(|course| peaks(calendar, course, &by_chance));
        let mut peaks: Vec<_> = peaks.collect();
        peaks.sort_by(|a, b| b.start.z.total_cmp(&a.start.z));

        let mut apart = Vec::<Peak>::new();
        for peak in peaks {
            if apart.iter().all(|it| it.top < peak.start.since || peak.top < it.start.since) {
                apart.push(peak);
            }
        }
        let mut points = Vec::from_iter(apart.into_iter().map(|peak| peak.start));
        points.sort_by_key(|point| point.period);
        points
    }

    /// Whether the players who are in both periods changed too. `None` if too few can tell.
    pub fn holds(&self) -> Option<bool> {
        self.steady?.confirms(self.change.value)
    }

    /// Whether it may pass the bar only by chance: the interval of its change reaches below that.
    pub fn is_marginal(&self) -> bool {
        !self.change.has_interval() || self.change.low < TIMES_THE_USUAL * self.usual
    }

    /// The places in the calendar of the periods before it, and of those from it on. Neither span
    /// reaches past another of `all` turning points.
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

/// For each shuffle, its clearest change in any period of any course.
fn largest_by_chance(courses: &[PeriodSeries]) -> Vec<f64> {
    let mut largest = vec![f64::NEG_INFINITY; SHUFFLES];
    let measures = courses.iter().flat_map(|course| &course.measures);
    for change in measures.filter_map(|measures| measures.change.as_ref()) {
        for (largest, &score) in largest.iter_mut().zip(&change.divergence.shuffled_scores) {
            *largest = largest.max(score);
        }
    }
    largest
}

fn peaks(calendar: &GamesByPeriod, course: &PeriodSeries, by_chance: &[f64]) -> Vec<Peak> {
    let steps = steps(calendar, course);
    let if_large = |place: usize| {
        let PeriodChange { since, divergence, steady } = steps[place].change;
        let point = TurningPoint {
            period: steps[place].period,
            since: *since,
            kind: course.kind,
            change: divergence.excess,
            usual: usual_around(&steps, place)?,
            p_value: divergence.p_value_among(by_chance),
            z: divergence.z,
            steady: *steady,
        };
        let is_large = point.change.value >= TIMES_THE_USUAL * point.usual;
        (is_large && point.p_value <= LEVEL).then_some(point)
    };

    let tops = steps.iter().enumerate().filter(|&(place, step)| {
        step.stands_above(steps[..place].iter().rev())
            && step.stands_above(steps[place + 1..].iter())
    });
    let peaks = tops.filter_map(|(top, step)| {
        // Chance decides which of two equal changes in a row is the larger.
        let as_large = (0..top).rev().take_while(|&it| steps[it].pace().value >= step.pace().low);
        let start = as_large.map_while(if_large).last();
        Some(Peak { start: start.unwrap_or(if_large(top)?), top: step.period })
    });
    peaks.collect()
}

/// The other steps within `reach` of this one.
fn nearest<'a>(
    steps: &'a [Step<'a>],
    place: usize,
    reach: usize,
) -> impl Iterator<Item = &'a Step<'a>> {
    steps[..place].iter().rev().take(reach).chain(steps[place + 1..].iter().take(reach))
}

/// What play would change by in the step's time, at the median pace of all other steps, or of those
/// around it if that is more. An age with a few tournaments a year swings far more than one with
/// thousands.
fn usual_around(steps: &[Step<'_>], place: usize) -> Option<f64> {
    let within = |reach| median_pace(nearest(steps, place, reach));
    // A drift that keeps its direction diverges with the square of the time.
    Some(within(steps.len())?.max(within(USUAL_REACH)?) * steps[place].periods.powi(2))
}

fn steps<'a>(calendar: &GamesByPeriod, course: &'a PeriodSeries) -> Vec<Step<'a>> {
    let steps = course.measures.iter().filter_map(|measures| {
        let change = measures.change.as_ref()?;
        let periods = calendar.periods[measures.period].since(calendar.periods[change.since]);
        Some(Step { period: measures.period, change, periods: periods.into() })
    });
    steps.collect()
}

impl PeriodSeries {
    /// The usual change around each period that has one, by its place in the calendar.
    pub fn usual_changes(&self, calendar: &GamesByPeriod) -> Vec<(usize, f64)> {
        let steps = steps(calendar, self);
        let usual = |place: usize| Some((steps[place].period, usual_around(&steps, place)?));
        (0..steps.len()).filter_map(usual).collect()
    }

    /// The median change from one period to the next.
    pub fn median_change(&self, calendar: &GamesByPeriod) -> Option<f64> {
        median_pace(steps(calendar, self).iter())
    }
}

/// Only chance takes a change below 0.
fn median_pace<'a>(steps: impl Iterator<Item = &'a Step<'a>>) -> Option<f64> {
    let mut paces: Vec<_> = steps.map(|step| step.pace().value).collect();
    paces.sort_by(f64::total_cmp);
    let last = paces.len().checked_sub(1)?;
    Some(paces[last / 2].midpoint(paces[last.div_ceil(2)]).max(0.0))
}
