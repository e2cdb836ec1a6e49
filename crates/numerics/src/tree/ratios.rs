use std::f64::consts::FRAC_2_PI;

/// Blasius and Tönjes's density of branching ratios.
pub fn arcsine_density(ratio: f64) -> f64 {
    FRAC_2_PI / (1.0 - ratio * ratio).sqrt()
}

/// Ratios of a child's games to its parent's, in equal bins, with the ratio 1 apart.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct RatioHistogram {
    pub bins: Vec<u64>,
    pub whole: u64,
}

impl Default for RatioHistogram {
    fn default() -> Self {
        Self { bins: vec![0; Self::BINS], whole: 0 }
    }
}

impl RatioHistogram {
    pub const BINS: usize = 40;

    #[inline]
    pub fn add(&mut self, child: u64, parent: u64, weight: u64) {
        let bin = (child as f64 * Self::BINS as f64 / parent as f64) as usize;
        *self.bins.get_mut(bin).unwrap_or(&mut self.whole) += weight;
    }

    pub fn merge(&mut self, other: &Self) {
        self.bins.iter_mut().zip(&other.bins).for_each(|(bin, more)| *bin += more);
        self.whole += other.whole;
    }

    /// The weight below the ratio 1.
    pub fn split(&self) -> u64 {
        self.bins.iter().sum()
    }

    /// The share of all weight that has the ratio 1.
    pub fn whole_share(&self) -> Option<f64> {
        let total = self.whole + self.split();
        (total > 0).then(|| self.whole as f64 / total as f64)
    }

    pub fn middle(bin: usize) -> f64 {
        (bin as f64 + 0.5) / Self::BINS as f64
    }

    /// The density in a bin, among the ratios below 1.
    pub fn density(&self, bin: usize) -> f64 {
        self.bins[bin] as f64 * Self::BINS as f64 / self.split() as f64
    }

    /// The mean of [`arcsine_density`] over a bin.
    pub fn arcsine(bin: usize) -> f64 {
        (Self::arcsine_below(bin + 1) - Self::arcsine_below(bin)) * Self::BINS as f64
    }

    /// The integral of [`arcsine_density`] up to the start of a bin.
    fn arcsine_below(bin: usize) -> f64 {
        FRAC_2_PI * (bin as f64 / Self::BINS as f64).asin()
    }
}
