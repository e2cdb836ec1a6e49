//! Finds the games, or the corners of Go games, that reach a position by any order of moves.
//!
//! Each segment has a [`PositionIndex`] of its games, and one of their corners. In Go these hold
//! every position. In chess the index holds the opening, where the prefilter rules out few games,
//! and later positions are found with the prefilter.

mod corner_lines;
mod index;
mod lookup;

use std::sync::OnceLock;

use moveweave_rules::chess::Board;
use moveweave_rules::go::{BoardSymmetry, GoCornerRegion};
use moveweave_rules::{CanonicalPosition, GameMoves, Move, Position, PositionKey, PositionKeyIter};

pub use self::corner_lines::{CornerLineOrigin, CornerWithoutLine};
use self::index::{PositionIndex, PositionIndexBuilder, StoredVisit};
pub use self::lookup::{PositionLookup, PositionVisit};
use crate::columns::columns;
use crate::search::chess::pawns_at_home;
use crate::segment::Segment;

/// A chess position is in the index if at least this many pawns are on their home squares. Pawns
/// never return, so these are the first positions of each game.
const INDEXED_HOME_PAWNS: u32 = 8;

columns! {
    /// The position indexes of one segment. In memory each is built on first use.
    #[derive(Default)]
    pub(crate) struct PositionIndexes {
        games: OnceLock<PositionIndex>,
        corners: OnceLock<PositionIndex>,
    }
}

pub(crate) fn is_indexed(board: &Board) -> bool {
    pawns_at_home(board).count_ones() >= INDEXED_HOME_PAWNS
}

impl Segment {
    /// Returns the index of the whole games, or of their corners.
    pub(crate) fn position_index(&self, of_corners: bool) -> &PositionIndex {
        let index = if of_corners { &self.positions.corners } else { &self.positions.games };
        index.get_or_init(|| {
            let mut builder = PositionIndexBuilder::default();
            for row in 0..self.len() {
                for corner in 0..if of_corners { 4 } else { 1 } {
                    let line = StoredVisit::line_of(row, corner);
                    self.replay_line(line, of_corners, |key, visit| builder.push(key, visit));
                }
            }
            builder.finish()
        })
    }

    /// Gives `receive` each position of a game or a corner that belongs in the index.
    #[inline]
    fn replay_line(
        &self,
        line: u16,
        is_corner: bool,
        mut receive: impl FnMut(PositionKey, StoredVisit),
    ) {
        let (row, corner) = StoredVisit::row_and_corner(line);
        let play = self.moves.play(row);
        let visit = |moves: &[Move], ply: usize, to_common, swaps_colors| StoredVisit {
            line,
            ply: ply as u16,
            next: moves.get(ply).copied(),
            to_common,
            swaps_colors,
        };

        let Some(size) = play.kind.size() else {
            let mut position = Position::before(play);
            for ply in (0..=play.moves.len()).take_while(|_| !is_corner) {
                let board = position.chess_board();
                if !is_indexed(board) {
                    break;
                }
                receive(
                    PositionKey::of_chess(board),
                    visit(play.moves, ply, BoardSymmetry::default(), false),
                );
                play.moves.get(ply).inspect(|&&mv| _ = position.play(mv));
            }
            return;
        };

        let mut corner_line = Vec::new();
        let (play, swaps_colors) = if is_corner {
            let Some(region) = GoCornerRegion::usual(size).map(|all| all[corner]) else { return };
            let Ok(origin) =
                CornerLineOrigin::cut(play, region, true, usize::MAX, &mut corner_line)
            else {
                return;
            };
            (GameMoves::from_start(play.kind, &corner_line), origin.swaps_colors())
        } else {
            (play, false)
        };
        for (ply, CanonicalPosition { key, to_common, .. }) in
            PositionKeyIter::new(play, true).enumerate()
        {
            receive(key, visit(play.moves, ply, to_common.first(), swaps_colors));
        }
    }
}
