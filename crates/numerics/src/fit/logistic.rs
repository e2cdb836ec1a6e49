//! A share that goes from one level to another along an S-shaped curve.

use std::ops::Range;

use crate::estimate::REACH;
use crate::{Estimate, Share};

const PARAMETERS: usize = 4;
/// A constant share lets the curve gain this much deviance less than once in 10,000.
const LEAST_GAIN: f64 = 25.0;
/// The part of the differences beyond chance that the curve must explain.
const LEAST_EXPLAINED: f64 = 0.8;
/// The points must start in this first part of the curve's way and end in as much of its last, or
/// the midpoint would be a guess.
const ENDS: f64 = 0.25;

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
    /// By profile likelihood, and wider where the points scatter more than binomial trials would.
    pub midpoint: Estimate,
}

/// Why some points have no curve.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoLogistic {
    TooFewPoints,
    /// They follow one, but do not reach both its ends.
    Unfinished {
        rises: bool,
    },
    OtherShape,
}

/// The trials at one x.
type Point = (f64, Share);

/// At least two points with trials, by rising x.
struct Sample {
    points: Vec<Point>,
    first: f64,
    last: f64,
    least_gap: f64,
}

impl LogisticFit {
    /// By binomial maximum likelihood, to points with rising x.
    pub fn of(points: &[Point]) -> Result<Self, NoLogistic> {
        let points: Vec<_> = points.iter().copied().filter(|(_, share)| share.of > 0).collect();
        let mean = points.iter().map(|&(_, share)| share).sum::<Share>().value();
        let of_constant: f64 = points.iter().map(|(_, share)| share.deviance(mean)).sum();
        let count = points.len();
        if count < PARAMETERS {
            return Err(NoLogistic::TooFewPoints);
        }
        if of_constant < LEAST_GAIN {
            return Err(NoLogistic::OtherShape);
        }

        let sample = Sample::new(points);
        let curve = sample.likeliest(mean);
        let deviance = curve.deviance(&sample.points);
        let beyond_chance = of_constant - (count - 1) as f64;
        if of_constant - deviance < LEAST_GAIN.max(LEAST_EXPLAINED * beyond_chance) {
            return Err(NoLogistic::OtherShape);
        }
        if curve.way(sample.first) > ENDS || curve.way(sample.last) < 1.0 - ENDS {
            return Err(NoLogistic::Unfinished { rises: curve.rises() });
        }

        let scatter = (deviance / (count - PARAMETERS).max(1) as f64).max(1.0);
        let worst = deviance + REACH * REACH * scatter;
        let [low, high] =
            [sample.first, sample.last].map(|end| sample.furthest_midpoint(curve, end, worst));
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
