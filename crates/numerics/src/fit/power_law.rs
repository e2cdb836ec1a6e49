//! Fits discrete power laws by the method of Clauset, Shalizi and Newman (2009).

use rand::RngExt;
use rand_distr::{Binomial, Distribution};
use rayon::prelude::*;
use serde::Serialize;

use super::zeta::hurwitz;
use crate::Histogram;
use crate::random::{RandomGenerator, generator};

/// A tail with fewer observations or distinct values, or a narrower span, gives no exponent.
const FEWEST_OBSERVATIONS: u64 = 50;
const FEWEST_VALUES: usize = 6;
const LEAST_SPAN: u64 = 5;
/// A KS distance above this value over the root of the sample size rejects a fit at the 1% level.
const KS_ONE_PERCENT: f64 = 1.63;
const LEAST_EXPONENT: f64 = 1.01;
const GREATEST_EXPONENT: f64 = 12.0;

/// A fitted discrete power law, with `P(x)` proportional to `x^-exponent` from `x_min` up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PowerLaw {
    pub exponent: f64,
    pub x_min: u64,
    pub x_max: u64,
    /// The number of observations from `x_min` up. `tail_share` divides it by all positive ones.
    pub tail: u64,
    pub tail_share: f64,
    /// The Kolmogorov-Smirnov distance between the tail and the fit.
    pub distance: f64,
}

impl PowerLaw {
    /// Returns the fit whose `x_min` gives the smallest Kolmogorov-Smirnov distance.
    pub fn fit(sample: &Histogram) -> Option<Self> {
        let values: Vec<_> = sample.iter().filter(|&(value, _)| value > 0).collect();
        let total = values.iter().map(|value| value.1).sum::<u64>();
        let x_max = values.last()?.0;
        let mut tail = total;
        let mut log_sum =
            values.iter().map(|&(x, times)| times as f64 * (x as f64).ln()).sum::<f64>();
        let mut best: Option<Self> = None;
        for (start, &(x_min, times)) in values.iter().enumerate() {
            if tail < FEWEST_OBSERVATIONS
                || values.len() - start < FEWEST_VALUES
                || x_max < LEAST_SPAN * x_min
            {
                break;
            }
            let loss = PowerLawTailLoss { x_min: x_min as f64, mean_log: log_sum / tail as f64 };
            let exponent = loss.best_exponent();
            let bound = best.map_or(f64::INFINITY, |best| best.distance);
            // A tail that is nearly all one value has a tiny distance, so its rest is tested too.
            let rest = tail - times;
            let rest_bound = KS_ONE_PERCENT / (rest as f64).sqrt();
            if let Some(distance) = distance_below(bound, &values[start..], tail, exponent)
                && (10 * rest > tail
                    || distance_below(rest_bound, &values[start + 1..], rest, exponent).is_some())
            {
                let tail_share = tail as f64 / total as f64;
                best = Some(Self { exponent, x_min, x_max, tail, tail_share, distance });
            }
            tail -= times;
            log_sum -= times as f64 * (x_min as f64).ln();
        }
        best.filter(|fit| (LEAST_EXPONENT + 0.01..GREATEST_EXPONENT - 0.01).contains(&fit.exponent))
    }

    /// Returns the fraction of the whole sample that the fit predicts to have the value `x`.
    pub fn density(&self, x: f64) -> f64 {
        self.tail_share * x.powf(-self.exponent) / hurwitz(self.exponent, self.x_min as f64)
    }

    /// Returns the fraction of samples drawn from this fit whose own fits are no closer to them.
    pub fn bootstrap_p(&self, sample: &Histogram, draws: u32, seed: u64) -> f64 {
        let refits = (0..draws)
            .into_par_iter()
            .map(|draw| Self::fit(&self.draw_sample(sample, &mut generator(seed, draw.into()))));
        let distances: Vec<f64> = refits.flatten().map(|refit| refit.distance).collect();
        distances.iter().filter(|&&distance| distance >= self.distance).count() as f64
            / distances.len() as f64
    }

    /// Draws a sample of the same size, as observed below `x_min` and from the power law above it.
    /// One count is drawn for each value, so millions of observations cost no more than thousands.
    fn draw_sample(&self, sample: &Histogram, rng: &mut RandomGenerator) -> Histogram {
        let body = sample.iter().filter(|&(value, _)| (1..self.x_min).contains(&value));
        let mut weight_left = self.tail + body.clone().map(|(_, times)| times).sum::<u64>();
        let mut drawn = Histogram::default();
        let mut left = weight_left;
        let mut take = |value, chance: f64| {
            let times =
                Binomial::new(left, chance.min(1.0)).map_or(0, |binomial| binomial.sample(rng));
            drawn.add(value, times);
            left -= times;
        };
        for (value, times) in body {
            take(value, times as f64 / weight_left as f64);
            weight_left -= times;
        }
        let far = self.x_min + 200;
        (self.x_min..far).for_each(|value| {
            take(value, (value as f64).powf(-self.exponent) / hurwitz(self.exponent, value as f64))
        });
        for _ in 0..left {
            let value =
                (far as f64 - 0.5) * (1.0 - rng.random::<f64>()).powf(-1.0 / (self.exponent - 1.0));
            drawn.add(value.round().min(1e15) as u64, 1);
        }
        drawn
    }
}

/// Returns the Kolmogorov-Smirnov distance of a tail from its fit, or `None` if it reaches `bound`.
fn distance_below(bound: f64, values: &[(u64, u64)], total: u64, exponent: f64) -> Option<f64> {
    let whole = hurwitz(exponent, values[0].0 as f64);
    if is_far_at_a_few_values(bound, values, total, |x| hurwitz(exponent, x as f64) / whole) {
        return None;
    }
    let mut left = total;
    let mut distance = 0.0f64;
    let mut last = values[0].0;
    let mut from_last = whole;
    for &(x, times) in values {
        // Small values are mostly consecutive, and their zeta sums are the slowest to recompute.
        from_last = match x - last {
            0 => from_last,
            1 => from_last - (last as f64).powf(-exponent),
            _ => hurwitz(exponent, x as f64),
        };
        last = x;
        distance = distance.max((left as f64 / total as f64 - from_last / whole).abs());
        left -= times;
        if distance >= bound {
            return None;
        }
    }
    Some(distance)
}

/// Returns whether a tail is clearly further than `bound` from its fit at its 16th, 32nd, 64th or
/// any such value. That rules out most tails without going through thousands of values.
fn is_far_at_a_few_values(
    bound: f64,
    values: &[(u64, u64)],
    total: u64,
    fitted_share_from: impl Fn(u64) -> f64,
) -> bool {
    const ROUNDING: f64 = 1e-9;
    let (mut left, mut counted) = (total, 0);
    (4..).map(|power| 1 << power).take_while(|&index| index < values.len()).any(|index| {
        left -= values[counted..index].iter().map(|&(_, times)| times).sum::<u64>();
        counted = index;
        (left as f64 / total as f64 - fitted_share_from(values[index].0)).abs() >= bound + ROUNDING
    })
}

/// The negative mean log-likelihood of a tail, which is a convex function of the exponent.
struct PowerLawTailLoss {
    x_min: f64,
    mean_log: f64,
}

impl PowerLawTailLoss {
    fn at(&self, exponent: f64) -> f64 {
        hurwitz(exponent, self.x_min).ln() + exponent * self.mean_log
    }

    /// Returns the best exponent, by Newton's method from the continuous approximation. A tree has
    /// thousands of tails to fit, and this takes a sixth of a golden-section search's evaluations.
    fn best_exponent(&self) -> f64 {
        const STEP: f64 = 1e-4;
        let approximation = 1.0 + 1.0 / (self.mean_log - (self.x_min - 0.5).ln());
        let mut exponent = approximation.clamp(LEAST_EXPONENT, GREATEST_EXPONENT);
        for _ in 0..50 {
            let [below, above] = [exponent - STEP, exponent + STEP].map(|near| self.at(near));
            let slope = (above - below) / (2.0 * STEP);
            let curvature = (below - 2.0 * self.at(exponent) + above) / (STEP * STEP);
            let last = exponent;
            exponent = (last - slope / curvature).clamp(LEAST_EXPONENT, GREATEST_EXPONENT);
            // The remaining error is about the square of the last change.
            if (exponent - last).abs() < STEP {
                break;
            }
        }
        exponent
    }
}

#[test]
fn newtons_method_ends_where_a_search_by_sections_does() {
    for x_min in [1.0f64, 2.0, 7.0, 40.0, 3e4, 1e9] {
        // The tails range from nearly a single value to too heavy for any allowed exponent.
        for excess in [1e-5, 1e-3, 0.02, 0.1, 0.5, 1.0, 3.0, 20.0, 200.0] {
            let loss = PowerLawTailLoss { x_min, mean_log: x_min.ln() + excess };
            let searched = super::minimise(LEAST_EXPONENT, GREATEST_EXPONENT, |at| loss.at(at));
            assert!((loss.best_exponent() - searched).abs() < 1e-5, "{x_min} {excess}");
        }
    }
}
