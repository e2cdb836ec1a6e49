use std::f64::consts::FRAC_2_PI;

/// Returns the density of branching ratios that Blasius and Tönjes found.
pub fn arcsine_density(ratio: f64) -> f64 {
    FRAC_2_PI / (1.0 - ratio * ratio).sqrt()
}

/// A histogram of the ratios of a child's games to its parent's. The ratio 1 is counted in `whole`.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct BranchRatioHistogram {
    pub bins: Vec<u64>,
    pub whole: u64,
}

impl Default for BranchRatioHistogram {
    fn default() -> Self {
        Self { bins: vec![0; Self::BINS], whole: 0 }
    }
}

impl BranchRatioHistogram {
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

    /// Returns the total weight of the ratios below 1.
    pub fn split(&self) -> u64 {
        self.bins.iter().sum()
    }

    /// Returns the fraction of the total weight that has the ratio 1.
    pub fn whole_share(&self) -> Option<f64> {
        let total = self.whole + self.split();
        (total > 0).then(|| self.whole as f64 / total as f64)
    }

    pub fn middle(bin: usize) -> f64 {
        (bin as f64 + 0.5) / Self::BINS as f64
    }

    /// Returns the density in a bin, normalised over the ratios below 1.
    pub fn density(&self, bin: usize) -> f64 {
        self.bins[bin] as f64 * Self::BINS as f64 / self.split() as f64
    }

    /// Returns the mean of [`arcsine_density`] over a bin.
    pub fn arcsine(bin: usize) -> f64 {
        let integral_to = |bin: usize| FRAC_2_PI * (bin as f64 / Self::BINS as f64).asin();
        (integral_to(bin + 1) - integral_to(bin)) * Self::BINS as f64
    }
}
