//! How many men of each kind stand on the board.

use std::str::FromStr;

use moveweave_rules::Color;
use moveweave_rules::chess::{BitBoard, Board, Piece};

use super::ColoredPiece;

/// Four bits hold any count, and a fifth catches the borrow when all are compared at once.
const FIELD_BITS: usize = 5;
const MOST: u64 = 15;
/// Kings are not counted.
const FIELDS: usize = ColoredPiece::COUNT - 2;
const ONE_OF_EACH: u64 = ((1 << (FIELD_BITS * FIELDS)) - 1) / ((1 << FIELD_BITS) - 1);
const BORROWS: u64 = ONE_OF_EACH * (MOST + 1);

/// A count for each [`ColoredPiece`] but the kings, in the low 50 bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Material(pub u64);

/// The least and the most of each [`ColoredPiece`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct MaterialRange {
    least: Material,
    most: Material,
}

impl Material {
    pub const BITS: usize = FIELD_BITS * FIELDS;

    #[inline]
    pub fn of(board: &Board) -> Self {
        let men = ColoredPiece::all().take(FIELDS);
        men.fold(Self::default(), |sum, man| sum.with(man, man.squares(board).len().into()))
    }

    /// The lesser count of each man.
    #[inline]
    pub fn least_of(self, other: Self) -> Self {
        let own_is_more = ((self.0 | BORROWS) - other.0) & BORROWS;
        let from_other = own_is_more / (MOST + 1) * MOST;
        Self(other.0 & from_other | self.0 & !from_other)
    }

    fn count(self, man: ColoredPiece) -> u64 {
        self.0 >> (FIELD_BITS * man.index()) & MOST
    }

    #[inline]
    fn with(self, man: ColoredPiece, count: u64) -> Self {
        let shift = FIELD_BITS * man.index();
        Self(self.0 & !(MOST << shift) | count.min(MOST) << shift)
    }

    #[inline]
    fn has_at_least(self, other: Self) -> bool {
        ((self.0 | BORROWS) - other.0) & BORROWS == BORROWS
    }
}

impl MaterialRange {
    pub const ANY: Self = Self { least: Material(0), most: Material(ONE_OF_EACH * MOST) };

    #[inline]
    pub fn contains(self, material: Material) -> bool {
        material.has_at_least(self.least) & self.most.has_at_least(material)
    }

    /// Whether a game could come into the range, if it never has fewer of any man than these.
    #[inline]
    pub fn allows_fewest(self, fewest: Material) -> bool {
        self.most.has_at_least(fewest)
    }

    /// Narrowed to the boards with this man on these squares, and if `is_exact` on no other.
    pub fn with_squares(self, man: ColoredPiece, squares: BitBoard, is_exact: bool) -> Self {
        if man.piece == Piece::King {
            return self;
        }
        let count = squares.len().into();
        let most = if is_exact { count } else { MOST };
        self.and(Self {
            least: Self::ANY.least.with(man, count),
            most: Self::ANY.most.with(man, most),
        })
    }

    pub fn and(mut self, other: Self) -> Self {
        for man in ColoredPiece::all().take(FIELDS) {
            self.least = self.least.with(man, self.least.count(man).max(other.least.count(man)));
            self.most = self.most.with(man, self.most.count(man).min(other.most.count(man)));
        }
        self
    }

    /// The letters of one side, such as `KRP*`.
    fn add_side(&mut self, color: Color, letters: &str) -> Result<(), String> {
        let side = if color == Color::White { "White" } else { "Black" };
        let mut letters = letters.chars().peekable();
        let mut has_king = false;
        while let Some(letter) = letters.next() {
            let Some(ColoredPiece { piece, .. }) = ColoredPiece::from_letter(letter) else {
                return Err(format!(
                    "'{}' in {side}'s material is no piece; write K, Q, R, B, N and P, and P* for \
                     any number of pawns",
                    letter.escape_debug()
                ));
            };
            let man = ColoredPiece { color, piece };
            if piece == Piece::King {
                if std::mem::replace(&mut has_king, true) {
                    return Err(format!("{side}'s material has two kings"));
                }
            } else if letters.next_if_eq(&'*').is_some() {
                self.most = self.most.with(man, MOST);
            } else {
                self.least = self.least.with(man, self.least.count(man) + 1);
                self.most = self.most.with(man, self.most.count(man) + 1);
            }
        }
        Ok(())
    }
}

/// `KRPvKR`, White's first. A `*` after a letter makes it any number of that piece.
impl FromStr for MaterialRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let letters = text.split_whitespace().collect::<String>().to_uppercase();
        let sides = letters.split_once("VS").or_else(|| letters.split_once('V'));
        let (white, black) = sides.ok_or_else(|| {
            format!("'{text}' is no material; write White's pieces, v and Black's, as in KRPvKR")
        })?;

        let mut range = Self { least: Material::default(), most: Material::default() };
        range.add_side(Color::White, white)?;
        range.add_side(Color::Black, black)?;
        Ok(range)
    }
}
