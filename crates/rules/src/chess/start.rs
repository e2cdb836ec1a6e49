//! The position that a chess game starts from, if it is not the usual one.

use serde::{Deserialize, Serialize};

use super::{
    BitBoard, Board, Chess960Start, ColoredPiece, File, PartialFen, Piece, PieceSquares, Rank,
    Square, fen_fields,
};
use crate::Color;

/// The value of a field that holds no square, or no number of Chess960.
const NO_SQUARE: u8 = u8::MAX;
const NO_NUMBER: u16 = u16::MAX;

/// A legal position from which a game starts: one of Chess960, or one that was set up.
///
/// The fields are plain integers, so that a store can keep a column of starts.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(C)]
pub struct ChessStart {
    /// Four bits for each square: 0 if it is empty, or else 1 plus [`ColoredPiece::index`].
    squares: [u8; 32],
    /// The files of the rooks that may castle, as a mask for White and one for Black.
    castling_files: [u8; 2],
    skipped: u8,
    black_starts: u8,
    halfmove_clock: u16,
    move_number: u16,
    chess960_number: u16,
}

impl ChessStart {
    /// The length of [`Self::to_bytes`].
    pub const BYTES: usize = 42;

    /// Parses the FEN of a game, which may be X-FEN or Shredder-FEN. Returns the start, and whether
    /// the game is Chess960: because `is_declared` says so, or because its castling needs that.
    pub fn parse(fen: &str, is_declared: bool) -> Result<(Self, bool), String> {
        let fields = fen_fields(fen);
        let mut fen = PartialFen::of_game(&fields)?;
        fen.require_kings()?;

        // In the middle of a game, `KQkq` beside a king that has moved is only an editor's slip.
        let names_files = fields.get(2).is_some_and(|it| it.contains(|c| !"KQkq-".contains(c)));
        let occupied = fen.layout.iter().fold(BitBoard::EMPTY, |all, &squares| all | squares);
        let is_whole_start = occupied == Board::START.occupied();
        let unusual_rooks = fen.chess960_rooks();
        let is_chess960 =
            is_declared || !unusual_rooks.is_empty() && (names_files || is_whole_start);
        if !is_chess960 {
            fen.castling_rooks = fen.castling_rooks.map(|rooks| rooks - unusual_rooks);
        }

        let counter = |index: usize| fields.get(index)?.parse::<u16>().ok();
        let start = Self {
            halfmove_clock: counter(4).unwrap_or(0),
            move_number: counter(5).unwrap_or(1).max(1),
            ..Self::of(&fen)
        };
        if start.board(is_chess960).can_take_king() {
            return Err(format!(
                "{} is in check, but it is the other side's move",
                !start.to_move()
            ));
        }
        Ok((start, is_chess960))
    }

    pub fn of_chess960(start: Chess960Start) -> Self {
        Self { chess960_number: start.number(), ..Self::with_back_rank(start.back_rank()) }
    }

    fn with_back_rank(pieces: [Piece; 8]) -> Self {
        let mut layout: PieceSquares = Default::default();
        for (color, home, pawns) in
            [(Color::White, Rank::First, Rank::Second), (Color::Black, Rank::Eighth, Rank::Seventh)]
        {
            layout[ColoredPiece { color, piece: Piece::Pawn }.index()] = pawns.bitboard();
            for (file, piece) in File::ALL.into_iter().zip(pieces) {
                layout[ColoredPiece { color, piece }.index()] |= Square::new(file, home).bitboard();
            }
        }

        let rooks = |color| layout[ColoredPiece { color, piece: Piece::Rook }.index()];
        let castling_rooks = Some(rooks(Color::White) | rooks(Color::Black));
        Self::packed(&PartialFen { layout, to_move: None, castling_rooks, en_passant: None })
    }

    /// Packs a position, and recognises a start of Chess960.
    fn of(fen: &PartialFen) -> Self {
        let start = Self::packed(fen);
        let white_piece = |file| start.piece_on(Square::new(file, Rank::First));
        let pieces = File::ALL.map(|file| white_piece(file).map_or(Piece::Pawn, |it| it.piece));
        let numbered = Chess960Start::with_back_rank(pieces);
        numbered.filter(|_| Self::with_back_rank(pieces) == start).map_or(start, Self::of_chess960)
    }

    fn packed(fen: &PartialFen) -> Self {
        let mut squares = [0; 32];
        for (code, of_piece) in (1..).zip(fen.layout) {
            for square in of_piece.into_iter().map(|square| square as usize) {
                squares[square / 2] |= code << (4 * (square % 2));
            }
        }

        let [white_files, .., black_files] = fen.castling_rooks.unwrap_or_default().0.to_le_bytes();
        Self {
            squares,
            castling_files: [white_files, black_files],
            skipped: fen.en_passant.flatten().map_or(NO_SQUARE, |square| square as u8),
            black_starts: (fen.to_move == Some(Color::Black)).into(),
            halfmove_clock: 0,
            move_number: 1,
            chess960_number: NO_NUMBER,
        }
    }

    fn piece_on(&self, square: Square) -> Option<ColoredPiece> {
        let code = self.squares[square as usize / 2] >> (4 * (square as usize % 2)) & 15;
        let index = usize::from(code.checked_sub(1)?);
        Some(ColoredPiece { color: Color::ALL[index % 2], piece: Piece::try_index(index / 2)? })
    }

    /// Returns the board, which writes castling as the rules of its game do.
    pub fn board(&self, is_chess960: bool) -> Board {
        let [white_files, black_files] = self.castling_files;
        let rooks = BitBoard(u64::from_le_bytes([white_files, 0, 0, 0, 0, 0, 0, black_files]));
        let pieces = Square::ALL.into_iter().filter_map(|at| Some((at, self.piece_on(at)?)));
        let skipped = Square::try_index(self.skipped.into());
        Board::set_up(pieces, self.to_move(), rooks, skipped, is_chess960)
    }

    pub fn to_move(&self) -> Color {
        if self.black_starts == 1 { Color::Black } else { Color::White }
    }

    /// Returns the number of the first move, as the FEN gives it.
    pub fn move_number(&self) -> u16 {
        self.move_number
    }

    /// Returns the number of plies since the last capture or pawn move, as the FEN gives it.
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// Returns which of the 960 starts this is, or `None` for a position that was set up.
    #[inline]
    pub fn as_chess960(&self) -> Option<Chess960Start> {
        Chess960Start::new(self.chess960_number)
    }

    /// Returns whether this is the start of ordinary chess, whatever its move counters say.
    pub fn is_usual(&self) -> bool {
        self.as_chess960() == Some(Chess960Start::USUAL)
    }

    /// Returns all six fields as X-FEN.
    pub fn fen(&self) -> String {
        format!("{} {} {}", self.board(false).fen(), self.halfmove_clock, self.move_number)
    }

    /// Packs the start for a temporary file. The layout may change in any release.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        let [white_files, black_files] = self.castling_files;
        let numbers = [self.halfmove_clock, self.move_number, self.chess960_number];
        bytes[..32].copy_from_slice(&self.squares);
        bytes[32..36].copy_from_slice(&[white_files, black_files, self.skipped, self.black_starts]);
        bytes[36..].copy_from_slice(numbers.map(u16::to_le_bytes).as_flattened());
        bytes
    }

    /// Unpacks the result of [`Self::to_bytes`].
    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        let [squares @ .., white_files, black_files, skipped, black_starts, a, b, c, d, e, f] =
            bytes;
        Self {
            squares,
            castling_files: [white_files, black_files],
            skipped,
            black_starts,
            halfmove_clock: u16::from_le_bytes([a, b]),
            move_number: u16::from_le_bytes([c, d]),
            chess960_number: u16::from_le_bytes([e, f]),
        }
    }
}
