use super::GRID;

/// The liberties of a chain, each counted once for every stone that touches it.
///
/// One word packs their number, the sum of their indices and the sum of the squared indices. The
/// chain is in atari exactly when the variance of the indices is zero, so no search is needed.
#[derive(Clone, Copy, Default)]
pub struct Liberties(pub u64);

impl Liberties {
    #[inline(always)]
    pub fn term(at: usize) -> u64 {
        static TERMS: [u64; GRID] = {
            let mut terms = [0; GRID];
            let mut at = 0;
            while at < GRID as u64 {
                terms[at as usize] = 1 | at << 12 | (at * at) << 33;
                at += 1;
            }
            terms
        };
        TERMS[at]
    }

    #[inline]
    pub fn add(&mut self, term: u64) {
        self.0 = self.0.wrapping_add(term);
    }

    #[inline]
    pub fn remove(&mut self, term: u64) {
        self.0 = self.0.wrapping_sub(term);
    }

    /// Returns the index of the only liberty. [`Self::is_single`] must hold.
    #[inline]
    pub fn single(self) -> u16 {
        ((self.0 >> 12 & 0x1f_ffff) as u32 / (self.0 & 0xfff) as u32) as u16
    }

    #[inline]
    pub fn is_single(self) -> bool {
        let count = self.0 & 0xfff;
        let sum = self.0 >> 12 & 0x1f_ffff;
        let squares = self.0 >> 33;
        count > 0 && count * squares == sum * sum
    }
}
