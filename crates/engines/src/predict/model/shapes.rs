//! The weights of the shapes that were played. There are too many possible shapes for a row each.

use moveweave_numerics::prefetch;

use crate::predict::features::{LEVELS, ShapeHashes};

/// Every stored weight of a shape is a multiple of this unit.
const UNIT: f32 = 1.0 / 4096.0;
const WAYS: usize = 4;

/// A hash table from shapes to weights, which stores only a tag of each key. A slot has the tag in
/// its high half (0 if it is free) and the weight in its low half. A bucket has four slots.
pub struct ShapeWeightTable {
    /// The slots of the table, whose number is a power of two.
    pub slots: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct ShapeWeightLookup {
    /// The number of levels that were found, from the smallest up to the first unknown one.
    pub depth: u32,
    /// The sum of the weights of the levels that were found.
    pub weight: f32,
}

/// The results of looking up a list of shapes, with the buffers that the lookup needs.
#[derive(Default)]
pub struct ShapeWeightLookups {
    pub each: Vec<ShapeWeightLookup>,
    /// The indices of the shapes whose levels have all been found so far.
    open: Vec<u32>,
    buckets: Vec<[u32; WAYS]>,
}

impl ShapeWeightLookups {
    pub fn with_capacity(shapes: usize) -> Self {
        Self {
            each: Vec::with_capacity(shapes),
            open: Vec::with_capacity(shapes),
            buckets: Vec::with_capacity(shapes),
        }
    }
}

impl ShapeWeightTable {
    pub const SLOTS: std::ops::RangeInclusive<usize> = 1 << 8..=1 << 26;

    pub fn with_slots(slots: usize) -> Self {
        let slots = slots.clamp(*Self::SLOTS.start(), *Self::SLOTS.end());
        Self { slots: vec![0; slots.next_power_of_two()] }
    }

    /// Looks up shapes one level at a time and without branches, so that cache misses overlap.
    #[inline(always)]
    pub fn find(&self, shapes: &[ShapeHashes], lookups: &mut ShapeWeightLookups) {
        let ShapeWeightLookups { each, open, buckets } = lookups;
        let (table, _) = self.slots.as_chunks::<WAYS>();
        each.clear();
        each.resize(shapes.len(), ShapeWeightLookup::default());
        open.clear();
        open.extend(0..shapes.len() as u32);

        for level in 0..LEVELS {
            buckets.clear();
            for &shape in open.iter() {
                buckets.push(table[self.bucket(shapes[shape as usize][level])]);
            }

            let mut still_open = 0;
            for (place, bucket) in buckets.iter().enumerate() {
                let shape = open[place];
                let tag = tag(shapes[shape as usize][level]);
                let matching = bucket.map(|slot| if slot >> 16 == tag { slot } else { 0 });
                let slot = matching[0] | matching[1] | matching[2] | matching[3];

                let found = &mut each[shape as usize];
                found.depth += u32::from(slot != 0);
                found.weight += weight(slot);
                open[still_open] = shape;
                still_open += usize::from(slot != 0);
            }
            open.truncate(still_open);
        }
    }

    /// Prefetches the buckets of each shape's first three levels, which are usually needed.
    #[inline(always)]
    pub fn prefetch(&self, shapes: &[ShapeHashes]) {
        for shape in shapes {
            for &key in &shape[..3] {
                prefetch(self.slots.as_ptr().wrapping_add(self.places(key).start));
            }
        }
    }

    /// Returns the indices of the slots in a key's bucket.
    #[inline(always)]
    pub fn places(&self, key: u64) -> std::ops::Range<usize> {
        let first = WAYS * self.bucket(key);
        first..first + WAYS
    }

    #[inline(always)]
    pub fn place_of(&self, key: u64) -> Option<usize> {
        self.places(key).find(|&place| self.slots[place] >> 16 == tag(key))
    }

    /// Stores a new key, with weight 0, in one of the slots of its bucket.
    pub fn put(&mut self, key: u64, place: usize) {
        self.slots[place] = tag(key) << 16;
    }

    #[inline(always)]
    pub fn add_weight(&mut self, place: usize, change: f32) {
        let slot = &mut self.slots[place];
        let units = (*slot as i16).saturating_add((change / UNIT + 0.5f32.copysign(change)) as i16);
        *slot = *slot & !0xffff | u32::from(units as u16);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> usize {
        (key >> 24) as usize & (self.slots.len() / WAYS - 1)
    }
}

#[inline(always)]
fn tag(key: u64) -> u32 {
    ((key >> 48) as u32).max(1)
}

#[inline(always)]
fn weight(slot: u32) -> f32 {
    f32::from(slot as i16) * UNIT
}
