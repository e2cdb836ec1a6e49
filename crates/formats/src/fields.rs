use std::ops::BitOr;

/// What is needed of a game beside its kind, its origin and its facts. A reader may leave out the
/// rest, and a corpus does not read those columns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NeededFields {
    /// With the setup stones.
    pub moves: bool,
    pub players: bool,
    pub event: bool,
    pub tags: bool,
    /// The round and the address, which a corpus has among its tags.
    pub identity: bool,
    /// What surrounded each Go move, where the reader has replayed the game anyway.
    pub neighbourhoods: bool,
    /// Whether the game counts in the digest of its file, which a network keeps.
    pub digest: bool,
}

impl NeededFields {
    /// The least that tells a copy.
    pub const PLAY: Self = Self {
        moves: true,
        players: true,
        event: true,
        tags: false,
        identity: true,
        neighbourhoods: false,
        digest: false,
    };
    /// All that a record says.
    pub const ALL: Self = Self { tags: true, ..Self::PLAY };
}

impl BitOr for NeededFields {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            moves: self.moves || other.moves,
            players: self.players || other.players,
            event: self.event || other.event,
            tags: self.tags || other.tags,
            identity: self.identity || other.identity,
            neighbourhoods: self.neighbourhoods || other.neighbourhoods,
            digest: self.digest || other.digest,
        }
    }
}
