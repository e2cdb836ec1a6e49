//! What the games at a position play next: how often, when, and with what results.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_rules::{Color, Date, Facts, Move, Results};

use crate::index::{Hit, OpeningIndex};

/// Popularity by year is given in at most this many periods.
const MOST_PERIODS: u16 = 30;

pub struct Continuations {
    pub periods: Periods,
    /// By next move; `None` is the end of a game.
    by_move: HashMap<Option<Move>, Continuation>,
}

/// The years of the games at a position, in equal periods.
pub struct Periods {
    pub first_year: u16,
    /// The length of each.
    pub years: u16,
    pub count: usize,
}

/// The games that go on with one move.
#[derive(Clone, Copy, Default)]
pub struct Continuation {
    pub results: Results,
    pub games_by_period: [u32; MOST_PERIODS as usize],
    pub earliest: Option<DatedGame>,
    rating_sum: i64,
    rated_players: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DatedGame {
    date: Date,
    pub game: u32,
}

impl Continuations {
    pub fn count(index: &OpeningIndex, hits: &[Hit]) -> Self {
        let dates = hits.iter().filter_map(|hit| index.facts(hit.line).date);
        let periods = Periods::spanning(dates.map(|date| date.year()));

        let mut by_move = HashMap::<_, Continuation>::default();
        for hit in hits {
            let next = index.move_after(hit.line, hit.plies as usize);
            by_move.entry(next).or_default().add(
                index.game(hit.line),
                index.facts(hit.line),
                &periods,
            );
        }
        Self { periods, by_move }
    }

    /// The games that go on with `mv`, which may be none.
    pub fn with(&self, mv: Move) -> Continuation {
        self.by_move.get(&Some(mv)).copied().unwrap_or_default()
    }

    /// The moves played here or in the reference: the most played here first, then there.
    pub fn moves_by_popularity(&self, reference: Option<&Self>) -> Vec<Move> {
        let mut moves: Vec<Move> = self.moves().collect();
        if let Some(reference) = reference {
            moves.extend(reference.moves());
        }

        moves.sort_by_cached_key(|&mv| {
            let games = self.with(mv).results.games;
            let reference_games = reference.map(|reference| reference.with(mv).results.games);
            (Reverse(games), Reverse(reference_games), mv)
        });
        moves.dedup();
        moves
    }

    /// All games at the position, also those that end there.
    pub fn games_by_period(&self) -> Vec<u32> {
        (0..self.periods.count)
            .map(|period| self.by_move.values().map(|next| next.games_by_period[period]).sum())
            .collect()
    }

    fn moves(&self) -> impl Iterator<Item = Move> {
        self.by_move.keys().flatten().copied()
    }
}

impl Periods {
    fn spanning(mut years: impl Iterator<Item = u16>) -> Self {
        let Some(mut first_year) = years.next() else {
            return Self { first_year: 0, years: 1, count: 0 };
        };
        let mut last_year = first_year;
        for year in years {
            first_year = first_year.min(year);
            last_year = last_year.max(year);
        }

        let span = last_year - first_year;
        let years = span / MOST_PERIODS + 1;
        Self { first_year, years, count: usize::from(span / years) + 1 }
    }

    fn index_of(&self, date: Date) -> usize {
        usize::from((date.year() - self.first_year) / self.years)
    }
}

impl Continuation {
    /// Of both players of each game, rounded. In Go it counts the steps of a rank.
    pub fn mean_rating(&self) -> Option<f64> {
        (self.rated_players > 0)
            .then(|| (self.rating_sum as f64 / self.rated_players as f64).round())
    }

    fn add(&mut self, game: u32, facts: &Facts, periods: &Periods) {
        self.results.add(facts.winner);

        for rating in ratings(facts) {
            self.rating_sum += rating;
            self.rated_players += 1;
        }

        let Some(date) = facts.date else { return };
        self.games_by_period[periods.index_of(date)] += 1;

        // A partial date counts as its last day, so that it does not claim a first unfairly.
        let dated = DatedGame { date: date.last_day(), game };
        if self.earliest.is_none_or(|earliest| dated < earliest) {
            self.earliest = Some(dated);
        }
    }
}

/// The Elo rating, or else the steps of the rank, of each player who has either.
pub fn ratings(facts: &Facts) -> impl Iterator<Item = i64> {
    Color::ALL.iter().filter_map(|&side| {
        let elo = facts.elos[side as usize].map(i64::from);
        let rank = facts.ranks[side as usize].map(|rank| i64::from(rank.steps()));
        elo.or(rank)
    })
}
