//! Tests games in batches, so that the kind of test is matched once and not for each game.

use crate::segment::RowSet;
use crate::{GameId, GameView, StoredGame};

/// Some games, each of which passes a condition as soon as it passes one of its tests.
pub trait GameBatch {
    type Game: GameView;

    /// Applies a test to the games that have not passed yet.
    fn pass_if(&mut self, passes: impl FnMut(&Self::Game) -> bool);
}

pub struct OneGame<'a, G> {
    pub game: &'a G,
    pub has_passed: bool,
}

impl<G: GameView> GameBatch for OneGame<'_, G> {
    type Game = G;

    #[inline]
    fn pass_if(&mut self, mut passes: impl FnMut(&G) -> bool) {
        self.has_passed = self.has_passed || passes(self.game);
    }
}

pub struct SegmentBatch<'a> {
    /// The first game of the segment.
    pub first: StoredGame<'a>,
    pub(crate) failing: RowSet,
}

impl<'a> GameBatch for SegmentBatch<'a> {
    type Game = StoredGame<'a>;

    #[inline]
    fn pass_if(&mut self, mut passes: impl FnMut(&StoredGame<'a>) -> bool) {
        let (first, segment) = (self.first, self.first.id.segment());
        self.failing.retain(|row| !passes(&StoredGame { id: GameId::new(segment, row), ..first }));
    }
}
