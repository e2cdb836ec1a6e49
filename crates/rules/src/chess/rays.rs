//! Chess attacks from small tables. Unlike magic bitboards, these tables stay in the L1 cache.

use cozy_chess::{
    BitBoard, Color, Square, get_between_rays, get_bishop_rays, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_rays,
};

/// The piece index in [`ORIGINS`] for a pawn that captures. Index 0 is for a pawn that advances.
pub const PAWN_CAPTURE: usize = 6;

/// The squares that a piece could come from on an empty board, by side, destination and piece.
pub static ORIGINS: [[[BitBoard; 8]; 64]; 2] = [origins(Color::White), origins(Color::Black)];

const fn origins(side: Color) -> [[BitBoard; 8]; 64] {
    let mut origins = [[BitBoard::EMPTY; 8]; 64];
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
        origins[index] = [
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
    origins
}

/// Returns the subset of `pieces` that have no occupied square between them and `to`.
#[inline(always)]
pub fn unblocked(pieces: BitBoard, to: Square, occupied: BitBoard) -> BitBoard {
    let mut left = pieces.0;
    let mut found = 0;
    let mut test_one = || {
        let from = Square::index((left | 1 << 63).trailing_zeros() as usize);
        let is_clear = get_between_rays(to, from).is_disjoint(occupied);
        found |= std::hint::select_unpredictable(is_clear, left & left.wrapping_neg(), 0);
        left &= left.wrapping_sub(1);
        left != 0
    };
    // There are rarely more than two pieces, so the first two are tested without a branch.
    test_one();
    while test_one() {}
    BitBoard(found)
}
