//! A share that goes from one level to another along an S-shaped curve.

use std::ops::Range;

use crate::estimate::REACH;
use crate::{ClusterId, ClusteredMean, Estimate, Proportion};

const PARAMETERS: usize = 4;
/// A constant share lets the curve gain this much deviance less than once in 10,000.
const LEAST_GAIN: f64 = 25.0;
/// The part of the differences beyond chance that the curve must explain.
const LEAST_EXPLAINED: f64 = 0.8;
/// The points must start in this first part of the curve's way and end in as much of its last, or
/// the midpoint would be a guess.
const ENDS: f64 = 0.25;
/// A curve with fewer successes, or fewer failures, would only describe those few.
const FEWEST_SUCCESSES: u64 = 50;
/// No run of points may miss the curve by this part of its height and so many standard errors more.
const LARGEST_MISS: f64 = 0.25;
const MISS_ERRORS: f64 = 3.0;
/// Points with less than this part of the largest pull on the midpoint hardly move it.
const LEAST_PULL: f64 = 0.05;

/// A search tries these steps from its best curve, and then shorter ones.
const STEPS: [f64; 5] = [0.0, -1.0, 1.0, -2.0, 2.0];
const SHORTER: f64 = 0.6;
const ROUNDS: Range<i32> = 0..16;
/// Enough to follow the best scale while the midpoint moves a little.
const ROUNDS_NEARBY: Range<i32> = 2..7;
/// Halvings of the range in which an end of the midpoint's interval lies.
const HALVINGS: usize = 5;
/// The levels stay this far from 0 and 1, where a single trial could weigh without bound.
const MARGIN: f64 = 1e-9;

/// `from + (to - from) / (1 + exp(-(x - midpoint) / scale))`
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Logistic {
    pub from: f64,
    pub to: f64,
    pub midpoint: f64,
    pub scale: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LogisticFit {
    pub curve: Logistic,
    /// The interval is by profile likelihood, widened for the clusters or for the points' scatter.
    pub midpoint: Estimate,
}

/// Why some points have no curve.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogisticFitError {
    TooFewPoints,
    /// The successes are too few, or most of the trials belong together.
    TooFewSuccesses,
    /// The points follow a curve, but do not reach both its ends, or do not bound its midpoint.
    Unfinished {
        rises: bool,
    },
    OtherShape,
}

/// One trial, and the clusters that it belongs to.
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    pub is_success: bool,
    pub clusters: [ClusterId; 2],
}

/// The trials at one x.
type Point = (f64, Proportion);

/// At least two points with trials, by rising x.
struct Sample {
    points: Vec<Point>,
    first: f64,
    last: f64,
    least_gap: f64,
}

impl LogisticFit {
    /// Fits points with rising x by binomial maximum likelihood. `trials` has those of each x.
    pub fn of(xs: &[f64], trials: &[Vec<Trial>]) -> Result<Self, LogisticFitError> {
        let shares =
            trials.iter().map(|all| all.iter().map(|it| Proportion::one(it.is_success)).sum());
        let points = xs.iter().copied().zip(shares);
        let points: Vec<Point> = points.filter(|(_, share): &Point| share.of > 0).collect();
        let total: Proportion = points.iter().map(|&(_, share)| share).sum();
        let mean = total.value();
        let of_constant: f64 = points.iter().map(|(_, share)| share.deviance(mean)).sum();
        let count = points.len();
        if count < PARAMETERS {
            return Err(LogisticFitError::TooFewPoints);
        }
        if total.count.min(total.of - total.count) < FEWEST_SUCCESSES {
            return Err(LogisticFitError::TooFewSuccesses);
        }
        if of_constant < LEAST_GAIN {
            return Err(LogisticFitError::OtherShape);
        }

        let sample = Sample::new(points);
        let curve = sample.likeliest(mean);
        let deviance = curve.deviance(&sample.points);
        let beyond_chance = of_constant - (count - 1) as f64;
        if of_constant - deviance < LEAST_GAIN.max(LEAST_EXPLAINED * beyond_chance) {
            return Err(LogisticFitError::OtherShape);
        }
        let design_effect =
            curve.design_effect(xs, trials).ok_or(LogisticFitError::TooFewSuccesses)?;
        let may_be_chance = of_constant - deviance < LEAST_GAIN * design_effect;
        if may_be_chance || curve.is_contradicted_by(&sample.points, design_effect) {
            return Err(LogisticFitError::OtherShape);
        }
        if curve.way(sample.first) > ENDS || curve.way(sample.last) < 1.0 - ENDS {
            return Err(LogisticFitError::Unfinished { rises: curve.rises() });
        }

        let scatter = (deviance / (count - PARAMETERS).max(1) as f64).max(design_effect);
        let worst = deviance + REACH * REACH * scatter;
        let [low, high] =
            [sample.first, sample.last].map(|end| sample.furthest_midpoint(curve, end, worst));
        if low == sample.first || high == sample.last {
            return Err(LogisticFitError::Unfinished { rises: curve.rises() });
        }
        Ok(Self { curve, midpoint: Estimate { value: curve.midpoint, low, high } })
    }
}

impl Sample {
    fn new(points: Vec<Point>) -> Self {
        let gaps = points.windows(2).map(|pair| pair[1].0 - pair[0].0);
        let least_gap = gaps.fold(f64::INFINITY, f64::min);
        Self { first: points[0].0, last: points[points.len() - 1].0, least_gap, points }
    }

    /// The likelihood may have several peaks, and none at all for a sudden step, so the midpoint
    /// and the scale are sought on grids. For each of those the levels have a single best.
    fn likeliest(&self, mean: f64) -> Logistic {
        let flat = Logistic { from: mean, to: mean, midpoint: 0.0, scale: self.least_gap };
        let between = self.points.windows(2).map(|pair| pair[0].0.midpoint(pair[1].0));
        let start = self.best_of(between.map(|midpoint| Logistic { midpoint, ..flat }));
        self.refined(start, &STEPS, ROUNDS)
    }

    /// The midpoint moves by `shifts`, in units of the curve's scale.
    fn refined(&self, mut best: Logistic, shifts: &[f64], rounds: Range<i32>) -> Logistic {
        // Points cannot tell a steeper curve than this from a step.
        let least_scale = self.least_gap / 16.0;
        for round in rounds {
            let stride = SHORTER.powi(round);
            let unit = stride * best.scale.max(self.least_gap / 2.0);
            let grid = shifts.iter().flat_map(|shift| {
                STEPS.map(|zoom| Logistic {
                    midpoint: best.midpoint + shift * unit,
                    scale: (best.scale * (zoom * stride).exp())
                        .clamp(least_scale, self.last - self.first),
                    ..best
                })
            });
            best = self.best_of(grid);
        }
        best
    }

    fn best_of(&self, curves: impl Iterator<Item = Logistic>) -> Logistic {
        let fitted = curves.map(|curve| curve.with_best_levels(&self.points));
        let judged = fitted.map(|curve| (curve.deviance(&self.points), curve));
        judged.min_by(|a, b| a.0.total_cmp(&b.0)).expect("every grid has a curve").1
    }

    /// How far towards `end` the midpoint can go before no curve has a deviance within `worst`.
    fn furthest_midpoint(&self, best: Logistic, end: f64, worst: f64) -> f64 {
        let moved = |curve: Logistic, step: f64| {
            let midpoint = (curve.midpoint + step).clamp(self.first, self.last);
            let curve = self.refined(Logistic { midpoint, ..curve }, &[0.0], ROUNDS_NEARBY);
            (curve.deviance(&self.points) <= worst).then_some(curve)
        };

        let mut inside = best;
        let mut step = (self.least_gap / 8.0).copysign(end - best.midpoint);
        while let Some(further) = moved(inside, step) {
            if further.midpoint == end {
                return end;
            }
            inside = further;
            step *= 2.0;
        }
        for _ in 0..HALVINGS {
            step /= 2.0;
            inside = moved(inside, step).unwrap_or(inside);
        }
        (inside.midpoint + step).clamp(self.first, self.last)
    }
}

impl Logistic {
    pub fn at(&self, x: f64) -> f64 {
        self.from + (self.to - self.from) * self.way(x)
    }

    pub fn rises(&self) -> bool {
        self.to > self.from
    }

    /// The distance from a tenth of its way to nine tenths.
    pub fn duration(&self) -> f64 {
        self.scale * 81f64.ln()
    }

    /// From 0 to 1.
    fn way(&self, x: f64) -> f64 {
        1.0 / (1.0 + ((self.midpoint - x) / self.scale).exp())
    }

    fn deviance(&self, points: &[Point]) -> f64 {
        points.iter().map(|&(x, share)| share.deviance(self.at(x))).sum()
    }

    /// Returns by what factor the clusters multiply the variance of the midpoint. A cluster reaches
    /// across the points, as one who takes something up early does.
    fn design_effect(&self, xs: &[f64], trials: &[Vec<Trial>]) -> Option<f64> {
        let pull = |x: f64| self.way(x) * (1.0 - self.way(x)) / (self.at(x) * (1.0 - self.at(x)));
        let points = xs.iter().zip(trials).filter(|(_, trials)| !trials.is_empty());
        let largest = points.clone().map(|(&x, _)| pull(x)).fold(f64::MIN_POSITIVE, f64::max);

        let mut residuals = ClusteredMean::default();
        for (&x, trials) in points.filter(|&(&x, _)| pull(x) >= LEAST_PULL * largest) {
            let (weight, chance) = (pull(x) / largest, self.at(x));
            for trial in trials {
                residuals.add_sum(
                    weight * (f64::from(trial.is_success) - chance),
                    1,
                    trial.clusters,
                );
            }
        }
        residuals.design_effect()
    }

    /// Whether some run of points lies far from the curve, as those after a peak do.
    fn is_contradicted_by(&self, points: &[Point], design_effect: f64) -> bool {
        let tolerance = LARGEST_MISS * (self.to - self.from).abs();
        let chances = Vec::from_iter(points.iter().map(|&(x, _)| self.at(x)));
        (0..points.len()).any(|first| {
            let (mut miss, mut variance, mut trials) = (0.0, 0.0, 0.0);
            points[first..].iter().zip(&chances[first..]).any(|(&(_, share), chance)| {
                let of = share.of as f64;
                miss += share.count as f64 - of * chance;
                variance += design_effect * of * chance * (1.0 - chance);
                trials += of;
                // A whole trial is allowed too, since the normal law fails for a handful.
                miss.abs() > tolerance * trials + MISS_ERRORS * variance.sqrt() + 1.0
            })
        })
    }

    /// A few steps of Fisher's scoring, for one level at a time so that each keeps within 0 and 1.
    fn with_best_levels(mut self, points: &[Point]) -> Self {
        let ways: Vec<_> = points.iter().map(|&(x, _)| self.way(x)).collect();
        for _ in 0..3 {
            self.from = self.better_level(self.from, points, &ways, |way| 1.0 - way);
            self.to = self.better_level(self.to, points, &ways, |way| way);
        }
        self
    }

    /// `weight` says how much of the level shows at each point of the curve's way.
    fn better_level(
        &self,
        level: f64,
        points: &[Point],
        ways: &[f64],
        weight: impl Fn(f64) -> f64,
    ) -> f64 {
        let mut slope = 0.0;
        let mut information = 0.0;
        for (&(_, share), &way) in points.iter().zip(ways) {
            let chance = self.from + (self.to - self.from) * way;
            let pull = weight(way) / (chance * (1.0 - chance));
            slope += pull * (share.count as f64 - share.of as f64 * chance);
            information += pull * weight(way) * share.of as f64;
        }
        let step = if information > 0.0 { slope / information } else { 0.0 };
        (level + step).clamp(MARGIN, 1.0 - MARGIN)
    }
}
