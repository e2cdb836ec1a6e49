//! Caches what one replay of stored games reveals, to speed up searches. No answer depends on it.

use std::sync::OnceLock;

use moveweave_rules::GameMoves;

use super::chess::{ChessPrefilterColumns, ChessPrefilterRow, NamedOpeningPly, last_named};
use super::game_set::BLOCK_GAMES;
use super::go::{CapturedStone, list_captures};
use super::lists::PerGameLists;
use crate::move_columns::StoredMoveColumns;

/// The prefilter data of one block of games. Each column is built on first use.
#[derive(Default)]
pub(crate) struct PrefilterBlock {
    captures: OnceLock<PerGameLists<CapturedStone>>,
    summaries: OnceLock<ChessPrefilterColumns>,
    openings: OnceLock<Vec<Option<NamedOpeningPly>>>,
}

/// The cached facts of one stored game: captures in Go, and a summary and an opening in chess.
#[derive(Clone, Copy)]
pub struct Prefilter<'a> {
    block: &'a PrefilterBlock,
    moves: &'a StoredMoveColumns,
    row: usize,
}

impl<'a> Prefilter<'a> {
    /// Returns the prefilter of the game in `row` of the segment that has these blocks and moves.
    #[inline]
    pub(crate) fn new(
        blocks: &'a [PrefilterBlock],
        moves: &'a StoredMoveColumns,
        row: usize,
    ) -> Self {
        Self { block: &blocks[row / BLOCK_GAMES], moves, row }
    }

    pub(crate) fn captures(self) -> &'a [CapturedStone] {
        let lists =
            self.block.captures.get_or_init(|| PerGameLists::of(self.plays(), list_captures));
        lists.get(self.row % BLOCK_GAMES)
    }

    pub(crate) fn summary(self) -> ChessPrefilterRow<'a> {
        ChessPrefilterRow { all: self.summaries(), game: self.row % BLOCK_GAMES }
    }

    /// Returns the summaries of all games in this game's block.
    pub(crate) fn summaries(self) -> &'a ChessPrefilterColumns {
        self.block.summaries.get_or_init(|| ChessPrefilterColumns::of(self.plays()))
    }

    pub(crate) fn opening(self) -> Option<NamedOpeningPly> {
        let openings = self.block.openings.get_or_init(|| self.plays().map(last_named).collect());
        openings[self.row % BLOCK_GAMES]
    }

    /// Returns every game of this game's block.
    fn plays(self) -> impl Iterator<Item = GameMoves<'a>> {
        let rows = self.row - self.row % BLOCK_GAMES..self.moves.len();
        rows.take(BLOCK_GAMES).map(|row| self.moves.play(row))
    }
}
