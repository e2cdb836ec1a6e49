mod common;
mod notation;
mod state;

use std::hint::select_unpredictable;

use cozy_chess::{
    BitBoard, Color as Side, File, Piece, Rank, Square, get_between_rays, get_bishop_moves,
    get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use super::rays::{REACH, unblocked};
use super::san::{San, SanError};
use super::{destination, origin, pack, promotion};
use crate::{Color, Move, Tactic, Tactics};

/// A chess position that checks one named move at a time. Unlike a move generator's board it keeps
/// no pins and no hash up to date, which is where a reader's time would go.
#[derive(Debug, Clone, Copy)]
pub struct Board {
    /// By [`Piece`]. The sets after those take the updates meant for no piece, which saves a
    /// branch.
    pieces: [BitBoard; 8],
    /// The same by square.
    squares: [u8; 64],
    sides: [BitBoard; 2],
    turn: Side,
    /// The kings and rooks that have not moved.
    unmoved: BitBoard,
    /// The square that a pawn has just skipped.
    skipped: BitBoard,
}

#[inline]
pub(super) fn attacks(piece: Piece, from: Square, side: Side, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(from, side),
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    }
}

/// What [`Board::squares`] has for an empty square.
const NO_PIECE: u8 = 6;
const BACK_RANKS: BitBoard = BitBoard(0xff00_0000_0000_00ff);

impl Board {
    pub const START: Self = Self {
        pieces: [
            BitBoard(0x00ff_0000_0000_ff00),
            BitBoard(0x4200_0000_0000_0042),
            BitBoard(0x2400_0000_0000_0024),
            BitBoard(0x8100_0000_0000_0081),
            BitBoard(0x0800_0000_0000_0008),
            BitBoard(0x1000_0000_0000_0010),
            BitBoard::EMPTY,
            BitBoard::EMPTY,
        ],
        squares: {
            let mut squares = [NO_PIECE; 64];
            let mut file = 0;
            while file < 8 {
                let piece = [3, 1, 2, 4, 5, 2, 1, 3][file];
                (squares[file], squares[8 + file]) = (piece, Piece::Pawn as u8);
                (squares[56 + file], squares[48 + file]) = (piece, Piece::Pawn as u8);
                file += 1;
            }
            squares
        },
        sides: [BitBoard(0xffff), BitBoard(0xffff << 48)],
        turn: Side::White,
        unmoved: BitBoard(0x9100_0000_0000_0091),
        skipped: BitBoard::EMPTY,
    };

    #[inline]
    pub fn piece_on(&self, square: Square) -> Option<(Color, Piece)> {
        let piece = Piece::try_index(self.squares[square as usize].into())?;
        let is_white = self.sides[Side::White as usize].has(square);
        Some((if is_white { Color::White } else { Color::Black }, piece))
    }

    /// The piece that a legal move moves.
    #[inline]
    pub fn moving_piece(&self, mv: Move) -> Piece {
        self.piece_on(origin(mv)).map_or(Piece::Pawn, |(_, piece)| piece)
    }

    #[inline]
    pub fn is_capture(&self, mv: Move) -> bool {
        let is_pawn = self.pieces[Piece::Pawn as usize].has(origin(mv));
        self.occupied().has(destination(mv))
            || is_pawn && origin(mv).file() != destination(mv).file()
    }

    /// Plays the one legal move that `san` names.
    pub fn play(&mut self, san: San) -> Result<Move, SanError> {
        let (piece, origins, to, promotes_to, captures) = match san {
            San::Null => return Err(SanError::Null),
            San::Castle { king_side } => return self.castle(king_side),
            San::Step { piece, origins, to, promotion, captures } => {
                (piece, origins, to, promotion, captures)
            }
        };
        let piece = match piece {
            Some(piece) => piece,
            None => {
                origins
                    .next_square()
                    .and_then(|from| self.piece_on(from))
                    .ok_or(SanError::Illegal)?
                    .1
            }
        };
        let movers = self.own(piece) & origins;
        if piece == Piece::King
            && origins.len() == 1
            && promotes_to.is_none()
            && let Some(king_side) = self.castling_side(movers, to)
        {
            return self.castle(king_side);
        }
        let candidates = movers & self.origins_of(piece, to, origins != BitBoard::FULL);
        let must_promote = (piece == Piece::Pawn) & BACK_RANKS.has(to);
        let is_empty = !self.occupied().has(to) & !((piece == Piece::Pawn) & self.skipped.has(to));
        if self.sides[self.turn as usize].has(to)
            | (must_promote != promotes_to.is_some())
            | (captures & is_empty)
        {
            return Err(SanError::Illegal);
        }
        let mut found = None;
        for from in candidates {
            let mut next = *self;
            next.step(piece, from, to, promotes_to);
            if !next.is_king_attacked(self.turn) {
                if found.is_some() {
                    return Err(SanError::Ambiguous);
                }
                found = Some((next, pack(from, to, promotes_to)));
            }
        }
        let (next, mv) = found.ok_or(SanError::Illegal)?;
        *self = next;
        Ok(mv)
    }

    /// Plays a move if it is legal.
    pub fn try_play(&mut self, mv: Move) -> Result<Move, SanError> {
        let origins = origin(mv).bitboard();
        self.play(San::Step {
            piece: None,
            origins,
            to: destination(mv),
            promotion: promotion(mv),
            captures: false,
        })
    }

    /// Plays a move of a game that a reader has checked.
    #[inline(always)]
    pub fn replay(&mut self, mv: Move) {
        let piece = self.moving_piece(mv);
        let from = origin(mv);
        let to = destination(mv);
        if self.is_castling(mv) {
            self.move_rook_for_castling(to);
        }
        self.step(piece, from, to, promotion(mv));
    }

    /// Plays a move of a checked game and says what it did. `previous` is the move before it.
    pub fn replay_with_tactics(&mut self, mv: Move, previous: Option<(Move, Tactics)>) -> Tactics {
        let from = origin(mv);
        let to = destination(mv);
        let mover = self.turn;
        let takes_back =
            |(last, did): (Move, Tactics)| destination(last) == to && did.has(Tactic::Capture);
        let tactics = Tactics::default()
            .with(Tactic::Capture, self.is_capture(mv))
            .with(Tactic::Recapture, previous.is_some_and(takes_back))
            .with(Tactic::Evasion, self.is_king_attacked(mover))
            .with(Tactic::Castling, self.is_castling(mv))
            .with(Tactic::Promotion, promotion(mv).is_some())
            .with(Tactic::Retreat, to.rank().relative_to(mover) < from.rank().relative_to(mover))
            .with(Tactic::PawnMove, self.moving_piece(mv) == Piece::Pawn)
            .with(Tactic::Edge, BitBoard::EDGES.has(to));
        self.replay(mv);
        tactics.with(Tactic::Check, self.is_king_attacked(!mover))
    }

    /// Every legal move, by origin and then by destination.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> {
        let pairs = self.sides[self.turn as usize]
            .into_iter()
            .flat_map(|from| self.destinations(from).into_iter().map(move |to| (from, to)));
        let tried = pairs.flat_map(|(from, to)| {
            let promotes = self.pieces[Piece::Pawn as usize].has(from) && BACK_RANKS.has(to);
            let pieces: &[_] = if promotes {
                &[Some(Piece::Queen), Some(Piece::Rook), Some(Piece::Bishop), Some(Piece::Knight)]
            } else {
                &[None]
            };
            pieces.iter().map(move |&piece| pack(from, to, piece))
        });
        tried.filter(|&mv| { *self }.try_play(mv) == Ok(mv))
    }

    /// Some squares, among them all that an own piece may go to.
    fn destinations(&self, from: Square) -> BitBoard {
        let piece = self.piece_on(from).map_or(Piece::Pawn, |(_, piece)| piece);
        let attacked = attacks(piece, from, self.turn, self.occupied());
        let forward = if self.turn == Side::White { 1 } else { -1 };
        let (attacked, steps) = match piece {
            Piece::Pawn => {
                (attacked & (self.occupied() | self.skipped), [(0, forward), (0, 2 * forward)])
            }
            Piece::King if self.unmoved.has(from) => (attacked, [(-2, 0), (2, 0)]),
            _ => return attacked - self.sides[self.turn as usize],
        };
        let steps = steps.into_iter().filter_map(|(files, ranks)| from.try_offset(files, ranks));
        steps.fold(attacked, |all, to| all | to.bitboard()) - self.sides[self.turn as usize]
    }

    #[inline]
    fn own(&self, piece: Piece) -> BitBoard {
        self.pieces[piece as usize] & self.sides[self.turn as usize]
    }

    /// The squares from which `piece` could go to `to`. A pawn captures only if its file was named.
    #[inline]
    fn origins_of(&self, piece: Piece, to: Square, origin_named: bool) -> BitBoard {
        if piece == Piece::Pawn {
            self.pawn_origins(to, origin_named)
        } else {
            attacks(piece, to, self.turn, self.occupied())
        }
    }

    #[inline(always)]
    fn pawn_origins(&self, to: Square, origin_named: bool) -> BitBoard {
        let occupied = self.occupied();
        let back = |set: BitBoard| {
            BitBoard(select_unpredictable(self.turn == Side::White, set.0 >> 8, set.0 << 8))
        };
        let one_back = back(to.bitboard() - occupied);
        let two_back = back(one_back - occupied) & Rank::Second.relative_to(self.turn).bitboard();
        let may_capture = origin_named & (occupied | self.skipped).has(to);
        let captures =
            select_unpredictable(may_capture, get_pawn_attacks(to, !self.turn), BitBoard::EMPTY);
        one_back | two_back | captures
    }

    #[inline(always)]
    fn step(&mut self, piece: Piece, from: Square, to: Square, promotes_to: Option<Piece>) {
        if (piece == Piece::Pawn) & self.skipped.has(to) {
            self.take(Square::new(to.file(), from.rank()));
        }
        self.shift(piece as usize, from, to, promotes_to.unwrap_or(piece) as usize);
    }

    /// Clears a square that holds no piece of the side to move.
    #[inline(always)]
    fn take(&mut self, square: Square) {
        let piece = std::mem::replace(&mut self.squares[square as usize], NO_PIECE);
        self.pieces[usize::from(piece % 8)] -= square.bitboard();
        self.sides[!self.turn as usize] -= square.bitboard();
    }

    #[inline(always)]
    fn carry(&mut self, piece: usize, from: Square, to: Square, lands: usize) {
        self.pieces[piece % 8] ^= from.bitboard();
        self.pieces[lands % 8] |= to.bitboard();
        (self.squares[from as usize], self.squares[to as usize]) = (NO_PIECE, lands as u8);
        self.sides[self.turn as usize] ^= from.bitboard() | to.bitboard();
    }

    /// Ends a turn with a move that is not en passant.
    #[inline(always)]
    fn shift(&mut self, piece: usize, from: Square, to: Square, lands: usize) {
        self.take(to);
        self.carry(piece, from, to, lands);
        self.unmoved -= from.bitboard() | to.bitboard();
        let is_double = (piece == Piece::Pawn as usize) & (from as u8 ^ to as u8 == 16);
        self.skipped = BitBoard(u64::from(is_double) << (to as u8 ^ 8));
        self.turn = !self.turn;
    }

    #[inline]
    fn is_king_attacked(&self, side: Side) -> bool {
        let king = self.pieces[Piece::King as usize] & self.sides[side as usize];
        king.next_square().is_some_and(|king| self.is_attacked(king, !side))
    }

    #[inline]
    fn is_attacked(&self, square: Square, by: Side) -> bool {
        !self.attackers(square, by, self.occupied()).is_empty()
    }

    #[inline(always)]
    fn attackers(&self, square: Square, by: Side, occupied: BitBoard) -> BitBoard {
        let [pawns, knights, bishops, rooks, queens, kings, ..] = self.pieces;
        let [_, jumps, diagonal, straight, _, steps, takers, _] =
            &REACH[by as usize][square as usize];
        let near = *takers & pawns | *jumps & knights | *steps & kings;
        let aligned = *diagonal & (bishops | queens) | *straight & (rooks | queens);
        let theirs = self.sides[by as usize];
        near & theirs | unblocked(aligned & theirs, square, occupied)
    }

    #[inline]
    pub fn is_castling(&self, mv: Move) -> bool {
        self.pieces[Piece::King as usize].has(origin(mv))
            && (origin(mv) as u8).abs_diff(destination(mv) as u8) == 2
    }

    /// Whether a king's move names castling, as its two steps or as a step onto its rook.
    fn castling_side(&self, king: BitBoard, to: Square) -> Option<bool> {
        let from = (king & self.unmoved).next_square().filter(|from| from.rank() == to.rank())?;
        matches!(to.file(), File::A | File::C | File::G | File::H).then_some(to > from)
    }

    fn castle(&mut self, king_side: bool) -> Result<Move, SanError> {
        let on = |file| Square::new(file, Rank::First.relative_to(self.turn));
        let files =
            if king_side { [File::H, File::F, File::G] } else { [File::A, File::D, File::C] };
        let (king, [rook, crossed, to]) = (on(File::E), files.map(on));
        let allowed = self.unmoved.has(king)
            && self.unmoved.has(rook)
            && get_between_rays(king, rook).is_disjoint(self.occupied())
            && [king, crossed, to].iter().all(|&square| !self.is_attacked(square, !self.turn));
        if !allowed {
            return Err(SanError::Illegal);
        }
        self.move_rook_for_castling(to);
        self.step(Piece::King, king, to, None);
        Ok(pack(king, to, None))
    }

    fn move_rook_for_castling(&mut self, king_to: Square) {
        let files = if king_to.file() == File::G { [File::H, File::F] } else { [File::A, File::D] };
        let [from, to] = files.map(|file| Square::new(file, king_to.rank()));
        self.carry(Piece::Rook as usize, from, to, Piece::Rook as usize);
    }
}
