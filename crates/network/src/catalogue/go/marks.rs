//! The points of a Go pattern, what they hold, and the numbers that stand for them.

use moveweave_rules::go::{Cell, Neighbourhood};

/// What a point of a pattern holds, in the byte order of its letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Off,
    Empty,
    Theirs,
    Ours,
    TheirsInAtari,
    OursInAtari,
}

use Mark::*;

pub const MARKS: [Mark; 6] = [Off, Empty, Theirs, Ours, TheirsInAtari, OursInAtari];
pub const LETTERS: &[u8; 6] = b"#.OXox";

/// A pattern's points in reading order. A square uses only the first eight.
pub type Marks = [Mark; 12];

/// How far a point is to the right of the move, and below it.
pub type Offset = (i8, i8);

#[rustfmt::skip]
pub const SQUARE: [Offset; 8] = [
    (-1, -1), (0, -1), (1, -1),
    (-1,  0),          (1,  0),
    (-1,  1), (0,  1), (1,  1),
];

#[rustfmt::skip]
pub const DIAMOND: [Offset; 12] = [
                       (0, -2),
             (-1, -1), (0, -1), (1, -1),
    (-2, 0), (-1,  0),          (1,  0), (2, 0),
             (-1,  1), (0,  1), (1,  1),
                       (0,  2),
];

/// What a diamond has beyond the square. A [`Neighbourhood`] has them after the square's points.
const FAR: [Offset; 4] = [(0, -2), (-2, 0), (2, 0), (0, 2)];
/// The places in [`SQUARE`] of the four nearest points.
const NEAREST: [usize; 4] = [1, 3, 4, 6];
/// The places in [`SQUARE`] going round, so that neighbours in it touch on the board.
const RING: [usize; 8] = [1, 2, 4, 7, 6, 5, 3, 0];

/// The marks of a pattern in reading order, three bits each, so that keys sort as their texts do.
pub type Key = u64;
const MARK_BITS: usize = 3;

/// A pattern's key, above its [`Neighbourhood`], above a bit for each nearest stone in atari.
pub type Code = u64;
const ATARI_BITS: usize = 4;
const KEY_SHIFT: u32 = 28;

/// What one point adds to a pattern's code.
pub fn term(offsets: &[Offset], offset: Offset, mark: Mark) -> Code {
    let later_points = offsets.iter().rev().take_while(|&&known| known != offset).count();
    let in_key = (mark as Code) << (MARK_BITS * later_points);

    let place = SQUARE.iter().chain(&FAR).take_while(|&&known| known != offset).count();
    let cell = match mark {
        Off => Cell::Off,
        Empty => Cell::Empty,
        Ours | OursInAtari => Cell::Black,
        Theirs | TheirsInAtari => Cell::White,
    };
    let in_neighbourhood = (cell as Code) << (2 * place);

    let in_ataris = match NEAREST.iter().position(|&near| near == place) {
        Some(bit) if matches!(mark, OursInAtari | TheirsInAtari) => 1 << bit,
        _ => 0,
    };
    in_key << KEY_SHIFT | in_neighbourhood << ATARI_BITS | in_ataris
}

#[inline]
pub fn neighbourhood_in(code: Code) -> Neighbourhood {
    Neighbourhood((code >> ATARI_BITS) as u32 & 0xff_ffff)
}

#[inline]
pub fn ataris_in(code: Code) -> u8 {
    code as u8 & 0xf
}

/// The least key of a pattern's eight images.
#[inline]
pub fn canonical_key(images: [Code; 8]) -> Key {
    images.into_iter().fold(Code::MAX, Code::min) >> KEY_SHIFT
}

/// The letter of the point that has `later_points` after it.
pub fn letter_in(key: Key, later_points: usize) -> char {
    let mark = key >> (MARK_BITS * later_points) & 7;
    char::from(LETTERS[mark as usize])
}

/// Puts those of the nearest stones in atari whose bits are set, if a legal move can meet that.
pub fn with_ataris(mut marks: Marks, ataris: u8) -> Option<Marks> {
    for (bit, place) in NEAREST.into_iter().enumerate() {
        if ataris >> bit & 1 == 1 {
            marks[place] = match marks[place] {
                Ours => OursInAtari,
                Theirs => TheirsInAtari,
                _ => return None,
            };
        }
    }
    (ataris_are_possible(&marks) && !is_suicide(&marks)).then_some(marks)
}

/// Stones joined inside the square share a status, and a chain with a liberty there is not in
/// atari.
fn ataris_are_possible(marks: &Marks) -> bool {
    const CLOCKWISE: usize = 1;
    const ANTICLOCKWISE: usize = RING.len() - 1;

    // Every other point of the ring is one of the nearest.
    for start in (0..RING.len()).step_by(2) {
        let free_stone = match marks[RING[start]] {
            OursInAtari => Ours,
            TheirsInAtari => Theirs,
            _ => continue,
        };
        for turn in [CLOCKWISE, ANTICLOCKWISE] {
            let corner = marks[RING[(start + turn) % RING.len()]];
            let beyond = marks[RING[(start + 2 * turn) % RING.len()]];
            let is_joined = corner == free_stone;
            if corner == Empty || is_joined && (beyond == Empty || beyond == free_stone) {
                return false;
            }
        }
    }
    true
}

fn is_suicide(marks: &Marks) -> bool {
    NEAREST.iter().all(|&place| matches!(marks[place], Off | Theirs | OursInAtari))
}
