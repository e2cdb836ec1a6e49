//! The options of `trends`.

use moveweave_analysis::trends::{PeriodLength, TrendSettings};

use super::{DIVERSITY_DEPTH, SequenceColumnOptions};
use crate::Error;
use crate::error::require;

options! {
    /// The options of [`trends`](crate::trends()).
    pub struct TrendsOptions with columns: SequenceColumnOptions {
        /// Group the games by month, by year or by N years; by default by year, or by month if that
        /// is needed to get three periods of 30 games
        #[flag(value_name = "month|year|N")]
        period: Option<PeriodLength>,
        /// Track how often games meet this condition, such as 'corner=Q16 R17', 'position=e4 c5' or
        /// any --where condition; repeatable; by default the line that rose most
        #[flag(value_name = "COND")]
        follow: Vec<String>,
        /// Compare these dates, such as 1990..1999, with --after, and list the lines that rose and
        /// fell
        #[flag(value_name = "DATES")]
        before: Option<String>,
        /// The later dates to compare with --before, such as 2001..2015
        #[flag(value_name = "DATES")]
        after: Option<String>,
        /// Measure each period's diversity on openings of this many plies
        #[flag(value_name = "PLIES")]
        diversity_depth: usize = DIVERSITY_DEPTH,
        /// Read sequences of any tokens instead of games: one on each line, or a table's column
        /// `tokens`
        #[flag(help_heading = "Sequences")]
        sequences: bool,
    }
}

impl TrendsOptions {
    pub(crate) fn plan(&self, seed: u64) -> Result<TrendSettings, Error> {
        require(self.diversity_depth > 0, "`diversity_depth` must be at least 1")?;
        require(self.period != Some(PeriodLength::Years(0)), "`period` must be at least 1")?;
        Ok(TrendSettings { length: self.period, diversity_depth: self.diversity_depth, seed })
    }
}
