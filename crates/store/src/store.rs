//! Holds all games of one reading, in memory or mapped from a corpus's index.

use std::mem::take;
use std::sync::Arc;

use moveweave_formats::{GameRecord, NeededFields};
use moveweave_rules::names::PlayerNameIndex;

use crate::condition::Condition;
use crate::copies::StoredCopies;
use crate::id_set::GameIdSet;
use crate::player_table::PlayerTable;
use crate::segment::{RowSet, Segment, SegmentBuilder, StoredGame};
use crate::totals::DefaultSelectionSums;
use crate::{GameId, LazyValue, ReadCounts, StoredPlayerId};

/// Games of any kind in input order, at two bytes a move and about 60 bytes a game.
///
/// A store never changes. All selections of a store share it, and all that it caches.
pub struct GameStore {
    pub(crate) segments: Vec<Arc<Segment>>,
    pub(crate) players: Arc<PlayerTable>,
    pub(crate) reading: ReadCounts,
    len: usize,
    pub(crate) copies: LazyValue<StoredCopies>,
    /// The sums of the games that an analysis takes by default, if an index has them.
    pub(crate) default_sums: Option<DefaultSelectionSums>,
    pub(crate) names: LazyValue<PlayerNameIndex>,
}

impl GameStore {
    pub(crate) fn new(
        segments: Vec<Arc<Segment>>,
        players: Arc<PlayerTable>,
        reading: ReadCounts,
    ) -> Self {
        Self {
            len: segments.iter().map(|segment| segment.len()).sum(),
            segments,
            players,
            reading,
            copies: LazyValue::default(),
            default_sums: None,
            names: LazyValue::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn ids(&self) -> GameIdSet {
        self.ids_from_segment(0)
    }

    /// Returns the ids of all games in the segment with this number and in later ones.
    pub(crate) fn ids_from_segment(&self, first: usize) -> GameIdSet {
        let segments = self.segments.iter().enumerate().skip(first);
        GameIdSet::of_rows(segments.map(|(number, segment)| (number, RowSet::first(segment.len()))))
    }

    #[inline(always)]
    pub fn game(&self, id: GameId) -> StoredGame<'_> {
        StoredGame { segment: &self.segments[id.segment()], player_table: &self.players, id }
    }

    pub fn player_name(&self, id: StoredPlayerId) -> &str {
        self.players.name(id)
    }

    /// Returns the counts of the reading that filled the store.
    pub fn reading(&self) -> &ReadCounts {
        &self.reading
    }

    /// Returns the copies among all games of the store.
    pub(crate) fn copies(&self) -> Arc<StoredCopies> {
        self.copies.get_or_make(&(), || StoredCopies::of(self))
    }
}

impl std::fmt::Debug for GameStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "GameStore of {} games", self.len())
    }
}

/// How much of each record a store keeps. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeptDetail {
    /// The moves, the players and the typed headers.
    Fields,
    /// Every header as written, at about 5 more bytes a game and 2 bytes a header.
    Tags,
    /// The notes, at their length as text, or about 3 bytes for each clock.
    Notes,
}

impl KeptDetail {
    /// Returns the least detail on which these conditions can be tested.
    pub fn for_conditions<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> Self {
        let needed = conditions.into_iter().map(|condition| match condition.fields() {
            NeededFields { notes: true, .. } => Self::Notes,
            NeededFields { tags: true, .. } => Self::Tags,
            _ => Self::Fields,
        });
        needed.max().unwrap_or(Self::Fields)
    }

    pub(crate) fn fields(self) -> NeededFields {
        NeededFields { tags: self >= Self::Tags, notes: self == Self::Notes, ..NeededFields::PLAY }
    }
}

/// Fills a [`GameStore`], one game after another.
pub struct GameStoreBuilder {
    segments: Vec<Arc<Segment>>,
    last: SegmentBuilder,
    detail: KeptDetail,
}

impl GameStoreBuilder {
    pub fn new(detail: KeptDetail) -> Self {
        Self { segments: Vec::new(), last: SegmentBuilder::default(), detail }
    }

    pub fn push(&mut self, record: &GameRecord) {
        self.last.push(record, self.detail);
        if self.last.is_full() {
            self.segments.push(take(&mut self.last).finish().into());
        }
    }

    /// Returns the store, with `reading` as the counts of the reading that its games came from.
    pub fn finish(mut self, reading: ReadCounts) -> GameStore {
        if !self.last.is_empty() {
            self.segments.push(self.last.finish().into());
        }
        let players = PlayerTable::of(&self.segments, None);
        GameStore::new(self.segments, players.into(), reading)
    }
}
