//! Compares the scores in the games that a search found with the expected scores.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::hits::{ContinuationStatistics, Hits};
use crate::scores::{Gain, ScoreGainSums, ScoredGames};
use crate::search::QueryOrientedNextMove;

/// The hits of a search with their gains, which are computed on first use.
#[derive(Debug)]
pub struct HitsWithGains {
    hits: Hits,
    /// The expected scores of the searched games.
    games: Arc<ScoredGames>,
    by_continuation: OnceLock<HashMap<(u8, QueryOrientedNextMove), Option<Gain>>>,
}

impl HitsWithGains {
    pub fn new(hits: Hits, games: Arc<ScoredGames>) -> Self {
        Self { hits, games, by_continuation: OnceLock::new() }
    }

    /// Returns the gain of the side that opens, in the games with a hit.
    pub fn gain_of_first_player(&self) -> Option<Gain> {
        let side = self.selection.kind().first_player();
        let games = self.first_of_each_game().map(|found| (&self.games[found.game], side));
        ScoreGainSums::from_iter(games).gain()
    }

    /// Returns the gain of the side that played a continuation.
    pub fn gain(&self, count: &ContinuationStatistics) -> Option<Gain> {
        let gains = self.by_continuation.get_or_init(|| {
            let mut sums = HashMap::<_, ScoreGainSums>::default();
            for found in self.iter() {
                let Some(next) = found.hit.next else { continue };
                let mover = found.hit.orientation.color(next.continuation.side);
                let of_move = sums.entry((found.hit.alternative, next.continuation)).or_default();
                of_move.add(&self.games[found.game], mover);
            }
            sums.into_iter().map(|(key, sums)| (key, sums.gain())).collect()
        });
        *gains.get(&(count.alternative, count.continuation))?
    }
}

impl Deref for HitsWithGains {
    type Target = Hits;

    fn deref(&self) -> &Hits {
        &self.hits
    }
}
