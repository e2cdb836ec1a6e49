//! The mean of observations that come in correlated clusters, such as the games of one player.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::IntervalEstimate;
use crate::estimate::{NORMAL_95, student_95};

/// Values are summed as integer multiples of this unit, so that no sum depends on their order.
const UNIT: f64 = 1.0 / (1 << 24) as f64;
/// A mean gets no interval if one cluster has more than this share of the total weight.
const LARGEST_SHARE: f64 = 0.5;
/// A prior variance counts as this many observations.
const PRIOR_OBSERVATIONS: f64 = 4.0;

/// The id of a cluster of correlated observations. All keys share 1,024 ids, which bounds memory.
/// Merging unrelated clusters at random leaves a variance unbiased and adds 2% noise to an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObservationClusterId(u16);

impl ObservationClusterId {
    const COUNT: u32 = 1024;

    #[inline]
    pub fn of_hash(hash: u64) -> Self {
        Self((hash % u64::from(Self::COUNT)) as u16)
    }

    /// Returns the cluster with this number, or `None` if the number is 1,024 or more.
    #[inline]
    pub fn numbered(number: u32) -> Option<Self> {
        (number < Self::COUNT).then_some(Self(number as u16))
    }

    #[inline]
    pub fn number(self) -> u32 {
        self.0.into()
    }
}

/// A running mean whose confidence interval allows for clustered data. Merging is exact.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ClusteredMean {
    total: ValueAndWeightSums,
    by_cluster: SumsByCluster,
    observations: u64,
    squares: SumsOfSquares,
    /// The squares of only the observations that belong to two clusters.
    shared_squares: SumsOfSquares,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct ValueAndWeightSums {
    value: i64,
    weight: i64,
}

/// The sums of each cluster: in a hash map while few clusters have any, and then in an array.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct SumsByCluster {
    few: HashMap<ObservationClusterId, ValueAndWeightSums>,
    all: Vec<ValueAndWeightSums>,
}

impl SumsByCluster {
    /// With this many clusters, the array takes only a few times the map's memory.
    const MOST_IN_MAP: usize = 112;

    #[inline(always)]
    fn add(&mut self, cluster: ObservationClusterId, sum: ValueAndWeightSums) {
        match self.all.get_mut(usize::from(cluster.0)) {
            Some(own) => own.add(sum),
            None => self.add_to_map(cluster, sum),
        }
    }

    fn add_to_map(&mut self, cluster: ObservationClusterId, sum: ValueAndWeightSums) {
        self.few.entry(cluster).or_default().add(sum);
        if self.few.len() >= Self::MOST_IN_MAP {
            self.all = vec![ValueAndWeightSums::default(); ObservationClusterId::COUNT as usize];
            std::mem::take(&mut self.few).into_iter().for_each(|(it, sum)| self.add(it, sum));
        }
    }

    /// Returns the clusters that have any weight, in no set order.
    fn iter(&self) -> impl Iterator<Item = (ObservationClusterId, ValueAndWeightSums)> {
        let in_array = (0..).map(ObservationClusterId).zip(self.all.iter().copied());
        let in_map = self.few.iter().map(|(&cluster, &sum)| (cluster, sum));
        in_array.chain(in_map).filter(|(_, sum)| sum.weight != 0)
    }
}

/// The sums of value times value, value times weight, and weight times weight.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct SumsOfSquares([i128; 3]);

/// The variance of a clustered mean, with what is needed to turn it into an interval.
struct VarianceOfMean {
    variance: f64,
    /// The variance that independent observations would give.
    independent: f64,
    /// The half-width of a 95% interval, in standard errors.
    critical_value: f64,
}

impl ClusteredMean {
    #[inline(always)]
    pub fn add(&mut self, value: f64, cluster: ObservationClusterId) {
        self.add_sum(value, 1, [cluster; 2]);
    }

    /// Adds the sum of `count` values as one observation that belongs to two clusters, in the way
    /// that a game belongs to both its players.
    #[inline(always)]
    pub fn add_sum(&mut self, sum: f64, count: u32, [first, second]: [ObservationClusterId; 2]) {
        let sum = ValueAndWeightSums { value: (sum / UNIT) as i64, weight: count.into() };
        self.observations += 1;
        self.total.add(sum);
        self.squares.add(sum.squares());
        self.by_cluster.add(first, sum);
        if second != first {
            self.by_cluster.add(second, sum);
            self.shared_squares.add(sum.squares());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.observations += other.observations;
        self.total.add(other.total);
        self.squares.add(other.squares);
        self.shared_squares.add(other.shared_squares);
        other.by_cluster.iter().for_each(|(cluster, sum)| self.by_cluster.add(cluster, sum));
    }

    pub fn count(&self) -> u64 {
        self.total.weight as u64
    }

    /// Returns the mean, which is NaN without values.
    pub fn mean(&self) -> f64 {
        self.total.value as f64 * UNIT / self.total.weight as f64
    }

    /// Returns the mean with its interval, or `None` without values. `prior_variance`, a prior for
    /// the variance of one value, keeps a few values that happen to agree from looking certain.
    pub fn estimate(&self, prior_variance: f64) -> Option<IntervalEstimate> {
        let value = Some(self.mean()).filter(|mean| mean.is_finite())?;
        let uncertainty = self.uncertainty(prior_variance);
        let half_width =
            uncertainty.map_or(f64::NAN, |mean| mean.critical_value * mean.variance.sqrt());
        Some(IntervalEstimate::within(value, half_width))
    }

    /// Returns the mean of values from 0 to 1, with Wilson's interval for the effective number of
    /// independent trials (Korn and Graubard).
    pub fn share(&self) -> Option<IntervalEstimate> {
        let value = Some(self.mean()).filter(|mean| mean.is_finite())?;
        let Some(design_effect) = self.design_effect() else {
            return Some(IntervalEstimate::within(value, f64::NAN));
        };
        IntervalEstimate::share(value, self.count() as f64 / design_effect)
    }

    /// Returns the factor, at least 1, by which clustering multiplies the interval's squared width.
    pub fn design_effect(&self) -> Option<f64> {
        let VarianceOfMean { variance, independent, critical_value } = self.uncertainty(0.0)?;
        let ratio = if independent > 0.0 { variance / independent } else { 1.0 };
        Some(ratio * (critical_value / NORMAL_95).powi(2))
    }

    /// Returns the jackknife variance over clusters, with Student's t for the effective number of
    /// clusters. Returns `None` for fewer than two observations, or if one cluster has most weight.
    fn uncertainty(&self, prior_variance: f64) -> Option<VarianceOfMean> {
        let mut clusters = Vec::from_iter(self.by_cluster.iter());
        clusters.sort_unstable_by_key(|&(cluster, _)| cluster);
        let weight = self.total.weight as f64;
        let shares = clusters.iter().map(|(_, sum)| sum.weight as f64 / weight);
        if self.observations < 2 || shares.clone().any(|share| share > LARGEST_SHARE) {
            return None;
        }

        let mean = self.total.value as f64 / weight;
        let to_variance = (UNIT / weight).powi(2);
        let shifts = clusters
            .iter()
            .zip(shares.clone())
            .map(|((_, sum), share)| (sum.value as f64 - mean * sum.weight as f64) / (1.0 - share));
        let count = clusters.len() as f64;
        let jackknife = shifts.map(|shift| shift * shift).sum::<f64>() * (count - 1.0) / count;
        let clustered = (jackknife - self.shared_squares.around(mean)) * to_variance;

        let observations = self.observations as f64;
        let prior = if prior_variance > 0.0 { PRIOR_OBSERVATIONS } else { 0.0 };
        let of_one = self.squares.around(mean) * to_variance * observations.powi(2);
        let of_one = (of_one + prior * prior_variance) / (observations - 1.0 + prior);
        let independent = of_one / observations;
        let variance = clustered.max(independent);

        // A cluster contributes to the independent part of the variance in proportion to its share,
        // and to the rest in proportion to its share squared.
        let [all, all_squared]: [f64; 2] =
            [1, 2].map(|power| shares.clone().map(|it| it.powi(power)).sum());
        let within = if variance > 0.0 { independent / variance } else { 1.0 };
        let part = |share: f64| within * share / all + (1.0 - within) * share * share / all_squared;
        let freedom = (crate::effective_number(shares.map(part)) - 1.0).max(1.0);
        Some(VarianceOfMean { variance, independent, critical_value: student_95(freedom) })
    }
}

impl ValueAndWeightSums {
    #[inline]
    fn add(&mut self, other: Self) {
        self.value += other.value;
        self.weight += other.weight;
    }

    #[inline]
    fn squares(self) -> SumsOfSquares {
        let [value, weight] = [self.value, self.weight].map(i128::from);
        SumsOfSquares([value * value, value * weight, weight * weight])
    }
}

impl SumsOfSquares {
    #[inline]
    fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum += more);
    }

    /// Returns the sum of the squared differences from a mean.
    fn around(self, mean: f64) -> f64 {
        let [values, products, weights] = self.0.map(|sum| sum as f64);
        (values - 2.0 * mean * products + mean * mean * weights).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mean_and_deviation;

    fn cluster(number: u64) -> ObservationClusterId {
        ObservationClusterId::of_hash(number)
    }

    #[test]
    fn equal_clusters_give_the_t_interval_of_their_means() {
        let means = [0.1, 0.9, 0.4, 0.7, 0.2, 0.6];
        let mut halves = [ClusteredMean::default(), ClusteredMean::default()];
        for (number, mean) in (0..).zip(means) {
            for (half, offset) in halves.iter_mut().zip([-0.01, 0.01]) {
                (0..25).for_each(|_| half.add(mean + offset, cluster(number)));
            }
        }
        let [mut whole, other] = halves;
        whole.merge(&other);

        let (mean, deviation) = mean_and_deviation(&means);
        let found = whole.estimate(0.0).unwrap();
        assert!((found.value - mean).abs() < 1e-6);
        // Tables give 2.5706 for five degrees of freedom.
        assert!((found.high - mean - 2.5706 * deviation / 6f64.sqrt()).abs() < 1e-4);
    }

    #[test]
    fn a_cluster_with_most_of_the_values_leaves_no_interval() {
        let mut mean = ClusteredMean::default();
        (0..10).for_each(|number| mean.add(number as f64, cluster(number.min(4))));
        let found = mean.estimate(0.0).unwrap();
        assert_eq!((found.value, found.has_interval()), (4.5, false));
    }
}
