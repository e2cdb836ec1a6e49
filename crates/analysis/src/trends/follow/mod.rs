//! Follows one condition through time: its share of each period, its score, and who adopted it.

mod adopters;
mod career;
mod condition;
mod curve;
mod rise;
mod score;

use std::collections::BTreeMap;

use moveweave_numerics::fit::ClusteredBernoulliTrial;
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::condition::Condition;
use moveweave_store::scores::ScoredGames;
use moveweave_store::search::SearchQuery;
use moveweave_store::{GameId, Selection, StrengthLevel, ValuesByGame};
use rayon::prelude::*;

use self::condition::{TrendUseInGame, find_uses};
use self::rise::TrendDirection;
use crate::trends::{GamesByPeriod, PeriodLength};

pub use self::adopters::{Adopter, AdoptionDateInterval};
pub use self::curve::PopularityCurve;
pub use self::rise::PlayerFirstTrendUse;
pub use self::score::TrendWinningScore;

#[derive(Debug, Clone)]
pub struct FollowedTrend {
    pub condition: String,
    /// The search that the condition makes on the board, if it makes one.
    pub query: Option<SearchQuery>,
    /// Whether one side plays the trend. Any other condition is credited to both players.
    pub is_a_move: bool,
    /// The share of the games that meet the condition.
    pub curve: PopularityCurve,
    /// The condition's score in each period, and in all periods together.
    pub scores: Vec<TrendWinningScore>,
    pub score: TrendWinningScore,
    /// The curve of each strength level, weakest first. A game counts once for each player.
    pub levels: Vec<(StrengthLevel, PopularityCurve)>,
    /// The players who used the trend, in order of first use.
    pub adopters: Vec<Adopter>,
    /// The last year before the main rise, if earlier years have games. A habit that lapsed before
    /// that year does not make a leader.
    pub rose_since: Option<u16>,
    /// The first players of the main rise, if the trend was rare before it.
    pub first_uses: Vec<PlayerFirstTrendUse>,
    only_fell: bool,
}

impl FollowedTrend {
    /// Follows a condition. Only shares and scores use `calendar`; leaders use all dated games.
    pub(crate) fn new(
        selection: &Selection,
        scored: &ScoredGames,
        calendar: &GamesByPeriod,
        condition: &Condition,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let uses = &find_uses(condition, selection, progress)?;
        let is_a_move = condition.is_a_move();
        let trial = |&game: &GameId| ClusteredBernoulliTrial {
            is_success: uses[game].is_met,
            clusters: scored[game].clusters,
        };
        let trials = |periods: &GamesByPeriod| -> Vec<Vec<ClusteredBernoulliTrial>> {
            periods.games.iter().map(|games| games.iter().map(trial).collect()).collect()
        };

        let years = GamesByPeriod::new(selection, Some(PeriodLength::Years(1)));
        let direction = TrendDirection::of(&trials(&years));
        let rise = if let TrendDirection::Rose(rise) = direction { Some(rise) } else { None };
        let rose_since = rise.and_then(|rise| rise.year_after_earlier_games(&years));
        let first_uses =
            rise.filter(|_| is_a_move).map(|it| it.first_uses(selection, &years, uses));

        let (scores, score) =
            TrendWinningScore::of_each_period(selection, scored, calendar, uses, is_a_move);
        let levels = trials_by_level(selection, scored, calendar, uses).into_par_iter();
        Ok(Self {
            curve: PopularityCurve::new(calendar, &trials(calendar)),
            scores,
            score,
            levels: levels
                .map(|(level, trials)| (level, PopularityCurve::new(calendar, &trials)))
                .collect(),
            adopters: Adopter::all(selection, &years, uses, rose_since),
            rose_since,
            first_uses: first_uses.unwrap_or_default(),
            only_fell: direction == TrendDirection::Fell,
            is_a_move,
            condition: condition.to_string(),
            query: condition.query().ok(),
        })
    }

    /// Returns the players who had the habit during the main rise, ordered by the date by which
    /// they certainly had it. A trend that only fell has no leaders.
    pub fn leaders(&self) -> Vec<(&Adopter, AdoptionDateInterval)> {
        let adopters = self.adopters.iter().filter(|it| it.is_in_the_rise && !self.only_fell);
        let mut leaders = Vec::from_iter(adopters.filter_map(|it| Some((it, it.habit?))));
        // A game of an unknown day is no evidence of being first in its year.
        leaders.sort_by_key(|(_, habit)| habit.latest.last_day());
        leaders
    }
}

/// Returns each period's sides as trials, by the level of their players.
fn trials_by_level(
    selection: &Selection,
    scored: &ScoredGames,
    calendar: &GamesByPeriod,
    uses: &ValuesByGame<TrendUseInGame>,
) -> BTreeMap<StrengthLevel, Vec<Vec<ClusteredBernoulliTrial>>> {
    let mut by_level = BTreeMap::new();
    for (period, games) in calendar.games.iter().enumerate() {
        for &game in games {
            let levels = StrengthLevel::of_players(&selection.game(game).facts());
            for (side, level) in levels.into_iter().enumerate() {
                let Some(level) = level else { continue };
                let periods =
                    by_level.entry(level).or_insert_with(|| vec![Vec::new(); calendar.games.len()]);
                let is_success = uses[game].by[side];
                let clusters = [scored[game].clusters[side]; 2];
                periods[period].push(ClusteredBernoulliTrial { is_success, clusters });
            }
        }
    }
    by_level
}
