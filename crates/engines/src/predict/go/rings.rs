//! Large Go patterns: rings of points around a move, with the same hash in all eight orientations.

use std::sync::LazyLock;

use moveweave_numerics::random::mix;
use moveweave_rules::Move;
use moveweave_rules::go::BoardSymmetry;

use super::geometry::offset_within;
use super::padded_grid::{GridAroundPoint, PaddedGrid};
use crate::predict::features::{FeatureCategory, ShapeHashes, class};

/// The content of a point as one side sees it, in the low two bits. For a stone, the higher bits
/// hold its chain's liberties if there are at most three.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PointContent(u8);

pub type ContentGrid = PaddedGrid<PointContent>;

impl PointContent {
    pub const EMPTY: Self = Self(0);
    pub const OWN: Self = Self(1);
    pub const OTHER: Self = Self(2);
    pub const OFF: Self = Self(3);

    pub fn stone(is_own: bool, liberties: u16) -> Self {
        let few = if liberties <= 3 { liberties as u8 } else { 0 };
        Self(few << 2 | if is_own { Self::OWN.0 } else { Self::OTHER.0 })
    }

    #[inline(always)]
    pub fn without_liberties(self) -> Self {
        Self(self.0 % 4)
    }

    #[inline(always)]
    pub fn class(self) -> FeatureCategory {
        class(self.0 % 4, 4)
    }

    #[inline(always)]
    pub fn class_with_liberties(self) -> FeatureCategory {
        const CASES: [u8; 16] = [0, 1, 2, 3, 0, 4, 5, 0, 0, 6, 7, 0, 0, 8, 9, 0];
        class(CASES[usize::from(self.0 % 16)], 10)
    }

    /// Returns the liberties of the stone's chain: 1 to 3, or 4 for more.
    #[inline(always)]
    pub fn liberties(self) -> u8 {
        if self.0 >> 2 == 0 { 4 } else { self.0 >> 2 }
    }
}

/// The number of points in the largest pattern.
const POINTS: usize = 68;
/// The number of nearest points whose liberties are part of a reply pattern.
const WITH_LIBERTIES: usize = 12;
/// A recent move is part of a reply pattern if it is at most this many lines away.
const REPLY_REACH: usize = 4;
const REPLY_SIDE: usize = 2 * REPLY_REACH + 1;

/// The offsets of a pattern's points, sorted by |dx| + |dy| + max(|dx|, |dy|), so rings are round.
const OFFSETS: [(i16, i16); POINTS] = {
    let mut offsets = [(0, 0); POINTS];
    let mut count = 0;
    let mut distance = 1;
    while count < POINTS {
        let mut index = 0;
        while index < REPLY_SIDE * REPLY_SIDE {
            let dx = (index % REPLY_SIDE) as i16 - REPLY_REACH as i16;
            let dy = (index / REPLY_SIDE) as i16 - REPLY_REACH as i16;
            let longer = if dx.abs() > dy.abs() { dx.abs() } else { dy.abs() };
            if dx.abs() + dy.abs() + longer == distance {
                offsets[count] = (dx, dy);
                count += 1;
            }
            index += 1;
        }
        distance += 1;
    }
    offsets
};

/// A pattern's hash in each of the eight orientations, which is the sum of the hashes of its parts.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct SymmetryHashes([u32; 8]);

impl SymmetryHashes {
    /// Returns the hashes of one item, identified by the number `thing`, at an offset.
    fn of(thing: usize, dx: i16, dy: i16) -> Self {
        Self(BoardSymmetry::ALL.map(|symmetry| {
            let (dx, dy) = symmetry.offset(dx as i8, dy as i8);
            mix((thing as u64) << 16 | u64::from(dx as u8) << 8 | u64::from(dy as u8)) as u32
        }))
    }

    #[inline(always)]
    fn plus(mut self, other: &Self) -> Self {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.wrapping_add(other);
        }
        self
    }

    /// Returns a key that is equal for all orientations, as a sum of squares ignores their order.
    #[inline(always)]
    fn key(self) -> u64 {
        let mut sum = 0u64;
        for image in self.0 {
            sum = sum.wrapping_add(u64::from(image) * u64::from(image));
        }
        sum.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

struct RingPatternHashParts {
    /// The hashes of a point, indexed by its offset and by its content without liberties.
    stones: [[SymmetryHashes; 4]; POINTS],
    /// The hashes of a stone's liberties, indexed by its offset and by their number.
    liberties: [[SymmetryHashes; 4]; WITH_LIBERTIES],
    /// The hashes of the last two moves, by row and column. The last entry is for a distant move.
    recent: [[SymmetryHashes; REPLY_SIDE * REPLY_SIDE + 1]; 2],
}

static HASH_PARTS: LazyLock<RingPatternHashParts> = LazyLock::new(|| {
    let four = |first: usize, offset: usize| {
        let (dx, dy) = OFFSETS[offset];
        std::array::from_fn(|thing| SymmetryHashes::of(first + thing, dx, dy))
    };
    let recent = |thing: usize, index: usize| {
        let [dx, dy] =
            [index % REPLY_SIDE, index / REPLY_SIDE].map(|i| i as i16 - REPLY_REACH as i16);
        if index < REPLY_SIDE * REPLY_SIDE {
            SymmetryHashes::of(thing, dx, dy)
        } else {
            SymmetryHashes::default()
        }
    };
    RingPatternHashParts {
        stones: std::array::from_fn(|offset| four(0, offset)),
        liberties: std::array::from_fn(|offset| four(4, offset)),
        recent: [8, 9].map(|thing| std::array::from_fn(|index| recent(thing, index))),
    }
});

/// The two large patterns around a point, each hashed at five sizes.
pub struct RingPatternHashes {
    /// The pattern of stones and edges alone.
    pub stones: ShapeHashes,
    /// The pattern of stones and edges with the nearest liberties and the last two moves.
    pub replies: ShapeHashes,
}

impl RingPatternHashes {
    #[inline(always)]
    pub fn around(point: Move, contents: &ContentGrid, recent: [Move; 4]) -> Self {
        let parts = &*HASH_PARTS;
        let contents = contents.around(point);
        let last = &parts.recent[0][place_from(point, recent[0])];
        let second = &parts.recent[1][place_from(point, recent[1])];

        let of_8 = parts.stones::<0, 8>(contents, SymmetryHashes::default());
        let of_12 = parts.stones::<8, 12>(contents, of_8);
        let of_20 = parts.stones::<12, 20>(contents, of_12);
        let of_28 = parts.stones::<20, 28>(contents, of_20);
        let of_36 = parts.stones::<28, 36>(contents, of_28);
        let of_48 = parts.stones::<36, 48>(contents, of_36);
        let of_60 = parts.stones::<48, 60>(contents, of_48);
        let of_68 = parts.stones::<60, POINTS>(contents, of_60);

        let nearest = parts.liberties::<0, 8>(contents, *last);
        let near = parts.liberties::<8, WITH_LIBERTIES>(contents, nearest);
        let with_second = near.plus(second);
        Self {
            stones: [of_20.key(), of_28.key(), of_36.key(), of_48.key(), of_68.key()],
            replies: [
                of_8.plus(&nearest).key(),
                of_12.plus(&near).key(),
                of_20.plus(&with_second).key(),
                of_28.plus(&with_second).key(),
                of_48.plus(&with_second).key(),
            ],
        }
    }
}

/// Each method adds one ring to a sum. Constant bounds make every offset a constant too.
impl RingPatternHashParts {
    #[inline(always)]
    fn stones<const FIRST: usize, const END: usize>(
        &self,
        contents: GridAroundPoint<'_, PointContent>,
        mut sum: SymmetryHashes,
    ) -> SymmetryHashes {
        for (parts, &(dx, dy)) in self.stones[FIRST..END].iter().zip(&OFFSETS[FIRST..END]) {
            sum = sum.plus(&parts[usize::from(contents.at(dx, dy).0 % 4)]);
        }
        sum
    }

    #[inline(always)]
    fn liberties<const FIRST: usize, const END: usize>(
        &self,
        contents: GridAroundPoint<'_, PointContent>,
        mut sum: SymmetryHashes,
    ) -> SymmetryHashes {
        for (parts, &(dx, dy)) in self.liberties[FIRST..END].iter().zip(&OFFSETS[FIRST..END]) {
            sum = sum.plus(&parts[usize::from(contents.at(dx, dy).0 / 4 % 4)]);
        }
        sum
    }
}

/// Returns the index in [`RingPatternHashParts::recent`] of a recent move, as seen from `point`.
#[inline(always)]
fn place_from(point: Move, recent: Move) -> usize {
    let reach = REPLY_REACH as i16;
    let place = |(dx, dy)| (dy + reach) as usize * REPLY_SIDE + (dx + reach) as usize;
    offset_within(reach, point, recent).map_or(REPLY_SIDE * REPLY_SIDE, place)
}
