//! The settings of an analysis of trends.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use moveweave_rules::{ParseError, number_or_word};
use serde::{Deserialize, Serialize};

/// The number of games that a thread handles between two checks for cancellation.
pub const GAMES_A_TASK: usize = 2048;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TrendSettings {
    /// The length of a period, or `None` to choose it from the dates of the games.
    pub length: Option<PeriodLength>,
    /// The ply at which the diversity of openings is measured.
    pub diversity_depth: usize,
    pub seed: u64,
}

/// The length of a period: `month`, `year`, or a number of years.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PeriodLength {
    /// A calendar month.
    Month,
    /// A number of years. Each period starts in a year that is a multiple of that number.
    Years(u16),
}

impl PeriodLength {
    pub fn years(self) -> f64 {
        match self {
            Self::Month => 1.0 / 12.0,
            Self::Years(years) => years.into(),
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
