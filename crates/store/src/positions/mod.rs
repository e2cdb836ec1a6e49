//! Finds the games, or the corners of Go games, that reach a position by any order of moves.
//!
//! Each segment has a [`PositionIndex`] of its games, and one of their corners. In Go these hold
//! every position. In chess the index holds the opening, where the prefilter rules out few games,
//! and later positions are found with the prefilter.

mod corner_lines;
mod index;
mod lookup;
mod visit;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use moveweave_rules::chess::Board;
use moveweave_rules::go::GoCornerRegion;
use moveweave_rules::{GameMoves, Position, PositionKey, PositionKeyIter};

pub use self::corner_lines::{CornerLineOrigin, CornerWithoutLine};
use self::index::{PositionIndex, PositionIndexBuilder};
pub use self::lookup::PositionLookup;
use self::visit::IndexedLine;
pub use self::visit::PositionVisit;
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
                    let line = IndexedLine::new(row, corner);
                    self.replay_line(line, of_corners, |key, visit| {
                        builder.push(key, visit);
                        ControlFlow::Continue(())
                    });
                }
            }
            builder.finish()
        })
    }

    /// Gives `receive` each position of a game or a corner that belongs in the index, until it
    /// breaks.
    #[inline]
    fn replay_line(
        &self,
        line: IndexedLine,
        is_corner: bool,
        receive: impl FnMut(PositionKey, PositionVisit) -> ControlFlow<()>,
    ) {
        let play = self.moves.play(line.row());
        match (play.kind.size(), is_corner) {
            (None, false) => replay_chess_opening(line, play, receive),
            (None, true) => {}
            (Some(_), false) => replay_go(line, play, false, receive),
            (Some(size), true) => {
                let mut moves = Vec::new();
                if let Some(corners) = GoCornerRegion::usual(size)
                    && let Ok(origin) = CornerLineOrigin::cut(
                        play,
                        corners[line.corner()],
                        true,
                        usize::MAX,
                        &mut moves,
                    )
                {
                    let play = GameMoves::from_start(play.kind, &moves);
                    replay_go(line, play, origin.swaps_colors(), receive);
                }
            }
        }
    }
}

#[inline]
fn replay_chess_opening(
    line: IndexedLine,
    play: GameMoves<'_>,
    mut receive: impl FnMut(PositionKey, PositionVisit) -> ControlFlow<()>,
) {
    let mut board = *Position::before(play).chess_board();
    for ply in 0..=play.moves.len() {
        if !is_indexed(&board) {
            return;
        }
        let next = play.moves.get(ply).copied();
        if receive(PositionKey::of_chess(&board), PositionVisit::new(line, ply, next)).is_break() {
            return;
        }
        next.inspect(|&mv| board.replay(mv));
    }
}

#[inline]
fn replay_go(
    line: IndexedLine,
    play: GameMoves<'_>,
    swaps_colors: bool,
    mut receive: impl FnMut(PositionKey, PositionVisit) -> ControlFlow<()>,
) {
    _ = PositionKeyIter::new(play, true).enumerate().try_for_each(|(ply, position)| {
        let visit = PositionVisit::new(line, ply, play.moves.get(ply).copied());
        receive(position.key, visit.oriented(position.to_common.first(), swaps_colors))
    });
}
