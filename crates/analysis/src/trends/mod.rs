//! Finds when play changed, in which lines, and who led. Start at [`Trends::of`].
//!
//! [`GamesByPeriod`] (the calendar) puts the games in periods. An [`OpeningSeries`] measures each
//! period on one kind of line, and its peaks of change are the [`DetectedTurningPoint`]s.
//! [`RisersAndFallers`] are the lines that rose and fell between two spans of time. A
//! [`FollowedTrend`] follows one condition through the periods.

mod calendar;
mod composition;
mod follow;
mod paths;
mod series;
mod settings;
mod shifts;
mod turning;

use std::sync::Arc;

use moveweave_openings::OpeningLinePlan;
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use moveweave_store::scores::ScoredGames;
use rayon::prelude::*;

use crate::MeanLosses;

use self::composition::GamesPerPlayer;

pub use self::calendar::{BeforeAfter, FEWEST_PERIODS, GamesByPeriod, GamesInDateRange, Period};
pub use self::composition::PeriodPlayersAndEvents;
pub use self::follow::{
    Adopter, AdoptionDateInterval, FollowedTrend, PlayerFirstTrendUse, PopularityCurve,
    TrendWinningScore,
};
pub use self::series::{
    OpeningSeries, PeriodMeasures, PeriodOpeningChange, SamePlayersOpeningChange,
};
pub use self::settings::{PeriodLength, TrendSettings};
pub use self::shifts::{LinePopularityChange, RisersAndFallers};
pub use self::turning::{DetectedTurningPoint, TURNING_POINT_FACTOR, USUAL_CHANGE_WINDOW};

/// The trends of a selection that do not depend on a user's questions.
#[derive(Debug, Clone)]
pub struct Trends {
    pub selection: Selection,
    pub calendar: GamesByPeriod,
    pub compositions: Vec<PeriodPlayersAndEvents>,
    /// The losses of each period's moves, where the games have evaluations.
    pub losses: Vec<MeanLosses>,
    /// The series of the openings, followed in Go by that of the corner lines.
    pub all_series: Vec<OpeningSeries>,
    /// The turning points in order of time, each with the lines that rose and fell there.
    pub turning_points: Vec<(DetectedTurningPoint, RisersAndFallers)>,
}

/// The trends of a selection, with the answers to a user's questions about them.
#[derive(Debug, Clone)]
pub struct TrendFindings {
    pub trends: Arc<Trends>,
    /// The lines that rose and fell between the spans that the user asked for.
    pub between_spans: Option<RisersAndFallers>,
    pub followed: Vec<FollowedTrend>,
}

impl Trends {
    pub fn of(
        selection: &Selection,
        scored: &ScoredGames,
        settings: &TrendSettings,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("measuring each period", 0, None)?;
        let calendar = GamesByPeriod::new(selection, settings.length);
        let players = calendar.games.par_iter().map(|games| GamesPerPlayer::of(selection, games));
        let players: Vec<_> = players.collect();
        let all_series = OpeningLinePlan::every_kind(selection.kind())
            .map(|plan| {
                OpeningSeries::of(selection, scored, &calendar, &players, plan, settings, progress)
            })
            .collect::<Result<Vec<_>, _>>()?;

        let points = DetectedTurningPoint::find(&calendar, &all_series);
        let mut turning_points = Vec::new();
        for point in &points {
            let [before, after] = point.spans(&calendar, &points).map(|span| calendar.span(span));
            let shifts =
                RisersAndFallers::between(selection, &BeforeAfter { before, after }, progress)?;
            turning_points.push((point.clone(), shifts));
        }

        let compositions = calendar.games.par_iter().enumerate().map(|(index, games)| {
            let earlier = index.checked_sub(1).map(|before| &players[before]);
            PeriodPlayersAndEvents::new(selection, games, &players[index], earlier)
        });
        let compositions = compositions.collect();
        let losses =
            calendar.games.par_iter().map(|it| MeanLosses::of_games(selection, scored, it));
        let losses = losses.collect();
        Ok(Self {
            selection: selection.clone(),
            calendar,
            compositions,
            losses,
            all_series,
            turning_points,
        })
    }

    /// Returns the turning points, the clearest first. Marginal points follow the rest, and points
    /// that the steady players do not share come last.
    pub fn clearest_first(&self) -> Vec<&(DetectedTurningPoint, RisersAndFallers)> {
        let mut points: Vec<_> = self.turning_points.iter().collect();
        points.sort_by(|(a, _), (b, _)| b.z.total_cmp(&a.z));
        points.sort_by_key(|(point, _)| (point.holds() == Some(false), point.is_marginal()));
        points
    }

    pub fn openings(&self) -> &OpeningSeries {
        &self.all_series[0]
    }

    pub fn corners(&self) -> Option<&OpeningSeries> {
        self.all_series.get(1)
    }

    /// Returns the series that measures change best. In Go that is the corners, which repeat far
    /// more than whole boards.
    pub fn main_series(&self) -> &OpeningSeries {
        self.corners().unwrap_or(self.openings())
    }
}

impl TrendFindings {
    /// Returns the shifts between the requested spans, and then those of each turning point, the
    /// clearest first. Each comes with the name of the later span or of the point's period.
    pub fn all_shifts(&self) -> impl Iterator<Item = (String, &RisersAndFallers)> {
        let asked = self.between_spans.iter().map(|shifts| (shifts.names.after.clone(), shifts));
        let periods = &self.trends.calendar.periods;
        let found = self.trends.clearest_first().into_iter();
        asked.chain(found.map(|(point, shifts)| (periods[point.period].to_string(), shifts)))
    }
}
