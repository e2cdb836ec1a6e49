//! Adds up the hits of consecutive games: their results, years and continuations.

use std::collections::BTreeMap;

use foldhash::HashMap;
use moveweave_rules::{GameDateTimeSortKey, WinDrawCounts};

use crate::scores::{Gain, GameScorer, ScoreGainSums};
use crate::search::{QueryHit, QueryOrientedNextMove};
use crate::{GameCountsByYear, GameId, Selection};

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
    pub games_by_year: GameCountsByYear,
    pub continuations: Vec<(ContinuationStatistics, ScoreGainSums)>,
    /// The index in `continuations` of each alternative and move, which are packed into the key.
    indices: HashMap<u64, usize>,
}

impl SearchHitTotals {
    pub fn add(
        &mut self,
        selection: &Selection,
        scorer: &GameScorer,
        mut found: Vec<QueryHitWithGameId>,
    ) {
        let (first_player, is_chess) =
            (selection.kind().first_player(), selection.kind().is_chess());
        let games = || found.chunk_by(|a, b| a.game == b.game);
        // The games lie far apart, and reading them in a pass of its own lets cache misses overlap.
        let headers = Vec::from_iter(games().map(|it| selection.game(it[0].game).packed_headers()));

        for (of_game, headers) in games().zip(headers) {
            let game = selection.game(of_game[0].game);
            let of_first_player = scorer.score(game, first_player);
            let winner = headers.winner();
            self.results.add(winner);
            self.games_by_year.add(headers.year());
            of_first_player.inspect(|&side| self.first_player.add_side(side));
            if self.earliest.latest.is_none_or(|latest| headers.moment_bounds()[0] < latest) {
                self.earliest.offer((game.facts().moment(), game.id()), of_game[0]);
            }

            for example @ QueryHitWithGameId { hit, .. } in of_game {
                let Some(next) = hit.next else { continue };
                // A chess hit has the game's colours. In a Go shape that equals its colour swap,
                // both sides' moves share a name, so only the game tells who moved.
                let mover = match is_chess {
                    true => next.continuation.side,
                    false => game.play().mover(usize::from(next.ply) - 1),
                };
                let of_mover =
                    if mover == first_player { of_first_player } else { scorer.score(game, mover) };
                let (count, gain) = self.count_of(example, next.continuation);
                of_mover.inspect(|&side| gain.add_side(side));
                count.results.add(winner);
                count.mover_wins += u64::from(winner.map(|it| it.points(mover)) == Some(1.0));
                count.later += u64::from(hit.is_continued_later());
            }
        }
        if !found.is_empty() {
            found.shrink_to_fit();
            self.parts.push(found);
        }
    }

    #[inline(always)]
    fn count_of(
        &mut self,
        example: &QueryHitWithGameId,
        continuation: QueryOrientedNextMove,
    ) -> &mut (ContinuationStatistics, ScoreGainSums) {
        let QueryOrientedNextMove { side, mv, piece } = continuation;
        let piece = piece.map_or(0, |piece| 1 + piece as u64);
        let key = u64::from(example.hit.alternative) << 32
            | piece << 17
            | (side as u64) << 16
            | u64::from(mv.0);
        let index = self.indices.get(&key).copied();
        let index = index.unwrap_or_else(|| self.add_continuation(key, *example, continuation));
        &mut self.continuations[index]
    }

    #[cold]
    fn add_continuation(
        &mut self,
        key: u64,
        example: QueryHitWithGameId,
        continuation: QueryOrientedNextMove,
    ) -> usize {
        let row = ContinuationStatistics {
            alternative: example.hit.alternative,
            continuation,
            results: WinDrawCounts::default(),
            mover_wins: 0,
            later: 0,
            gain: None,
            example,
        };
        self.indices.insert(key, self.continuations.len());
        self.continuations.push((row, ScoreGainSums::default()));
        self.continuations.len() - 1
    }

    pub fn followed_by(mut self, later: Self) -> Self {
        self.parts.extend(later.parts);
        self.results.merge(later.results);
        self.first_player.merge(&later.first_player);
        later
            .earliest
            .hits
            .into_iter()
            .for_each(|(moment, found)| self.earliest.offer(moment, found));
        self.games_by_year.merge(&later.games_by_year);
        for (more, more_gain) in later.continuations {
            let (count, gain) = self.count_of(&more.example, more.continuation);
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
pub(crate) struct EarliestHits {
    pub hits: BTreeMap<(GameDateTimeSortKey, GameId), QueryHitWithGameId>,
    /// The time of the last of the games, once there are enough.
    latest: Option<GameDateTimeSortKey>,
}

impl EarliestHits {
    /// Offers a hit. Games must come in input order, so that a tie never changes the list.
    #[inline]
    fn offer(&mut self, moment: (GameDateTimeSortKey, GameId), found: QueryHitWithGameId) {
        if self.latest.is_some_and(|latest| latest <= moment.0) {
            return;
        }
        self.hits.insert(moment, found);
        if self.hits.len() > EARLIEST_KEPT {
            self.hits.pop_last();
        }
        let is_full = self.hits.len() == EARLIEST_KEPT;
        self.latest = self.hits.keys().next_back().filter(|_| is_full).map(|&(time, _)| time);
    }
}
