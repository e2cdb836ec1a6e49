//! Places and offsets up to symmetry.

use moveweave_rules::Move;
use moveweave_rules::go::{self, GRID, PASS, STRIDE};

pub const PLACES: u32 = 36;
pub const OFFSET_CLASSES: u32 = 32;
/// The class of the offset from a pass, or from before the game.
const NO_OFFSET: u8 = 31;
/// The width of a grid in which a difference of two points tells both its column and its row.
const WIDE: usize = 2 * STRIDE;

/// A point's index. The mask lets the compiler drop its bounds tests.
#[inline(always)]
pub fn at(point: Move) -> usize {
    usize::from(point.0) % GRID
}

/// Within the margin of the grid.
#[inline(always)]
pub const fn step(point: Move, dx: i16, dy: i16) -> Move {
    Move(point.0.wrapping_add_signed(dy * STRIDE as i16 + dx) % GRID as u16)
}

/// The steps from a point to a move, if that is no pass and at most `reach` lines away.
#[inline(always)]
pub fn offset_within(reach: i16, point: Move, mv: Move) -> Option<(i16, i16)> {
    let dx = (at(mv) % STRIDE) as i16 - (at(point) % STRIDE) as i16;
    let dy = (at(mv) / STRIDE) as i16 - (at(point) / STRIDE) as i16;
    ((mv != PASS) & (dx.abs() <= reach) & (dy.abs() <= reach)).then_some((dx, dy))
}

/// A point's two lines from the edges, each counted up to the eighth.
pub fn place(point: Move, size: u8) -> u8 {
    let (x, y) = go::coordinates(point).unwrap_or_default();
    let [column, row] = [x, y].map(|line| line.min(size - 1 - line).min(7));
    unordered_pair(column, row)
}

const fn unordered_pair(a: u8, b: u8) -> u8 {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    high * (high + 1) / 2 + low
}

/// The classes of the offsets from one move: exact when near, and by distance when far.
#[derive(Clone, Copy)]
pub struct Offsets {
    start: usize,
}

/// By row and column of the difference. The second half serves for a pass.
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

impl From<Move> for Offsets {
    #[inline(always)]
    fn from(mv: Move) -> Self {
        let centre = STRIDE * WIDE + STRIDE;
        Self { start: if mv == PASS { WIDE * WIDE } else { centre - widened(mv) } }
    }
}

impl Offsets {
    #[inline(always)]
    pub fn to(self, point: Move) -> u8 {
        OFFSETS[(self.start + widened(point)) % OFFSETS.len()]
    }
}

#[inline(always)]
fn widened(point: Move) -> usize {
    at(point) + (at(point) & !(STRIDE - 1))
}

/// An offset's class as one of four: within one line, within two, within four, or further.
#[inline(always)]
pub fn closeness(offset: u8) -> u8 {
    const CLOSENESS: [u8; 256] =
        table!(|offset| (offset > 2) as u8 + (offset > 5) as u8 + (offset > 14) as u8);
    CLOSENESS[usize::from(offset)]
}

/// A set of points.
#[derive(Default)]
pub struct Points([u64; GRID / 64]);

impl Points {
    /// Says whether it is new.
    #[inline(always)]
    pub fn insert_if(&mut self, point: Move, applies: bool) -> bool {
        let word = &mut self.0[at(point) / 64];
        let bit = u64::from(applies) << (at(point) % 64);
        let is_new = bit & !*word != 0;
        *word |= bit;
        is_new
    }
}
