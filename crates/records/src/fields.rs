use std::ops::BitOr;

use moveweave_rules::KeepTags;

/// What is needed of a game beside its kind, its origin and its facts. A reader may leave out the
/// rest, and a corpus does not read those columns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Fields {
    /// With the setup stones.
    pub moves: bool,
    pub players: bool,
    pub event: bool,
    pub tags: bool,
}

impl Fields {
    pub const ALL: Self = Self { moves: true, players: true, event: true, tags: true };
    /// The least that tells a repeat.
    pub const PLAY: Self = Self { event: false, tags: false, ..Self::ALL };

    pub fn of_shelf(keep_tags: KeepTags) -> Self {
        Self { tags: keep_tags == KeepTags::Yes, ..Self::ALL }
    }
}

impl BitOr for Fields {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            moves: self.moves || other.moves,
            players: self.players || other.players,
            event: self.event || other.event,
            tags: self.tags || other.tags,
        }
    }
}
