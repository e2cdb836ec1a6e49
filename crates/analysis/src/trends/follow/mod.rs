//! One thing through time: its share of each period, how it scored, and who took it up.

mod adopters;
mod career;
mod curve;
mod rise;
mod score;

use std::collections::BTreeMap;

use moveweave_numerics::fit::Trial;
use moveweave_store::scores::ScoredGames;
use moveweave_store::search::Query;
use moveweave_store::{GameId, PerGame, Selection, StrengthLevel};
use rayon::prelude::*;

use self::rise::{Direction, Rise};
use crate::trends::{GamesByPeriod, PeriodLength};

pub use self::adopters::{Adopter, AdoptionInterval};
pub use self::curve::PopularityCurve;
pub use self::rise::FirstUse;
pub use self::score::Score;

/// What one game has of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Use {
    pub is_met: bool,
    /// The sides that it is credited to, in the order of [`Color`].
    pub by: [bool; 2],
}

/// Something to follow, and the games that have it.
#[derive(Debug, Clone)]
pub struct Subject {
    pub condition: String,
    /// What it seeks on the board, if it is a search.
    pub query: Option<Query>,
    /// Whether one side plays it. Anything else is credited to both players.
    pub is_a_move: bool,
    /// Of each game of the store.
    pub uses: PerGame<Use>,
}

#[derive(Debug, Clone)]
pub struct FollowedTrend {
    pub condition: String,
    pub query: Option<Query>,
    pub is_a_move: bool,
    /// Of the games.
    pub curve: PopularityCurve,
    /// The condition's score in each period, and in all periods together.
    pub scores: Vec<Score>,
    pub score: Score,
    /// Of the games of each level's players, a game counting for both of its own. Weakest first.
    pub levels: Vec<(StrengthLevel, PopularityCurve)>,
    /// By first use.
    pub adopters: Vec<Adopter>,
    /// A rise is not led by those of an earlier age. This is the last year before the main rise, if
    /// earlier ones have games.
    pub rose_since: Option<u16>,
    /// The first players of that rise, if it was rare before.
    pub first_uses: Vec<FirstUse>,
    only_fell: bool,
}

impl FollowedTrend {
    /// Only the shares and the scores go by the calendar. Who led is judged on all dated games.
    pub fn new(
        selection: &Selection,
        scored: &ScoredGames,
        calendar: &GamesByPeriod,
        subject: Subject,
    ) -> Self {
        let uses = &subject.uses;
        let years = GamesByPeriod::new(selection, Some(PeriodLength::Years(1)));
        let direction = Direction::of(&trials(&years, scored, uses));
        let rise = direction.rise();
        let rose_since = rise.and_then(|rise| rise.year_after_earlier_games(&years));
        let first_uses = rise.filter(|_| subject.is_a_move);

        let (scores, score) = Score::of_each_period(selection, scored, calendar, &subject);
        let levels = trials_by_level(selection, scored, calendar, uses).into_par_iter();
        Self {
            curve: PopularityCurve::new(calendar, &trials(calendar, scored, uses)),
            scores,
            score,
            levels: levels
                .map(|(level, trials)| (level, PopularityCurve::new(calendar, &trials)))
                .collect(),
            adopters: Adopter::all(selection, &years, uses, rose_since),
            rose_since,
            first_uses: first_uses
                .map_or_else(Vec::new, |it: Rise| it.first_uses(selection, &years, uses)),
            only_fell: direction == Direction::Fell,
            is_a_move: subject.is_a_move,
            condition: subject.condition,
            query: subject.query,
        }
    }

    /// Returns those who had a habit of it during its rise, by the date by which they surely had
    /// it. A fall has none.
    pub fn leaders(&self) -> Vec<(&Adopter, AdoptionInterval)> {
        let adopters = self.adopters.iter().filter(|it| it.is_in_the_rise && !self.only_fell);
        let mut leaders = Vec::from_iter(adopters.filter_map(|it| Some((it, it.habit?))));
        // A game of an unknown day is no evidence of being first in its year.
        leaders.sort_by_key(|(_, habit)| habit.latest.last_day());
        leaders
    }
}

/// Returns each period's games as trials.
fn trials(calendar: &GamesByPeriod, scored: &ScoredGames, uses: &PerGame<Use>) -> Vec<Vec<Trial>> {
    let trial =
        |&game: &GameId| Trial { is_success: uses[game].is_met, clusters: scored[game].clusters };
    calendar.games.iter().map(|games| games.iter().map(trial).collect()).collect()
}

/// Returns each period's sides as trials, by the level of their players.
fn trials_by_level(
    selection: &Selection,
    scored: &ScoredGames,
    calendar: &GamesByPeriod,
    uses: &PerGame<Use>,
) -> BTreeMap<StrengthLevel, Vec<Vec<Trial>>> {
    let mut by_level = BTreeMap::new();
    for (period, games) in calendar.games.iter().enumerate() {
        for &game in games {
            let levels = StrengthLevel::of_players(&selection.game(game).facts());
            for (side, level) in levels.into_iter().enumerate() {
                let Some(level) = level else { continue };
                let periods =
                    by_level.entry(level).or_insert_with(|| vec![Vec::new(); calendar.games.len()]);
                let is_success = uses[game].by[side];
                periods[period]
                    .push(Trial { is_success, clusters: [scored[game].clusters[side]; 2] });
            }
        }
    }
    by_level
}
