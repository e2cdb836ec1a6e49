//! The gains of what a search found.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::hits::{ContinuationCount, Hits};
use crate::scores::{Gain, GainSums, ScoredGames};
use crate::search::Continuation;

/// Hits with their gains, which are worked out when they are first asked for.
#[derive(Debug)]
pub struct ScoredHits {
    hits: Hits,
    /// The games of the hits' store.
    games: Arc<ScoredGames>,
    by_continuation: OnceLock<HashMap<(u8, Continuation), Option<Gain>>>,
}

impl ScoredHits {
    pub fn new(hits: Hits, games: Arc<ScoredGames>) -> Self {
        Self { hits, games, by_continuation: OnceLock::new() }
    }

    /// Returns the gain of the side that opens, in the games with a hit.
    pub fn gain_of_first_player(&self) -> Option<Gain> {
        let side = self.selection.kind().first_player();
        let games = self.first_of_each_game().map(|found| (&self.games[found.game], side));
        GainSums::from_iter(games).gain()
    }

    /// Returns the gain of the side that played a continuation.
    pub fn gain(&self, row: &ContinuationCount) -> Option<Gain> {
        let gains = self.by_continuation.get_or_init(|| {
            let mut sums = HashMap::<_, GainSums>::default();
            for found in self.iter() {
                let Some(next) = found.hit.next else { continue };
                let mover = found.hit.orientation.color(next.continuation.side);
                let of_move = sums.entry((found.hit.alternative, next.continuation)).or_default();
                of_move.add(&self.games[found.game], mover);
            }
            sums.into_iter().map(|(key, sums)| (key, sums.gain())).collect()
        });
        *gains.get(&(row.alternative, row.continuation))?
    }
}

impl Deref for ScoredHits {
    type Target = Hits;

    fn deref(&self) -> &Hits {
        &self.hits
    }
}
