//! Tests games against conditions: streamed games one at a time, and stored games in batches.

use crate::condition::Condition;
use crate::condition::batch::GamesWithPassFlags;
use crate::condition::text::TextConditionCache;
use crate::{GameId, GameView, StoredGame};

/// A batch is small enough to stay in the fastest CPU cache from one condition to the next.
const BATCH_GAMES: usize = 256;

/// Tests many games against some conditions. A filter caches its results by text id, so it must not
/// be used on the games of two stores.
pub struct ConditionFilter<'a> {
    conditions: Vec<CachedCondition<'a>>,
    uses_prefilter: bool,
}

struct CachedCondition<'a> {
    condition: &'a Condition,
    /// One cache for each of the condition's alternatives.
    caches: Vec<TextConditionCache>,
}

impl<'a> ConditionFilter<'a> {
    pub fn new(conditions: &'a [Condition]) -> Self {
        let mut conditions: Vec<_> = conditions.iter().map(CachedCondition::new).collect();
        // Header tests are cheap and come first, which leaves fewer games to replay.
        conditions.sort_by_key(|each| each.condition.is_search());
        Self { conditions, uses_prefilter: false }
    }

    /// Makes searches in stored games use the prefilter, which pays only if more searches follow.
    pub fn with_prefilter(self) -> Self {
        Self { uses_prefilter: true, ..self }
    }

    /// Returns whether the game meets every condition.
    #[inline]
    pub fn matches(&mut self, game: &impl GameView) -> bool {
        self.conditions.iter_mut().all(|each| {
            let mut meets = [false];
            each.mark_passing(std::slice::from_ref(game), &mut meets, self.uses_prefilter);
            meets[0]
        })
    }

    /// Returns the ids of the games that meet every condition.
    pub fn matching_ids<'g>(
        &mut self,
        ids: &[GameId],
        game: impl Fn(GameId) -> StoredGame<'g>,
    ) -> Vec<GameId> {
        let mut matching = Vec::new();
        let mut left = Vec::with_capacity(BATCH_GAMES);
        let mut games = Vec::with_capacity(BATCH_GAMES);
        let mut meets = [false; BATCH_GAMES];
        for batch in ids.chunks(BATCH_GAMES) {
            left.extend_from_slice(batch);
            for each in &mut self.conditions {
                games.clear();
                games.extend(left.iter().map(|&id| game(id)));
                each.mark_passing(&games, &mut meets[..games.len()], self.uses_prefilter);
                retain_marked(&mut left, &meets);
            }
            matching.append(&mut left);
        }
        matching
    }
}

impl<'a> CachedCondition<'a> {
    fn new(condition: &'a Condition) -> Self {
        let caches = vec![TextConditionCache::default(); condition.alternatives.len()];
        Self { condition, caches }
    }

    /// Sets each item of `meets` to whether that game meets the condition.
    #[inline]
    fn mark_passing(&mut self, games: &[impl GameView], meets: &mut [bool], uses_prefilter: bool) {
        meets.fill(false);
        for (test, cache) in self.condition.alternatives.iter().zip(&mut self.caches) {
            let batch = GamesWithPassFlags { games, has_passed: meets };
            test.mark_passing(batch, cache, uses_prefilter);
        }
        for meets in meets {
            *meets ^= self.condition.is_negated;
        }
    }
}

/// Keeps the marked games. Unlike `Vec::retain`, this does not branch on the unpredictable marks.
fn retain_marked(games: &mut Vec<GameId>, marks: &[bool]) {
    let mut kept = 0;
    for (index, &is_marked) in marks[..games.len()].iter().enumerate() {
        games[kept] = games[index];
        kept += usize::from(is_marked);
    }
    games.truncate(kept);
}
