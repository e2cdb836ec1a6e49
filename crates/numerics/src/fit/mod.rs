//! Fits of distributions and curves by maximum likelihood.

mod alternatives;
mod gumbel;
mod logistic;
mod power_law;
mod probability;
mod regression;
mod zeta;

pub use alternatives::{BrokenPowerLaw, LikelihoodRatioTest};
pub use gumbel::Gumbel;
pub use logistic::{ClusteredBernoulliTrial, LogisticCurve, LogisticFit, LogisticFitError};
pub use power_law::PowerLaw;
pub use probability::PowerLawProbability;
pub use regression::LogOddsModel;

/// Returns where a function with one minimum in `low..high` has it, by golden-section search.
pub(crate) fn minimise(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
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

/// The value and derivatives of a concave function of two parameters at one point.
struct ValueAndDerivatives {
    value: f64,
    gradient: [f64; 2],
    /// The negated second derivatives: by the first parameter twice, by both, by the second twice.
    information: [f64; 3],
}

impl ValueAndDerivatives {
    fn determinant(&self) -> f64 {
        self.information[0] * self.information[2] - self.information[1].powi(2)
    }
}

/// Maximises a concave function by Newton's method, halving each step until the value increases.
fn maximise(
    mut at: [f64; 2],
    function: impl Fn([f64; 2]) -> ValueAndDerivatives,
) -> Option<([f64; 2], ValueAndDerivatives)> {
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
        let mut evaluated = trials.map(|trial| (trial, function(trial)));
        (at, here) = evaluated.find(|(_, there)| there.value > here.value)?;
    }
    None
}
