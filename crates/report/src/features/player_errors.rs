//! The text and table of the option `--player-errors`.

use moveweave_formats::table::{Table, TableColumns};

use crate::words::{decimal, estimate};
use crate::{Presentation, TextTable};

const ROWS_PRINTED: usize = 8;

/// The error of one statistic, from its scatter between random halves of the players.
#[derive(Debug, Clone, PartialEq)]
pub struct StatisticUncertainty {
    pub figure: String,
    pub value: f64,
    pub error: f64,
    /// The mean over the halves. If it differs from `value`, the statistic depends on sample size.
    pub mean_of_halves: f64,
    /// The number of halves for which the statistic could be computed.
    pub halves: usize,
}

pub fn present(errors: &[StatisticUncertainty]) -> Presentation {
    let rows = errors.iter().take(ROWS_PRINTED).map(|row| {
        [
            row.figure.clone(),
            estimate(row.value, Some(row.error)),
            decimal(Some(row.mean_of_halves), 3),
        ]
    });
    let mut out = Presentation::default();
    out.say_table(
        "Standard errors over players, from --player-errors",
        &TextTable::new(&["Figure", "Value", "Mean of the halves"], rows),
    );

    let columns = TableColumns::of(errors)
        .field("figure", |row| row.figure.as_str())
        .field("value", |row| row.value)
        .field("error", |row| row.error)
        .field("mean_of_halves", |row| row.mean_of_halves)
        .field("halves", |row| row.halves);
    out.table(Table::ready("player_errors", columns.done()));
    out
}
