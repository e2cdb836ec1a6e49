use super::{PASS, coordinates, point};
use crate::{Move, Play};

/// One of the eight symmetries of a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The image of an offset from the centre.
    pub fn offset(self, dx: i8, dy: i8) -> (i8, i8) {
        let dx = if self.0 & 1 == 0 { dx } else { -dx };
        let dy = if self.0 & 2 == 0 { dy } else { -dy };
        if self.0 & 4 == 0 { (dx, dy) } else { (dy, dx) }
    }

    pub fn apply(self, mv: Move, size: u8) -> Move {
        let Some((x, y)) = coordinates(mv) else { return PASS };
        let (x, y) = self.within(x, y, size, size);
        point(x, y)
    }

    /// Each colour's setup stones, sorted.
    pub fn setup_image(self, play: Play<'_>, size: u8) -> [Vec<Move>; 2] {
        [play.setup_black, play.setup_white].map(|stones| {
            let mut image: Vec<_> = stones.iter().map(|&stone| self.apply(stone, size)).collect();
            image.sort_unstable();
            image
        })
    }

    /// The column and row of a cell of a rectangle, in the rectangle's image.
    pub fn within(self, x: u8, y: u8, width: u8, height: u8) -> (u8, u8) {
        let x = if self.0 & 1 == 0 { x } else { width - 1 - x };
        let y = if self.0 & 2 == 0 { y } else { height - 1 - y };
        if self.transposes() { (y, x) } else { (x, y) }
    }

    /// Whether it turns rows into columns.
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

    /// The symmetries that give the smallest image of `moves`; several if they are symmetric.
    ///
    /// Points are ordered from the right and then from the top, so that a folded game opens in the
    /// upper right corner, as custom has it.
    pub fn folding(moves: impl IntoIterator<Item = Move>, size: u8) -> impl Iterator<Item = Self> {
        let mut tied = u8::MAX;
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

    /// The first of [`Self::folding`].
    pub fn fold(moves: &[Move], size: u8) -> Self {
        Self::folding(moves.iter().copied(), size).next().unwrap_or_default()
    }
}
