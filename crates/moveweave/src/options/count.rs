use std::fmt;
use std::str::FromStr;

use moveweave_rules::number_or_word;
use serde::Serialize;

use crate::{ParseError, Pattern};

/// The number of eigenpairs to compute: a number, or `all`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Count {
    /// The given number of eigenpairs, from the largest modulus down.
    Largest(usize),
    /// All eigenpairs, one for each node.
    All,
}

impl Count {
    /// Returns the default: all eigenpairs for the small Go networks, and else `of_large`.
    pub(crate) fn usual(pattern: Pattern, of_large: usize) -> Self {
        match pattern {
            Pattern::Square | Pattern::Atari => Self::All,
            _ => Self::Largest(of_large),
        }
    }

    pub(crate) fn number(self) -> usize {
        if let Self::Largest(count) = self { count.max(1) } else { usize::MAX }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Largest(count) = self { count.fmt(f) } else { f.write_str("all") }
    }
}

impl FromStr for Count {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self::Largest(count)),
            _ if text == "all" => Ok(Self::All),
            _ => Err(ParseError::new(format!("'{text}' must be 'all' or a number of at least 1"))),
        }
    }
}

impl Serialize for Count {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Self::Largest(count) = self {
            count.serialize(serializer)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl<'de> serde::Deserialize<'de> for Count {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or_word(deserializer)
    }
}
