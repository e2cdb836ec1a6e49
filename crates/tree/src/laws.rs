//! Power laws of popularity, at each depth and pooled.

use moveweave_numerics::fit::{LikelihoodRatio, PowerLaw, TwoRegimes};
use moveweave_numerics::{Histogram, mean_and_deviation};
use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use crate::Popularity;

/// A pooled exponent that is less sure than this says nothing about Zipf's law.
const LARGEST_ERROR: f64 = 0.3;

/// A power law with its tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Law {
    pub fit: PowerLaw,
    pub against_log_normal: Option<LikelihoodRatio>,
    pub bootstrap_p: Option<f64>,
}

impl Law {
    pub fn of(sample: &Histogram, bootstrap: u32, seed: u64) -> Option<Self> {
        let fit = PowerLaw::fit(sample)?;
        let bootstrap_p = (bootstrap > 0).then(|| fit.bootstrap_p(sample, bootstrap, seed));
        Some(Self {
            fit,
            against_log_normal: LikelihoodRatio::against_log_normal(&fit, sample),
            bootstrap_p,
        })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct DepthLaws {
    pub depth: usize,
    pub popularity: Histogram,
    pub law: Option<Law>,
    pub two_regimes: Option<TwoRegimes>,
    /// Over depths 1 to this one. Its error comes from half-samples of the games.
    pub pooled: Option<Law>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Laws {
    pub depths: Vec<DepthLaws>,
    /// Popularity over all depths.
    pub pooled: Histogram,
}

impl Laws {
    pub fn fit(
        popularity: Popularity,
        bootstrap: u32,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("fitting power laws", 0, None)?;
        let mut samples = popularity.0;
        let levels = samples.remove(0);
        let pooled = running_sums(&levels);
        let halves: Vec<_> = samples.par_iter().map(|half| pooled_exponents(half)).collect();

        let depths =
            levels.into_par_iter().zip(&pooled).enumerate().map(|(index, (popularity, pooled))| {
                progress.check()?;
                // Estimates from halves scatter as much as the whole's estimate does.
                let estimates: Vec<f64> = halves.iter().filter_map(|half| half[index]).collect();
                let pooled = Law::of(pooled, bootstrap, seed)
                    .filter(|_| 2 * estimates.len() >= halves.len());
                let pooled = pooled.map(|law| Law {
                    fit: PowerLaw { error: mean_and_deviation(&estimates).1, ..law.fit },
                    ..law
                });
                let pooled = pooled.filter(|law| law.fit.error <= LARGEST_ERROR);
                let law = Law::of(&popularity, bootstrap, seed);
                let two_regimes = TwoRegimes::fit(&popularity);
                Ok(DepthLaws { depth: index + 1, popularity, law, two_regimes, pooled })
            });
        Ok(Self {
            depths: depths.collect::<Result<_, Cancelled>>()?,
            pooled: pooled.last().cloned().unwrap_or_default(),
        })
    }

    /// The pooled law over all depths.
    pub fn pooled_law(&self) -> Option<Law> {
        self.depths.last()?.pooled
    }
}

/// For each depth, the exponent over depths 1 to it.
fn pooled_exponents(levels: &[Histogram]) -> Vec<Option<f64>> {
    running_sums(levels).iter().map(|sum| Some(PowerLaw::fit(sum)?.exponent)).collect()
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
