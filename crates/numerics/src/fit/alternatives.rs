//! Alternatives that may fit better than one power law: the log-normal and the broken power law.
//!
//! Both laws have the form `P(x) ~ exp(-a f(ln x) - b g(ln x))`, whose likelihood has one maximum.

use serde::Serialize;

use super::{PowerLaw, ValueAndDerivatives, maximise, minimise};
use crate::Histogram;

struct ExponentialFamily<F> {
    features: F,
    /// The features and log weights of quadrature points that cover all integers from `x_min` up.
    grid: Vec<([f64; 2], f64)>,
}

impl<F: Fn(f64) -> [f64; 2]> ExponentialFamily<F> {
    fn new(x_min: u64, features: F) -> Self {
        const STEP: f64 = 0.04;
        let far = x_min + 100;
        let near = (x_min..far).map(|x| (features((x as f64).ln()), 0.0));
        let logs = (0..1000).map(|i| (far as f64 - 0.5).ln() + (f64::from(i) + 0.5) * STEP);
        let grid = near.chain(logs.map(|log| (features(log), log + STEP.ln()))).collect();
        Self { features, grid }
    }

    /// Returns the log of the normalising sum, and the means and covariances of the features.
    fn moments(&self, [a, b]: [f64; 2]) -> (f64, [f64; 2], [f64; 3]) {
        let logs = self.grid.iter().map(|&([f, g], log_weight)| log_weight - a * f - b * g);
        let peak = logs.clone().fold(f64::MIN, f64::max);
        let mut sums = [0.0; 6];
        for (&([f, g], _), log) in self.grid.iter().zip(logs) {
            let weight = (log - peak).exp();
            let terms = [1.0, f, g, f * f, f * g, g * g];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
        }
        let [_, f, g, ff, fg, gg] = sums.map(|sum| sum / sums[0]);
        (peak + sums[0].ln(), [f, g], [ff - f * f, fg - f * g, gg - g * g])
    }

    fn likelihood(&self, values: &[(u64, u64)]) -> impl Fn([f64; 2]) -> ValueAndDerivatives {
        let mut n = 0.0;
        let mut totals = [0.0; 2];
        for &(x, times) in values {
            n += times as f64;
            for (total, feature) in totals.iter_mut().zip((self.features)((x as f64).ln())) {
                *total += times as f64 * feature;
            }
        }
        move |at| {
            let (log_sum, means, covariances) = self.moments(at);
            ValueAndDerivatives {
                value: -at[0] * totals[0] - at[1] * totals[1] - n * log_sum,
                gradient: [0, 1].map(|i| n * means[i] - totals[i]),
                information: covariances.map(|covariance| n * covariance),
            }
        }
    }
}

/// Vuong's test of a power law against a log-normal on the same tail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct LikelihoodRatioTest {
    /// The log of the likelihood ratio. A negative value favours the log-normal. The value is 0 if
    /// the best log-normal is its limiting case, the power law itself.
    pub ratio: f64,
    pub p_value: f64,
}

impl LikelihoodRatioTest {
    pub fn against_log_normal(law: &PowerLaw, sample: &Histogram) -> Option<Self> {
        let values: Vec<_> = sample.iter().filter(|&(x, _)| x >= law.x_min).collect();
        let origin = (law.x_min as f64).ln();
        let family =
            ExponentialFamily::new(law.x_min, |log| [log - origin, (log - origin).powi(2)]);
        let likelihood = family.likelihood(&values);
        let straight = [law.exponent, 0.0];
        if likelihood(straight).gradient[1] <= 0.0 {
            return Some(Self { ratio: 0.0, p_value: 1.0 });
        }
        let (curved, _) = maximise(straight, likelihood)?;
        let offset = family.moments(curved).0 - family.moments(straight).0;
        let terms = values.iter().map(|&(x, times)| {
            let [f, g] = (family.features)((x as f64).ln());
            (offset + (curved[0] - straight[0]) * f + curved[1] * g, times as f64)
        });
        let ratio: f64 = terms.clone().map(|(term, times)| term * times).sum();
        let spread: f64 =
            terms.map(|(term, times)| (term - ratio / law.tail as f64).powi(2) * times).sum();
        let z = ratio / spread.sqrt();
        Some(Self { ratio, p_value: libm::erfc(z.abs() / std::f64::consts::SQRT_2) })
    }
}

/// A fit of two power laws that meet at `crossover`, to the values from 2 up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct BrokenPowerLaw {
    pub low_exponent: f64,
    pub high_exponent: f64,
    pub crossover: u64,
}

impl BrokenPowerLaw {
    /// Returns a fit only if each side has 50 observations, the exponents differ by 0.2, and the
    /// Bayesian information criterion prefers the fit to a single power law by 10.
    pub fn fit(sample: &Histogram) -> Option<Self> {
        let values: Vec<_> = sample.iter().filter(|&(x, _)| x >= 2).collect();
        let crossovers =
            (5..120).map(|half_octaves| 2f64.powf(f64::from(half_octaves) / 2.0).round() as u64);
        let observations_from = |least: u64| -> u64 {
            values.iter().filter(|&&(x, _)| x >= least).map(|&(_, times)| times).sum()
        };
        let total = observations_from(2);
        let mut single = None;
        let fits = crossovers
            .take_while(|&crossover| observations_from(crossover) >= 50)
            .filter(|&crossover| total - observations_from(crossover) >= 50)
            .filter_map(|crossover| {
                let bend = (crossover as f64).ln();
                let family =
                    ExponentialFamily::new(2, |log| [log.min(bend), (log - bend).max(0.0)]);
                let likelihood = family.likelihood(&values);
                let (exponent, single_likelihood) = *single.get_or_insert_with(|| {
                    let exponent = minimise(1.01, 12.0, |both| -likelihood([both; 2]).value);
                    (exponent, likelihood([exponent; 2]).value)
                });
                let ([low_exponent, high_exponent], best) = maximise([exponent; 2], likelihood)?;
                let gain = best.value - single_likelihood;
                Some((gain, Self { low_exponent, high_exponent, crossover }))
            });
        let (gain, fit) = fits.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let is_preferred = 2.0 * gain - 2.0 * (total as f64).ln() > 10.0;
        (is_preferred && (fit.high_exponent - fit.low_exponent).abs() >= 0.2).then_some(fit)
    }
}
