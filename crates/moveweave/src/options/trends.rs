//! The options of `trends`.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use moveweave_trends::{Length, Plan};
use serde::{Deserialize, Serialize};

use super::{DIVERSITY_DEPTH, number_or_word, require};
use crate::{Error, ParseError};

options! {
    /// The options of [`trends`](crate::trends()).
    pub struct TrendsOptions {
        /// Group the games by month, by year, or by this many years; by default by year, or by
        /// month if only that gives three periods of 30 games
        #[flag(value_name = "month|year|N")]
        period: Option<PeriodLength>,
        /// Follow the games that meet this through time, as in 'corner=Q16 R17', 'position=e4 c5'
        /// or any condition of --where; repeatable; by default what rose most
        #[flag(value_name = "COND")]
        follow: Vec<String>,
        /// List the lines that rose and fell from these dates, such as 1990..1999, to those of
        /// --after
        #[flag(value_name = "DATES")]
        before: Option<String>,
        /// The later dates to hold against --before, such as 2001..2015
        #[flag(value_name = "DATES")]
        after: Option<String>,
        /// Measure each period's diversity on openings of this many plies
        #[flag(value_name = "PLIES")]
        diversity_depth: usize = DIVERSITY_DEPTH,
    }
}

impl TrendsOptions {
    pub(crate) fn plan(&self, seed: u64) -> Result<Plan, Error> {
        require(self.diversity_depth > 0, "--diversity-depth must be at least 1")?;
        let length = match self.period {
            None => None,
            Some(PeriodLength::Month) => Some(Length::Month),
            Some(PeriodLength::Years(years)) => {
                require(years > 0, "--period must be at least 1")?;
                Some(Length::Years(years))
            }
        };
        Ok(Plan { length, diversity_depth: self.diversity_depth, seed })
    }
}

/// The length of a period: `month`, `year`, or a number of years.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PeriodLength {
    /// A calendar month.
    Month,
    /// So many years, starting in those that their number divides.
    Years(u16),
}

impl PeriodLength {
    pub(crate) fn of(length: Length) -> Self {
        match length {
            Length::Month => Self::Month,
            Length::Years(years) => Self::Years(years),
        }
    }
}

impl fmt::Display for PeriodLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Month => f.write_str("month"),
            Self::Years(1) => f.write_str("year"),
            Self::Years(years) => years.fmt(f),
        }
    }
}

impl FromStr for PeriodLength {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text {
            "month" => Ok(Self::Month),
            "year" => Ok(Self::Years(1)),
            _ => text.parse::<NonZeroU16>().map(|years| Self::Years(years.get())).map_err(|_| {
                ParseError::new(format!(
                    "'{text}' is not month, year or a number of years from 1 to 65535"
                ))
            }),
        }
    }
}

impl Serialize for PeriodLength {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Years(years @ 2..) => years.serialize(serializer),
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for PeriodLength {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or_word(deserializer)
    }
}
