//! Tests games against conditions: streamed games one at a time, and stored games by segment.

use crate::condition::batch::{OneGame, SegmentBatch};
use crate::condition::text::TextConditionCache;
use crate::condition::{Condition, ConditionAlternative};
use crate::segment::RowSet;
use crate::{GameView, SelectedSegment};

/// Tests many games against some conditions. A filter caches its results for stored texts, so it
/// must not be used on the games of two stores.
pub struct ConditionFilter<'a> {
    conditions: Vec<CachedCondition<'a>>,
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
        Self { conditions }
    }

    /// Returns whether the game meets every condition.
    #[inline]
    pub fn matches(&mut self, game: &impl GameView) -> bool {
        self.conditions.iter_mut().all(|CachedCondition { condition, caches }| {
            let mut batch = OneGame { game, has_passed: false };
            for (test, cache) in condition.alternatives.iter().zip(caches) {
                test.mark_passing(&mut batch, cache);
            }
            batch.has_passed != condition.is_negated
        })
    }

    /// Returns the selected games of a segment that meet every condition.
    pub(crate) fn matching_rows(&mut self, segment: SelectedSegment<'_>) -> RowSet {
        let mut left = *segment.rows;
        for CachedCondition { condition, caches } in &mut self.conditions {
            let mut batch = SegmentBatch { first: segment.game(0), failing: left };
            for (test, cache) in condition.alternatives.iter().zip(caches) {
                if let ConditionAlternative::Search(sought) = test {
                    let failing = SelectedSegment { rows: &batch.failing, ..segment };
                    let passing = failing.rows_with_a_hit(sought);
                    batch.failing.subtract(&passing);
                } else {
                    test.mark_passing(&mut batch, cache);
                }
            }
            match condition.is_negated {
                true => left = batch.failing,
                false => left.subtract(&batch.failing),
            }
        }
        left
    }
}

impl<'a> CachedCondition<'a> {
    fn new(condition: &'a Condition) -> Self {
        let caches = vec![TextConditionCache::default(); condition.alternatives.len()];
        Self { condition, caches }
    }
}
