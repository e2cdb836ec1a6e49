//! Logistic regression on one variable.

use serde::{Deserialize, Serialize};

use super::{ValueAndDerivatives, maximise};

/// A logistic model: a mean from 0 to 1 whose log-odds are linear in x.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LogOddsModel {
    pub intercept: f64,
    pub slope: f64,
}

impl LogOddsModel {
    #[inline]
    pub fn at(&self, x: f64) -> f64 {
        1.0 / (1.0 + (-self.intercept - self.slope * x).exp())
    }

    /// Fits rows of x, trials and successes. Each parameter has a unit normal prior around its
    /// value in `self`, which decides only what the rows leave open, as when every x is the same.
    #[must_use]
    pub fn fitted_to(self, rows: &[[f64; 3]]) -> Self {
        let posterior = |[intercept, slope]: [f64; 2]| {
            let offsets = [intercept - self.intercept, slope - self.slope];
            let mut total = ValueAndDerivatives {
                value: -(offsets[0].powi(2) + offsets[1].powi(2)) / 2.0,
                gradient: offsets.map(|offset| -offset),
                information: [1.0, 0.0, 1.0],
            };
            for &[x, trials, successes] in rows {
                let log_odds = intercept + slope * x;
                let mean = Self { intercept, slope }.at(x);
                let log_of_both = log_odds.max(0.0) + (-log_odds.abs()).exp().ln_1p();
                total.value += successes * log_odds - trials * log_of_both;
                for (power, sum) in (0..).zip(&mut total.gradient) {
                    *sum += (successes - trials * mean) * x.powi(power);
                }
                for (power, sum) in (0..).zip(&mut total.information) {
                    *sum += trials * mean * (1.0 - mean) * x.powi(power);
                }
            }
            total
        };
        let best = maximise([self.intercept, self.slope], posterior);
        best.map_or(self, |([intercept, slope], _)| Self { intercept, slope })
    }
}

#[test]
fn the_fit_finds_a_planted_line_and_keeps_the_slope_that_the_rows_leave_open() {
    let start = LogOddsModel { intercept: 0.0, slope: 1.0 };
    let truth = LogOddsModel { intercept: 0.3, slope: 0.6 };
    let row = |x: f64| [x, 1e5, 1e5 * truth.at(x)];

    let found = start.fitted_to(&[-2.0, -0.5, 0.0, 1.0].map(row));
    assert!((found.intercept - 0.3).abs() + (found.slope - 0.6).abs() < 1e-3);
    let found = start.fitted_to(&[row(0.0)]);
    assert!((found.intercept - 0.3).abs() + (found.slope - 1.0).abs() < 1e-3);
}
