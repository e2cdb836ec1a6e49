//! The details of a record, besides moves, names and date, that are needed to detect duplicates.

use serde::{Deserialize, Serialize};

/// The details that tell two records with the same moves apart, or choose between two duplicates.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DuplicateEvidence {
    pub round: TournamentRound,
    pub address: GameUrlHash,
    /// A hash of all headers if the record has no moves, and otherwise 0.
    pub headers: u32,
    pub annotation: AnnotationLevel,
    /// The number of imports into the corpus before this record's import, or 0 outside a corpus.
    pub import: u16,
}

impl DuplicateEvidence {
    /// Packs the details for a store or a temporary file. The layout may change in any release.
    #[inline]
    pub fn to_bytes(&self) -> [u8; 20] {
        let Self { round: TournamentRound([a, b, c]), address, headers, annotation, import } =
            *self;
        let small = [a, b, c, address.server, import, annotation as u16].map(u16::to_le_bytes);
        let mut bytes = [0; 20];
        bytes[..12].copy_from_slice(small.as_flattened());
        bytes[12..].copy_from_slice([address.game, headers].map(u32::to_le_bytes).as_flattened());
        bytes
    }

    /// Unpacks the result of [`Self::to_bytes`].
    #[inline]
    pub fn from_bytes(bytes: [u8; 20]) -> Self {
        let small = |index: usize| u16::from_le_bytes(bytes.as_chunks().0[index]);
        let large = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        Self {
            round: TournamentRound([0, 1, 2].map(small)),
            address: GameUrlHash { server: small(3), game: large(3) },
            headers: large(4),
            annotation: AnnotationLevel::ALL[usize::from(small(5)).min(2)],
            import: small(4),
        }
    }
}

/// The first three parts of a tournament round such as `5.2`, each as a code. Missing parts are 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TournamentRound(pub [u16; 3]);

impl TournamentRound {
    /// The smallest code that stands for a word. Smaller codes stand for numbers.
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

/// The hashed web address of a game on a server. A record without an address has `server` 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GameUrlHash {
    pub server: u16,
    pub game: u32,
}

impl GameUrlHash {
    /// Returns whether the addresses name two different games on the same server.
    pub fn differs_from(self, other: Self) -> bool {
        self.server == other.server && self.game != other.game
    }
}

/// The kind of annotations that a record has. Among duplicates, the greater level is preferred.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum AnnotationLevel {
    #[default]
    None,
    /// The record has clocks, evaluations or other notes that a program wrote.
    Automatic,
    /// The record has comments, variations or marks.
    Written,
}

impl AnnotationLevel {
    /// All levels in rising order. A corpus stores a level's index, so the order must not change.
    pub const ALL: [Self; 3] = [Self::None, Self::Automatic, Self::Written];

    pub fn has_notes(self) -> bool {
        self != Self::None
    }
}
