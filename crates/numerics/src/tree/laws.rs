//! Fits power laws to the popularity of vertices, at each depth and pooled over depths.

use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use crate::Histogram;
use crate::fit::{BrokenPowerLaw, LikelihoodRatioTest, PowerLaw};
use crate::tree::PopularityHistograms;
use crate::tree::halves::error_from_halves;

/// A pooled exponent with a larger standard error says nothing about Zipf's law, and is dropped.
const LARGEST_ERROR: f64 = 0.3;

/// A fitted power law with its standard error and its goodness-of-fit tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TestedPowerLaw {
    pub fit: PowerLaw,
    /// The standard error of the exponent, where halves of the games give one.
    pub error: Option<f64>,
    pub against_log_normal: Option<LikelihoodRatioTest>,
    pub bootstrap_p: Option<f64>,
}

impl TestedPowerLaw {
    pub fn of(sample: &Histogram, bootstrap: u32, seed: u64) -> Option<Self> {
        let fit = PowerLaw::fit(sample)?;
        let bootstrap_p = (bootstrap > 0).then(|| fit.bootstrap_p(sample, bootstrap, seed));
        let against_log_normal = LikelihoodRatioTest::against_log_normal(&fit, sample);
        Some(Self { fit, error: None, against_log_normal, bootstrap_p })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct PowerLawsAtDepth {
    pub depth: usize,
    pub popularity: Histogram,
    pub law: Option<TestedPowerLaw>,
    pub two_regimes: Option<BrokenPowerLaw>,
    /// The standard errors of the low and the high regime's exponents.
    pub regime_errors: [Option<f64>; 2],
    /// The power law fitted to depths 1 to this depth together.
    pub pooled: Option<TestedPowerLaw>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PopularityFits {
    pub depths: Vec<PowerLawsAtDepth>,
    /// The histogram of popularity over all depths.
    pub pooled: Histogram,
}

impl PopularityFits {
    pub fn fit(
        popularity: PopularityHistograms,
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
        let exponent = |sample: &Histogram| Some(PowerLaw::fit(sample)?.exponent);
        let error = |spread: Option<f64>| spread.filter(|_| halves_give_errors);

        let at_depth = |(index, popularity): (usize, Histogram)| {
            progress.check()?;
            let halves = || samples.iter().map(|half| &half[index]);
            let pooled = TestedPowerLaw::of(&pooled[index], bootstrap, seed).and_then(|law| {
                let spread =
                    error_from_halves(pooled_halves.iter().map(|half| exponent(&half[index])));
                (spread? <= LARGEST_ERROR).then_some(TestedPowerLaw { error: error(spread), ..law })
            });
            let law = TestedPowerLaw::of(&popularity, bootstrap, seed).map(|law| {
                let spread = error_from_halves(halves().map(exponent));
                TestedPowerLaw { error: error(spread), ..law }
            });

            let two_regimes = BrokenPowerLaw::fit(&popularity);
            let regimes = two_regimes.iter().flat_map(|_| halves()).filter_map(BrokenPowerLaw::fit);
            let (low, high): (Vec<_>, Vec<_>) =
                regimes.map(|fit| (Some(fit.low_exponent), Some(fit.high_exponent))).unzip();
            let regime_errors = [low, high].map(|exponents| error(error_from_halves(exponents)));
            let depth = index + 1;
            Ok(PowerLawsAtDepth { depth, popularity, law, two_regimes, regime_errors, pooled })
        };

        let depths = levels.into_par_iter().with_max_len(1).enumerate().map(at_depth);
        let depths = depths.collect::<Result<_, Cancelled>>()?;
        Ok(Self { depths, pooled: pooled.last().cloned().unwrap_or_default() })
    }

    /// Returns the power law fitted to all depths together.
    pub fn pooled_law(&self) -> Option<TestedPowerLaw> {
        self.depths.last()?.pooled
    }
}

fn running_sums(levels: &[Histogram]) -> Vec<Histogram> {
    let add = |sum: &mut Histogram, level| {
        sum.merge(level);
        Some(sum.clone())
    };
    levels.iter().scan(Histogram::default(), add).collect()
}
