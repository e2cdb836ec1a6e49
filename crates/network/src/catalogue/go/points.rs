//! The points of a Go pattern, their states, and the integers that encode a pattern.

use moveweave_rules::go::{GoPointNeighbourhood, GoPointState};

/// The content of a point of a Go pattern. The variants are in the byte order of their letters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GoPatternPointContent {
    Off,
    Empty,
    Theirs,
    Ours,
    TheirsInAtari,
    OursInAtari,
}

use GoPatternPointContent::*;

pub const POINT_STATES: [GoPatternPointContent; 6] =
    [Off, Empty, Theirs, Ours, TheirsInAtari, OursInAtari];
pub const LETTERS: &[u8; 6] = b"#.OXox";

/// The states of a pattern's points in reading order. A square uses only the first eight.
pub type PatternPoints = [GoPatternPointContent; 12];

/// The distances of a point to the right of the move and below the move.
pub type PointOffset = (i8, i8);

#[rustfmt::skip]
pub const SQUARE: [PointOffset; 8] = [
    (-1, -1), (0, -1), (1, -1),
    (-1,  0),          (1,  0),
    (-1,  1), (0,  1), (1,  1),
];

#[rustfmt::skip]
pub const DIAMOND: [PointOffset; 12] = [
                       (0, -2),
             (-1, -1), (0, -1), (1, -1),
    (-2, 0), (-1,  0),          (1,  0), (2, 0),
             (-1,  1), (0,  1), (1,  1),
                       (0,  2),
];

/// The points that a diamond adds to the square. They come last in a [`GoPointNeighbourhood`].
const FAR: [PointOffset; 4] = [(0, -2), (-2, 0), (2, 0), (0, 2)];
/// The indices in [`SQUARE`] of the four nearest points.
const NEAREST: [usize; 4] = [1, 3, 4, 6];
/// The indices in [`SQUARE`] in clockwise order, so that consecutive points are adjacent.
const RING: [usize; 8] = [1, 2, 4, 7, 6, 5, 3, 0];

/// A pattern's states in reading order, three bits each, so that keys sort as their texts do.
pub type PatternKey = u64;
const STATE_BITS: usize = 3;

/// A pattern's key, [`GoPointNeighbourhood`] and four atari flags, from the high bits to the low.
pub type PatternCode = u64;
const ATARI_BITS: usize = 4;
const KEY_SHIFT: u32 = 28;

/// Returns the bits that one point adds to a pattern's code.
pub fn term(
    offsets: &[PointOffset],
    offset: PointOffset,
    state: GoPatternPointContent,
) -> PatternCode {
    let later_points = offsets.iter().rev().take_while(|&&known| known != offset).count();
    let in_key = (state as PatternCode) << (STATE_BITS * later_points);

    let index = SQUARE.iter().chain(&FAR).take_while(|&&known| known != offset).count();
    let cell = match state {
        Off => GoPointState::Off,
        Empty => GoPointState::Empty,
        Ours | OursInAtari => GoPointState::Black,
        Theirs | TheirsInAtari => GoPointState::White,
    };
    let in_neighbourhood = (cell as PatternCode) << (2 * index);

    let in_ataris = match NEAREST.iter().position(|&near| near == index) {
        Some(bit) if matches!(state, OursInAtari | TheirsInAtari) => 1 << bit,
        _ => 0,
    };
    in_key << KEY_SHIFT | in_neighbourhood << ATARI_BITS | in_ataris
}

#[inline]
pub fn neighbourhood_in(code: PatternCode) -> GoPointNeighbourhood {
    GoPointNeighbourhood((code >> ATARI_BITS) as u32 & 0xff_ffff)
}

#[inline]
pub fn ataris_in(code: PatternCode) -> u8 {
    code as u8 & 0xf
}

/// Returns the smallest key of a pattern's eight mirror images.
#[inline]
pub fn canonical_key(images: [PatternCode; 8]) -> PatternKey {
    images.into_iter().fold(PatternCode::MAX, PatternCode::min) >> KEY_SHIFT
}

/// Returns the letter of the point that has `later_points` after it in reading order.
pub fn letter_in(key: PatternKey, later_points: usize) -> char {
    let state = key >> (STATE_BITS * later_points) & 7;
    char::from(LETTERS[state as usize])
}

/// Marks the nearest stones whose bits are set as in atari, or returns `None` if no legal move can
/// have that pattern.
pub fn with_ataris(mut states: PatternPoints, ataris: u8) -> Option<PatternPoints> {
    for (bit, index) in NEAREST.into_iter().enumerate() {
        if ataris >> bit & 1 == 1 {
            states[index] = match states[index] {
                Ours => OursInAtari,
                Theirs => TheirsInAtari,
                _ => return None,
            };
        }
    }
    (ataris_are_possible(&states) && !is_suicide(&states)).then_some(states)
}

/// Returns whether the ataris are consistent: stones that are joined inside the square share a
/// status, and a chain with another liberty there is not in atari.
fn ataris_are_possible(states: &PatternPoints) -> bool {
    const CLOCKWISE: usize = 1;
    const ANTICLOCKWISE: usize = RING.len() - 1;

    // Every second point of the ring is one of the four nearest.
    for start in (0..RING.len()).step_by(2) {
        let free_stone = match states[RING[start]] {
            OursInAtari => Ours,
            TheirsInAtari => Theirs,
            _ => continue,
        };
        for turn in [CLOCKWISE, ANTICLOCKWISE] {
            let corner = states[RING[(start + turn) % RING.len()]];
            let beyond = states[RING[(start + 2 * turn) % RING.len()]];
            let is_joined = corner == free_stone;
            if corner == Empty || is_joined && (beyond == Empty || beyond == free_stone) {
                return false;
            }
        }
    }
    true
}

fn is_suicide(states: &PatternPoints) -> bool {
    NEAREST.iter().all(|&index| matches!(states[index], Off | Theirs | OursInAtari))
}
