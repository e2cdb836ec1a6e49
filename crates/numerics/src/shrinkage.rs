//! Bayesian shrinkage, which estimates a mean from few observations when most means are near 0.

use crate::significance::normal_below;
use crate::{IntervalEstimate, crossing};

/// The probability in each tail outside a 95% interval.
const TAIL: f64 = 0.025;

/// A prior for a mean: a mixture of two normals around 0, for the usual small means and the rare
/// large ones. Each weight is the number of observations that would give that normal's precision.
#[derive(Debug, Clone, Copy)]
pub struct ShrinkagePrior {
    pub usual_weight: f64,
    pub rare_weight: f64,
    pub rare_share: f64,
}

/// One normal component of the posterior mixture.
struct PosteriorComponent {
    log_chance: f64,
    mean: f64,
    deviation: f64,
}

impl ShrinkagePrior {
    /// Returns the posterior mean and 95% interval from the sum of `count` values of a variance.
    pub fn estimate(&self, sum: f64, count: f64, variance: f64) -> IntervalEstimate {
        let component = |weight: f64, share: f64| {
            let total = count + weight;
            let evidence = (weight / total).ln() / 2.0 + sum * sum / (2.0 * variance * total);
            let deviation = (variance / total).sqrt();
            PosteriorComponent { log_chance: share.ln() + evidence, mean: sum / total, deviation }
        };
        let usual = component(self.usual_weight, 1.0 - self.rare_share);
        let rare = component(self.rare_weight, self.rare_share);
        let is_rare = 1.0 / (1.0 + (usual.log_chance - rare.log_chance).exp());

        let cdf =
            |part: &PosteriorComponent, x: f64| normal_below((x - part.mean) / part.deviation);
        let below = |x: f64| (1.0 - is_rare) * cdf(&usual, x) + is_rare * cdf(&rare, x);
        let reach = rare.mean.abs() + 3.0 * rare.deviation;
        IntervalEstimate {
            value: (1.0 - is_rare) * usual.mean + is_rare * rare.mean,
            low: crossing(|x| below(x) < TAIL, reach),
            high: crossing(|x| below(x) < 1.0 - TAIL, reach),
        }
    }
}

#[test]
fn it_is_the_posterior_summed_over_a_grid() {
    let shrinkage = ShrinkagePrior { usual_weight: 400.0, rare_weight: 10.0, rare_share: 0.02 };
    let variance = 0.25;
    for (sum, count) in [(0.0, 0.0), (-2.5, 5.0), (-11.0, 35.0), (20.0, 40.0), (-30.0, 2000.0)] {
        let normal =
            |x: f64, weight: f64| weight.sqrt() * (-weight * x * x / (2.0 * variance)).exp();
        let grid = (-20_000..20_000).map(|step| f64::from(step) / 20_000.0);
        let density = |x: f64| {
            let prior = 0.98 * normal(x, 400.0) + 0.02 * normal(x, 10.0);
            prior * ((sum * x - count * x * x / 2.0) / variance).exp()
        };
        let total: f64 = grid.clone().map(density).sum();
        let share_below =
            |end: f64| grid.clone().filter(|&x| x < end).map(density).sum::<f64>() / total;

        let found = shrinkage.estimate(sum, count, variance);
        let mean = grid.clone().map(|x| x * density(x)).sum::<f64>() / total;
        assert!((found.value - mean).abs() < 1e-6, "{sum}");
        assert!((share_below(found.low) - 0.025).abs() < 1e-3, "{sum}");
        assert!((share_below(found.high) - 0.975).abs() < 1e-3, "{sum}");
    }
}
