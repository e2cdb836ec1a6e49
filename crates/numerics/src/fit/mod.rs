//! Distributions fitted by maximum likelihood.

mod gumbel;
mod logistic;
mod power_law;
mod rate;
mod regression;
mod rivals;
mod zeta;

pub use gumbel::Gumbel;
pub use logistic::{Logistic, LogisticFit, LogisticFitError, Trial};
pub use power_law::PowerLaw;
pub use rate::FallingRate;
pub use regression::LogOdds;
pub use rivals::{LikelihoodRatio, TwoRegimes};

/// Where a function with one minimum between `low` and `high` has it: golden-section search.
pub fn minimise(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    const INNER: f64 = 0.381_966_011_250_105;
    let mut best = low + INNER * (high - low);
    let mut least = function(best);
    while high - low > 1e-7 {
        let trial = if best - low > high - best {
            best - INNER * (best - low)
        } else {
            best + INNER * (high - best)
        };
        let value = function(trial);
        let (kept, dropped) = if value < least { (trial, best) } else { (best, trial) };
        *(if dropped < kept { &mut low } else { &mut high }) = dropped;
        (best, least) = (kept, least.min(value));
    }
    best
}

/// The chance that a standard normal variable is further from 0 than `z`.
pub fn two_sided_p(z: f64) -> f64 {
    libm::erfc(z.abs() / std::f64::consts::SQRT_2)
}

/// A concave function of two parameters at one point.
struct Local {
    value: f64,
    gradient: [f64; 2],
    /// Minus the second derivatives: by the first parameter twice, by both, by the second twice.
    information: [f64; 3],
}

impl Local {
    fn determinant(&self) -> f64 {
        self.information[0] * self.information[2] - self.information[1].powi(2)
    }

    fn standard_errors(&self) -> [f64; 2] {
        [self.information[2], self.information[0]].map(|other| (other / self.determinant()).sqrt())
    }
}

/// Newton's method, halving each step until it climbs.
fn maximise(mut at: [f64; 2], function: impl Fn([f64; 2]) -> Local) -> Option<([f64; 2], Local)> {
    let mut here = function(at);
    for _ in 0..100 {
        let ([g, h], [a, b, c]) = (here.gradient, here.information);
        let step = [c * g - b * h, a * h - b * g].map(|part| part / here.determinant());
        let gain = g * step[0] + h * step[1];
        if gain.abs() < 1e-9 + 1e-13 * here.value.abs() {
            return Some((at, here));
        }
        let trials =
            (0..40).map(|halvings| std::array::from_fn(|i| at[i] + step[i] / 2f64.powi(halvings)));
        (at, here) = trials
            .map(|trial| (trial, function(trial)))
            .find(|(_, there)| there.value > here.value)?;
    }
    None
}
