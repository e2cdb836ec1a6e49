//! Counts the chess pieces of each kind on the board.

use std::str::FromStr;

use moveweave_rules::Color;
use moveweave_rules::chess::{BitBoard, Board, ColoredPiece, Piece};

/// Four bits hold any count, and a fifth catches the borrow when all counts are compared at once.
const FIELD_BITS: usize = 5;
const MAX_COUNT: u64 = 15;
/// The number of counts in a [`ChessPieceCounts`], which leaves out the kings.
const FIELDS: usize = ColoredPiece::COUNT - 2;
const ONE_OF_EACH: u64 = ((1 << (FIELD_BITS * FIELDS)) - 1) / ((1 << FIELD_BITS) - 1);
const BORROWS: u64 = ONE_OF_EACH * (MAX_COUNT + 1);

/// A count for each [`ColoredPiece`] but the kings, in the low 50 bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ChessPieceCounts(pub u64);

/// The least and the greatest allowed count of each [`ColoredPiece`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ChessMaterialBounds {
    least: ChessPieceCounts,
    most: ChessPieceCounts,
}

impl ChessPieceCounts {
    /// The material of the usual start: each side's pawns, knights, bishops, rooks and queen.
    pub const USUAL: Self = {
        let each_side = 1 | 1 << FIELD_BITS;
        let shift = 2 * FIELD_BITS;
        Self(each_side * (8 | 2 << shift | 2 << (2 * shift) | 2 << (3 * shift) | 1 << (4 * shift)))
    };

    #[inline]
    pub fn of(board: &Board) -> Self {
        let pieces = ColoredPiece::all().take(FIELDS);
        pieces.fold(Self::default(), |sum, colored| {
            sum.with(colored, colored.squares(board).len().into())
        })
    }

    /// Returns the lesser count of each piece.
    #[inline]
    pub fn least_of(self, other: Self) -> Self {
        let own_is_more = ((self.0 | BORROWS) - other.0) & BORROWS;
        let from_other = own_is_more / (MAX_COUNT + 1) * MAX_COUNT;
        Self(other.0 & from_other | self.0 & !from_other)
    }

    /// Returns the index of the first piece whose counts differ, and whether `other` has more.
    #[inline]
    pub fn first_difference(self, other: Self) -> Option<(usize, bool)> {
        let piece = (self.0 ^ other.0).trailing_zeros() as usize / FIELD_BITS;
        let count = |counts: Self| counts.0 >> (FIELD_BITS * piece) & MAX_COUNT;
        (self != other).then(|| (piece, count(other) > count(self)))
    }

    /// Returns the counts with one more or one fewer of the piece that has this index.
    #[inline]
    pub fn with_one_changed(self, piece: usize, is_gain: bool) -> Self {
        let one = 1 << (FIELD_BITS * piece);
        Self(if is_gain { self.0 + one } else { self.0 - one })
    }

    fn count(self, colored: ColoredPiece) -> u64 {
        self.0 >> (FIELD_BITS * colored.index()) & MAX_COUNT
    }

    #[inline]
    fn with(self, colored: ColoredPiece, count: u64) -> Self {
        let shift = FIELD_BITS * colored.index();
        Self(self.0 & !(MAX_COUNT << shift) | count.min(MAX_COUNT) << shift)
    }

    #[inline]
    fn has_at_least(self, other: Self) -> bool {
        ((self.0 | BORROWS) - other.0) & BORROWS == BORROWS
    }
}

impl ChessMaterialBounds {
    pub const ANY: Self =
        Self { least: ChessPieceCounts(0), most: ChessPieceCounts(ONE_OF_EACH * MAX_COUNT) };

    #[inline]
    pub fn contains(self, material: ChessPieceCounts) -> bool {
        material.has_at_least(self.least) & self.most.has_at_least(material)
    }

    /// Returns whether a game could enter the range, given its lowest count of each piece.
    #[inline]
    pub fn allows_fewest(self, fewest: ChessPieceCounts) -> bool {
        self.most.has_at_least(fewest)
    }

    /// Narrows the range to boards with this piece on these squares, and if `is_exact` on no other.
    pub fn with_squares(self, colored: ColoredPiece, squares: BitBoard, is_exact: bool) -> Self {
        if colored.piece == Piece::King {
            return self;
        }
        let count = squares.len().into();
        let most = if is_exact { count } else { MAX_COUNT };
        self.and(Self {
            least: Self::ANY.least.with(colored, count),
            most: Self::ANY.most.with(colored, most),
        })
    }

    pub fn and(self, other: Self) -> Self {
        // The greater of two counts is their sum minus the lesser.
        let least = self.least.0 + other.least.0 - self.least.least_of(other.least).0;
        Self { least: ChessPieceCounts(least), most: self.most.least_of(other.most) }
    }

    /// Adds the pieces of one side, written as letters such as `KRP*`.
    fn add_side(&mut self, color: Color, letters: &str) -> Result<(), String> {
        let side = if color == Color::White { "White" } else { "Black" };
        let mut letters = letters.chars().peekable();
        let mut has_king = false;
        while let Some(letter) = letters.next() {
            let Some(ColoredPiece { piece, .. }) = ColoredPiece::from_letter(letter) else {
                return Err(format!(
                    "'{}' in {side}'s material is not a piece; write K, Q, R, B, N and P, and P* \
                     for any number of pawns",
                    letter.escape_debug()
                ));
            };
            let colored = ColoredPiece { color, piece };
            if piece == Piece::King {
                if std::mem::replace(&mut has_king, true) {
                    return Err(format!("{side}'s material has two kings"));
                }
            } else if letters.next_if_eq(&'*').is_some() {
                self.most = self.most.with(colored, MAX_COUNT);
            } else {
                self.least = self.least.with(colored, self.least.count(colored) + 1);
                self.most = self.most.with(colored, self.most.count(colored) + 1);
            }
        }
        Ok(())
    }
}

/// Parses `KRPvKR`, with White's pieces first. A `*` after a letter allows any number of the piece.
impl FromStr for ChessMaterialBounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let letters = text.split_whitespace().collect::<String>().to_uppercase();
        let sides = letters.split_once("VS").or_else(|| letters.split_once('V'));
        let (white, black) = sides.ok_or_else(|| {
            format!(
                "'{text}' is not valid material; write White's pieces, then v, then Black's, as in \
                 KRPvKR"
            )
        })?;

        let mut range =
            Self { least: ChessPieceCounts::default(), most: ChessPieceCounts::default() };
        range.add_side(Color::White, white)?;
        range.add_side(Color::Black, black)?;
        Ok(range)
    }
}
