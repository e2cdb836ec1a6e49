//! Significance tests, with a correction for multiple testing.

use statrs::distribution::{Discrete, Hypergeometric};

use crate::Proportion;

/// The fraction of the findings reported from many tests that may be due to chance.
pub const FALSE_DISCOVERY_RATE: f64 = 0.05;

/// Returns the probability that a standard normal variable lies further from 0 than `z`.
pub fn two_sided_normal_p(z: f64) -> f64 {
    2.0 * normal_below(-z.abs())
}

pub(crate) fn normal_below(z: f64) -> f64 {
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

/// Returns Benjamini and Hochberg's q-values for p-values that are sorted in ascending order.
pub fn q_values(p_values: &[f64]) -> Vec<f64> {
    let mut q_values = p_values.to_vec();
    let mut least = 1.0f64;
    for (index, value) in q_values.iter_mut().enumerate().rev() {
        least = least.min(*value * p_values.len() as f64 / (index + 1) as f64);
        *value = least;
    }
    q_values
}

/// Returns the p-value of Fisher's exact test that `own` has a higher rate of success than `other`.
pub fn fisher_p_above(own: Proportion, other: Proportion) -> f64 {
    let draws = Hypergeometric::new(own.of + other.of, own.count + other.count, own.of);
    let tail = |draws: Hypergeometric| (own.count..=own.of).map(|it| draws.ln_pmf(it).exp()).sum();
    draws.map_or(1.0, tail)
}

#[test]
fn fisher_s_test_gives_the_tea_taster_s_odds() {
    let p = |right| {
        fisher_p_above(Proportion { count: right, of: 4 }, Proportion { count: 4 - right, of: 4 })
    };
    assert!((p(4) - 1.0 / 70.0).abs() < 1e-12 && (p(3) - 17.0 / 70.0).abs() < 1e-12);
}
