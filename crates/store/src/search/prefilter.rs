//! What one replay of stored games teaches every later search. It never changes an answer.

use std::sync::OnceLock;

use moveweave_rules::GameMoves;

use super::chess::{NamedPly, Summaries, Summary, last_named};
use super::game_set::BLOCK_GAMES;
use super::go::{Capture, list_captures};
use super::lists::Lists;
use crate::move_columns::MoveColumns;

/// The prefilter of a segment, which is built for one block of games at a time, on first use.
pub(crate) struct SegmentPrefilter<const BLOCKS: usize>([Block; BLOCKS]);

#[derive(Default)]
struct Block {
    captures: OnceLock<Lists<Capture>>,
    summaries: OnceLock<Summaries>,
    openings: OnceLock<Vec<Option<NamedPly>>>,
}

/// What is known of one stored game without replaying it: its captures in Go, and in chess its
/// material, its pawn moves and its opening's name.
#[derive(Clone, Copy)]
pub struct Prefilter<'a> {
    block: &'a Block,
    moves: &'a MoveColumns,
    row: usize,
}

impl<const BLOCKS: usize> Default for SegmentPrefilter<BLOCKS> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Block::default()))
    }
}

impl<const BLOCKS: usize> SegmentPrefilter<BLOCKS> {
    #[inline]
    pub fn of_game<'a>(&'a self, moves: &'a MoveColumns, row: usize) -> Prefilter<'a> {
        Prefilter { block: &self.0[row / BLOCK_GAMES], moves, row }
    }
}

impl<'a> Prefilter<'a> {
    pub(crate) fn captures(self) -> &'a [Capture] {
        let lists = self.block.captures.get_or_init(|| Lists::of(self.plays(), list_captures));
        lists.get(self.row % BLOCK_GAMES)
    }

    pub(crate) fn summary(self) -> Summary<'a> {
        self.summaries().get(self.row % BLOCK_GAMES)
    }

    /// Returns the summaries of all games in this game's block.
    pub(crate) fn summaries(self) -> &'a Summaries {
        self.block.summaries.get_or_init(|| Summaries::of(self.plays()))
    }

    pub(crate) fn opening(self) -> Option<NamedPly> {
        let openings = self.block.openings.get_or_init(|| self.plays().map(last_named).collect());
        openings[self.row % BLOCK_GAMES]
    }

    /// Returns every game of this game's block.
    fn plays(self) -> impl Iterator<Item = GameMoves<'a>> {
        let rows = self.row - self.row % BLOCK_GAMES..self.moves.len();
        rows.take(BLOCK_GAMES).map(|row| self.moves.play(row))
    }
}
