use std::collections::BTreeMap;

/// Values below this limit are counted in an array. They are nearly all of a heavy-tailed sample.
const DENSE_LIMIT: usize = 256;

/// The number of times that each non-negative integer occurs in a sample.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Histogram {
    small: Vec<u64>,
    large: BTreeMap<u64, u64>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: u64, times: u64) {
        if times == 0 {
        } else if value < DENSE_LIMIT as u64 {
            if self.small.len() <= value as usize {
                self.small.resize(value as usize + 1, 0);
            }
            self.small[value as usize] += times;
        } else {
            *self.large.entry(value).or_default() += times;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(value, times)| self.add(value, times));
    }

    /// Returns each value that occurs with its count, in ascending order of value.
    pub fn iter(&self) -> impl Iterator<Item = (u64, u64)> + Clone {
        let small = (0..).zip(self.small.iter().copied()).filter(|&(_, times)| times > 0);
        small.chain(self.large.iter().map(|(&value, &times)| (value, times)))
    }

    pub fn total(&self) -> u64 {
        self.iter().map(|(_, times)| times).sum()
    }

    pub fn sum(&self) -> u64 {
        self.iter().map(|(value, times)| value * times).sum()
    }

    pub fn mean(&self) -> Option<f64> {
        (self.total() > 0).then(|| self.sum() as f64 / self.total() as f64)
    }

    pub fn max(&self) -> Option<u64> {
        self.iter().last().map(|(value, _)| value)
    }

    /// Returns the smallest value that at least the fraction `share` of the sample does not exceed.
    pub fn quantile(&self, share: f64) -> Option<u64> {
        let wanted = share * self.total() as f64;
        let mut passed = 0;
        self.iter().find_map(|(value, times)| {
            passed += times;
            (passed as f64 >= wanted).then_some(value)
        })
    }

    /// Bins the positive values by powers of two. Returns each non-empty bin's first value, its
    /// geometric middle, and its density, which is its fraction of the sample divided by its width.
    pub fn doubling_bins(&self) -> Vec<(u64, f64, f64)> {
        let mut bins = BTreeMap::<u64, u64>::new();
        for (value, times) in self.iter().filter(|&(value, _)| value > 0) {
            *bins.entry(1 << value.ilog2()).or_default() += times;
        }
        let total = bins.values().sum::<u64>() as f64;
        let middle = |low: f64| (low * (2.0 * low - 1.0)).sqrt();
        let bin = |(low, times)| (low, middle(low as f64), times as f64 / total / low as f64);
        bins.into_iter().map(bin).collect()
    }
}

impl FromIterator<u64> for Histogram {
    fn from_iter<I: IntoIterator<Item = u64>>(values: I) -> Self {
        let mut histogram = Self::default();
        values.into_iter().for_each(|value| histogram.add(value, 1));
        histogram
    }
}
