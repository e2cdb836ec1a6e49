//! When play changed, in what, and who led. Start at [`Trends::of`].
//!
//! A [`Calendar`] puts the games in periods. A [`Course`] measures each period on one kind of
//! line, and its peaks of change are the [`TurningPoint`]s. [`Shifts`] are the lines that rose and
//! fell at one, or between any two spans, and [`Followed`] is one thing's way through the periods.

mod calendar;
mod course;
mod follow;
mod make_up;
mod paths;
mod shifts;
mod story;
mod turning;

use std::ops::Range;
use std::sync::Arc;

use moveweave_openings::{LineKind, LinePlan};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameStore;
use moveweave_scores::ScoredGames;

pub use self::calendar::{Calendar, FEWEST_PERIODS, Length, Period};
pub use self::course::{Change, Course, Measures, Steady};
pub use self::follow::{Adopter, Curve, FirstUse, Followed, Habit, Score, Subject, Use};
use self::make_up::Attendance;
pub use self::make_up::MakeUp;
pub use self::shifts::{Shift, Shifts, Span, Spans};
pub use self::story::Story;
pub use self::turning::{TIMES_THE_USUAL, TurningPoint, USUAL_REACH};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    /// `None` leaves it to the dates.
    pub length: Option<Length>,
    /// The plies of an opening whose diversity is measured.
    pub diversity_depth: usize,
    pub seed: u64,
}

/// All that the games say by themselves.
#[derive(Debug, Clone)]
pub struct Trends {
    pub store: Arc<GameStore>,
    pub calendar: Calendar,
    /// Of each period.
    pub make_up: Vec<MakeUp>,
    /// That of the openings, and then in Go that of the corner lines.
    pub courses: Vec<Course>,
    /// In order of time, each with the lines that rose and fell there.
    pub turning_points: Vec<(TurningPoint, Shifts)>,
}

impl Trends {
    pub fn of(
        store: &Arc<GameStore>,
        scored: &ScoredGames,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("measuring each period", 0, None)?;
        let calendar = Calendar::new(store, plan.length);
        let present = Attendance::of_each_period(store, &calendar);
        let courses = LinePlan::every_kind(store.kind())
            .map(|lines| Course::of(store, scored, &calendar, &present, lines, plan, progress))
            .collect::<Result<Vec<_>, _>>()?;

        let points = TurningPoint::find(&calendar, &courses);
        let mut turning_points = Vec::new();
        for point in &points {
            let [before, after] = point.spans(&calendar, &points).map(|span| calendar.span(span));
            let shifts = Shifts::between(store, &Spans { before, after }, progress)?;
            turning_points.push((point.clone(), shifts));
        }

        let make_up = MakeUp::of_each_period(store, &calendar, &present);
        Ok(Self { store: store.clone(), calendar, make_up, courses, turning_points })
    }

    /// Returns the turning points, the clearest first. Those that the steady players do not share
    /// come last, and the marginal ones before them.
    pub fn clearest_first(&self) -> Vec<&(TurningPoint, Shifts)> {
        let mut points: Vec<_> = self.turning_points.iter().collect();
        points.sort_by(|(a, _), (b, _)| b.z.total_cmp(&a.z));
        points.sort_by_key(|(point, _)| (point.holds() == Some(false), point.is_marginal()));
        points
    }

    pub fn openings(&self) -> &Course {
        &self.courses[0]
    }

    pub fn corners(&self) -> Option<&Course> {
        self.courses.get(1)
    }

    /// Corners repeat far more than whole boards, so in Go they measure change best.
    pub fn main_course(&self) -> &Course {
        self.corners().unwrap_or(self.openings())
    }

    pub fn course_of(&self, kind: LineKind) -> &Course {
        self.corners().filter(|course| course.kind == kind).unwrap_or(self.openings())
    }
}

impl Calendar {
    fn span(&self, periods: Range<usize>) -> Span {
        let name = self.periods[periods.start].through(self.periods[periods.end - 1]);
        let mut games = self.games[periods].concat();
        games.sort_unstable();
        Span { name, games }
    }
}
