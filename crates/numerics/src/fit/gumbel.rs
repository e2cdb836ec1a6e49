use serde::Serialize;

use super::minimise;
use crate::Histogram;

/// A Gumbel distribution for maxima, fitted to a sample.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Gumbel {
    pub location: f64,
    pub scale: f64,
    /// The Kolmogorov-Smirnov distance between the sample and the fit.
    pub distance: f64,
}

impl Gumbel {
    /// Fits by maximum likelihood. Returns `None` below 50 observations or 5 distinct values.
    pub fn fit(sample: &Histogram) -> Option<Self> {
        let n = sample.total() as f64;
        let mean = sample.mean()?;
        let least =
            sample.iter().next().filter(|_| n >= 50.0 && sample.iter().count() >= 5)?.0 as f64;
        let location = |scale: f64| {
            let term = |(x, times): (u64, u64)| times as f64 * ((least - x as f64) / scale).exp();
            least - scale * (sample.iter().map(term).sum::<f64>() / n).ln()
        };
        let loss =
            |log_scale: f64| log_scale + (mean - location(log_scale.exp())) / log_scale.exp();
        let scale = minimise(-3.0, 12.0, loss).exp();
        let mut fit = Self { location: location(scale), scale, distance: 0.0 };
        let mut left = n;
        for (x, times) in sample.iter() {
            left -= times as f64;
            fit.distance = fit.distance.max((left / n - fit.survival(x as f64 + 0.5)).abs());
        }
        Some(fit)
    }

    /// Returns the probability of a value above `x`.
    pub fn survival(&self, x: f64) -> f64 {
        -(-((self.location - x) / self.scale).exp()).exp_m1()
    }
}
