//! What the games at a position play next: how often, when, and with what results.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_openings::Lines;
use moveweave_report::gains::if_telling;
use moveweave_rules::{Color, Date, GameHeaders, Move, ResultCounts, SortableTime};
use moveweave_store::scores::{Gain, GainSums, ScoredGame, ScoredGames};
use serde::Serialize;

use crate::atlas::Hit;
use crate::filters::FilteredGames;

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
#[derive(Clone, Default)]
pub struct Continuation {
    pub results: ResultCounts,
    movers: GainSums,
    pub games_by_period: [u32; MOST_PERIODS as usize],
    /// Of the games that have a date.
    pub earliest: Option<(SortableTime, Hit)>,
    /// The filter's player's, where they made the move.
    pub played: Score,
    /// The same where their opponent did.
    pub faced: Score,
    rating_sum: i64,
    rated_players: i64,
}

/// How some games went for one player.
#[derive(Clone, Default, Serialize)]
pub struct Score {
    pub games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    /// The finished games whose ratings predict something.
    rated: u64,
    /// What ratings and colour predict of those, in all.
    predicted_points: f64,
    #[serde(serialize_with = "as_gain")]
    gain: GainSums,
}

impl Continuations {
    /// `scored` has the games of the plays' store, and `player` those of the filter's player.
    pub fn count(
        plays: &Lines,
        scored: &ScoredGames,
        hits: &[Hit],
        to_move: Color,
        player: Option<&FilteredGames>,
    ) -> Self {
        let dates = hits.iter().filter_map(|hit| plays.facts(hit.place.line).date);
        let periods = Periods::spanning(dates.map(|date| date.year()));

        let mut by_move = HashMap::<_, Continuation>::default();
        for &hit in hits {
            let continuation = by_move.entry(hit.next).or_default();
            continuation.add(plays, hit, &periods);
            let game = plays.game(hit.place.line);
            let mover = plays.color_in_game(hit.place.line, to_move);
            let mut scored = scored[game];
            for (color, score) in
                [(mover, &mut continuation.played), (!mover, &mut continuation.faced)]
            {
                if player.is_some_and(|kept| kept.is_players(game, color)) {
                    scored = scored.with_subject(color);
                    score.add(&scored, color);
                }
            }
            continuation.movers.add(&scored, mover);
        }
        Self { periods, by_move }
    }

    /// Of all games at the position, also those that end there.
    pub fn results(&self) -> ResultCounts {
        let mut results = ResultCounts::default();
        self.by_move.values().for_each(|next| results.merge(next.results));
        results
    }

    /// The games that go on with `mv`, which may be none.
    pub fn with(&self, mv: Move) -> Continuation {
        self.by_move.get(&Some(mv)).cloned().unwrap_or_default()
    }

    /// The moves played here or in the reference: the most played here first, then there.
    pub fn moves_by_popularity(&self, reference: Option<&Self>) -> Vec<Move> {
        let mut moves: Vec<Move> = self.moves().collect();
        if let Some(reference) = reference {
            moves.extend(reference.moves());
        }

        moves.sort_by_cached_key(|&mv| {
            let games = |all: &Self| all.by_move.get(&Some(mv)).map_or(0, |it| it.results.games);
            (Reverse(games(self)), Reverse(reference.map(games)), mv)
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
    /// Returns the gain of the side that made the move, if enough of its games are rated.
    pub fn gain(&self) -> Option<Gain> {
        if_telling(self.movers.gain(), self.results.finished())
    }

    /// Of both players of each game, rounded. In Go it counts the steps of a rank.
    pub fn mean_rating(&self) -> Option<f64> {
        (self.rated_players > 0)
            .then(|| (self.rating_sum as f64 / self.rated_players as f64).round())
    }

    #[inline]
    fn add(&mut self, plays: &Lines, hit: Hit, periods: &Periods) {
        let facts = plays.facts(hit.place.line);
        self.results.add(plays.winner(hit.place.line));

        for rating in ratings(&facts) {
            self.rating_sum += rating;
            self.rated_players += 1;
        }

        let Some(date) = facts.date else { return };
        self.games_by_period[periods.index_of(date)] += 1;

        let moment = facts.moment();
        if self.earliest.is_none_or(|(earliest, _)| moment < earliest) {
            self.earliest = Some((moment, hit));
        }
    }
}

impl Score {
    fn add(&mut self, game: &ScoredGame, color: Color) {
        self.games += 1;
        let Some(winner) = game.winner else { return };
        match winner.color() {
            None => self.draws += 1,
            Some(winner) if winner == color => self.wins += 1,
            Some(_) => self.losses += 1,
        }
        self.gain.add(game, color);
        if let Some(points) = game.expected(color) {
            self.rated += 1;
            self.predicted_points += points;
        }
    }
}

fn as_gain<S: serde::Serializer>(sums: &GainSums, serializer: S) -> Result<S::Ok, S::Error> {
    sums.gain().serialize(serializer)
}

/// The Elo rating, or else the steps of the rank, of each player who has either.
pub fn ratings(facts: &GameHeaders) -> impl Iterator<Item = i64> {
    Color::ALL.iter().filter_map(|&side| {
        let elo = facts.elos[side as usize].map(i64::from);
        let rank = facts.ranks[side as usize].map(|rank| i64::from(rank.steps()));
        elo.or(rank)
    })
}
