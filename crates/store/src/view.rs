//! One interface to a game, whether it is being read or is in a store.

use moveweave_formats::Record;
use moveweave_rules::{Color, GameHeaders, GameMoves, RecordIdentity};

use crate::dictionary::{Dictionary, TextId};
use crate::search::Prefilter;

/// The text of a header.
#[derive(Debug, Clone, Copy)]
pub enum Text<'a> {
    Plain(&'a str),
    /// A text of a store, which is looked up only when its value is needed.
    Stored {
        dictionary: &'a Dictionary,
        id: TextId,
    },
}

impl<'a> Text<'a> {
    #[inline]
    pub fn value(self) -> &'a str {
        match self {
            Self::Plain(value) => value,
            Self::Stored { dictionary, id } => dictionary.text(id),
        }
    }

    /// Returns the id of a stored text, by which a test of the text can be remembered.
    #[inline]
    pub fn id(self) -> Option<TextId> {
        match self {
            Self::Plain(_) => None,
            Self::Stored { id, .. } => Some(id),
        }
    }
}

/// Remembers where one header was in the last stored game, since the next usually has it there too.
#[derive(Debug, Clone, Copy, Default)]
pub struct TagCursor {
    pub(crate) layout: Option<u32>,
    pub(crate) place: Option<usize>,
}

/// Read access to a game, which a [`Record`] and a [`StoredGame`](crate::StoredGame) both give.
pub trait GameView {
    fn play(&self) -> GameMoves<'_>;
    fn facts(&self) -> GameHeaders;
    fn identity(&self) -> RecordIdentity;
    fn game_index(&self) -> u64;
    fn file(&self) -> Text<'_>;
    fn player(&self, side: Color) -> Option<Text<'_>>;
    fn event(&self) -> Option<Text<'_>>;
    /// Returns the header of this name, in upper or lower case.
    fn tag(&self, name: &str, last: &mut TagCursor) -> Option<Text<'_>>;
    fn tag_names(&self) -> impl Iterator<Item = &str>;
    /// Returns what speeds up a search in this game. Only a stored game has a prefilter.
    fn prefilter(&self) -> Option<Prefilter<'_>>;
    fn into_record(self) -> Record;

    /// Returns the players' names after aliases, in the order of [`Color`].
    #[inline]
    fn player_names(&self) -> [Option<&str>; 2] {
        [Color::Black, Color::White].map(|side| self.player(side).map(Text::value))
    }
}

impl GameView for Record {
    #[inline]
    fn play(&self) -> GameMoves<'_> {
        self.game.play()
    }

    #[inline]
    fn facts(&self) -> GameHeaders {
        self.game.facts
    }

    #[inline]
    fn identity(&self) -> RecordIdentity {
        self.game.identity
    }

    #[inline]
    fn game_index(&self) -> u64 {
        self.game_index
    }

    #[inline]
    fn file(&self) -> Text<'_> {
        Text::Plain(&self.file)
    }

    #[inline]
    fn player(&self, side: Color) -> Option<Text<'_>> {
        self.game.players()[side as usize].map(Text::Plain)
    }

    fn event(&self) -> Option<Text<'_>> {
        self.game.event.as_deref().map(Text::Plain)
    }

    fn tag(&self, name: &str, _: &mut TagCursor) -> Option<Text<'_>> {
        self.game.tags.get(name).map(Text::Plain)
    }

    fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.game.tags.iter().map(|(name, _)| name)
    }

    fn prefilter(&self) -> Option<Prefilter<'_>> {
        None
    }

    fn into_record(self) -> Record {
        self
    }
}
