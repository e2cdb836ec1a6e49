//! Estimating one of many means that are mostly near 0, from few observations.

use crate::significance::normal_below;
use crate::{Estimate, crossing};

/// The chance on each side of a 95% interval.
const TAIL: f64 = 0.025;

/// What is believed before any observation: most true means are small, and a few are large. Each
/// kind is normal around 0, and as sure as so many observations would make it.
#[derive(Debug, Clone, Copy)]
pub struct Shrinkage {
    pub usual_weight: f64,
    pub rare_weight: f64,
    pub rare_share: f64,
}

/// One kind's part of the belief afterwards.
struct Part {
    log_chance: f64,
    mean: f64,
    deviation: f64,
}

impl Shrinkage {
    /// The posterior mean and central interval, from `count` observations of this variance.
    pub fn estimate(&self, sum: f64, count: f64, variance: f64) -> Estimate {
        let part = |weight: f64, share: f64| {
            let total = count + weight;
            let evidence = (weight / total).ln() / 2.0 + sum * sum / (2.0 * variance * total);
            let deviation = (variance / total).sqrt();
            Part { log_chance: share.ln() + evidence, mean: sum / total, deviation }
        };
        let usual = part(self.usual_weight, 1.0 - self.rare_share);
        let rare = part(self.rare_weight, self.rare_share);
        let is_rare = 1.0 / (1.0 + (usual.log_chance - rare.log_chance).exp());

        let below = |x: f64| (1.0 - is_rare) * usual.below(x) + is_rare * rare.below(x);
        let reach = rare.mean.abs() + 3.0 * rare.deviation;
        Estimate {
            value: (1.0 - is_rare) * usual.mean + is_rare * rare.mean,
            low: crossing(|x| below(x) < TAIL, reach),
            high: crossing(|x| below(x) < 1.0 - TAIL, reach),
        }
    }
}

impl Part {
    fn below(&self, x: f64) -> f64 {
        normal_below((x - self.mean) / self.deviation)
    }
}

#[test]
fn it_is_the_posterior_summed_over_a_grid() {
    let shrinkage = Shrinkage { usual_weight: 400.0, rare_weight: 10.0, rare_share: 0.02 };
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
