//! Finding many positions in one pass over the games, without an index.

use foldhash::HashMap;
use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use super::{Plays, Symmetries};

/// The sightings of so many plays are in memory at once.
const PLAYS_A_BATCH: usize = 16_384;
/// Enough that the filter stops nearly every position that is not sought.
const FILTER_BITS_A_KEY: usize = 16;

/// Some positions, each with a slot. The slots are numbered from 0.
pub struct Sought {
    slots: HashMap<u64, u32>,
    /// A bit for the low end of each key. Unlike the map, it stays in the cache.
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
    pub fn new(keys: impl IntoIterator<Item = u64>) -> Self {
        let mut slots = HashMap::default();
        for key in keys {
            let next = slots.len() as u32;
            slots.entry(key).or_insert(next);
        }

        let mut filter = vec![0; (slots.len() * FILTER_BITS_A_KEY / 64).next_power_of_two()];
        for &key in slots.keys() {
            let (word, bit) = place_in(&filter, key);
            filter[word] |= bit;
        }
        Self { slots, filter }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn slot(&self, key: u64) -> Option<u32> {
        let (word, bit) = place_in(&self.filter, key);
        if self.filter[word] & bit == 0 { None } else { self.slots.get(&key).copied() }
    }

    /// Shows `visit` each play of `order` in turn, with its sightings by ply.
    pub fn scan(
        &self,
        plays: &Plays,
        order: &[u32],
        progress: &Progress,
        mut visit: impl FnMut(u32, &[Sighting]),
    ) -> Result<(), Cancelled> {
        for (batch, done) in order.chunks(PLAYS_A_BATCH).zip((0..).step_by(PLAYS_A_BATCH)) {
            progress.step("comparing positions", done, Some(order.len() as u64))?;
            let seen: Vec<_> = batch.par_iter().map(|&play| self.sightings(plays, play)).collect();
            batch.iter().zip(seen).for_each(|(&play, sightings)| visit(play, &sightings));
        }
        Ok(())
    }

    fn sightings(&self, plays: &Plays, play: u32) -> Vec<Sighting> {
        let mut sightings = Vec::<Sighting>::new();
        for (station, ply) in plays.replay(play).zip(0..=u16::MAX) {
            let Some(slot) = self.slot(station.key) else { continue };
            if sightings.iter().all(|earlier| earlier.slot != slot) {
                sightings.push(Sighting { slot, ply, to_common: station.to_common });
            }
        }
        sightings
    }
}

/// The word and the bit of a key, in a filter whose length is a power of two.
#[inline]
fn place_in(filter: &[u64], key: u64) -> (usize, u64) {
    ((key / 64) as usize & (filter.len() - 1), 1 << (key % 64))
}
