//! Putting games through conditions: one as it streams by, or the rows of a shelf in batches.

use moveweave_rules::{GameView, Shelf};
use moveweave_search::Index;

use super::Condition;
use super::batch::Batch;
use super::text::TextVerdicts;

/// Few enough that a batch stays in the nearest cache from one condition to the next.
const BATCH_GAMES: usize = 256;

/// Tests many games against some conditions. It judges each text of a shelf once, so it must not
/// be shown the games of two shelves.
pub struct Sieve<'a> {
    layers: Vec<Layer<'a>>,
    index: Option<&'a Index>,
}

struct Layer<'a> {
    condition: &'a Condition,
    /// Of each of its alternatives.
    verdicts: Vec<TextVerdicts>,
}

impl<'a> Sieve<'a> {
    pub fn new(conditions: &'a [Condition]) -> Self {
        let mut layers: Vec<_> = conditions.iter().map(Layer::new).collect();
        // Headers cost little, and leave fewer games to replay.
        layers.sort_by_key(|layer| layer.condition.is_search());
        Self { layers, index: None }
    }

    /// For the games of the shelf that this is the index of.
    #[must_use]
    pub fn with_index(self, index: &'a Index) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Whether the game meets every condition.
    #[inline]
    pub fn keeps(&mut self, game: &impl GameView) -> bool {
        self.layers.iter_mut().all(|layer| {
            let mut meets = [false];
            layer.judge(std::slice::from_ref(game), &mut meets, self.index);
            meets[0]
        })
    }

    /// Those of the rows whose games meet every condition.
    pub fn kept_rows(&mut self, shelf: &Shelf, rows: &[u32]) -> Vec<u32> {
        let mut kept = Vec::new();
        let mut left = Vec::with_capacity(BATCH_GAMES);
        let mut games = Vec::with_capacity(BATCH_GAMES);
        let mut meets = [false; BATCH_GAMES];
        for batch in rows.chunks(BATCH_GAMES) {
            left.extend_from_slice(batch);
            for layer in &mut self.layers {
                games.clear();
                games.extend(left.iter().map(|&row| shelf.game(row)));
                layer.judge(&games, &mut meets[..games.len()], self.index);
                retain_marked(&mut left, &meets);
            }
            kept.append(&mut left);
        }
        kept
    }
}

impl<'a> Layer<'a> {
    fn new(condition: &'a Condition) -> Self {
        Self { condition, verdicts: vec![TextVerdicts::default(); condition.alternatives.len()] }
    }

    /// Says for each game whether it meets the condition.
    #[inline]
    fn judge(&mut self, games: &[impl GameView], meets: &mut [bool], index: Option<&Index>) {
        meets.fill(false);
        for (test, verdicts) in self.condition.alternatives.iter().zip(&mut self.verdicts) {
            test.judge(Batch { games, has_passed: meets }, verdicts, index);
        }
        for meets in meets {
            *meets ^= self.condition.is_negated;
        }
    }
}

/// Unlike `retain`, it has no branch that depends on the marks, which cannot be predicted.
fn retain_marked(rows: &mut Vec<u32>, marks: &[bool]) {
    let mut kept = 0;
    for (place, &is_marked) in marks[..rows.len()].iter().enumerate() {
        rows[kept] = rows[place];
        kept += usize::from(is_marked);
    }
    rows.truncate(kept);
}
