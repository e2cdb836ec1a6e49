//! The share of a trend in each period, and its logistic fit.

use moveweave_numerics::fit::{ClusteredBernoulliTrial, LogisticFit, LogisticFitError};
use moveweave_numerics::{ClusteredMean, IntervalEstimate, Proportion};

use crate::trends::GamesByPeriod;

/// The share of a trend in each period of the calendar.
#[derive(Debug, Clone)]
pub struct PopularityCurve {
    pub shares: Vec<Proportion>,
    /// Each share with its confidence interval, or `None` for a period without trials.
    pub estimates: Vec<Option<IntervalEstimate>>,
    /// The logistic curve that fits the shares, with time in years.
    pub fit: Result<LogisticFit, LogisticFitError>,
}

impl PopularityCurve {
    pub(super) fn new(calendar: &GamesByPeriod, trials: &[Vec<ClusteredBernoulliTrial>]) -> Self {
        let times = Vec::from_iter(calendar.periods.iter().map(|period| period.middle()));
        Self {
            shares: trials.iter().map(|of_period| share(of_period)).collect(),
            estimates: trials.iter().map(|of_period| estimate(of_period)).collect(),
            fit: LogisticFit::of(&times, trials),
        }
    }

    pub fn total(&self) -> Proportion {
        self.shares.iter().copied().sum()
    }
}

pub(super) fn share(trials: &[ClusteredBernoulliTrial]) -> Proportion {
    trials.iter().map(|trial| Proportion::one(trial.is_success)).sum()
}

pub(super) fn estimate(trials: &[ClusteredBernoulliTrial]) -> Option<IntervalEstimate> {
    let mut mean = ClusteredMean::default();
    trials.iter().for_each(|trial| mean.add_sum(trial.is_success.into(), 1, trial.clusters));
    mean.share()
}
