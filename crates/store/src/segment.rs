//! A run of games in fixed-width columns, and the view of one of those games.

use std::sync::Arc;

use moveweave_formats::{GameRecord, header};
use moveweave_rules::notes::GameNotes;
use moveweave_rules::{
    Color, DuplicateEvidence, Game, GameHeaders, GameKind, GameMoves, RawGameTags, Termination,
};

use crate::dictionary::{InternedTextId, TextDictionary};
use crate::move_columns::StoredMoveColumns;
use crate::search::{BLOCK_GAMES, Prefilter, PrefilterBlock};
use crate::{GameHeaderText, GameId, GameView, HeaderIndexHint};

/// The number of games in every segment but a store's last. A segment's offsets fit in 32 bits.
pub(crate) const SEGMENT_GAMES: usize = 1 << 14;

/// Consecutive games of a store, which never change once the segment is full.
///
/// The columns hold plain integers and no pointers. A condition reads only the columns it needs.
#[derive(Default)]
pub(crate) struct Segment {
    /// The texts of the whole store. Holding them here keeps a [`StoredGame`] at two words.
    pub dictionary: Arc<TextDictionary>,
    pub moves: StoredMoveColumns,
    pub facts: Vec<[u8; 21]>,
    pub identities: Vec<[u8; 20]>,
    pub game_indices: Vec<u64>,
    pub names: Vec<FilePlayerEventTextIds>,
    /// The players' names before aliases. The column ends at the last game that has an alias.
    pub written_names: Vec<[Option<InternedTextId>; 2]>,
    /// Each game's header layout and offset in `tag_values`. The column is empty without tags.
    pub tags: Vec<[u32; 2]>,
    pub tag_values: Vec<InternedTextId>,
    /// The packed notes of all games, one after another.
    pub notes: Vec<u8>,
    /// The end of each game's bytes in `notes`. The column ends at the last game that has notes.
    pub note_ends: Vec<u64>,
    pub prefilter: [PrefilterBlock; SEGMENT_GAMES / BLOCK_GAMES],
}

/// The ids of the texts that every stored game keeps, with or without its tags.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub(crate) struct FilePlayerEventTextIds {
    pub file: InternedTextId,
    pub players: [Option<InternedTextId>; 2],
    pub event: Option<InternedTextId>,
}

/// A borrowed view of one game in a [`GameStore`](crate::GameStore).
#[derive(Clone, Copy)]
pub struct StoredGame<'a> {
    pub(crate) segment: &'a Segment,
    pub(crate) id: GameId,
}

impl<'a> StoredGame<'a> {
    #[inline]
    pub fn id(self) -> GameId {
        self.id
    }

    #[inline]
    fn row(self) -> usize {
        self.id.index() % SEGMENT_GAMES
    }

    #[inline]
    pub fn kind(self) -> GameKind {
        self.segment.moves.kind(self.row())
    }

    #[inline(always)]
    pub fn play(self) -> GameMoves<'a> {
        self.segment.moves.play(self.row())
    }

    #[inline(always)]
    pub fn facts(self) -> GameHeaders {
        GameHeaders::from_bytes(self.segment.facts[self.row()])
    }

    pub fn file_name(self) -> &'a str {
        self.segment.dictionary.text(self.names().file)
    }

    /// Returns the game's index in its file, from 0.
    #[inline]
    pub fn game_index(self) -> u64 {
        self.segment.game_indices[self.row()]
    }

    /// Returns the ids of the players' names after aliases, in the order of [`Color`].
    #[inline]
    pub fn player_ids(self) -> [Option<InternedTextId>; 2] {
        self.names().players
    }

    /// Returns the players' names after aliases, in the order of [`Color`].
    #[inline]
    pub fn players(self) -> [Option<&'a str>; 2] {
        self.player_ids().map(|id| Some(self.segment.dictionary.text(id?)))
    }

    /// Returns the players' names as the record has them.
    pub fn written_names(self) -> [Option<&'a str>; 2] {
        let ids = self.segment.written_names.get(self.row()).unwrap_or(&self.names().players);
        ids.map(|id| Some(self.segment.dictionary.text(id?)))
    }

    pub fn event_name(self) -> Option<&'a str> {
        self.names().event.map(|id| self.segment.dictionary.text(id))
    }

    /// Returns each header's name and value, as written.
    pub fn tags(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let dictionary = &self.segment.dictionary;
        let tags =
            self.segment.tags.get(self.row()).into_iter().flat_map(move |&[layout, start]| {
                dictionary.tag_layout(layout).iter().zip(&self.segment.tag_values[start as usize..])
            });
        tags.map(|(&name, &value)| (dictionary.text(name), dictionary.text(value)))
    }

    /// Copies the game out of the store.
    pub fn to_game(self) -> Game {
        let (play, players, written) = (self.play(), self.players(), self.written_names());
        let [black, white] = written.map(|name| name.map(String::from));
        let mut tags = RawGameTags::default();
        self.tags().for_each(|(name, value)| tags.push(name, value));
        Game {
            black,
            white,
            known_as: [0, 1].map(|side| {
                players[side].filter(|_| players[side] != written[side]).map(Into::into)
            }),
            event: self.event_name().map(String::from),
            facts: self.facts(),
            identity: self.identity(),
            tags,
            notes: GameNotes::unpack(self.packed_notes()).map(Box::new),
            ..Game::of(play)
        }
    }

    #[inline]
    fn packed_notes(self) -> &'a [u8] {
        let (ends, row) = (&self.segment.note_ends, self.row());
        let Some(&end) = ends.get(row) else { return &[] };
        let start = row.checked_sub(1).map_or(0, |previous| ends[previous]);
        &self.segment.notes[start as usize..end as usize]
    }

    fn names(self) -> &'a FilePlayerEventTextIds {
        &self.segment.names[self.row()]
    }

    #[inline]
    fn text(self, id: InternedTextId) -> GameHeaderText<'a> {
        GameHeaderText::Stored { dictionary: &self.segment.dictionary, id }
    }
}

impl GameView for StoredGame<'_> {
    #[inline(always)]
    fn play(&self) -> GameMoves<'_> {
        StoredGame::play(*self)
    }

    #[inline(always)]
    fn facts(&self) -> GameHeaders {
        StoredGame::facts(*self)
    }

    #[inline]
    fn identity(&self) -> DuplicateEvidence {
        DuplicateEvidence::from_bytes(self.segment.identities[self.row()])
    }

    #[inline]
    fn game_index(&self) -> u64 {
        StoredGame::game_index(*self)
    }

    #[inline]
    fn file(&self) -> GameHeaderText<'_> {
        self.text(self.names().file)
    }

    #[inline]
    fn player(&self, side: Color) -> Option<GameHeaderText<'_>> {
        self.names().players[side as usize].map(|id| self.text(id))
    }

    #[inline]
    fn event(&self) -> Option<GameHeaderText<'_>> {
        self.names().event.map(|id| self.text(id))
    }

    #[inline]
    fn tag(&self, name: &str, hint: &mut HeaderIndexHint) -> Option<GameHeaderText<'_>> {
        let [layout, start] = *self.segment.tags.get(self.row())?;
        if hint.layout != Some(layout) {
            let mut names = self.segment.dictionary.tag_layout(layout).iter();
            let index =
                names.position(|&id| self.segment.dictionary.text(id).eq_ignore_ascii_case(name));
            *hint = HeaderIndexHint { layout: Some(layout), index };
        }
        Some(self.text(self.segment.tag_values[start as usize + hint.index?]))
    }

    fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.tags().map(|(name, _)| name)
    }

    #[inline]
    fn termination(&self) -> Option<Termination> {
        let tag = |name: &str| Some(self.tags().find(|(own, _)| own.eq_ignore_ascii_case(name))?.1);
        let movetext = GameNotes::packed_movetext(self.packed_notes());
        header::termination(StoredGame::play(*self), StoredGame::facts(*self).winner, tag, movetext)
    }

    fn prefilter(&self) -> Option<Prefilter<'_>> {
        Some(Prefilter::new(&self.segment.prefilter, &self.segment.moves, self.row()))
    }

    fn into_record(self) -> GameRecord {
        GameRecord {
            file: self.file_name().into(),
            game_index: self.game_index(),
            game: self.to_game(),
        }
    }
}
