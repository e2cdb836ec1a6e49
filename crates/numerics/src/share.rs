//! Successes among trials, and counts as distributions.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use crate::Estimate;

/// So many of so many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Share {
    pub count: u64,
    pub of: u64,
}

impl Share {
    /// A single trial.
    pub fn one(is_success: bool) -> Self {
        Self { count: is_success.into(), of: 1 }
    }

    /// NaN of nothing.
    pub fn value(self) -> f64 {
        self.count as f64 / self.of as f64
    }

    pub fn estimate(self) -> Option<Estimate> {
        Estimate::share(self.count as f64, self.of as f64)
    }

    /// Twice the log of how much likelier these trials are at their own share than at `chance`.
    pub fn deviance(self, chance: f64) -> f64 {
        let term = |count: u64, chance: f64| match count {
            0 => 0.0,
            _ => count as f64 * (count as f64 / (self.of as f64 * chance)).ln(),
        };
        2.0 * (term(self.count, chance) + term(self.of - self.count, 1.0 - chance))
    }

    /// How many standard errors it lies above `other`, were both drawn at one chance.
    pub fn z_above(self, other: Self) -> f64 {
        let common = (self + other).value();
        let variance = common * (1.0 - common) * (1.0 / self.of as f64 + 1.0 / other.of as f64);
        (self.value() - other.value()) / variance.sqrt()
    }
}

impl Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, of: self.of + other.of }
    }
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Share {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self { count: self.count - part.count, of: self.of - part.of }
    }
}

impl Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), Self::add)
    }
}

/// Shannon's, in nats.
pub fn entropy(counts: &[u32]) -> f64 {
    let total: f64 = counts.iter().copied().map(f64::from).sum();
    let shares = counts.iter().filter(|&&count| count > 0).map(|&count| f64::from(count) / total);
    shares.map(|share| -share * share.ln()).sum()
}

/// How many equal weights would be as concentrated as these. NaN of none.
pub fn effective_number(weights: impl Iterator<Item = f64> + Clone) -> f64 {
    weights.clone().sum::<f64>().powi(2) / weights.map(|weight| weight * weight).sum::<f64>()
}
