//! Significance tests, with a correction for multiple testing.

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
