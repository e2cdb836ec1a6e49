//! `--player-errors`: standard errors from repeating a command on random halves of the players.

use std::collections::BTreeMap;

use moveweave_analysis::{Analyses, halves_of_players};
use moveweave_numerics::{mean_and_deviation, standard_error};
use moveweave_report::Presentation;
use moveweave_report::features::player_errors::{StatisticUncertainty, present};
use moveweave_store::Selection;

use crate::{Error, ErrorOptions, Input, Slope};

/// The name of each statistic of a command, with its value if the games give one.
pub(super) type NamedStatistics = Vec<(String, Option<f64>)>;

pub(super) fn named_statistics<const N: usize>(
    statistics: [(&str, Option<f64>); N],
) -> NamedStatistics {
    statistics.map(|(name, value)| (name.into(), value)).into()
}

/// Estimates the error of each statistic in `whole`, which was measured on all of `selection`.
pub(super) fn player_errors(
    input: &Input,
    options: &ErrorOptions,
    selection: &Selection,
    whole: NamedStatistics,
    measure: impl Fn(&Analyses) -> Result<NamedStatistics, Error>,
) -> Result<PlayerStandardErrors, Error> {
    let Some(halves) = options.player_errors else { return Ok(PlayerStandardErrors(None)) };
    let mut estimates = BTreeMap::<String, Vec<f64>>::new();
    for (done, half) in (0..halves).zip(halves_of_players(selection, input.seed)?) {
        input.progress.step("halves of the players", done.into(), Some(halves.into()))?;
        for (figure, value) in measure(&half)? {
            estimates.entry(figure).or_default().extend(value);
        }
    }

    let errors = whole.into_iter().filter_map(|(figure, value)| {
        let estimates = estimates.get(&figure).filter(|estimates| estimates.len() > 1)?;
        let (mean_of_halves, error) = (mean_and_deviation(estimates).0, standard_error(estimates));
        Some(StatisticUncertainty {
            figure,
            value: value?,
            error,
            mean_of_halves,
            halves: estimates.len(),
        })
    });
    Ok(PlayerStandardErrors(Some(errors.collect())))
}

/// The standard errors of a command's statistics, if they were asked for.
pub(super) struct PlayerStandardErrors(Option<Vec<StatisticUncertainty>>);

impl PlayerStandardErrors {
    pub fn presentation(&self) -> Presentation {
        self.0.as_deref().map(present).unwrap_or_default()
    }

    /// Sets the error of `slope` to that of the statistic of this name, if there is one.
    pub fn fill(&self, figure: &str, slope: &mut Option<Slope>) {
        let row = self.0.iter().flatten().find(|row| row.figure == figure);
        slope.iter_mut().for_each(|slope| slope.error = row.map(|row| row.error));
    }
}
