//! Castling, by the rules of Chess960, of which those of ordinary chess are a special case.

use cozy_chess::{BitBoard, File, Piece, Rank, Square, get_between_rays};

use super::{Board, NO_PIECE};
use crate::Move;
use crate::chess::{SanMoveError, destination, origin, pack};

impl Board {
    /// Returns whether a legal move castles.
    #[inline]
    pub fn is_castling(&self, mv: Move) -> bool {
        let (from, to) = (origin(mv), destination(mv));
        self.pieces[Piece::King as usize].has(from)
            && ((from as u8).abs_diff(to as u8) == 2 || self.sides[self.turn as usize].has(to))
    }

    /// Returns a legal move as ordinary chess has it, where the king castles from e1 to g1 or c1.
    #[inline]
    pub fn as_ordinary_move(&self, mv: Move) -> Move {
        if !self.is_chess960 || !self.is_castling(mv) {
            return mv;
        }
        let [king_to, _] = self.castled_squares(destination(mv) > origin(mv));
        pack(Square::new(File::E, king_to.rank()), king_to, None)
    }

    /// Returns `Some(king_side)` if a king castles by moving onto its rook, or by jumping to the
    /// square where it ends.
    pub(super) fn castling_side(&self, king: BitBoard, to: Square) -> Option<bool> {
        let from = (king & self.unmoved).next_square().filter(|from| from.rank() == to.rank())?;
        if self.own(Piece::Rook).has(to) && self.unmoved.has(to) {
            return Some(to > from);
        }
        let jumps = (from as u8).abs_diff(to as u8) > 1 && matches!(to.file(), File::C | File::G);
        jumps.then_some(to.file() == File::G)
    }

    /// Returns the squares that the king on `from` names when it castles, legally or not.
    pub(super) fn castling_targets(&self, from: Square) -> BitBoard {
        match (self.unmoved.has(from), self.is_chess960) {
            (false, _) => BitBoard::EMPTY,
            (true, true) => self.own(Piece::Rook) & self.unmoved,
            (true, false) => (File::C.bitboard() | File::G.bitboard()) & from.rank().bitboard(),
        }
    }

    pub(super) fn castle(&mut self, king_side: bool) -> Result<Move, SanMoveError> {
        let king = (self.own(Piece::King) & self.unmoved).next_square();
        let king = king.ok_or(SanMoveError::Illegal)?;
        let rook = self.castling_rook(king, king_side).ok_or(SanMoveError::Illegal)?;
        let [king_to, rook_to] = self.castled_squares(king_side);

        let path = |from, to: Square| get_between_rays(from, to) | to.bitboard();
        let others = self.occupied() - king.bitboard() - rook.bitboard();
        let is_attacked =
            |square, occupied| !self.attackers(square, !self.turn, occupied).is_empty();
        let mut crossed = (get_between_rays(king, king_to) | king.bitboard()).into_iter();
        // The rook may have shielded the square on which the king ends.
        if !(path(king, king_to) | path(rook, rook_to)).is_disjoint(others)
            || crossed.any(|square| is_attacked(square, self.occupied()))
            || is_attacked(king_to, others | rook_to.bitboard())
        {
            return Err(SanMoveError::Illegal);
        }

        self.replay_castling(king, king_side);
        Ok(pack(king, if self.is_chess960 { rook } else { king_to }, None))
    }

    /// Castles without any check. King and rook may each end where the other has stood.
    pub(super) fn replay_castling(&mut self, king: Square, king_side: bool) {
        let [king_to, rook_to] = self.castled_squares(king_side);
        let rook = self.castling_rook(king, king_side).unwrap_or(king);
        let moves = [(Piece::King, king, king_to), (Piece::Rook, rook, rook_to)];

        for (piece, from, _) in moves {
            self.pieces[piece as usize] -= from.bitboard();
            self.sides[self.turn as usize] -= from.bitboard();
            self.squares[from as usize] = NO_PIECE;
        }
        for (piece, _, to) in moves {
            self.put(self.turn, piece, to);
        }

        self.unmoved -= king.rank().bitboard();
        self.pass_turn();
    }

    fn castling_rook(&self, king: Square, king_side: bool) -> Option<Square> {
        let mut rooks = (self.own(Piece::Rook) & self.unmoved).into_iter();
        rooks.find(|&rook| (rook > king) == king_side)
    }

    /// Returns the squares on which the mover's king and rook end.
    fn castled_squares(&self, king_side: bool) -> [Square; 2] {
        let files = if king_side { [File::G, File::F] } else { [File::C, File::D] };
        files.map(|file| Square::new(file, Rank::First.relative_to(self.turn)))
    }
}
