//! Adds up the hits of consecutive games: their results, years and continuations.

use std::collections::BTreeMap;

use foldhash::HashMap;
use moveweave_rules::{GameDateTimeSortKey, WinDrawCounts, Winner};

use crate::scores::{Gain, GameScorer, ScoreGainSums};
use crate::search::{QueryHit, QueryOrientedNextMove};
use crate::{GameId, Selection};

const EARLIEST_KEPT: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct QueryHitWithGameId {
    pub game: GameId,
    pub hit: QueryHit,
}

/// The statistics of all hits that were followed by the same move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ContinuationStatistics {
    pub alternative: u8,
    pub continuation: QueryOrientedNextMove,
    /// The results of the games, counted once for each hit, so that `games` is the number of hits.
    pub results: WinDrawCounts,
    /// The number of wins of the side that played the move, whatever its colour in each game.
    pub mover_wins: u64,
    /// The number of hits after which the side to move played elsewhere first.
    pub later: u64,
    /// The gain of the side that played the move.
    pub gain: Option<Gain>,
    /// The first hit that this move followed.
    pub example: QueryHitWithGameId,
}

impl ContinuationStatistics {
    /// Returns the mover's average points in finished games, where a draw is half a point.
    pub fn score(&self) -> Option<f64> {
        let finished = self.results.finished();
        let points = self.mover_wins as f64 + self.results.draws as f64 / 2.0;
        (finished > 0).then(|| points / finished as f64)
    }
}

#[derive(Default)]
pub(crate) struct SearchHitTotals {
    pub parts: Vec<Vec<QueryHitWithGameId>>,
    pub results: WinDrawCounts,
    pub first_player: ScoreGainSums,
    pub earliest: EarliestHits,
    pub games_by_year: HashMap<u16, u64>,
    pub continuations:
        HashMap<(u8, QueryOrientedNextMove), (ContinuationStatistics, ScoreGainSums)>,
}

impl SearchHitTotals {
    pub fn add(
        &mut self,
        selection: &Selection,
        scorer: &GameScorer,
        mut found: Vec<QueryHitWithGameId>,
    ) {
        let first_player = selection.kind().first_player();
        for of_game in found.chunk_by(|a, b| a.game == b.game) {
            let game = selection.game(of_game[0].game);
            let facts = game.facts();
            self.results.add(facts.winner);
            if let Some(side) = scorer.score(game, &facts, first_player) {
                self.first_player.add_side(side);
            }
            self.earliest.offer((facts.moment(), of_game[0].game), of_game[0]);
            if let Some(date) = facts.date {
                *self.games_by_year.entry(date.year()).or_default() += 1;
            }

            for &example @ QueryHitWithGameId { hit, .. } in of_game {
                let Some(next) = hit.next else { continue };
                let mover = hit.orientation.color(next.continuation.side);
                let (count, gain) = self.count_of(example, next.continuation);
                scorer.score(game, &facts, mover).inspect(|&side| gain.add_side(side));
                count.results.add(facts.winner);
                count.mover_wins += u64::from(facts.winner.and_then(Winner::color) == Some(mover));
                count.later += u64::from(hit.is_continued_later());
            }
        }
        if !found.is_empty() {
            found.shrink_to_fit();
            self.parts.push(found);
        }
    }

    #[inline]
    fn count_of(
        &mut self,
        example: QueryHitWithGameId,
        continuation: QueryOrientedNextMove,
    ) -> &mut (ContinuationStatistics, ScoreGainSums) {
        let alternative = example.hit.alternative;
        self.continuations.entry((alternative, continuation)).or_insert_with(|| {
            let row = ContinuationStatistics {
                alternative,
                continuation,
                results: WinDrawCounts::default(),
                mover_wins: 0,
                later: 0,
                gain: None,
                example,
            };
            (row, ScoreGainSums::default())
        })
    }

    pub fn followed_by(mut self, later: Self) -> Self {
        self.parts.extend(later.parts);
        self.results.merge(later.results);
        self.first_player.merge(&later.first_player);
        later.earliest.0.into_iter().for_each(|(moment, found)| self.earliest.offer(moment, found));
        for (year, games) in later.games_by_year {
            *self.games_by_year.entry(year).or_default() += games;
        }
        for (more, more_gain) in later.continuations.into_values() {
            let (count, gain) = self.count_of(more.example, more.continuation);
            gain.merge(&more_gain);
            count.results.merge(more.results);
            count.mover_wins += more.mover_wins;
            count.later += more.later;
        }
        self
    }
}

/// The first hits of the earliest games, sorted by the time of the game and then by its id.
#[derive(Default)]
pub(crate) struct EarliestHits(pub BTreeMap<(GameDateTimeSortKey, GameId), QueryHitWithGameId>);

impl EarliestHits {
    #[inline]
    fn offer(&mut self, moment: (GameDateTimeSortKey, GameId), found: QueryHitWithGameId) {
        let is_full = self.0.len() == EARLIEST_KEPT;
        if is_full && self.0.last_key_value().is_some_and(|(latest, _)| *latest < moment) {
            return;
        }
        if is_full {
            self.0.pop_last();
        }
        self.0.insert(moment, found);
    }
}
