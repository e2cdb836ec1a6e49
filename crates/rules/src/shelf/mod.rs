//! Games of any kind packed in memory: two bytes a move, 100 a game, and each text once.

mod tag_columns;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::tag_columns::{TagColumns, TagWriter};
use crate::texts::{TextPool, Texts};
use crate::{
    Color, Facts, Game, GameView, Identity, Kind, Move, NameId, Play, TagPlace, Tags, Text,
};

/// Games in the order in which they were read. A game's place here is its row.
///
/// It is kept in columns, since a condition takes as long as reading its column from memory does.
#[derive(Debug, Default)]
pub struct Shelf {
    facts: Vec<Facts>,
    identities: Vec<Identity>,
    names: Vec<Names>,
    /// By row, the names as written of the games in which an alias changed one.
    written_names: BTreeMap<usize, [Option<NameId>; 2]>,
    game_indices: Vec<u64>,
    plays: Vec<StoredPlay>,
    /// Each game's black setup, white setup and moves.
    moves: Vec<Move>,
    tags: TagColumns,
    texts: Texts,
}

#[derive(Debug, Clone, Copy)]
struct Names {
    file: NameId,
    players: [Option<NameId>; 2],
    event: Option<NameId>,
}

/// Where a game's stones and moves lie.
#[derive(Debug, Clone, Copy)]
struct StoredPlay {
    kind: Kind,
    first_player: Color,
    start: usize,
    black_stones: u16,
    white_stones: u16,
    length: u16,
}

impl Shelf {
    pub fn len(&self) -> usize {
        self.plays.len()
    }

    pub fn is_empty(&self) -> bool {
        self.plays.is_empty()
    }

    #[inline]
    pub fn game(&self, row: u32) -> ShelvedGame<'_> {
        ShelvedGame { shelf: self, row: row as usize }
    }

    #[inline]
    pub fn name(&self, id: NameId) -> &str {
        self.texts.get(id)
    }

    #[inline]
    fn text(&self, id: NameId) -> Text<'_> {
        Text::Shared { texts: &self.texts, id }
    }
}

/// One game of a [`Shelf`].
#[derive(Clone, Copy)]
pub struct ShelvedGame<'a> {
    shelf: &'a Shelf,
    row: usize,
}

impl<'a> ShelvedGame<'a> {
    #[inline]
    pub fn kind(self) -> Kind {
        self.shelf.plays[self.row].kind
    }

    #[inline]
    pub fn play(self) -> Play<'a> {
        let StoredPlay { kind, first_player, start, black_stones, white_stones, length } =
            self.shelf.plays[self.row];
        let (setup_black, rest) = self.shelf.moves[start..].split_at(black_stones.into());
        let (setup_white, rest) = rest.split_at(white_stones.into());
        Play { kind, first_player, setup_black, setup_white, moves: &rest[..length.into()] }
    }

    #[inline]
    pub fn facts(self) -> &'a Facts {
        &self.shelf.facts[self.row]
    }

    pub fn file_name(self) -> &'a Arc<str> {
        self.shelf.texts.get(self.names().file)
    }

    pub fn game_index(self) -> u64 {
        self.shelf.game_indices[self.row]
    }

    /// In the order of [`Color`].
    #[inline]
    pub fn player_ids(self) -> [Option<NameId>; 2] {
        self.names().players
    }

    /// Who played, after aliases, in the order of [`Color`].
    #[inline]
    pub fn players(self) -> [Option<&'a str>; 2] {
        self.player_ids().map(|id| id.map(|id| self.shelf.name(id)))
    }

    pub fn written_names(self) -> [Option<&'a str>; 2] {
        self.written_ids().map(|id| id.map(|id| self.shelf.name(id)))
    }

    fn written_ids(self) -> [Option<NameId>; 2] {
        self.shelf.written_names.get(&self.row).copied().unwrap_or(self.player_ids())
    }

    fn known_as(self, side: usize) -> Option<Arc<str>> {
        let player = self.player_ids()[side].filter(|&id| Some(id) != self.written_ids()[side]);
        player.map(|id| self.shelf.texts.get(id).clone())
    }

    pub fn event_name(self) -> Option<&'a str> {
        self.names().event.map(|id| self.shelf.name(id))
    }

    /// Each header's name and value, as written.
    pub fn tags(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let shelf = self.shelf;
        shelf.tags.of(self.row).map(|(name, value)| (shelf.name(name), shelf.name(value)))
    }

    #[inline]
    fn names(self) -> &'a Names {
        &self.shelf.names[self.row]
    }

    /// A copy, as a reader would give it.
    pub fn to_game(self) -> Game {
        let play = self.play();
        let [black, white] = self.written_names().map(|name| name.map(String::from));
        let mut tags = Tags::default();
        for (name, value) in self.tags() {
            tags.push(name, value);
        }
        Game {
            first_player: play.first_player,
            setup_black: play.setup_black.to_vec(),
            setup_white: play.setup_white.to_vec(),
            black,
            white,
            known_as: [0, 1].map(|side| self.known_as(side)),
            event: self.event_name().map(String::from),
            facts: *self.facts(),
            identity: self.shelf.identities[self.row],
            tags,
            ..Game::new(play.kind, play.moves.to_vec())
        }
    }
}

impl GameView for ShelvedGame<'_> {
    #[inline]
    fn row(&self) -> Option<u32> {
        Some(self.row as u32)
    }

    #[inline]
    fn play(&self) -> Play<'_> {
        ShelvedGame::play(*self)
    }

    #[inline]
    fn facts(&self) -> &Facts {
        ShelvedGame::facts(*self)
    }

    #[inline]
    fn identity(&self) -> &Identity {
        &self.shelf.identities[self.row]
    }

    #[inline]
    fn file(&self) -> Text<'_> {
        self.shelf.text(self.names().file)
    }

    #[inline]
    fn player(&self, side: Color) -> Option<Text<'_>> {
        self.names().players[side as usize].map(|id| self.shelf.text(id))
    }

    #[inline]
    fn event(&self) -> Option<Text<'_>> {
        self.names().event.map(|id| self.shelf.text(id))
    }

    #[inline]
    fn tag(&self, name: &str, last: &mut TagPlace) -> Option<Text<'_>> {
        let value = self.shelf.tags.value(self.row, name, &self.shelf.texts, last)?;
        Some(self.shelf.text(value))
    }

    fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.tags().map(|(name, _)| name)
    }
}

/// Whether a shelf keeps every header as written, at 12 more bytes a game and 4 a header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeepTags {
    Yes,
    No,
}

/// Fills a [`Shelf`].
pub struct Shelver {
    shelf: Shelf,
    pool: TextPool,
    tags: Option<TagWriter>,
}

impl Shelver {
    pub fn new(keep_tags: KeepTags) -> Self {
        Self {
            shelf: Shelf::default(),
            pool: TextPool::default(),
            tags: (keep_tags == KeepTags::Yes).then(TagWriter::default),
        }
    }

    pub fn push(&mut self, file: &str, game_index: u64, game: &Game) {
        let Self { shelf, pool, tags } = self;
        if game.known_as.iter().any(Option::is_some) {
            let written = game.written_names().map(|name| name.map(|name| pool.id_of(name)));
            shelf.written_names.insert(shelf.len(), written);
        }
        shelf.facts.push(game.facts);
        shelf.identities.push(game.identity);
        shelf.game_indices.push(game_index);
        shelf.names.push(Names {
            file: pool.id_of(file),
            players: game.players().map(|name| name.map(|name| pool.id_of(name))),
            event: game.event.as_deref().map(|event| pool.id_of(event)),
        });

        shelf.plays.push(StoredPlay {
            kind: game.kind,
            first_player: game.first_player,
            start: shelf.moves.len(),
            black_stones: game.setup_black.len() as u16,
            white_stones: game.setup_white.len() as u16,
            length: u16::try_from(game.moves.len()).expect("readers refuse longer games"),
        });
        for part in [&game.setup_black, &game.setup_white, &game.moves] {
            shelf.moves.extend_from_slice(part);
        }

        if let Some(tags) = tags {
            tags.push(&game.tags, pool);
        }
    }

    pub fn finish(self) -> Arc<Shelf> {
        let tags = self.tags.map(TagWriter::finish).unwrap_or_default();
        Arc::new(Shelf { tags, texts: self.pool.finish(), ..self.shelf })
    }
}
