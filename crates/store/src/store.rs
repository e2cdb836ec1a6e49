//! Holds all games of one reading in memory.

use std::sync::Arc;

use moveweave_formats::{GameRecord, NeededFields};
use moveweave_rules::names::{GamesPerPlayerName, PlayerNameIndex};
use rayon::prelude::*;

use crate::condition::Condition;
use crate::copies::{DuplicateSignature, possible_copies};
use crate::dictionary::{InternedTextId, TextDictionary, TextDictionaryBuilder};
use crate::digest::game_digest;
use crate::segment::{FilePlayerEventTextIds, SEGMENT_GAMES, Segment, StoredGame};
use crate::{GameId, LazyValue, ReadCounts};

/// Games of any kind in input order, at two bytes a move and about 80 bytes a game.
///
/// A store never changes. All selections of a store share it, and all that it caches.
pub struct GameStore {
    segments: Vec<Segment>,
    dictionary: Arc<TextDictionary>,
    reading: ReadCounts,
    digests: LazyValue<Vec<u64>>,
    possible_copies: LazyValue<Vec<DuplicateSignature>>,
    names: LazyValue<PlayerNameIndex>,
}

impl GameStore {
    pub(crate) fn len(&self) -> usize {
        let last = self.segments.last();
        last.map_or(0, |last| (self.segments.len() - 1) * SEGMENT_GAMES + last.moves.len())
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = GameId> + use<> {
        (0..self.len() as u32).map(GameId)
    }

    #[inline]
    pub fn game(&self, id: GameId) -> StoredGame<'_> {
        let segment = &self.segments[id.index() / SEGMENT_GAMES];
        StoredGame { segment, id }
    }

    pub fn text(&self, id: InternedTextId) -> &str {
        self.dictionary.text(id)
    }

    /// Returns the counts of the reading that filled the store.
    pub fn reading(&self) -> &ReadCounts {
        &self.reading
    }

    /// Returns the [`game_digest`] of every game, by id.
    pub(crate) fn digests(&self) -> Arc<Vec<u64>> {
        let ids = (0..self.len() as u32).into_par_iter().map(GameId);
        self.digests.get_or_make(&(), || ids.map(|id| game_digest(&self.game(id))).collect())
    }

    /// Returns the signatures of the games that may have a copy in the store, sorted by id.
    pub(crate) fn possible_copies(&self) -> Arc<Vec<DuplicateSignature>> {
        let find = || possible_copies(self.len() as u32, |number| self.game(GameId(number)));
        self.possible_copies.get_or_make(&(), find)
    }

    /// Returns the names of all players, for looking one up.
    pub(crate) fn names(&self) -> Arc<PlayerNameIndex> {
        let players = self.ids().map(|id| self.game(id).players());
        self.names.get_or_make(&(), || GamesPerPlayerName::of(players).into())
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
    /// Every header as written, at 8 more bytes a game and 4 bytes a header.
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
    segments: Vec<Segment>,
    dictionary: TextDictionaryBuilder,
    detail: KeptDetail,
    /// The header names and values of the last game, most of which the next game repeats.
    last_tags: [Vec<InternedTextId>; 2],
}

impl GameStoreBuilder {
    pub fn new(detail: KeptDetail) -> Self {
        let dictionary = TextDictionaryBuilder::new();
        Self { segments: Vec::new(), dictionary, detail, last_tags: Default::default() }
    }

    pub fn push(&mut self, GameRecord { file, game_index, game }: &GameRecord) {
        let Self { segments, dictionary, detail, last_tags: [tag_names, tag_values] } = self;
        let segment = match segments.last_mut() {
            Some(last) if last.moves.len() < SEGMENT_GAMES => last,
            _ => segments.push_mut(Segment::default()),
        };

        let mut id_of = |text: Option<&str>| Some(dictionary.id_of(text?));
        if game.known_as.iter().any(Option::is_some) {
            let without_alias = &segment.names[segment.written_names.len()..];
            segment.written_names.extend(without_alias.iter().map(|names| names.players));
            segment.written_names.push(game.written_names().map(&mut id_of));
        }
        segment.names.push(FilePlayerEventTextIds {
            players: game.players().map(&mut id_of),
            event: id_of(game.event.as_deref()),
            file: dictionary.id_of(file),
        });
        segment.moves.push(game.play());
        segment.facts.push(game.facts.to_bytes());
        segment.identities.push(game.identity.to_bytes());
        segment.game_indices.push(*game_index);

        if let Some(notes) = game.notes.as_ref().filter(|_| *detail == KeptDetail::Notes) {
            segment.note_ends.resize(segment.moves.len() - 1, segment.notes.len() as u64);
            notes.pack(&mut segment.notes);
            segment.note_ends.push(segment.notes.len() as u64);
        }
        if *detail >= KeptDetail::Tags {
            dictionary.update_ids(tag_names, game.tags.iter().map(|(name, _)| name));
            dictionary.update_ids(tag_values, game.tags.iter().map(|(_, value)| value));
            let layout = dictionary.layout_number(tag_names);
            segment.tags.push([layout, segment.tag_values.len() as u32]);
            segment.tag_values.extend_from_slice(tag_values);
        }
    }

    /// Returns the store, with `reading` as the counts of the reading that its games came from.
    pub fn finish(mut self, reading: ReadCounts) -> GameStore {
        let dictionary = Arc::new(self.dictionary.dictionary);
        self.segments.iter_mut().for_each(|segment| segment.dictionary = dictionary.clone());
        GameStore {
            segments: self.segments,
            dictionary,
            reading,
            digests: LazyValue::default(),
            possible_copies: LazyValue::default(),
            names: LazyValue::default(),
        }
    }
}
