use rayon::prelude::*;
use serde::Serialize;

use super::{ValueAndDerivatives, maximise};

/// A fitted probability that falls with n as `prefactor * n^-exponent`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PowerLawProbability {
    pub exponent: f64,
    pub prefactor: f64,
    /// The standard errors of the exponent and the prefactor, if every trial is independent.
    pub binomial_errors: [f64; 2],
    pub from: u64,
    pub to: u64,
}

impl PowerLawProbability {
    /// Fits rows of n, trials and successes. The rows need 30 successes and a factor of 3 in n.
    pub fn fit(rows: impl Iterator<Item = (u64, u64, u64)> + Clone) -> Option<Self> {
        // The rows may be as many as the games, so they are counted first to avoid spare capacity.
        let mut logs = Vec::with_capacity(rows.clone().count());
        let from = rows.clone().next()?.0;
        let mut to = from;
        let mut trials = 0;
        let mut successes = 0;
        for (n, its_trials, its_successes) in rows {
            logs.push([(n as f64).ln(), its_trials as f64, its_successes as f64]);
            to = n;
            trials += its_trials;
            successes += its_successes;
        }
        if successes < 30 || to < 3 * from {
            return None;
        }
        let likelihood = |[log_prefactor, exponent]: [f64; 2]| {
            let terms = |row| likelihood_terms(row, log_prefactor, exponent);
            let sums =
                logs.par_chunks(1 << 14).map(|rows| rows.iter().map(terms).fold([0.0; 6], add));
            let [value, g, h, a, b, c] = sums.collect::<Vec<_>>().into_iter().fold([0.0; 6], add);
            ValueAndDerivatives { value, gradient: [g, h], information: [a, b, c] }
        };
        let expected: f64 = logs.iter().map(|[log, trials, _]| trials * (-0.8 * log).exp()).sum();
        let start = (successes as f64 / expected).min(0.9 * (from as f64).powf(0.8));
        let ([log_prefactor, exponent], best) =
            maximise([start.ln(), 0.8], likelihood).filter(|_| successes < trials)?;
        let [error, _, relative_error] = best.information.map(|x| (x / best.determinant()).sqrt());
        let prefactor = log_prefactor.exp();
        let binomial_errors = [error, prefactor * relative_error];
        Some(Self { exponent, prefactor, binomial_errors, from, to })
    }

    pub fn at(&self, n: f64) -> f64 {
        self.prefactor * n.powf(-self.exponent)
    }
}

/// Returns one row's terms of the log-likelihood (one), gradient (two) and information (three).
#[inline]
fn likelihood_terms(row: &[f64; 3], log_prefactor: f64, exponent: f64) -> [f64; 6] {
    let [log, trials, successes] = *row;
    let log_chance = log_prefactor - exponent * log;
    let chance = log_chance.exp();

    let score = (successes - trials * chance) / (1.0 - chance);
    let weight = trials * chance / (1.0 - chance);
    let value = successes * log_chance + (trials - successes) * (-chance).ln_1p();
    [value, score, -score * log, weight, -weight * log, weight * log * log]
}

#[inline]
fn add(a: [f64; 6], b: [f64; 6]) -> [f64; 6] {
    std::array::from_fn(|i| a[i] + b[i])
}
