//! Positions and offsets of Go points, classified so that symmetric ones are equal.

use moveweave_rules::Move;
use moveweave_rules::go::{self, GRID, PASS, STRIDE};

pub const PLACES: u32 = 36;
pub const OFFSET_CLASSES: u32 = 32;
/// The offset class that stands for a pass, or for a move before the game began.
const NO_OFFSET: u8 = 31;
/// The width of a grid in which the difference of two indices determines both `dx` and `dy`.
const WIDE: usize = 2 * STRIDE;

/// Returns a point's index in the grid. The modulo lets the compiler drop bounds checks.
#[inline(always)]
pub fn at(point: Move) -> usize {
    usize::from(point.0) % GRID
}

/// Returns the point at an offset from `point`, which must stay within the grid's margin.
#[inline(always)]
pub const fn step(point: Move, dx: i16, dy: i16) -> Move {
    Move(point.0.wrapping_add_signed(dy * STRIDE as i16 + dx) % GRID as u16)
}

/// Returns the offset from `point` to `mv`, if `mv` is no pass and is at most `reach` lines away.
#[inline(always)]
pub fn offset_within(reach: i16, point: Move, mv: Move) -> Option<(i16, i16)> {
    let dx = (at(mv) % STRIDE) as i16 - (at(point) % STRIDE) as i16;
    let dy = (at(mv) / STRIDE) as i16 - (at(point) / STRIDE) as i16;
    ((mv != PASS) & (dx.abs() <= reach) & (dy.abs() <= reach)).then_some((dx, dy))
}

/// Returns a class for a point's two distances from the edges, each capped at the eighth line.
pub fn place(point: Move, size: u8) -> u8 {
    let (x, y) = go::coordinates(point).unwrap_or_default();
    let [column, row] = [x, y].map(|line| line.min(size - 1 - line).min(7));
    unordered_pair(column, row)
}

const fn unordered_pair(a: u8, b: u8) -> u8 {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    high * (high + 1) / 2 + low
}

/// A lookup of each point's offset class from one move: exact when near, and by distance when far.
#[derive(Clone, Copy)]
pub struct PointOffsetClassLookup {
    start: usize,
}

/// The offset class for each row and column difference. The second half of the table is for a pass.
static OFFSETS: [u8; 2 * WIDE * WIDE] = {
    let mut classes = [NO_OFFSET; 2 * WIDE * WIDE];
    let mut index = 0;
    while index < WIDE * WIDE {
        let dx = (index % WIDE).abs_diff(STRIDE) as u8;
        let dy = (index / WIDE).abs_diff(STRIDE) as u8;
        let far = if dx > dy { dx } else { dy };
        classes[index] = match far {
            ..=5 => unordered_pair(dx, dy),
            6..=15 => 15 + far,
            _ => 30,
        };
        index += 1;
    }
    classes
};

impl From<Move> for PointOffsetClassLookup {
    #[inline(always)]
    fn from(mv: Move) -> Self {
        let centre = STRIDE * WIDE + STRIDE;
        Self { start: if mv == PASS { WIDE * WIDE } else { centre - widened(mv) } }
    }
}

impl PointOffsetClassLookup {
    #[inline(always)]
    pub fn to(self, point: Move) -> u8 {
        OFFSETS[(self.start + widened(point)) % OFFSETS.len()]
    }
}

#[inline(always)]
fn widened(point: Move) -> usize {
    at(point) + (at(point) & !(STRIDE - 1))
}

/// Reduces an offset class to one of four: within one line, within two, within four, or further.
#[inline(always)]
pub fn closeness(offset: u8) -> u8 {
    const CLOSENESS: [u8; 256] =
        table!(|offset| (offset > 2) as u8 + (offset > 5) as u8 + (offset > 14) as u8);
    CLOSENESS[usize::from(offset)]
}

#[derive(Default)]
pub struct PointBitSet([u64; GRID / 64]);

impl PointBitSet {
    /// Inserts a point if `applies` is true, without a branch. Returns whether the point was added.
    #[inline(always)]
    pub fn insert_if(&mut self, point: Move, applies: bool) -> bool {
        let word = &mut self.0[at(point) / 64];
        let bit = u64::from(applies) << (at(point) % 64);
        let is_new = bit & !*word != 0;
        *word |= bit;
        is_new
    }
}
