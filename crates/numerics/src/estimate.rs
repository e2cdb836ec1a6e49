//! Figures with their 95% intervals.

/// A standard normal variable lies within this distance of 0 in 95 cases of 100.
pub(crate) const REACH: f64 = 1.959_963_984_540_054;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn with_variance(value: f64, variance: f64) -> Self {
        let reach = REACH * variance.sqrt();
        Self { value, low: value - reach, high: value + reach }
    }

    /// With Wilson's interval, which still holds for a share near 0 or 1. `None` of nothing.
    pub fn share(part: f64, whole: f64) -> Option<Self> {
        if whole <= 0.0 {
            return None;
        }

        let value = part / whole;
        let pull = REACH * REACH / whole;
        let middle = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if part == 0.0 { 0.0 } else { middle - reach };
        let high = if part == whole { 1.0 } else { middle + reach };
        Some(Self { value, low, high })
    }

    /// The same on another scale. `rising` must keep the order of values.
    #[must_use]
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }
}
