//! Games of any kind packed in memory: two bytes a move, 80 a game, and each text once.

use std::num::NonZeroU32;
use std::sync::Arc;

use foldhash::HashMap;

use crate::{Color, Facts, Game, GameView, Kind, Move, Play, Tags, Text};

/// A text that a [`Shelf`] holds once, however many games use it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(NonZeroU32);

impl NameId {
    /// Its place among the shelf's texts, from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A game's headers, and where its moves lie.
#[derive(Debug, Clone, Copy)]
pub struct StoredGame {
    pub kind: Kind,
    pub file: NameId,
    pub game_index: u64,
    /// In the order of [`Color`].
    pub players: [Option<NameId>; 2],
    pub event: Option<NameId>,
    pub facts: Facts,
    first_player: Color,
    start: usize,
    black_stones: u16,
    white_stones: u16,
    length: u16,
}

#[derive(Debug, Clone, Copy)]
struct StoredTag {
    name: NameId,
    value: NameId,
}

/// Games in the order in which they were read. A game's place here is its row.
#[derive(Debug, Default)]
pub struct Shelf {
    games: Vec<StoredGame>,
    /// Each game's black setup, white setup and moves.
    moves: Vec<Move>,
    texts: Vec<Arc<str>>,
    tags: Vec<StoredTag>,
    /// Where each game's tags end. Empty on a shelf that keeps none.
    tag_ends: Vec<usize>,
}

impl Shelf {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    #[inline]
    pub fn game(&self, row: u32) -> ShelvedGame<'_> {
        ShelvedGame { shelf: self, row: row as usize, stored: &self.games[row as usize] }
    }

    #[inline]
    pub fn name(&self, id: NameId) -> &str {
        &self.texts[id.index()]
    }

    #[inline]
    fn text(&self, id: NameId) -> Text<'_> {
        Text { value: self.name(id), id: Some(id) }
    }

    #[inline]
    fn tag_range(&self, row: usize) -> std::ops::Range<usize> {
        let Some(&end) = self.tag_ends.get(row) else { return 0..0 };
        let start = row.checked_sub(1).map_or(0, |before| self.tag_ends[before]);
        start..end
    }
}

/// One game of a [`Shelf`].
#[derive(Clone, Copy)]
pub struct ShelvedGame<'a> {
    shelf: &'a Shelf,
    row: usize,
    pub stored: &'a StoredGame,
}

impl<'a> ShelvedGame<'a> {
    #[inline]
    pub fn play(self) -> Play<'a> {
        let StoredGame { kind, first_player, start, black_stones, white_stones, length, .. } =
            *self.stored;
        let (setup_black, rest) = self.shelf.moves[start..].split_at(black_stones.into());
        let (setup_white, rest) = rest.split_at(white_stones.into());
        Play { kind, first_player, setup_black, setup_white, moves: &rest[..length.into()] }
    }

    pub fn file_name(self) -> &'a Arc<str> {
        &self.shelf.texts[self.stored.file.index()]
    }

    /// The names, in the order of [`Color`].
    #[inline]
    pub fn players(self) -> [Option<&'a str>; 2] {
        self.stored.players.map(|id| id.map(|id| self.shelf.name(id)))
    }

    pub fn event_name(self) -> Option<&'a str> {
        self.stored.event.map(|id| self.shelf.name(id))
    }

    /// Each header's name and value, as written.
    pub fn tags(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let shelf = self.shelf;
        self.stored_tags().iter().map(|tag| (shelf.name(tag.name), shelf.name(tag.value)))
    }

    #[inline]
    fn stored_tags(self) -> &'a [StoredTag] {
        &self.shelf.tags[self.shelf.tag_range(self.row)]
    }

    /// A copy, as a reader would give it.
    pub fn to_game(self) -> Game {
        let play = self.play();
        let [black, white] = self.players().map(|name| name.map(String::from));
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
            event: self.event_name().map(String::from),
            facts: self.stored.facts,
            tags,
            ..Game::new(play.kind, play.moves.to_vec())
        }
    }
}

impl GameView for ShelvedGame<'_> {
    #[inline]
    fn play(&self) -> Play<'_> {
        ShelvedGame::play(*self)
    }

    #[inline]
    fn facts(&self) -> &Facts {
        &self.stored.facts
    }

    #[inline]
    fn file(&self) -> Text<'_> {
        self.shelf.text(self.stored.file)
    }

    #[inline]
    fn player(&self, side: Color) -> Option<Text<'_>> {
        self.stored.players[side as usize].map(|id| self.shelf.text(id))
    }

    #[inline]
    fn event(&self) -> Option<Text<'_>> {
        self.stored.event.map(|id| self.shelf.text(id))
    }

    #[inline]
    fn tag(&self, name: &str) -> Option<Text<'_>> {
        let mut tags = self.stored_tags().iter();
        let found = tags.find(|tag| self.shelf.name(tag.name).eq_ignore_ascii_case(name))?;
        Some(self.shelf.text(found.value))
    }
}

/// Whether a shelf keeps every header as written, at about 100 more bytes a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeepTags {
    Yes,
    No,
}

/// Fills a [`Shelf`].
pub struct Shelver {
    shelf: Shelf,
    ids: HashMap<Arc<str>, NameId>,
    keep_tags: KeepTags,
}

impl Shelver {
    pub fn new(keep_tags: KeepTags) -> Self {
        Self { shelf: Shelf::default(), ids: HashMap::default(), keep_tags }
    }

    pub fn push(&mut self, file: &str, game_index: u64, game: &Game) {
        let stored = StoredGame {
            kind: game.kind,
            file: self.id_of(file),
            game_index,
            players: game.players().map(|name| name.map(|name| self.id_of(name))),
            event: game.event.as_deref().map(|event| self.id_of(event)),
            facts: game.facts,
            first_player: game.first_player,
            start: self.shelf.moves.len(),
            black_stones: game.setup_black.len() as u16,
            white_stones: game.setup_white.len() as u16,
            length: u16::try_from(game.moves.len()).expect("readers refuse longer games"),
        };
        if self.keep_tags == KeepTags::Yes {
            self.push_tags(&game.tags);
        }
        self.shelf.games.push(stored);
        for part in [&game.setup_black, &game.setup_white, &game.moves] {
            self.shelf.moves.extend_from_slice(part);
        }
    }

    pub fn finish(self) -> Arc<Shelf> {
        Arc::new(self.shelf)
    }

    /// Most names and many values are those of the game before, which saves looking them up.
    fn push_tags(&mut self, tags: &Tags) {
        let mut of_last_game = self.shelf.tag_range(self.shelf.len().saturating_sub(1));
        for (name, value) in tags.iter() {
            let last = of_last_game.next().map(|place| self.shelf.tags[place]);
            let name = self.id_like(name, last.map(|tag| tag.name));
            let value = self.id_like(value, last.map(|tag| tag.value));
            self.shelf.tags.push(StoredTag { name, value });
        }
        self.shelf.tag_ends.push(self.shelf.tags.len());
    }

    fn id_like(&mut self, text: &str, guess: Option<NameId>) -> NameId {
        match guess {
            Some(id) if self.shelf.name(id) == text => id,
            _ => self.id_of(text),
        }
    }

    fn id_of(&mut self, text: &str) -> NameId {
        if let Some(&id) = self.ids.get(text) {
            return id;
        }
        let id = NameId(NonZeroU32::MIN.saturating_add(self.shelf.texts.len() as u32));
        let text: Arc<str> = text.into();
        self.shelf.texts.push(text.clone());
        self.ids.insert(text, id);
        id
    }
}
