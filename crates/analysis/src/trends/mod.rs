//! When play changed, in what, and who led. Start at [`Trends::of`].
//!
//! A [`GamesByPeriod`] puts the games in periods. A [`PeriodSeries`] measures each period on one kind of
//! line, and its peaks of change are the [`TurningPoint`]s. [`LineShifts`] are the lines that rose and
//! fell at one, or between any two spans, and [`FollowedTrend`] is one thing's way through the periods.

mod calendar;
mod course;
mod follow;
mod make_up;
mod paths;
mod period_length;
mod shifts;
mod story;
mod turning;

use std::ops::Range;

use moveweave_openings::{LineKind, LinePlan};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use moveweave_store::scores::ScoredGames;

use self::make_up::Attendance;

pub use self::calendar::{FEWEST_PERIODS, GamesByPeriod, Period};
pub use self::course::{Measures, PeriodChange, PeriodSeries, Steady};
pub use self::follow::{
    Adopter, AdoptionInterval, FirstUse, FollowedTrend, PopularityCurve, Score, Subject, Use,
};
pub use self::make_up::Composition;
pub use self::period_length::PeriodLength;
pub use self::shifts::{BeforeAfter, DateSpan, LineShift, LineShifts};
pub use self::story::TrendFindings;
pub use self::turning::{TIMES_THE_USUAL, TurningPoint, USUAL_REACH};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TrendsPlan {
    /// `None` leaves it to the dates.
    pub length: Option<PeriodLength>,
    /// The plies of an opening whose diversity is measured.
    pub diversity_depth: usize,
    pub seed: u64,
}

/// All that the games say by themselves.
#[derive(Debug, Clone)]
pub struct Trends {
    pub selection: Selection,
    pub calendar: GamesByPeriod,
    /// Of each period.
    pub make_up: Vec<Composition>,
    /// That of the openings, and then in Go that of the corner lines.
    pub courses: Vec<PeriodSeries>,
    /// In order of time, each with the lines that rose and fell there.
    pub turning_points: Vec<(TurningPoint, LineShifts)>,
}

impl Trends {
    pub fn of(
        selection: &Selection,
        scored: &ScoredGames,
        plan: &TrendsPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("measuring each period", 0, None)?;
        let calendar = GamesByPeriod::new(selection, plan.length);
        let present = Attendance::of_each_period(selection, &calendar);
        let courses = LinePlan::every_kind(selection.kind())
            .map(|lines| {
                PeriodSeries::of(selection, scored, &calendar, &present, lines, plan, progress)
            })
            .collect::<Result<Vec<_>, _>>()?;

        let points = TurningPoint::find(&calendar, &courses);
        let mut turning_points = Vec::new();
        for point in &points {
            let [before, after] = point.spans(&calendar, &points).map(|span| calendar.span(span));
            let shifts = LineShifts::between(selection, &BeforeAfter { before, after }, progress)?;
            turning_points.push((point.clone(), shifts));
        }

        let make_up = Composition::of_each_period(selection, &calendar, &present);
        Ok(Self { selection: selection.clone(), calendar, make_up, courses, turning_points })
    }

    /// Returns the turning points, the clearest first. Those that the steady players do not share
    /// come last, and the marginal ones before them.
    pub fn clearest_first(&self) -> Vec<&(TurningPoint, LineShifts)> {
        let mut points: Vec<_> = self.turning_points.iter().collect();
        points.sort_by(|(a, _), (b, _)| b.z.total_cmp(&a.z));
        points.sort_by_key(|(point, _)| (point.holds() == Some(false), point.is_marginal()));
        points
    }

    pub fn openings(&self) -> &PeriodSeries {
        &self.courses[0]
    }

    pub fn corners(&self) -> Option<&PeriodSeries> {
        self.courses.get(1)
    }

    /// Corners repeat far more than whole boards, so in Go they measure change best.
    pub fn main_course(&self) -> &PeriodSeries {
        self.corners().unwrap_or(self.openings())
    }

    pub fn course_of(&self, kind: LineKind) -> &PeriodSeries {
        self.corners().filter(|course| course.kind == kind).unwrap_or(self.openings())
    }
}

impl GamesByPeriod {
    fn span(&self, periods: Range<usize>) -> DateSpan {
        let name = self.periods[periods.start].through(self.periods[periods.end - 1]);
        let mut games = self.games[periods].concat();
        games.sort_unstable();
        DateSpan { name, games }
    }
}
