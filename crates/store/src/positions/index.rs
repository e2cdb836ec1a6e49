//! A hash table from the positions of one segment to the lines that reach them.
//!
//! A line is a game, or one corner of a game. A common position has the list of its visits, with
//! all that a table of continuations needs, so its lookup reads no moves. Most positions are rare,
//! and take only a short hash and a line for each visit. A lookup confirms those by a replay.

use bytemuck::{Pod, Zeroable};
use moveweave_rules::PositionKey;

use super::visit::{IndexedLine, PackedVisit, PositionVisit};
use crate::columns::{Column, IntegerColumn, ListColumn, columns};
use crate::segment::RowSet;

/// A position with at least this many visits in a segment is common.
const COMMON_VISITS: usize = 4;
/// The mean number of entries in a bucket.
const BUCKET_ENTRIES: usize = 16;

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
    line: IndexedLine,
}

columns! {
    pub(crate) struct PositionIndex {
        /// The common positions, by bucket.
        common: ListColumn<CommonPosition>,
        /// The visits to each common position, by line and then by ply.
        visits: Column<PackedVisit>,
        /// The orientation of each of those visits. The column takes no room in chess.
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
    /// Returns the visits that the games in `rows` make to a position, if the position is common.
    pub(super) fn common_visits(
        &self,
        key: PositionKey,
        rows: &RowSet,
    ) -> Option<Vec<PositionVisit>> {
        let hash = hash_of(key);
        let bucket = self.common.get(bucket_of(hash, self.common.len()));
        let position = bucket.iter().find(|position| position.hash == hash)?;
        let range = position.start as usize..position.end as usize;
        let (mut kept, mut count) = (vec![PositionVisit::zeroed(); range.len()], 0);
        for (&visit, index) in self.visits.slice(range.clone()).iter().zip(range) {
            // Whether a filter keeps a game cannot be predicted, so there is no branch on it.
            kept[count] = PositionVisit::unpacked(visit, self.orientations.get(index) as u8);
            count += usize::from(rows.has(visit.line.row()));
        }
        kept.truncate(count);
        Some(kept)
    }

    /// Returns the lines of the games in `rows` that may visit a position that is not common.
    pub(super) fn possible_lines(&self, key: PositionKey, rows: &RowSet) -> Vec<IndexedLine> {
        let hash = hash_of(key);
        let bucket = self.rare.get(bucket_of(hash, self.rare.len())).iter();
        let visits = bucket.filter(|it| it.short_hash == hash as u16 && rows.has(it.line.row()));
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
    pub fn push(&mut self, key: PositionKey, visit: PositionVisit) {
        let (packed, orientation) = visit.packed();
        self.entries.push((hash_of(key), packed, orientation));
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
