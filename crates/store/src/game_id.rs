use serde::{Deserialize, Serialize};

use crate::segment::SEGMENT_GAMES;

/// A game's place in its [`GameStore`](crate::GameStore): its segment, and its row there.
///
/// Ids rise in input order, with a gap after a segment that is not full. A game has the same id in
/// every selection of its store.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct GameId(pub(crate) u32);

impl GameId {
    #[inline]
    pub(crate) fn new(segment: usize, row: usize) -> Self {
        Self((segment * SEGMENT_GAMES + row) as u32)
    }

    #[inline]
    pub(crate) fn segment(self) -> usize {
        self.0 as usize / SEGMENT_GAMES
    }

    #[inline]
    pub(crate) fn row(self) -> usize {
        self.0 as usize % SEGMENT_GAMES
    }
}
