//! Power laws of popularity, at each depth and pooled.

use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use crate::Histogram;
use crate::fit::{LikelihoodRatio, PowerLaw, TwoRegimes};
use crate::tree::Popularity;
use crate::tree::halves::scatter;

/// A pooled exponent that is less sure than this says nothing about Zipf's law.
const LARGEST_ERROR: f64 = 0.3;

/// A power law with its tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TestedPowerLaw {
    pub fit: PowerLaw,
    /// The standard error of the exponent, where halves of the games give one.
    pub error: Option<f64>,
    pub against_log_normal: Option<LikelihoodRatio>,
    pub bootstrap_p: Option<f64>,
}

impl TestedPowerLaw {
    pub fn of(sample: &Histogram, bootstrap: u32, seed: u64) -> Option<Self> {
        let fit = PowerLaw::fit(sample)?;
        let bootstrap_p = (bootstrap > 0).then(|| fit.bootstrap_p(sample, bootstrap, seed));
        Some(Self {
            fit,
            error: None,
            against_log_normal: LikelihoodRatio::against_log_normal(&fit, sample),
            bootstrap_p,
        })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct DepthLaws {
    pub depth: usize,
    pub popularity: Histogram,
    pub law: Option<TestedPowerLaw>,
    pub two_regimes: Option<TwoRegimes>,
    /// The standard errors of the low and the high regime's exponents.
    pub regime_errors: [Option<f64>; 2],
    /// The law over depths 1 to this one.
    pub pooled: Option<TestedPowerLaw>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PopularityLaws {
    pub depths: Vec<DepthLaws>,
    /// Popularity over all depths.
    pub pooled: Histogram,
}

impl PopularityLaws {
    pub fn fit(
        popularity: Popularity,
        halves_give_errors: bool,
        bootstrap: u32,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("fitting power laws", 0, None)?;
        let mut samples = popularity.0;
        let levels = samples.remove(0);
        let pooled = running_sums(&levels);
        let pooled_halves: Vec<_> = samples.par_iter().map(|half| running_sums(half)).collect();

        let depths =
            levels.into_par_iter().zip(&pooled).enumerate().map(|(index, (popularity, pooled))| {
                progress.check()?;
                let halves = || samples.iter().map(|half| &half[index]);
                let error = |scatter: Option<f64>| scatter.filter(|_| halves_give_errors);

                let pooled = TestedPowerLaw::of(pooled, bootstrap, seed).and_then(|law| {
                    let scatter = scatter(pooled_halves.iter().map(|half| exponent(&half[index])));
                    (scatter? <= LARGEST_ERROR)
                        .then_some(TestedPowerLaw { error: error(scatter), ..law })
                });
                let law = TestedPowerLaw::of(&popularity, bootstrap, seed).map(|law| {
                    TestedPowerLaw { error: error(scatter(halves().map(exponent))), ..law }
                });

                let two_regimes = TwoRegimes::fit(&popularity);
                let regimes =
                    Vec::from_iter(two_regimes.iter().flat_map(|_| halves()).map(TwoRegimes::fit));
                let regime_errors = [
                    error(scatter(regimes.iter().map(|fit| fit.map(|fit| fit.low_exponent)))),
                    error(scatter(regimes.iter().map(|fit| fit.map(|fit| fit.high_exponent)))),
                ];
                let depth = index + 1;
                Ok(DepthLaws { depth, popularity, law, two_regimes, regime_errors, pooled })
            });
        Ok(Self {
            depths: depths.collect::<Result<_, Cancelled>>()?,
            pooled: pooled.last().cloned().unwrap_or_default(),
        })
    }

    /// The pooled law over all depths.
    pub fn pooled_law(&self) -> Option<TestedPowerLaw> {
        self.depths.last()?.pooled
    }
}

fn exponent(sample: &Histogram) -> Option<f64> {
    Some(PowerLaw::fit(sample)?.exponent)
}

fn running_sums(levels: &[Histogram]) -> Vec<Histogram> {
    let mut sum = Histogram::default();
    let mut sums = Vec::with_capacity(levels.len());
    for level in levels {
        sum.merge(level);
        sums.push(sum.clone());
    }
    sums
}
