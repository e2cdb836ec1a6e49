//! Least-squares fits of straight lines, also on log-log axes.

use serde::Serialize;

use crate::Histogram;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RegressionLine {
    pub slope: f64,
    pub intercept: f64,
}

impl RegressionLine {
    /// Fits a line by least squares. Returns `None` for fewer than three points or only one x.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        let n = points.len() as f64;
        let (mean_x, mean_y) =
            points.iter().fold((0.0, 0.0), |(x, y), point| (x + point.0 / n, y + point.1 / n));
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|(x, y)| term(x - mean_x, y - mean_y)).sum::<f64>()
        };
        let spread = sum(&|x, _| x * x);
        let slope = sum(&|x, y| x * y) / spread;
        let line = Self { slope, intercept: mean_y - slope * mean_x };
        (points.len() >= 3 && spread > 1e-18 && slope.is_finite()).then_some(line)
    }
}

/// A power law `y = scale * x^slope`, fitted on log-log axes between `from` and `to`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Slope {
    /// The exponent of the power law.
    pub slope: f64,
    /// The slope's standard error over halves of the players, if `player_errors` asked for it.
    pub error: Option<f64>,
    /// The fitted value at x = 1.
    pub scale: f64,
    /// The start of the fitted range.
    pub from: u64,
    /// The end of the fitted range.
    pub to: u64,
}

impl Slope {
    fn fit(points: impl Iterator<Item = (f64, f64)>, from: u64, to: u64) -> Option<Self> {
        let line = RegressionLine::fit(&points.map(|(x, y)| (x.ln(), y.ln())).collect::<Vec<_>>())?;
        Some(Self { slope: line.slope, error: None, scale: line.intercept.exp(), from, to })
    }

    /// Fits descending values against their rank, at log-spaced ranks up to `last_rank`.
    #[doc(hidden)]
    pub fn of_ranks(falling: &[f64], last_rank: usize) -> Option<Self> {
        const FEWEST_RANKS: usize = 20;
        let last = last_rank.min(falling.partition_point(|&value| value > 0.0));
        let points = log_spaced(last, 60).into_iter().map(|rank| (rank as f64, falling[rank - 1]));
        Self::fit(points, 1, last as u64).filter(|_| last >= FEWEST_RANKS)
    }

    /// Fits a sample's density over the power-of-two bins that start in `from..to`.
    #[doc(hidden)]
    pub fn of_density(sample: &Histogram, from: u64, to: u64) -> Option<Self> {
        const FEWEST_BINS: usize = 4;
        let mut bins = sample.doubling_bins();
        bins.retain(|(low, ..)| (from..to).contains(low));
        let first = bins.first()?.0;
        let last = bins.get(FEWEST_BINS - 1..)?.last()?.0;
        Self::fit(bins.iter().map(|&(_, middle, density)| (middle, density)), first, 2 * last)
    }

    /// Returns the fitted value at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.scale * x.powf(self.slope)
    }
}

/// Returns up to `count` distinct integers from 1 to `last`, evenly spaced on a log scale.
pub fn log_spaced(last: usize, count: usize) -> Vec<usize> {
    let value_at = |i| (last as f64).powf(i as f64 / (count - 1) as f64).round() as usize;
    let mut values: Vec<_> = (0..count).map(value_at).collect();
    values.dedup();
    values.retain(|value| (1..=last).contains(value));
    values
}

/// Returns the mean and the sample standard deviation, which is NaN for fewer than two values.
pub fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let n = values.len() as f64;
    let mean = values.iter().sum::<f64>() / n;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let variance = squares / (n - 1.0).max(0.0);
    (mean, variance.sqrt())
}
