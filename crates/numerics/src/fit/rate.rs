use rayon::prelude::*;
use serde::Serialize;

use super::{Local, maximise};

/// A chance that falls as `prefactor * n^-exponent`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct FallingRate {
    pub exponent: f64,
    pub prefactor: f64,
    /// The standard errors of the exponent and the prefactor, if every trial is independent.
    pub binomial_errors: [f64; 2],
    pub from: u64,
    pub to: u64,
}

impl FallingRate {
    /// The binomial fit to rows of n, trials and successes. It needs 30 successes and a span of 3.
    pub fn fit(rows: impl Iterator<Item = (u64, u64, u64)> + Clone) -> Option<Self> {
        // The rows may be as many as the games, so they are counted first and take no spare room.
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
            let parts: Vec<_> = logs
                .par_chunks(1 << 14)
                .map(|rows| {
                    rows.iter()
                        .map(|row| likelihood_terms(row, log_prefactor, exponent))
                        .fold([0.0; 6], add)
                })
                .collect();
            let [value, g, h, a, b, c] = parts.into_iter().fold([0.0; 6], add);
            Local { value, gradient: [g, h], information: [a, b, c] }
        };
        let expected: f64 = logs.iter().map(|[log, trials, _]| trials * (-0.8 * log).exp()).sum();
        let start = (successes as f64 / expected).min(0.9 * (from as f64).powf(0.8));
        let ([log_prefactor, exponent], best) =
            maximise([start.ln(), 0.8], likelihood).filter(|_| successes < trials)?;
        let [relative_error, error] = best.standard_errors();
        let prefactor = log_prefactor.exp();
        Some(Self {
            exponent,
            prefactor,
            binomial_errors: [error, prefactor * relative_error],
            from,
            to,
        })
    }

    pub fn at(&self, n: f64) -> f64 {
        self.prefactor * n.powf(-self.exponent)
    }
}

/// One row's part of the log likelihood, of its gradient (two terms) and of its information
/// (three).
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
