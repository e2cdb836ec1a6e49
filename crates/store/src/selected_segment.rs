//! The games that a selection has in one segment, which is the unit of work for a thread.

use crate::segment::{RowSet, Segment};
use crate::{GameId, GameStore, StoredGame};

#[derive(Clone, Copy)]
pub struct SelectedSegment<'a> {
    pub(crate) store: &'a GameStore,
    pub(crate) number: usize,
    pub(crate) rows: &'a RowSet,
}

impl<'a> SelectedSegment<'a> {
    /// Returns the selected games in input order.
    #[inline]
    pub fn games(self) -> impl Iterator<Item = StoredGame<'a>> + Clone {
        let first = self.game(0);
        self.rows.iter().map(move |row| StoredGame { id: GameId::new(self.number, row), ..first })
    }

    #[inline(always)]
    pub(crate) fn game(self, row: usize) -> StoredGame<'a> {
        self.store.game(GameId::new(self.number, row))
    }

    #[inline]
    pub(crate) fn segment(self) -> &'a Segment {
        &self.store.segments[self.number]
    }
}
