//! A bit set of the games in one block of the prefilter.

/// The prefilter is built in blocks of this many games: few enough that threads seldom wait for
/// the same block, and that a small selection builds little.
pub(crate) const BLOCK_GAMES: usize = 1024;

const WORD: usize = u64::BITS as usize;

#[derive(Debug, Clone, Copy)]
pub(crate) struct GameBlockBitSet([u64; BLOCK_GAMES / WORD]);

impl GameBlockBitSet {
    pub const NONE: Self = Self([0; BLOCK_GAMES / WORD]);

    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| {
            let missing = ((word + 1) * WORD).saturating_sub(count);
            u64::MAX.unbounded_shr(missing as u32)
        }))
    }

    #[inline]
    pub fn has(&self, game: usize) -> bool {
        self.0[game / WORD] >> (game % WORD) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, game: usize) {
        self.0[game / WORD] |= 1 << (game % WORD);
    }

    pub fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own &= other);
    }

    pub fn unite(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    /// Keeps the games that pass. No branch depends on the test, so its memory reads can overlap.
    #[inline]
    pub fn retain(&mut self, passes: impl Fn(usize) -> bool) {
        for (first, word) in (0..).step_by(WORD).zip(&mut self.0) {
            let mut unjudged = *word;
            while unjudged != 0 {
                let bit = unjudged.trailing_zeros() as usize;
                *word ^= u64::from(!passes(first + bit)) << bit;
                unjudged &= unjudged - 1;
            }
        }
    }
}
