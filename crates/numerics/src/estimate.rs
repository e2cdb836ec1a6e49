//! Estimates with 95% confidence intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::mean_and_deviation;

/// The half-width of a 95% interval of the normal distribution, in standard deviations.
pub(crate) const NORMAL_95: f64 = 1.959_963_984_540_054;

/// A value with its 95% interval. The ends are NaN if no reliable interval exists.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct IntervalEstimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl IntervalEstimate {
    pub fn with_variance(value: f64, variance: f64) -> Self {
        Self::within(value, NORMAL_95 * variance.sqrt())
    }

    pub(crate) fn within(value: f64, half_width: f64) -> Self {
        Self { value, low: value - half_width, high: value + half_width }
    }

    pub fn has_interval(&self) -> bool {
        !self.low.is_nan()
    }

    /// Returns the variance that a normal interval of this width stands for.
    pub fn variance(&self) -> f64 {
        ((self.high - self.low) / (2.0 * NORMAL_95)).powi(2)
    }

    /// Returns a proportion with Wilson's interval, which stays valid near 0 and 1.
    pub fn share(value: f64, trials: f64) -> Option<Self> {
        if trials <= 0.0 {
            return None;
        }

        let pull = NORMAL_95 * NORMAL_95 / trials;
        let middle = (value + pull / 2.0) / (1.0 + pull);
        let half_width = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if value == 0.0 { 0.0 } else { middle - half_width };
        let high = if value == 1.0 { 1.0 } else { middle + half_width };
        Some(Self { value, low, high })
    }

    /// Transforms the value and both ends of the interval by an increasing function.
    #[must_use]
    pub fn map(self, increasing: impl Fn(f64) -> f64) -> Self {
        Self {
            value: increasing(self.value),
            low: increasing(self.low),
            high: increasing(self.high),
        }
    }
}

/// Returns the half-width of a 95% interval in standard errors, by Student's t.
pub(crate) fn student_95(freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |law| law.inverse_cdf(0.975))
}

/// Returns the standard deviation of some replicates of an estimate, widened by Student's t so that
/// 1.96 times the result gives a 95% interval even for few replicates.
pub fn standard_error(replicates: &[f64]) -> f64 {
    mean_and_deviation(replicates).1 * student_95(replicates.len() as f64 - 1.0) / NORMAL_95
}
