use std::collections::BTreeMap;

/// Values below this are counted in an array, which takes nearly all of a heavy-tailed sample.
const DENSE: usize = 256;

/// How often each whole number occurs.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Histogram {
    small: Vec<u64>,
    large: BTreeMap<u64, u64>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: u64, times: u64) {
        if times == 0 {
        } else if value < DENSE as u64 {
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

    /// Each value that occurs, rising, with its count.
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

    /// The least value that at least this share of the sample does not exceed.
    pub fn quantile(&self, share: f64) -> Option<u64> {
        let wanted = share * self.total() as f64;
        let mut passed = 0;
        for (value, times) in self.iter() {
            passed += times;
            if passed as f64 >= wanted {
                return Some(value);
            }
        }
        None
    }

    /// The density of the positive values in bins that double: each bin's first value, its
    /// geometric middle, and its share of the sample over its width. Empty bins are left out.
    pub fn doubling_bins(&self) -> Vec<(u64, f64, f64)> {
        let mut bins = BTreeMap::<u64, u64>::new();
        for (value, times) in self.iter().filter(|&(value, _)| value > 0) {
            *bins.entry(1 << value.ilog2()).or_default() += times;
        }
        let total = bins.values().sum::<u64>() as f64;
        bins.into_iter()
            .map(|(low, times)| (low, bin_middle(low as f64), times as f64 / total / low as f64))
            .collect()
    }
}

/// The geometric middle of the whole numbers from `low` to just below its double.
fn bin_middle(low: f64) -> f64 {
    (low * (2.0 * low - 1.0)).sqrt()
}

impl FromIterator<u64> for Histogram {
    fn from_iter<I: IntoIterator<Item = u64>>(values: I) -> Self {
        let mut histogram = Self::default();
        values.into_iter().for_each(|value| histogram.add(value, 1));
        histogram
    }
}
