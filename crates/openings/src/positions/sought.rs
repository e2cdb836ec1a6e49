//! Finding many positions in one pass over the games, without an index.

use moveweave_numerics::prefetch;
use moveweave_numerics::random::mix;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{CanonicalPosition, PositionKey, Symmetries};
use rayon::prelude::*;

use crate::Lines;

/// The sightings of so many plays are in memory at once.
const PLAYS_A_BATCH: usize = 8192;
/// Enough that the filter stops nine in ten of the positions that are not sought.
const FILTER_BITS_A_KEY: usize = 12;
/// No key is stored as this, since each has its lowest bit set.
const VACANT: u64 = 0;

/// Some positions, each with a slot of its own.
///
/// Nearly all the time goes on waiting for memory. So this is an open table, in which a key's place
/// can be fetched ahead, and not a library's map.
pub struct Sought {
    table: Vec<u64>,
    /// A bit for each key.
    filter: Vec<u64>,
}

/// A play's first arrival at a position that is sought.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub slot: u32,
    pub ply: u16,
    pub to_common: Symmetries,
}

impl Sought {
    pub fn new(keys: &[PositionKey]) -> Self {
        let mut sought = Self {
            table: vec![VACANT; keys.len() * 3 / 2 + 1],
            filter: vec![0; keys.len() * FILTER_BITS_A_KEY / 64 + 1],
        };
        for &key in keys {
            let slot = sought.probe(key);
            sought.table[slot] = key.0 | 1;
            let word = sought.filter_word(key);
            sought.filter[word] |= filter_bit(key);
        }
        sought
    }

    /// Every slot is below this.
    pub fn slots(&self) -> usize {
        self.table.len()
    }

    #[inline]
    pub fn slot(&self, key: PositionKey) -> Option<u32> {
        let slot = self.probe(key);
        (self.table[slot] != VACANT).then_some(slot as u32)
    }

    /// The slot that has the key, or else the one that it would get.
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
        spread(key, self.table.len())
    }

    #[inline]
    fn filter_word(&self, key: PositionKey) -> usize {
        spread(key, self.filter.len())
    }

    /// Shows `visit` each play of `order` in turn, with its sightings by ply.
    pub fn scan(
        &self,
        plays: &Lines,
        order: &[u32],
        progress: &Progress,
        mut visit: impl FnMut(u32, &[Sighting]),
    ) -> Result<(), Cancelled> {
        for (batch, done) in order.chunks(PLAYS_A_BATCH).zip((0..).step_by(PLAYS_A_BATCH)) {
            progress.step("comparing positions", done, Some(order.len() as u64))?;
            let seen: Vec<_> = batch
                .par_iter()
                .map_init(Vec::new, |positions, &play| self.sightings(plays, play, positions))
                .collect();
            batch.iter().zip(seen).for_each(|(&play, sightings)| visit(play, &sightings));
        }
        Ok(())
    }

    /// Each loop asks for the memory that the next one reads. `positions` is scratch space.
    fn sightings(
        &self,
        plays: &Lines,
        play: u32,
        positions: &mut Vec<(CanonicalPosition, u16)>,
    ) -> Vec<Sighting> {
        positions.clear();
        for (position, ply) in plays.replay(play).zip(0..=u16::MAX) {
            prefetch(&self.filter[self.filter_word(position.key)]);
            positions.push((position, ply));
        }

        positions.retain(|(at, _)| self.filter[self.filter_word(at.key)] & filter_bit(at.key) != 0);
        positions.iter().for_each(|(at, _)| prefetch(&self.table[self.first_slot(at.key)]));

        let mut sightings = Vec::<Sighting>::with_capacity(positions.len());
        for &(position, ply) in positions.iter() {
            let Some(slot) = self.slot(position.key) else { continue };
            if sightings.iter().all(|earlier| earlier.slot != slot) {
                sightings.push(Sighting { slot, ply, to_common: position.to_common });
            }
        }
        sightings
    }
}

/// An even choice among so many places. A folded key, the least of eight, is not even by itself.
#[inline]
fn spread(key: PositionKey, places: usize) -> usize {
    ((u128::from(mix(key.0)) * places as u128) >> 64) as usize
}

#[inline]
fn filter_bit(key: PositionKey) -> u64 {
    1 << (key.0 % 64)
}
