//! Weights for the shapes that were played. There are too many possible ones for a row each.

use moveweave_numerics::prefetch;

use crate::predict::features::{LEVELS, Shape};

/// A weight is stored in these units.
const UNIT: f32 = 1.0 / 4096.0;
const WAYS: usize = 4;

/// A hash table that holds only part of each key. Each slot has a tag in its high half, which is 0
/// if it is free, and a weight in its low half. A key has its place among four slots side by side.
pub struct ShapeTable {
    /// A power of two of them.
    pub slots: Vec<u32>,
}

/// How much of a shape the table knows.
#[derive(Clone, Copy, Default)]
pub struct Finding {
    /// The number of levels, from the smallest up to the first that is unknown.
    pub depth: u32,
    /// The sum of their weights.
    pub weight: f32,
}

/// A finding for each of some shapes.
#[derive(Default)]
pub struct Findings {
    pub each: Vec<Finding>,
    /// The shapes whose levels have all been known so far.
    open: Vec<u32>,
    buckets: Vec<[u32; WAYS]>,
}

impl Findings {
    pub fn with_room(shapes: usize) -> Self {
        Self {
            each: Vec::with_capacity(shapes),
            open: Vec::with_capacity(shapes),
            buckets: Vec::with_capacity(shapes),
        }
    }
}

impl ShapeTable {
    pub const SLOTS: std::ops::RangeInclusive<usize> = 1 << 8..=1 << 26;

    pub fn with_slots(slots: usize) -> Self {
        let slots = slots.clamp(*Self::SLOTS.start(), *Self::SLOTS.end());
        Self { slots: vec![0; slots.next_power_of_two()] }
    }

    /// A level at a time and without branches, so that the misses of the cache overlap.
    #[inline(always)]
    pub fn find(&self, shapes: &[Shape], findings: &mut Findings) {
        let Findings { each, open, buckets } = findings;
        let (table, _) = self.slots.as_chunks::<WAYS>();
        each.clear();
        each.resize(shapes.len(), Finding::default());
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

                let finding = &mut each[shape as usize];
                finding.depth += u32::from(slot != 0);
                finding.weight += weight(slot);
                open[still_open] = shape;
                still_open += usize::from(slot != 0);
            }
            open.truncate(still_open);
        }
    }

    /// Asks early for the levels that are mostly needed.
    #[inline(always)]
    pub fn prefetch(&self, shapes: &[Shape]) {
        for shape in shapes {
            for &key in &shape[..3] {
                prefetch(self.slots.as_ptr().wrapping_add(self.places(key).start));
            }
        }
    }

    /// The slots that a key may have.
    #[inline(always)]
    pub fn places(&self, key: u64) -> std::ops::Range<usize> {
        let first = WAYS * self.bucket(key);
        first..first + WAYS
    }

    #[inline(always)]
    pub fn place_of(&self, key: u64) -> Option<usize> {
        self.places(key).find(|&place| self.slots[place] >> 16 == tag(key))
    }

    /// Gives one of its places to a key that has none.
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
