//! Figures with their 95% intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::mean_and_deviation;

/// A standard normal variable lies within this distance of 0 in 95 cases of 100.
pub(crate) const REACH: f64 = 1.959_963_984_540_054;

/// A figure and the ends of its interval, which are NaN where no sound interval can be had.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn with_variance(value: f64, variance: f64) -> Self {
        Self::within(value, REACH * variance.sqrt())
    }

    pub fn within(value: f64, reach: f64) -> Self {
        Self { value, low: value - reach, high: value + reach }
    }

    pub fn without_interval(value: f64) -> Self {
        Self::within(value, f64::NAN)
    }

    pub fn has_interval(&self) -> bool {
        !self.low.is_nan()
    }

    /// Returns the variance that a normal interval of this width stands for.
    pub fn variance(&self) -> f64 {
        ((self.high - self.low) / (2.0 * REACH)).powi(2)
    }

    /// Gives a share of so many trials Wilson's interval, which still holds near 0 and 1.
    pub fn share(value: f64, trials: f64) -> Option<Self> {
        if trials <= 0.0 {
            return None;
        }

        let pull = REACH * REACH / trials;
        let middle = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if value == 0.0 { 0.0 } else { middle - reach };
        let high = if value == 1.0 { 1.0 } else { middle + reach };
        Some(Self { value, low, high })
    }

    /// The same on another scale. `rising` must keep the order of values.
    #[must_use]
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }
}

/// Returns the standard errors on each side of a 95% interval, by Student's t.
pub(crate) fn students_reach(freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |law| law.inverse_cdf(0.975))
}

/// Returns the standard deviation of some replicates of a figure. It is widened for their being
/// few, so that the figure lies within 1.96 of it from the truth in 95 cases of 100.
pub fn standard_error(replicates: &[f64]) -> f64 {
    mean_and_deviation(replicates).1 * students_reach(replicates.len() as f64 - 1.0) / REACH
}
