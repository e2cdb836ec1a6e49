use std::ops::BitOr;

/// The fields of a game that are needed beside its kind, origin and facts. A reader may leave out
/// the rest, and a corpus does not read those columns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NeededFields {
    /// Whether the moves and the setup stones are needed.
    pub moves: bool,
    pub players: bool,
    pub event: bool,
    pub tags: bool,
    /// Whether the comments, variations, clocks and evaluations are needed.
    pub notes: bool,
    /// Whether the round and the game's URL are needed, which a corpus keeps among its tags.
    pub identity: bool,
    /// Whether to keep the neighbourhood of each Go move, if the reader replays the game anyway.
    pub neighbourhoods: bool,
    /// Whether the game counts in the digest of its file, which a network keeps.
    pub digest: bool,
}

impl NeededFields {
    /// The fewest fields that are enough to recognise a duplicate.
    pub const PLAY: Self = Self {
        moves: true,
        players: true,
        event: true,
        tags: false,
        notes: false,
        identity: true,
        neighbourhoods: false,
        digest: false,
    };
    /// All the fields that a record has, but for its notes.
    pub const HEADERS: Self = Self { tags: true, ..Self::PLAY };
    /// All the fields that a record has.
    pub const ALL: Self = Self { notes: true, ..Self::HEADERS };
}

impl BitOr for NeededFields {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            moves: self.moves || other.moves,
            players: self.players || other.players,
            event: self.event || other.event,
            tags: self.tags || other.tags,
            notes: self.notes || other.notes,
            identity: self.identity || other.identity,
            neighbourhoods: self.neighbourhoods || other.neighbourhoods,
            digest: self.digest || other.digest,
        }
    }
}
