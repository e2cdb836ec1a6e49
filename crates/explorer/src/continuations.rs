//! Counts the moves that are played from a position: how often, when, and with what results.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_openings::Lines;
use moveweave_report::gains::if_representative;
use moveweave_rules::{Color, Date, GameDateTimeSortKey, GameHeaders, Move, WinDrawCounts};
use moveweave_store::scores::{Gain, ResultAndExpectation, ScoreGainSums, ScoredGames};
use serde::Serialize;

use crate::filters::FilteredGames;
use crate::positions::PositionOccurrence;

/// Popularity by year is given in at most this many periods.
const MOST_PERIODS: u16 = 30;

pub struct ContinuationTable {
    pub periods: PositionGamesPerPeriod,
    /// The statistics of each next move. The key `None` stands for the games that end here.
    by_move: HashMap<Option<Move>, ContinuationStats>,
}

/// The number of games at a position in each of some equal periods.
#[derive(Serialize)]
pub struct PositionGamesPerPeriod {
    first_year: u16,
    /// The length of each period in years.
    years: u16,
    pub games: Vec<u32>,
}

#[derive(Clone, Default)]
pub struct ContinuationStats {
    pub results: WinDrawCounts,
    movers: ScoreGainSums,
    pub games_by_period: [u32; MOST_PERIODS as usize],
    /// The earliest of the games that have a date.
    pub earliest: Option<(GameDateTimeSortKey, PositionOccurrence)>,
    /// The score of the filter's player in the games in which they made the move.
    pub played: PlayerScore,
    /// The score of the filter's player in the games in which their opponent made the move.
    pub faced: PlayerScore,
    rating_sum: i64,
    rated_players: i64,
}

#[derive(Clone, Default, Serialize)]
pub struct PlayerScore {
    pub games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    /// The number of finished games whose ratings predict a score.
    rated: u64,
    /// The total points that ratings and colour predict for the rated games.
    predicted_points: f64,
    #[serde(serialize_with = "as_gain")]
    gain: ScoreGainSums,
}

impl ContinuationTable {
    /// Counts `hits` by their next move. `player` has the games of the filter's player, if any.
    pub fn count(
        lines: &Lines,
        scored: &ScoredGames,
        hits: &[PositionOccurrence],
        to_move: Color,
        player: Option<&FilteredGames>,
    ) -> Self {
        let dates = hits.iter().filter_map(|hit| lines.facts(hit.at.line).date);
        let mut periods = PositionGamesPerPeriod::spanning(dates.map(|date| date.year()));

        let mut by_move = HashMap::<_, ContinuationStats>::default();
        for &hit in hits {
            let continuation = by_move.entry(hit.next).or_default();
            continuation.add(lines, hit, &periods);
            let game = lines.game(hit.at.line);
            let mover = lines.color_in_game(hit.at.line, to_move);
            let mut scored = scored[game];
            for (color, score) in
                [(mover, &mut continuation.played), (!mover, &mut continuation.faced)]
            {
                if player.is_some_and(|kept| kept.player_has_color(game, color)) {
                    scored = scored.with_subject(color);
                    score.add(&scored, color);
                }
            }
            continuation.movers.add(&scored, mover);
        }
        for (period, games) in periods.games.iter_mut().enumerate() {
            *games = by_move.values().map(|next| next.games_by_period[period]).sum();
        }
        Self { periods, by_move }
    }

    /// Returns the results of all games at the position, including those that end there.
    pub fn results(&self) -> WinDrawCounts {
        let mut results = WinDrawCounts::default();
        self.by_move.values().for_each(|next| results.merge(next.results));
        results
    }

    /// Returns the statistics of the games that continue with `mv`, which may be empty.
    pub fn with(&self, mv: Move) -> ContinuationStats {
        self.by_move.get(&Some(mv)).cloned().unwrap_or_default()
    }

    /// Returns the moves played here or in the reference, by popularity here and then there.
    pub fn moves_by_popularity(&self, reference: Option<&Self>) -> Vec<Move> {
        let tables = [self].into_iter().chain(reference);
        let mut moves = Vec::from_iter(tables.flat_map(|it| it.by_move.keys().flatten().copied()));

        moves.sort_by_cached_key(|&mv| {
            let games = |all: &Self| all.by_move.get(&Some(mv)).map_or(0, |it| it.results.games);
            (Reverse(games(self)), Reverse(reference.map(games)), mv)
        });
        moves.dedup();
        moves
    }
}

impl PositionGamesPerPeriod {
    fn spanning(mut years: impl Iterator<Item = u16>) -> Self {
        let Some(year) = years.next() else {
            return Self { first_year: 0, years: 1, games: Vec::new() };
        };
        let (first_year, last_year) =
            years.fold((year, year), |(first, last), year| (first.min(year), last.max(year)));
        let span = last_year - first_year;
        let years = span / MOST_PERIODS + 1;
        Self { first_year, years, games: vec![0; usize::from(span / years) + 1] }
    }

    fn index_of(&self, date: Date) -> usize {
        usize::from((date.year() - self.first_year) / self.years)
    }
}

impl ContinuationStats {
    /// Returns the gain of the side that made the move, if enough of its games are rated.
    pub fn gain(&self) -> Option<Gain> {
        if_representative(self.movers.gain(), self.results.finished())
    }

    /// Returns the rounded mean rating of both players. In Go a rating is a rank in steps.
    pub fn mean_rating(&self) -> Option<f64> {
        (self.rated_players > 0)
            .then(|| (self.rating_sum as f64 / self.rated_players as f64).round())
    }

    #[inline]
    fn add(&mut self, lines: &Lines, hit: PositionOccurrence, periods: &PositionGamesPerPeriod) {
        let facts = lines.facts(hit.at.line);
        self.results.add(lines.winner(hit.at.line));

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

impl PlayerScore {
    fn add(&mut self, game: &ResultAndExpectation, color: Color) {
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

fn as_gain<S: serde::Serializer>(sums: &ScoreGainSums, serializer: S) -> Result<S::Ok, S::Error> {
    sums.gain().serialize(serializer)
}

/// Returns the Elo rating, or else the rank in steps, of each player who has either.
pub fn ratings(facts: &GameHeaders) -> impl Iterator<Item = i64> {
    Color::ALL.iter().filter_map(|&side| {
        let elo = facts.elos[side as usize].map(i64::from);
        let rank = facts.ranks[side as usize].map(|rank| i64::from(rank.steps()));
        elo.or(rank)
    })
}
