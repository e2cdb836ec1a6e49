//! One thing through time: its share of each period, how it scored, and who took it up.

mod adopters;
mod career;

use std::collections::BTreeMap;

use moveweave_numerics::fit::{Logistic, LogisticFit, NoLogistic};
use moveweave_numerics::{Estimate, Share};
use moveweave_rules::{Color, GameStore, Level, Results};
use moveweave_search::Query;
use rayon::prelude::*;

pub use self::adopters::Adopter;
use crate::Calendar;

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
    pub uses: Vec<Use>,
    /// The year since which it is known to have risen.
    pub rose_since: Option<u16>,
}

/// A share in each period of the calendar.
#[derive(Debug, Clone)]
pub struct Curve {
    pub shares: Vec<Share>,
    /// Over years.
    pub fit: Result<LogisticFit, NoLogistic>,
}

/// Points a finished game: of the side that played it, or else of the side that opens.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Score {
    pub games: u64,
    points: f64,
    /// What those colours would have got at their rate in the periods' other games.
    usual_points: f64,
    /// The games whose period has such others.
    compared: u64,
}

#[derive(Debug, Clone)]
pub struct Followed {
    pub condition: String,
    pub query: Option<Query>,
    pub is_a_move: bool,
    /// Of the games.
    pub curve: Curve,
    /// In each period.
    pub scores: Vec<Score>,
    /// Of the games of each level's players, a game counting for both of its own. Weakest first.
    pub levels: Vec<(Level, Curve)>,
    /// By first use.
    pub adopters: Vec<Adopter>,
    /// A rise is not led by those of an earlier age. This is its first year, if earlier ones have
    /// games.
    pub rose_since: Option<u16>,
}

impl Followed {
    pub fn new(store: &GameStore, calendar: &Calendar, subject: Subject) -> Self {
        let uses = &subject.uses;
        let mut by_level = BTreeMap::<Level, Vec<Share>>::new();
        let mut shares = vec![Share::default(); calendar.periods.len()];
        for (period, games) in calendar.games.iter().enumerate() {
            for &game in games {
                let Use { is_met, by } = uses[game as usize];
                shares[period] += Share::one(is_met);
                let levels = Level::of_players(store.view(game).facts());
                for (level, has_played) in levels.into_iter().zip(by) {
                    let Some(level) = level else { continue };
                    let of_level = by_level.entry(level);
                    of_level.or_insert_with(|| vec![Share::default(); shares.len()])[period] +=
                        Share::one(has_played);
                }
            }
        }

        let curve = Curve::new(calendar, shares);
        let rise = curve.fit.ok().map(|fit| fit.curve).filter(Logistic::rises);
        let rose_since = rise.map(|rise| (rise.midpoint - rise.duration() - 1.0) as u16);
        let has_earlier_games = |year: &u16| {
            calendar.periods.first().is_some_and(|first| first.middle() < f64::from(*year))
        };
        let rose_since = rose_since.or(subject.rose_since).filter(has_earlier_games);

        let levels = by_level.into_par_iter();
        Self {
            curve,
            rose_since,
            scores: calendar.games.iter().map(|games| Score::of(store, games, &subject)).collect(),
            levels: levels.map(|(level, shares)| (level, Curve::new(calendar, shares))).collect(),
            adopters: Adopter::all(store, calendar, uses, rose_since),
            is_a_move: subject.is_a_move,
            condition: subject.condition,
            query: subject.query,
        }
    }

    pub fn score(&self) -> Score {
        self.scores.iter().fold(Score::default(), |sum, score| Score {
            games: sum.games + score.games,
            points: sum.points + score.points,
            usual_points: sum.usual_points + score.usual_points,
            compared: sum.compared + score.compared,
        })
    }

    /// Those who had a habit of it during its rise, by when the habit began. A fall has none.
    pub fn leaders(&self, store: &GameStore) -> Vec<&Adopter> {
        if self.curve.fit.is_ok_and(|fit| !fit.curve.rises()) {
            return Vec::new();
        }

        let mut leaders: Vec<_> = self.adopters.iter().collect();
        leaders.retain(|adopter| adopter.is_in_the_rise);

        let date = |adopter: &Adopter| store.view(adopter.habit_from?).facts().date;
        // A game of an unknown day is no evidence of being first in its year.
        leaders.sort_by_key(|&adopter| date(adopter).map(|date| date.last_day()));
        leaders
    }
}

impl Curve {
    fn new(calendar: &Calendar, shares: Vec<Share>) -> Self {
        let times = calendar.periods.iter().map(|period| period.middle());
        Self { fit: LogisticFit::of(&Vec::from_iter(times.zip(shares.iter().copied()))), shares }
    }

    pub fn total(&self) -> Share {
        self.shares.iter().copied().sum()
    }
}

impl Score {
    /// A game in which both sides played it says nothing.
    fn of(store: &GameStore, games: &[u32], subject: &Subject) -> Self {
        let use_in = |game: u32| subject.uses[game as usize];
        let scorer = |game: u32| match use_in(game) {
            Use { is_met: true, .. } if !subject.is_a_move => Some(store.kind().first_player()),
            Use { by: [true, false], .. } => Some(Color::Black),
            Use { by: [false, true], .. } => Some(Color::White),
            _ => None,
        };
        let others = Results::of(store, games.iter().copied().filter(|&game| !use_in(game).is_met));

        let mut score = Self::default();
        for &side in Color::ALL {
            let of_side = games.iter().copied().filter(|&game| scorer(game) == Some(side));
            let results = Results::of(store, of_side);
            let finished = results.finished();
            score.games += finished;
            score.points += results.points(side);
            if let Some(usual) = others.score(side) {
                score.usual_points += usual * finished as f64;
                score.compared += finished;
            }
        }
        score
    }

    /// Draws make the interval wider than it need be.
    pub fn estimate(&self) -> Option<Estimate> {
        Estimate::share(self.points, self.games as f64)
    }

    /// The score of the same colours in the same periods' games without it.
    pub fn usual(&self) -> Option<f64> {
        (self.compared > 0).then(|| self.usual_points / self.compared as f64)
    }
}
