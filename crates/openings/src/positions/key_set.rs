//! Finds many given positions in one pass over the lines, without an index.

use moveweave_numerics::prefetch;
use moveweave_numerics::random::mix;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{CanonicalPosition, PositionKey, SymmetrySet};
use rayon::prelude::*;

use crate::{LineId, Lines};

/// The number of lines whose matches are in memory at once.
const LINES_A_BATCH: usize = 8192;
/// The filter's bits per key, enough to reject nine in ten of the positions that are not sought.
const FILTER_BITS_A_KEY: usize = 12;
/// The value of an empty slot. No stored key equals 0, because its lowest bit is set.
const VACANT: u64 = 0;

/// A hash set of the positions to search for, which gives each position a slot number.
///
/// Lookups mostly wait for memory, so this is an open-addressing table, whose slots can be
/// prefetched, and not a library's map.
pub struct PositionKeySet {
    table: Vec<u64>,
    /// A Bloom filter with one bit set for each key.
    filter: Vec<u64>,
}

/// A line's first visit to a position of a [`PositionKeySet`].
#[derive(Clone, Copy)]
pub struct SoughtPositionHit {
    pub slot: u32,
    pub ply: u16,
    pub to_common: SymmetrySet,
}

impl PositionKeySet {
    pub fn new(keys: &[PositionKey]) -> Self {
        let mut set = Self {
            table: vec![VACANT; keys.len() * 3 / 2 + 1],
            filter: vec![0; keys.len() * FILTER_BITS_A_KEY / 64 + 1],
        };
        for &key in keys {
            let slot = set.probe(key);
            set.table[slot] = key.0 | 1;
            let word = set.filter_word(key);
            set.filter[word] |= filter_bit(key);
        }
        set
    }

    pub fn slots(&self) -> usize {
        self.table.len()
    }

    #[inline]
    pub fn slot(&self, key: PositionKey) -> Option<u32> {
        let slot = self.probe(key);
        (self.table[slot] != VACANT).then_some(slot as u32)
    }

    /// Returns the slot that has the key, or else the empty slot that the key would get.
    #[inline]
    fn probe(&self, key: PositionKey) -> usize {
        let mut slot = self.first_slot(key);
        while ![VACANT, key.0 | 1].contains(&self.table[slot]) {
            slot = if slot + 1 == self.table.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline]
    fn first_slot(&self, key: PositionKey) -> usize {
        uniform_index(key, self.table.len())
    }

    #[inline]
    fn filter_word(&self, key: PositionKey) -> usize {
        uniform_index(key, self.filter.len())
    }

    /// Calls `visit` with each line in order, and with the line's matches by rising ply.
    pub fn scan(
        &self,
        lines: &Lines,
        progress: &Progress,
        mut visit: impl FnMut(LineId, &[SoughtPositionHit]),
    ) -> Result<(), Cancelled> {
        let all = lines.numbers().end;
        for start in lines.numbers().step_by(LINES_A_BATCH) {
            progress.step("comparing positions", start.into(), Some(all.into()))?;
            let batch = start..all.min(start + LINES_A_BATCH as LineId);
            let find = |positions: &mut _, line| self.matches(lines, line, positions);
            let found: Vec<_> = batch.clone().into_par_iter().map_init(Vec::new, find).collect();
            batch.zip(found).for_each(|(line, matches)| visit(line, &matches));
        }
        Ok(())
    }

    /// Returns a line's matches. Each loop prefetches for the next. `positions` is scratch space.
    fn matches(
        &self,
        lines: &Lines,
        line: LineId,
        positions: &mut Vec<(CanonicalPosition, u16)>,
    ) -> Vec<SoughtPositionHit> {
        positions.clear();
        for (position, ply) in lines.replay(line).zip(0..=u16::MAX) {
            prefetch(&self.filter[self.filter_word(position.key)]);
            positions.push((position, ply));
        }

        positions.retain(|(at, _)| self.filter[self.filter_word(at.key)] & filter_bit(at.key) != 0);
        positions.iter().for_each(|(at, _)| prefetch(&self.table[self.first_slot(at.key)]));

        let mut matches = Vec::<SoughtPositionHit>::with_capacity(positions.len());
        for &(position, ply) in positions.iter() {
            let Some(slot) = self.slot(position.key) else { continue };
            if matches.iter().all(|earlier| earlier.slot != slot) {
                matches.push(SoughtPositionHit { slot, ply, to_common: position.to_common });
            }
        }
        matches
    }
}

/// Maps a key uniformly to `0..length`. A folded key, the least of eight, needs mixing for that.
#[inline]
fn uniform_index(key: PositionKey, length: usize) -> usize {
    ((u128::from(mix(key.0)) * length as u128) >> 64) as usize
}

#[inline]
fn filter_bit(key: PositionKey) -> u64 {
    1 << (key.0 % 64)
}
