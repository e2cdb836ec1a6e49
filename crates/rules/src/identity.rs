//! The details of a record that the rule for copies needs, beside its moves, names and date.

use serde::{Deserialize, Serialize};

/// What tells two records of the same moves apart, and which of two copies is preferred.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub round: Round,
    pub address: Address,
    /// A hash of all headers if the record has no moves, and otherwise 0.
    pub headers: u32,
    pub annotation: Annotation,
    /// How many imports into its corpus came before the record's own. It is 0 outside a corpus.
    pub import: u16,
}

/// The first parts of a round such as `5.2`, each as a code. Missing parts are 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Round(pub [u16; 3]);

impl Round {
    /// The codes from here on stand for words, and the smaller ones for numbers.
    pub const FIRST_WORD: u16 = 1 << 15;

    /// Returns whether neither round is a more exact form of the other, as `1.3` is of `1`.
    ///
    /// A number and a name do not differ, since the `Semi-final` may well be round `3`.
    pub fn differs_from(self, other: Self) -> bool {
        let mut parts = self.0.into_iter().zip(other.0);
        self.is_number() == other.is_number()
            && parts.any(|(one, other)| one != other && one != 0 && other != 0)
    }

    pub fn is_number(self) -> bool {
        self.0.iter().all(|&part| part < Self::FIRST_WORD)
    }
}

/// A game's page on a server, as hashes. A record without one has the server 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    pub server: u16,
    pub game: u32,
}

impl Address {
    /// Returns whether the addresses are those of two games on one server.
    pub fn differs_from(self, other: Self) -> bool {
        self.server == other.server && self.game != other.game
    }
}

/// What a record has beyond its headers and main line. The greater value is worth more.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Annotation {
    #[default]
    None,
    /// The record has clocks, evaluations or other notes that a program wrote.
    Automatic,
    /// The record has comments, variations or marks.
    Written,
}
