use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::{ValueAndDerivatives, maximise};

const MOST_ROWS_PER_RUN: u64 = 256;
const RUNS_PER_TASK: usize = 256;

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
    pub fn fit(rows: impl Iterator<Item = (u64, u64, u64)>) -> Option<Self> {
        let mut runs = Vec::<EqualRows>::new();
        let (mut trials, mut successes) = (0, 0);
        for (n, its_trials, its_successes) in rows {
            let counts = [its_trials as f64, its_successes as f64];
            match runs.last_mut() {
                Some(run) if run.continues_with(n, counts) => run.n.end += 1,
                _ => runs.push(EqualRows { n: n..n + 1, counts }),
            }
            trials += its_trials;
            successes += its_successes;
        }
        let (from, to) = (runs.first()?.n.start, runs.last()?.n.end - 1);
        if successes < 30 || to < 3 * from {
            return None;
        }
        let likelihood = |[log_prefactor, exponent]: [f64; 2]| {
            let terms = |row| likelihood_terms(row, log_prefactor, exponent);
            let sums = runs
                .par_chunks(RUNS_PER_TASK)
                .map(|runs| runs.iter().flat_map(EqualRows::rows).map(terms).fold([0.0; 6], add));
            let [value, g, h, a, b, c] = sums.collect::<Vec<_>>().into_iter().fold([0.0; 6], add);
            ValueAndDerivatives { value, gradient: [g, h], information: [a, b, c] }
        };
        let rows = runs.iter().flat_map(EqualRows::rows);
        let expected: f64 = rows.map(|[log, trials, _]| trials * (-0.8 * log).exp()).sum();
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

/// Consecutive rows with the same counts. The rows may be as many as the games, but few differ.
struct EqualRows {
    n: Range<u64>,
    /// The trials and the successes of each row.
    counts: [f64; 2],
}

impl EqualRows {
    fn continues_with(&self, n: u64, counts: [f64; 2]) -> bool {
        n == self.n.end && counts == self.counts && n - self.n.start < MOST_ROWS_PER_RUN
    }

    /// Returns each row's logarithm of n, its trials and its successes.
    fn rows(&self) -> impl Iterator<Item = [f64; 3]> {
        let [trials, successes] = self.counts;
        self.n.clone().map(move |n| [(n as f64).ln(), trials, successes])
    }
}

/// Returns one row's terms of the log-likelihood (one), gradient (two) and information (three).
#[inline]
fn likelihood_terms(row: [f64; 3], log_prefactor: f64, exponent: f64) -> [f64; 6] {
    let [log, trials, successes] = row;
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
