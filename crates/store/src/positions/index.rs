//! A hash table from the positions of one segment to the lines that reach them.
//!
//! A line is a game, or one corner of a game. A common position has the list of its visits, with
//! all that a table of continuations needs, so its lookup reads no moves. Most positions are rare,
//! and take only a short hash and a line for each visit. A lookup confirms those by a replay.

use bytemuck::{Pod, Zeroable};
use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::{Move, PositionKey};

use crate::columns::{Column, IntegerColumn, ListColumn, columns};

/// A position with at least this many visits in a segment is common.
const COMMON_VISITS: usize = 4;
/// The mean number of entries in a bucket.
const BUCKET_ENTRIES: usize = 16;
/// The value of [`PackedVisit::next`] where a line ends. It is no move in either game.
const NO_MOVE: Move = Move(u16::MAX);

/// A line at a ply at which it has some position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct StoredVisit {
    /// The game's row and, in the lowest two bits, the corner.
    pub line: u16,
    pub ply: u16,
    pub next: Option<Move>,
    /// The symmetry that maps the line's board to the canonical one of its mirror images.
    pub to_common: BoardSymmetry,
    pub swaps_colors: bool,
}

impl StoredVisit {
    pub fn line_of(row: usize, corner: usize) -> u16 {
        (row << 2 | corner) as u16
    }

    #[inline]
    pub fn row_and_corner(line: u16) -> (usize, usize) {
        (usize::from(line >> 2), usize::from(line & 3))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedVisit {
    line: u16,
    ply: u16,
    next: Move,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CommonPosition {
    hash: u64,
    /// The range of the position's visits in [`PositionIndex::visits`].
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct RareVisit {
    short_hash: u16,
    line: u16,
}

columns! {
    pub(crate) struct PositionIndex {
        /// The common positions, by bucket.
        common: ListColumn<CommonPosition>,
        /// The visits to each common position, by line and then by ply.
        visits: Column<PackedVisit>,
        /// For each of those visits, its symmetry's number, plus 8 if it swaps the colours.
        orientations: IntegerColumn,
        /// The visits to all other positions, by bucket.
        rare: ListColumn<RareVisit>,
    }
}

/// Spreads the keys evenly. A Go key is the least of eight hashes, and so tends to be small.
#[inline]
fn hash_of(key: PositionKey) -> u64 {
    key.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
fn bucket_of(hash: u64, buckets: usize) -> usize {
    ((u128::from(hash) * buckets as u128) >> 64) as usize
}

impl PositionIndex {
    /// Returns the visits to a position, by line and then by ply, if the position is common.
    #[inline]
    pub(super) fn common_visits(
        &self,
        key: PositionKey,
    ) -> Option<impl Iterator<Item = StoredVisit>> {
        let hash = hash_of(key);
        let bucket = self.common.get(bucket_of(hash, self.common.len()));
        let position = bucket.iter().find(|position| position.hash == hash)?;
        let range = position.start as usize..position.end as usize;
        Some(self.visits.slice(range.clone()).iter().zip(range).map(|(visit, index)| {
            let orientation = self.orientations.index(index);
            StoredVisit {
                line: visit.line,
                ply: visit.ply,
                next: Some(visit.next).filter(|&next| next != NO_MOVE),
                to_common: BoardSymmetry::ALL[orientation % 8],
                swaps_colors: orientation >= 8,
            }
        }))
    }

    /// Returns the lines that may visit a position that is not common, sorted.
    pub(super) fn possible_lines(&self, key: PositionKey) -> Vec<u16> {
        let hash = hash_of(key);
        let bucket = self.rare.get(bucket_of(hash, self.rare.len())).iter();
        let visits = bucket.filter(|visit| visit.short_hash == hash as u16);
        let mut lines = Vec::from_iter(visits.map(|visit| visit.line));
        lines.sort_unstable();
        lines.dedup();
        lines
    }
}

#[derive(Default)]
pub(super) struct PositionIndexBuilder {
    /// The hash of each visit's position, the visit, and its orientation.
    entries: Vec<(u64, PackedVisit, u8)>,
}

impl PositionIndexBuilder {
    /// Adds a visit. Visits must come by line and then by ply.
    #[inline]
    pub fn push(&mut self, key: PositionKey, visit: StoredVisit) {
        let StoredVisit { line, ply, next, to_common, swaps_colors } = visit;
        let packed = PackedVisit { line, ply, next: next.unwrap_or(NO_MOVE) };
        self.entries.push((hash_of(key), packed, to_common.number() + 8 * u8::from(swaps_colors)));
    }

    pub fn finish(mut self) -> PositionIndex {
        self.entries.sort_by_key(|&(hash, ..)| hash);
        let (mut common, mut rare) = (Vec::new(), Vec::new());
        let (mut visits, mut orientations) = (Vec::new(), Vec::new());
        for entries in self.entries.chunk_by(|a, b| a.0 == b.0) {
            let (hash, start) = (entries[0].0, visits.len() as u32);
            if entries.len() < COMMON_VISITS {
                let rare_visit = |line| (hash, RareVisit { short_hash: hash as u16, line });
                rare.extend(entries.iter().map(|(_, visit, _)| rare_visit(visit.line)));
            } else {
                visits.extend(entries.iter().map(|&(_, visit, _)| visit));
                orientations.extend(entries.iter().map(|&(.., orientation)| orientation));
                common.push((hash, CommonPosition { hash, start, end: visits.len() as u32 }));
            }
        }
        PositionIndex {
            common: in_buckets(&common),
            visits: visits.into(),
            orientations: IntegerColumn::of(&orientations),
            rare: in_buckets(&rare),
        }
    }
}

/// Divides entries that are sorted by their hashes into buckets.
fn in_buckets<T: Pod + Send>(entries: &[(u64, T)]) -> ListColumn<T> {
    let buckets = 1 + entries.len() / BUCKET_ENTRIES;
    let mut entries = entries.iter().peekable();
    ListColumn::of(0..buckets, |bucket, items| {
        while let Some(&(_, item)) =
            entries.next_if(|(hash, _)| bucket_of(*hash, buckets) == bucket)
        {
            items.push(item);
        }
    })
}
