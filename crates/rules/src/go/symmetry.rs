use std::cmp::Reverse;

use super::{PASS, coordinates, point};
use crate::{GameMoves, Move};

/// One of the eight symmetries of a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
pub struct BoardSymmetry(u8);

impl BoardSymmetry {
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Returns the image of an offset from the centre under this symmetry.
    pub fn offset(self, dx: i8, dy: i8) -> (i8, i8) {
        let dx = if self.0 & 1 == 0 { dx } else { -dx };
        let dy = if self.0 & 2 == 0 { dy } else { -dy };
        if self.0 & 4 == 0 { (dx, dy) } else { (dy, dx) }
    }

    #[inline]
    pub fn apply(self, mv: Move, size: u8) -> Move {
        let Some((x, y)) = coordinates(mv) else { return PASS };
        let (x, y) = self.within(x, y, size, size);
        point(x, y)
    }

    /// Returns the images of Black's and White's setup stones, each sorted.
    pub fn setup_image(self, play: GameMoves<'_>, size: u8) -> [Vec<Move>; 2] {
        [play.setup_black, play.setup_white].map(|stones| {
            let mut image: Vec<_> = stones.iter().map(|&stone| self.apply(stone, size)).collect();
            image.sort_unstable();
            image
        })
    }

    /// Maps a column and row of a `width` by `height` rectangle to those in the rectangle's image.
    #[inline]
    pub fn within(self, x: u8, y: u8, width: u8, height: u8) -> (u8, u8) {
        let x = if self.0 & 1 == 0 { x } else { width - 1 - x };
        let y = if self.0 & 2 == 0 { y } else { height - 1 - y };
        if self.transposes() { (y, x) } else { (x, y) }
    }

    /// Returns whether the symmetry turns rows into columns.
    pub fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    #[must_use]
    pub fn inverse(self) -> Self {
        match self.0 {
            5 => Self(6),
            6 => Self(5),
            _ => self,
        }
    }

    /// Returns the symmetry that applies `self` and then `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        // After a transposition, the horizontal and vertical reflections of `next` are swapped.
        let next =
            if self.transposes() { next.0 & 4 | next.0 >> 1 & 1 | next.0 << 1 & 2 } else { next.0 };
        Self(self.0 ^ next)
    }

    /// Returns the symmetry's index in [`Self::ALL`].
    pub fn number(self) -> u8 {
        self.0
    }

    /// Returns the symmetries that give the smallest image of `moves`. Several may tie.
    ///
    /// Points are ordered from the right and then from the top, so that the smallest image opens in
    /// the upper right corner, as is customary.
    pub fn folding(moves: impl IntoIterator<Item = Move>, size: u8) -> impl Iterator<Item = Self> {
        Self::folding_among(Self::ALL, moves, size)
    }

    /// Returns the symmetries among `allowed` that give the smallest image of `moves`.
    pub fn folding_among(
        allowed: impl IntoIterator<Item = Self>,
        moves: impl IntoIterator<Item = Move>,
        size: u8,
    ) -> impl Iterator<Item = Self> {
        let mut tied = allowed.into_iter().fold(0u8, |set, symmetry| set | 1 << symmetry.0);
        for mv in moves {
            let Some((x, y)) = coordinates(mv) else { continue };
            let order = Self::ALL.map(|symmetry| {
                let (x, y) = symmetry.within(x, y, size, size);
                let is_tied = tied >> symmetry.0 & 1 == 1;
                if is_tied { u16::from_be_bytes([size - x, y]) } else { u16::MAX }
            });
            let least = order.into_iter().fold(u16::MAX, u16::min);
            tied = (0..8).fold(0, |set, i| set | u8::from(order[i] == least) << i);
            if tied.is_power_of_two() {
                break;
            }
        }
        Self::ALL.into_iter().filter(move |symmetry| tied >> symmetry.0 & 1 == 1)
    }

    /// Returns the symmetry among `suitable` that puts `mv` furthest right and then highest.
    /// Equivalent moves in a symmetric position thus get the same coordinates.
    pub fn naming(
        suitable: impl Iterator<Item = Self>,
        mv: Option<Move>,
        size: u8,
    ) -> Option<Self> {
        suitable.min_by_key(|symmetry| {
            mv.and_then(|mv| coordinates(symmetry.apply(mv, size))).map(|(x, y)| (Reverse(x), y))
        })
    }

    /// Returns the first symmetry that gives the smallest image of `moves`.
    pub fn fold(moves: &[Move], size: u8) -> Self {
        Self::folding(moves.iter().copied(), size).next().unwrap_or_default()
    }
}

#[test]
fn two_symmetries_make_one() {
    let mv = point(1, 3);
    for first in BoardSymmetry::ALL {
        for second in BoardSymmetry::ALL {
            assert_eq!(first.then(second).apply(mv, 9), second.apply(first.apply(mv, 9), 9));
        }
    }
}
