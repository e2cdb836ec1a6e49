//! The ids of a selection, with a constant-time lookup of an id's index.

use std::sync::OnceLock;

use crate::GameId;

const WORD_BITS: usize = u64::BITS as usize;

#[derive(Debug)]
pub(crate) struct GameIdSet {
    sorted: Vec<GameId>,
    /// Whether the ids are exactly 0 to `len - 1`, so that each id is its own index.
    is_dense: bool,
    /// For each run of 64 ids, a bit for each member and the number of members in earlier runs.
    bitmap: OnceLock<Vec<(u64, u32)>>,
}

impl GameIdSet {
    pub fn new(sorted: Vec<GameId>) -> Self {
        debug_assert!(sorted.is_sorted_by(|a, b| a < b));
        let is_dense = sorted.last().is_none_or(|last| last.index() + 1 == sorted.len());
        Self { sorted, is_dense, bitmap: OnceLock::new() }
    }

    #[inline]
    pub fn sorted(&self) -> &[GameId] {
        &self.sorted
    }

    #[inline]
    pub fn index_of(&self, id: GameId) -> Option<usize> {
        if self.is_dense {
            return (id.index() < self.sorted.len()).then_some(id.index());
        }
        let bitmap = self.bitmap.get_or_init(|| self.make_bitmap());
        let &(members, earlier) = bitmap.get(id.index() / WORD_BITS)?;
        let bit = 1 << (id.index() % WORD_BITS);
        (members & bit != 0).then(|| (earlier + (members & (bit - 1)).count_ones()) as usize)
    }

    fn make_bitmap(&self) -> Vec<(u64, u32)> {
        let mut bitmap = Vec::new();
        for (earlier, id) in (0..).zip(&self.sorted) {
            bitmap.resize(id.index() / WORD_BITS + 1, (0, earlier));
            bitmap[id.index() / WORD_BITS].0 |= 1 << (id.index() % WORD_BITS);
        }
        bitmap
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_s_index_is_that_of_a_binary_search() {
        let members: [fn(u32) -> bool; 4] =
            [|_| false, |id| id < 130, |id| id % 7 == 3, |id| [63, 64, 127, 640].contains(&id)];
        for is_member in members {
            let set = GameIdSet::new((0..700).filter(|&id| is_member(id)).map(GameId).collect());
            for id in (0..800).map(GameId) {
                assert_eq!(set.index_of(id), set.sorted().binary_search(&id).ok());
            }
        }
    }
}
