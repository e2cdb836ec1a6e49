//! Fits a logistic curve to a proportion that moves from one level to another.

use std::ops::Range;

use crate::estimate::NORMAL_95;
use crate::{ClusteredMean, IntervalEstimate, ObservationClusterId, Proportion};

const PARAMETERS: usize = 4;
/// The least drop in deviance from a constant fit. Chance gives this less than once in 10,000.
const MIN_DEVIANCE_GAIN: f64 = 25.0;
/// The fraction of the deviance beyond chance that the curve must explain.
const MIN_EXPLAINED: f64 = 0.8;
/// The data must reach into this fraction of the transition at each end, to locate the midpoint.
const END_FRACTION: f64 = 0.25;
/// A fit needs this many successes and this many failures, or it would only describe those few.
const FEWEST_SUCCESSES: u64 = 50;
/// No run of points may miss the curve by this fraction of its height plus `MISS_ERRORS` errors.
const LARGEST_MISS: f64 = 0.25;
const MISS_ERRORS: f64 = 3.0;
/// Points with less than this fraction of the largest influence on the midpoint are ignored.
const MIN_INFLUENCE: f64 = 0.05;

/// The steps that the grid search tries from its best curve. The steps shrink with each round.
const STEPS: [f64; 5] = [0.0, -1.0, 1.0, -2.0, 2.0];
const STEP_FACTOR: f64 = 0.6;
const ROUNDS: Range<i32> = 0..16;
/// The rounds of search that suffice to follow the best scale when the midpoint moves a little.
const ROUNDS_NEARBY: Range<i32> = 2..7;
/// The number of bisection steps that locate each end of the midpoint's interval.
const HALVINGS: usize = 5;
/// The levels stay this far from 0 and 1, where a single trial could have unbounded weight.
const MARGIN: f64 = 1e-9;

/// The logistic curve `from + (to - from) / (1 + exp(-(x - midpoint) / scale))`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LogisticCurve {
    pub from: f64,
    pub to: f64,
    pub midpoint: f64,
    pub scale: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LogisticFit {
    pub curve: LogisticCurve,
    /// The midpoint with its profile-likelihood interval, widened for clusters or overdispersion.
    pub midpoint: IntervalEstimate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogisticFitError {
    TooFewPoints,
    /// The successes or the failures are too few, or one cluster has most of the trials.
    TooFewSuccesses,
    /// The points follow a curve, but do not reach both its ends, or do not bound its midpoint.
    Unfinished {
        rises: bool,
    },
    OtherShape,
}

#[derive(Debug, Clone, Copy)]
pub struct ClusteredBernoulliTrial {
    pub is_success: bool,
    pub clusters: [ObservationClusterId; 2],
}

/// A value of x with the successes and trials at that x.
type BinomialPoint = (f64, Proportion);

/// The data for a logistic fit: at least two points that have trials, in ascending order of x.
struct BinomialSeries {
    points: Vec<BinomialPoint>,
    first: f64,
    last: f64,
    least_gap: f64,
}

impl LogisticFit {
    /// Fits a curve by binomial maximum likelihood to the trials at each of the ascending `xs`.
    pub fn of(
        xs: &[f64],
        trials: &[Vec<ClusteredBernoulliTrial>],
    ) -> Result<Self, LogisticFitError> {
        let shares =
            trials.iter().map(|all| all.iter().map(|it| Proportion::one(it.is_success)).sum());
        let mut points: Vec<BinomialPoint> = xs.iter().copied().zip(shares).collect();
        points.retain(|(_, share)| share.of > 0);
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
        if of_constant < MIN_DEVIANCE_GAIN {
            return Err(LogisticFitError::OtherShape);
        }

        let series = BinomialSeries::new(points);
        let curve = series.likeliest(mean);
        let deviance = curve.deviance(&series.points);
        let beyond_chance = of_constant - (count - 1) as f64;
        if of_constant - deviance < MIN_DEVIANCE_GAIN.max(MIN_EXPLAINED * beyond_chance) {
            return Err(LogisticFitError::OtherShape);
        }
        let design_effect =
            curve.design_effect(xs, trials).ok_or(LogisticFitError::TooFewSuccesses)?;
        let may_be_chance = of_constant - deviance < MIN_DEVIANCE_GAIN * design_effect;
        if may_be_chance || curve.is_contradicted_by(&series.points, design_effect) {
            return Err(LogisticFitError::OtherShape);
        }
        if curve.progress(series.first) > END_FRACTION
            || curve.progress(series.last) < 1.0 - END_FRACTION
        {
            return Err(LogisticFitError::Unfinished { rises: curve.rises() });
        }

        let dispersion = (deviance / (count - PARAMETERS).max(1) as f64).max(design_effect);
        let worst = deviance + NORMAL_95 * NORMAL_95 * dispersion;
        let [low, high] =
            [series.first, series.last].map(|end| series.furthest_midpoint(curve, end, worst));
        if low == series.first || high == series.last {
            return Err(LogisticFitError::Unfinished { rises: curve.rises() });
        }
        Ok(Self { curve, midpoint: IntervalEstimate { value: curve.midpoint, low, high } })
    }
}

impl BinomialSeries {
    fn new(points: Vec<BinomialPoint>) -> Self {
        let gaps = points.windows(2).map(|pair| pair[1].0 - pair[0].0);
        let least_gap = gaps.fold(f64::INFINITY, f64::min);
        Self { first: points[0].0, last: points[points.len() - 1].0, least_gap, points }
    }

    /// Returns the curve of maximum likelihood. The likelihood may have several peaks, or none for
    /// a sudden step, so midpoint and scale are searched on grids. The best levels are then unique.
    fn likeliest(&self, mean: f64) -> LogisticCurve {
        let flat = LogisticCurve { from: mean, to: mean, midpoint: 0.0, scale: self.least_gap };
        let between = self.points.windows(2).map(|pair| pair[0].0.midpoint(pair[1].0));
        let start = self.best_of(between.map(|midpoint| LogisticCurve { midpoint, ..flat }));
        self.refined(start, &STEPS, ROUNDS)
    }

    /// Refines a curve by grid search. The midpoint moves by `shifts` times the curve's scale.
    fn refined(
        &self,
        mut best: LogisticCurve,
        shifts: &[f64],
        rounds: Range<i32>,
    ) -> LogisticCurve {
        // At a smaller scale, the points cannot distinguish the curve from a step.
        let least_scale = self.least_gap / 16.0;
        for round in rounds {
            let stride = STEP_FACTOR.powi(round);
            let unit = stride * best.scale.max(self.least_gap / 2.0);
            let grid = shifts.iter().flat_map(|shift| {
                STEPS.map(|zoom| LogisticCurve {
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

    fn best_of(&self, curves: impl Iterator<Item = LogisticCurve>) -> LogisticCurve {
        let fitted = curves.map(|curve| curve.with_best_levels(&self.points));
        let judged = fitted.map(|curve| (curve.deviance(&self.points), curve));
        judged.min_by(|a, b| a.0.total_cmp(&b.0)).expect("every grid has a curve").1
    }

    /// Returns how far towards `end` the midpoint can move while the deviance stays within `worst`.
    fn furthest_midpoint(&self, best: LogisticCurve, end: f64, worst: f64) -> f64 {
        let moved = |curve: LogisticCurve, step: f64| {
            let midpoint = (curve.midpoint + step).clamp(self.first, self.last);
            let curve = self.refined(LogisticCurve { midpoint, ..curve }, &[0.0], ROUNDS_NEARBY);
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

impl LogisticCurve {
    pub fn at(&self, x: f64) -> f64 {
        self.from + (self.to - self.from) * self.progress(x)
    }

    pub fn rises(&self) -> bool {
        self.to > self.from
    }

    /// Returns the distance in x over which the curve goes from 10% to 90% of its transition.
    pub fn duration(&self) -> f64 {
        self.scale * 81f64.ln()
    }

    /// Returns the fraction of the transition, from 0 to 1, that is complete at `x`.
    fn progress(&self, x: f64) -> f64 {
        1.0 / (1.0 + ((self.midpoint - x) / self.scale).exp())
    }

    fn deviance(&self, points: &[BinomialPoint]) -> f64 {
        points.iter().map(|&(x, share)| share.deviance(self.at(x))).sum()
    }

    /// Returns the factor by which clustering multiplies the variance of the midpoint. A cluster
    /// can span several points, as a player who adopts a move early does.
    fn design_effect(&self, xs: &[f64], trials: &[Vec<ClusteredBernoulliTrial>]) -> Option<f64> {
        let influence = |x: f64| {
            self.progress(x) * (1.0 - self.progress(x)) / (self.at(x) * (1.0 - self.at(x)))
        };
        let points = xs.iter().zip(trials).filter(|(_, trials)| !trials.is_empty());
        let largest = points.clone().map(|(&x, _)| influence(x)).fold(f64::MIN_POSITIVE, f64::max);

        let mut residuals = ClusteredMean::default();
        for (&x, trials) in points.filter(|&(&x, _)| influence(x) >= MIN_INFLUENCE * largest) {
            let (weight, chance) = (influence(x) / largest, self.at(x));
            for trial in trials {
                let residual = f64::from(trial.is_success) - chance;
                residuals.add_sum(weight * residual, 1, trial.clusters);
            }
        }
        residuals.design_effect()
    }

    /// Returns whether a run of points lies far from the curve, as the points after a peak do.
    fn is_contradicted_by(&self, points: &[BinomialPoint], design_effect: f64) -> bool {
        let tolerance = LARGEST_MISS * (self.to - self.from).abs();
        let chances = Vec::from_iter(points.iter().map(|&(x, _)| self.at(x)));
        (0..points.len()).any(|first| {
            let (mut miss, mut variance, mut trials) = (0.0, 0.0, 0.0);
            points[first..].iter().zip(&chances[first..]).any(|(&(_, share), chance)| {
                let of = share.of as f64;
                miss += share.count as f64 - of * chance;
                variance += design_effect * of * chance * (1.0 - chance);
                trials += of;
                // One more trial is allowed, as the normal approximation fails for few trials.
                miss.abs() > tolerance * trials + MISS_ERRORS * variance.sqrt() + 1.0
            })
        })
    }

    /// Fits both levels by Fisher scoring, one level at a time so that each stays between 0 and 1.
    fn with_best_levels(mut self, points: &[BinomialPoint]) -> Self {
        let progresses: Vec<_> = points.iter().map(|&(x, _)| self.progress(x)).collect();
        for _ in 0..3 {
            self.from =
                self.better_level(self.from, points, &progresses, |progress| 1.0 - progress);
            self.to = self.better_level(self.to, points, &progresses, |progress| progress);
        }
        self
    }

    /// Returns `level` after one scoring step. `weight` gives the level's weight at a progress.
    fn better_level(
        &self,
        level: f64,
        points: &[BinomialPoint],
        progresses: &[f64],
        weight: impl Fn(f64) -> f64,
    ) -> f64 {
        let mut slope = 0.0;
        let mut information = 0.0;
        for (&(_, share), &progress) in points.iter().zip(progresses) {
            let chance = self.from + (self.to - self.from) * progress;
            let influence = weight(progress) / (chance * (1.0 - chance));
            slope += influence * (share.count as f64 - share.of as f64 * chance);
            information += influence * weight(progress) * share.of as f64;
        }
        let step = if information > 0.0 { slope / information } else { 0.0 };
        (level + step).clamp(MARGIN, 1.0 - MARGIN)
    }
}
