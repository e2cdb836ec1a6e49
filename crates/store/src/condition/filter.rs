//! Putting games through conditions: one as it streams by, or the rows of a shelf in batches.

use crate::condition::Condition;
use crate::condition::batch::Batch;
use crate::condition::text::TextVerdicts;
use crate::{GameId, GameView, StoredGame};

/// Few enough that a batch stays in the nearest cache from one condition to the next.
const BATCH_GAMES: usize = 256;

/// Tests many games against some conditions. It judges each text of a shelf once, so it must not
/// be shown the games of two shelves.
pub struct ConditionFilter<'a> {
    layers: Vec<Layer<'a>>,
    uses_prefilter: bool,
}

struct Layer<'a> {
    condition: &'a Condition,
    /// Of each of its alternatives.
    verdicts: Vec<TextVerdicts>,
}

impl<'a> ConditionFilter<'a> {
    pub fn new(conditions: &'a [Condition]) -> Self {
        let mut layers: Vec<_> = conditions.iter().map(Layer::new).collect();
        // Headers cost little, and leave fewer games to replay.
        layers.sort_by_key(|layer| layer.condition.is_search());
        Self { layers, uses_prefilter: false }
    }

    /// Makes searches in stored games use the prefilter, which pays only if more searches follow.
    pub fn with_prefilter(self) -> Self {
        Self { uses_prefilter: true, ..self }
    }

    /// Whether the game meets every condition.
    #[inline]
    pub fn matches(&mut self, game: &impl GameView) -> bool {
        self.layers.iter_mut().all(|layer| {
            let mut meets = [false];
            layer.judge(std::slice::from_ref(game), &mut meets, self.uses_prefilter);
            meets[0]
        })
    }

    /// Returns the ids of the games that meet every condition.
    pub fn matching_ids<'g>(
        &mut self,
        mut games: impl Iterator<Item = StoredGame<'g>>,
    ) -> Vec<GameId> {
        let mut ids = Vec::new();
        let mut batch = Vec::with_capacity(BATCH_GAMES);
        let mut meets = [false; BATCH_GAMES];
        loop {
            batch.extend(games.by_ref().take(BATCH_GAMES));
            if batch.is_empty() {
                return ids;
            }
            for layer in &mut self.layers {
                layer.judge(&batch, &mut meets[..batch.len()], self.uses_prefilter);
                retain_marked(&mut batch, &meets);
            }
            ids.extend(batch.drain(..).map(StoredGame::id));
        }
    }
}

impl<'a> Layer<'a> {
    fn new(condition: &'a Condition) -> Self {
        Self { condition, verdicts: vec![TextVerdicts::default(); condition.alternatives.len()] }
    }

    /// Says for each game whether it meets the condition.
    #[inline]
    fn judge(&mut self, games: &[impl GameView], meets: &mut [bool], uses_prefilter: bool) {
        meets.fill(false);
        for (test, verdicts) in self.condition.alternatives.iter().zip(&mut self.verdicts) {
            test.judge(Batch { games, has_passed: meets }, verdicts, uses_prefilter);
        }
        for meets in meets {
            *meets ^= self.condition.is_negated;
        }
    }
}

/// Unlike `retain`, it has no branch that depends on the marks, which cannot be predicted.
fn retain_marked(rows: &mut Vec<StoredGame<'_>>, marks: &[bool]) {
    let mut kept = 0;
    for (place, &is_marked) in marks[..rows.len()].iter().enumerate() {
        rows[kept] = rows[place];
        kept += usize::from(is_marked);
    }
    rows.truncate(kept);
}
