//! Attacks by small tables. Unlike magic bitboards they stay in the fastest cache beside the text.

use cozy_chess::{
    BitBoard, Color, Square, get_between_rays, get_bishop_rays, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_rays,
};

/// The place in [`REACH`] of a pawn that captures. That of the piece is for one that does not.
pub const PAWN_CAPTURE: usize = 6;

/// For each side and square, where each piece could come from on an empty board.
pub static REACH: [[[BitBoard; 8]; 64]; 2] = [reach(Color::White), reach(Color::Black)];

const fn reach(side: Color) -> [[BitBoard; 8]; 64] {
    let mut reach = [[BitBoard::EMPTY; 8]; 64];
    let mut index = 0;
    while index < 64 {
        let square = Square::ALL[index];
        let diagonal = get_bishop_rays(square);
        let straight = get_rook_rays(square);
        let to = square.bitboard().0;
        let (pushes, other) = match side {
            Color::White => (to >> 8 | (to >> 16) & (0xff << 8), Color::Black),
            Color::Black => (to << 8 | (to << 16) & (0xff << 48), Color::White),
        };
        reach[index] = [
            BitBoard(pushes),
            get_knight_moves(square),
            diagonal,
            straight,
            BitBoard(diagonal.0 | straight.0),
            get_king_moves(square),
            get_pawn_attacks(square, other),
            BitBoard::EMPTY,
        ];
        index += 1;
    }
    reach
}

/// Those of `pieces` that have nothing between them and `to`.
#[inline(always)]
pub fn unblocked(pieces: BitBoard, to: Square, occupied: BitBoard) -> BitBoard {
    let mut left = pieces.0;
    let mut found = 0;
    let mut take_one = || {
        let from = Square::index((left | 1 << 63).trailing_zeros() as usize);
        let is_clear = get_between_rays(to, from).is_disjoint(occupied);
        found |= std::hint::select_unpredictable(is_clear, left & left.wrapping_neg(), 0);
        left &= left.wrapping_sub(1);
        left != 0
    };
    // There are hardly ever more than two, so two are taken without asking.
    take_one();
    while take_one() {}
    BitBoard(found)
}
