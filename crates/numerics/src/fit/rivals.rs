//! Laws that might fit better than one power law: the log-normal, and two power laws joined.
//!
//! Both have the form `P(x) ~ exp(-a f(ln x) - b g(ln x))`, whose likelihood has one maximum.

use serde::Serialize;

use super::{Local, PowerLaw, maximise, two_sided_p};
use crate::Histogram;

struct Family<F> {
    features: F,
    /// The features and log weights of points that stand for all whole numbers from the first.
    grid: Vec<([f64; 2], f64)>,
}

impl<F: Fn(f64) -> [f64; 2]> Family<F> {
    fn new(x_min: u64, features: F) -> Self {
        const STEP: f64 = 0.04;
        let far = x_min + 100;
        let near = (x_min..far).map(|x| (features((x as f64).ln()), 0.0));
        let logs = (0..1000).map(|i| (far as f64 - 0.5).ln() + (f64::from(i) + 0.5) * STEP);
        Self {
            grid: near.chain(logs.map(|log| (features(log), log + STEP.ln()))).collect(),
            features,
        }
    }

    /// The log of the normalising sum, and the features' means and covariances.
    fn moments(&self, [a, b]: [f64; 2]) -> (f64, [f64; 2], [f64; 3]) {
        let logs = self.grid.iter().map(|&([f, g], log_weight)| log_weight - a * f - b * g);
        let peak = logs.clone().fold(f64::MIN, f64::max);
        let mut sums = [0.0; 6];
        for (&([f, g], _), log) in self.grid.iter().zip(logs) {
            let weight = (log - peak).exp();
            sums.iter_mut()
                .zip([1.0, f, g, f * f, f * g, g * g])
                .for_each(|(sum, term)| *sum += weight * term);
        }
        let [_, f, g, ff, fg, gg] = sums.map(|sum| sum / sums[0]);
        (peak + sums[0].ln(), [f, g], [ff - f * f, fg - f * g, gg - g * g])
    }

    fn likelihood(&self, values: &[(u64, u64)]) -> impl Fn([f64; 2]) -> Local {
        let mut n = 0.0;
        let mut totals = [0.0; 2];
        for &(x, times) in values {
            n += times as f64;
            totals
                .iter_mut()
                .zip((self.features)((x as f64).ln()))
                .for_each(|(total, feature)| *total += times as f64 * feature);
        }
        move |at| {
            let (log_sum, means, covariances) = self.moments(at);
            let value = -at[0] * totals[0] - at[1] * totals[1] - n * log_sum;
            Local {
                value,
                gradient: [0, 1].map(|i| n * means[i] - totals[i]),
                information: covariances.map(|covariance| n * covariance),
            }
        }
    }
}

/// Vuong's test of a power law against a log-normal on the same tail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct LikelihoodRatio {
    /// The log of the ratio. Negative favours the log-normal; 0 means that the best log-normal is
    /// the power law itself, which is its limit.
    pub ratio: f64,
    pub p_value: f64,
}

impl LikelihoodRatio {
    pub fn against_log_normal(law: &PowerLaw, sample: &Histogram) -> Option<Self> {
        let values: Vec<_> = sample.iter().filter(|&(x, _)| x >= law.x_min).collect();
        let origin = (law.x_min as f64).ln();
        let family = Family::new(law.x_min, |log| [log - origin, (log - origin).powi(2)]);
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
        Some(Self { ratio, p_value: two_sided_p(ratio / spread.sqrt()) })
    }
}

/// Two power laws that meet at `crossover`, from x = 2.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct TwoRegimes {
    pub low_exponent: f64,
    pub high_exponent: f64,
    pub crossover: u64,
}

impl TwoRegimes {
    /// Only if each side has 50 observations, the exponents differ by 0.2, and the Bayesian
    /// information criterion prefers this to one power law by 10.
    pub fn fit(sample: &Histogram) -> Option<Self> {
        let values: Vec<_> = sample.iter().filter(|&(x, _)| x >= 2).collect();
        let crossovers =
            (5..120).map(|half_octaves| 2f64.powf(f64::from(half_octaves) / 2.0).round() as u64);
        let mut single = None;
        let fits = crossovers
            .take_while(|&crossover| observations_from(&values, crossover) >= 50)
            .filter(|&crossover| {
                observations_from(&values, 2) - observations_from(&values, crossover) >= 50
            })
            .filter_map(|crossover| {
                let bend = (crossover as f64).ln();
                let family = Family::new(2, |log| [log.min(bend), (log - bend).max(0.0)]);
                let likelihood = family.likelihood(&values);
                let (exponent, single_likelihood) = *single.get_or_insert_with(|| {
                    let exponent =
                        super::minimise(1.01, 12.0, |exponent| -likelihood([exponent; 2]).value);
                    (exponent, likelihood([exponent; 2]).value)
                });
                let ([low_exponent, high_exponent], best) = maximise([exponent; 2], likelihood)?;
                Some((
                    best.value - single_likelihood,
                    Self { low_exponent, high_exponent, crossover },
                ))
            });
        let (gain, fit) = fits.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (2.0 * gain - 2.0 * (observations_from(&values, 2) as f64).ln() > 10.0
            && (fit.high_exponent - fit.low_exponent).abs() >= 0.2)
            .then_some(fit)
    }
}

fn observations_from(values: &[(u64, u64)], least: u64) -> u64 {
    values.iter().filter(|&&(x, _)| x >= least).map(|&(_, times)| times).sum()
}
