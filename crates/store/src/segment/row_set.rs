//! A set of the games of one segment, with a bit for each.

use bytemuck::{Pod, Zeroable};

use super::SEGMENT_GAMES;

const WORD_BITS: usize = u64::BITS as usize;
const WORDS: usize = SEGMENT_GAMES / WORD_BITS;

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct RowSet([u64; WORDS]);

impl RowSet {
    pub const NONE: Self = Self([0; WORDS]);

    /// Returns the set of the rows below `count`.
    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| {
            let missing = ((word + 1) * WORD_BITS).saturating_sub(count);
            u64::MAX.unbounded_shr(missing as u32)
        }))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.0[row / WORD_BITS] >> (row % WORD_BITS) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, row: usize) {
        self.0[row / WORD_BITS] |= 1 << (row % WORD_BITS);
    }

    pub fn remove(&mut self, row: usize) {
        self.0[row / WORD_BITS] &= !(1 << (row % WORD_BITS));
    }

    pub fn intersect(&mut self, other: &Self) {
        self.intersect_with_words(&other.0);
    }

    /// Returns the words that hold the rows below `count`.
    pub fn words_below(&self, count: usize) -> &[u64] {
        &self.0[..count.div_ceil(WORD_BITS)]
    }

    /// Intersects the set with the first words of another. The later rows are left as they are.
    pub fn intersect_with_words(&mut self, words: &[u64]) {
        self.0.iter_mut().zip(words).for_each(|(own, other)| *own &= other);
    }

    pub fn unite(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= !other);
    }

    /// Keeps the rows that pass. No branch depends on the test, so its memory reads can overlap.
    #[inline]
    pub fn retain(&mut self, mut passes: impl FnMut(usize) -> bool) {
        for (first, word) in (0..).step_by(WORD_BITS).zip(&mut self.0) {
            let mut unjudged = *word;
            while unjudged != 0 {
                let bit = unjudged.trailing_zeros() as usize;
                *word ^= u64::from(!passes(first + bit)) << bit;
                unjudged &= unjudged - 1;
            }
        }
    }

    /// Returns the rows in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        let (mut number, mut rest) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while rest == 0 {
                number += 1;
                rest = *self.0.get(number)?;
            }
            let bit = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(number * WORD_BITS + bit)
        })
    }

    /// Returns, for each run of 64 rows, the number of members before it.
    pub fn ranks(&self) -> [u16; WORDS] {
        let mut members = 0;
        self.0.map(|word| {
            members += word.count_ones() as u16;
            members - word.count_ones() as u16
        })
    }

    /// Returns the number of members below `row`, given the result of [`Self::ranks`].
    #[inline]
    pub fn rank(&self, row: usize, ranks: &[u16; WORDS]) -> usize {
        let below = self.0[row / WORD_BITS] & ((1 << (row % WORD_BITS)) - 1);
        usize::from(ranks[row / WORD_BITS]) + below.count_ones() as usize
    }

    /// Returns the member that has `rank` members below it, given the result of [`Self::ranks`].
    pub fn nth(&self, rank: usize, ranks: &[u16; WORDS]) -> Option<usize> {
        let word = ranks.partition_point(|&earlier| usize::from(earlier) <= rank) - 1;
        let mut members = (word * WORD_BITS..(word + 1) * WORD_BITS).filter(|&row| self.has(row));
        members.nth(rank - usize::from(ranks[word]))
    }
}

impl FromIterator<usize> for RowSet {
    fn from_iter<I: IntoIterator<Item = usize>>(rows: I) -> Self {
        let mut set = Self::NONE;
        rows.into_iter().for_each(|row| set.insert(row));
        set
    }
}
