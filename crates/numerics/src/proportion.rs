//! Proportions of successes among trials, and measures of how evenly counts are spread.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

/// A number of successes, `count`, out of a number of trials, `of`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Proportion {
    pub count: u64,
    pub of: u64,
}

impl Proportion {
    pub fn one(is_success: bool) -> Self {
        Self { count: is_success.into(), of: 1 }
    }

    /// Returns the proportion as a fraction, which is NaN without trials.
    pub fn value(self) -> f64 {
        self.count as f64 / self.of as f64
    }

    /// Returns the binomial deviance of these trials from the success probability `chance`.
    pub fn deviance(self, chance: f64) -> f64 {
        let term = |count: u64, chance: f64| match count {
            0 => 0.0,
            _ => count as f64 * (count as f64 / (self.of as f64 * chance)).ln(),
        };
        2.0 * (term(self.count, chance) + term(self.of - self.count, 1.0 - chance))
    }

    /// Returns the z-score of this proportion minus `other`, with the variance pooled over both.
    pub fn z_above(self, other: Self) -> f64 {
        let common = (self + other).value();
        let variance = common * (1.0 - common) * (1.0 / self.of as f64 + 1.0 / other.of as f64);
        (self.value() - other.value()) / variance.sqrt()
    }
}

impl Add for Proportion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, of: self.of + other.of }
    }
}

impl AddAssign for Proportion {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Proportion {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self { count: self.count - part.count, of: self.of - part.of }
    }
}

impl Sum for Proportion {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), Self::add)
    }
}

/// Returns the expected contribution of one category to the entropy of a sample. `count` of the
/// `all` items are in the category, and `drawn` items are drawn without replacement.
pub fn expected_entropy_term(count: u64, all: u64, drawn: u64) -> f64 {
    /// Counts further from their mean than this multiple of (deviation + 1) are ignored.
    const DEVIATIONS: f64 = 9.0;
    let log_ways = |of: u64, chosen: u64| {
        let log_factorial = |n: u64| libm::lgamma(n as f64 + 1.0);
        log_factorial(of) - log_factorial(chosen) - log_factorial(of - chosen)
    };

    let mean = count as f64 * drawn as f64 / all as f64;
    let reach = DEVIATIONS * (mean.sqrt() + 1.0);
    let least = drawn.saturating_sub(all - count).max((mean - reach) as u64).max(1);
    let most = count.min(drawn).min((mean + reach) as u64);
    let all_ways = log_ways(all, drawn);
    let terms = (least..=most).map(|hits| {
        let chance = (log_ways(count, hits) + log_ways(all - count, drawn - hits) - all_ways).exp();
        let share = hits as f64 / drawn as f64;
        -chance * share * share.ln()
    });
    terms.sum()
}

/// Returns the number of equal weights that would be as concentrated, or NaN without weights.
pub fn effective_number(weights: impl Iterator<Item = f64> + Clone) -> f64 {
    weights.clone().sum::<f64>().powi(2) / weights.map(|weight| weight * weight).sum::<f64>()
}

#[test]
fn the_expected_entropy_is_the_mean_over_every_sample() {
    let kinds = [0, 0, 0, 0, 0, 1, 1, 1, 2, 3];
    let samples = Vec::from_iter((0u32..1 << kinds.len()).filter(|set| set.count_ones() == 4));
    let entropy = |set: &u32| {
        let drawn = |kind| (0..10).filter(|&at| set >> at & 1 == 1 && kinds[at] == kind).count();
        let shares = (0..4).map(|kind| drawn(kind) as f64 / 4.0).filter(|&share| share > 0.0);
        shares.map(|share| -share * share.ln()).sum::<f64>()
    };
    let naive = samples.iter().map(entropy).sum::<f64>() / samples.len() as f64;
    let found: f64 = [5, 3, 1, 1].map(|count| expected_entropy_term(count, 10, 4)).iter().sum();
    assert!((found - naive).abs() < 1e-12);
}
