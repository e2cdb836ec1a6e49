//! The statistics of the games that continue from a position with one move.

use moveweave_rules::{
    Color, Date, GameDateTimeSortKey, GameHeaders, PackedHeaders, WinDrawCounts, Winner,
};
use serde::{Deserialize, Serialize};

use super::PositionOccurrence;
use crate::scores::{GameScorer, ScoreGainSums, ScoredSide};
use crate::{GameCountsByYear, Selection, StoredGame};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ContinuationStats {
    pub results: WinDrawCounts,
    /// The sums for the gain of the side that made the move.
    pub movers: ScoreGainSums,
    pub games_by_year: GameCountsByYear,
    /// The earliest of the games that have a date.
    pub earliest: Option<(GameDateTimeSortKey, PositionOccurrence)>,
    /// The score of the filter's player in the games in which they made the move.
    pub played: PlayerScore,
    /// The score of the filter's player in the games in which their opponent made the move.
    pub faced: PlayerScore,
    /// The greatest [`PackedHeaders::date_key`] of the games.
    latest_date_key: u32,
    rating_sum: i64,
    rated_players: i64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PlayerScore {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The number of finished games whose ratings predict a score.
    pub rated: u64,
    /// The total points that ratings and colour predict for the rated games.
    pub predicted_points: f64,
    pub gain: ScoreGainSums,
}

impl ContinuationStats {
    /// Returns the rounded mean rating of both players. In Go a rating is a rank in steps.
    pub fn mean_rating(&self) -> Option<f64> {
        (self.rated_players > 0)
            .then(|| (self.rating_sum as f64 / self.rated_players as f64).round())
    }

    /// Returns the latest date of the games, if any has one.
    pub fn latest_date(&self) -> Option<Date> {
        PackedHeaders::date_of_key(self.latest_date_key)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, game: StoredGame<'_>, found: &PositionOccurrence) {
        let headers = game.packed_headers();
        let winner = headers.winner();
        self.results.add(if found.swaps_colors { winner.map(Winner::opposite) } else { winner });
        self.games_by_year.add(headers.year());
        self.latest_date_key = self.latest_date_key.max(headers.date_key());

        if headers.has_go_headers() {
            self.add_ranks(game);
        } else {
            for elo in headers.elos() {
                self.rating_sum += i64::from(elo.unwrap_or(0));
                self.rated_players += i64::from(elo.is_some());
            }
        }

        let [earliest_possible, _] = headers.moment_bounds();
        if self.earliest.as_ref().map_or(headers.year() > 0, |(it, _)| earliest_possible < *it) {
            self.offer_as_earliest(game.facts().moment(), *found);
        }
    }

    #[inline(never)]
    fn add_ranks(&mut self, game: StoredGame<'_>) {
        for rating in ratings(&game.facts()) {
            self.rating_sum += rating;
            self.rated_players += 1;
        }
    }

    /// Adds a game to the scores of the filter's player, whose games `by_color` has, and returns
    /// the score of the game's mover.
    #[inline(never)]
    pub(super) fn add_own_scores(
        &mut self,
        game: StoredGame<'_>,
        mover: Color,
        scorer: &GameScorer,
        by_color: &[(Color, Selection)],
    ) -> Option<ScoredSide> {
        let is_own =
            |color| by_color.iter().any(|(own, games)| *own == color && games.contains(game.id()));
        let winner = game.packed_headers().winner();
        let as_subject = |color| scorer.score(game, color).map(|it| it.as_subject(game));
        if is_own(!mover) {
            self.faced.add(winner, !mover, as_subject(!mover));
        }
        if !is_own(mover) {
            return scorer.score(game, mover);
        }
        let of_mover = as_subject(mover);
        self.played.add(winner, mover, of_mover);
        of_mover
    }

    fn offer_as_earliest(&mut self, moment: GameDateTimeSortKey, found: PositionOccurrence) {
        if self.earliest.as_ref().is_none_or(|(earliest, _)| moment < *earliest) {
            self.earliest = Some((moment, found));
        }
    }

    /// Adds the statistics of games that come later in the input.
    pub(super) fn merge(&mut self, later: Self) {
        self.results.merge(later.results);
        self.movers.merge(&later.movers);
        self.games_by_year.merge(&later.games_by_year);
        later.earliest.inspect(|&(moment, found)| self.offer_as_earliest(moment, found));
        self.played.merge(&later.played);
        self.faced.merge(&later.faced);
        self.latest_date_key = self.latest_date_key.max(later.latest_date_key);
        self.rating_sum += later.rating_sum;
        self.rated_players += later.rated_players;
    }
}

impl PlayerScore {
    fn add(&mut self, winner: Option<Winner>, color: Color, scored: Option<ScoredSide>) {
        self.games += 1;
        match winner.map(Winner::color) {
            None => {}
            Some(None) => self.draws += 1,
            Some(Some(winner)) if winner == color => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
        }
        if let Some(side) = scored {
            self.gain.add_side(side);
            self.rated += 1;
            self.predicted_points += side.expected;
        }
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.rated += other.rated;
        self.predicted_points += other.predicted_points;
        self.gain.merge(&other.gain);
    }
}

/// Returns the Elo rating, or else the rank in steps, of each player who has either.
#[inline]
pub(crate) fn ratings(facts: &GameHeaders) -> impl Iterator<Item = i64> {
    Color::ALL.iter().filter_map(|&side| {
        let elo = facts.elos[side as usize].map(i64::from);
        let rank = facts.ranks[side as usize].map(|rank| i64::from(rank.steps()));
        elo.or(rank)
    })
}
