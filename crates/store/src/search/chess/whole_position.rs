//! A chess pattern that is exactly one position, and so can be looked up in the position index.

use moveweave_rules::chess::{self, Board};
use moveweave_rules::{GameKind, Move};

use crate::positions::PositionLookup;
use crate::search::{MoveAfterHit, QueryHit, QueryOrientation, QueryOrientedNextMove};

#[derive(Debug)]
pub(crate) struct WholeChessPosition {
    board: Board,
    pub lookup: PositionLookup,
}

impl WholeChessPosition {
    pub fn of(board: &Board) -> Self {
        Self { board: *board, lookup: PositionLookup::of_chess(board) }
    }

    /// Returns the hit of a game that has this position after `ply` moves.
    #[inline]
    pub fn hit(&self, kind: GameKind, ply: usize, next: Option<Move>) -> QueryHit {
        hit_on(&self.board, kind, ply, next)
    }
}

/// Returns the hit of a game of this kind that has `board` after `ply` moves.
#[inline]
pub(super) fn hit_on(board: &Board, kind: GameKind, ply: usize, next: Option<Move>) -> QueryHit {
    let next = next.map(|mv| {
        let side = board.to_move();
        let is_own = |(color, _)| color == side;
        let takes_own_rook = kind == GameKind::Chess960
            && board.piece_on(chess::destination(mv)).is_some_and(is_own);
        let piece = (!takes_own_rook).then(|| board.moving_piece(mv));
        MoveAfterHit::new(ply, QueryOrientedNextMove { side, mv, piece })
    });
    QueryHit::new(ply, QueryOrientation::default(), next)
}
