//! A game seen the same way whether it streams by or lies on a shelf.

use crate::texts::Texts;
use crate::{Color, Facts, Game, Identity, NameId, Play};

/// A header's text.
#[derive(Debug, Clone, Copy)]
pub enum Text<'a> {
    Own(&'a str),
    /// One of a shelf's, which is looked up only if its value is asked for.
    Shared {
        texts: &'a Texts,
        id: NameId,
    },
}

impl<'a> Text<'a> {
    #[inline]
    pub fn value(self) -> &'a str {
        match self {
            Self::Own(value) => value,
            Self::Shared { texts, id } => texts.get(id),
        }
    }

    /// Texts with the same id are equal, so a verdict on one holds for all.
    #[inline]
    pub fn id(self) -> Option<NameId> {
        match self {
            Self::Own(_) => None,
            Self::Shared { id, .. } => Some(id),
        }
    }
}

/// Where the header of one name was last found on one shelf. The next game mostly has it there too.
#[derive(Debug, Clone, Copy, Default)]
pub struct TagPlace {
    pub(crate) layout: Option<u32>,
    pub(crate) place: Option<usize>,
}

/// All that conditions, groups and repeats ask of a game.
pub trait GameView {
    /// Its row, if it lies on a shelf.
    fn row(&self) -> Option<u32>;
    fn play(&self) -> Play<'_>;
    fn facts(&self) -> &Facts;
    fn identity(&self) -> &Identity;
    fn file(&self) -> Text<'_>;
    fn player(&self, side: Color) -> Option<Text<'_>>;
    fn event(&self) -> Option<Text<'_>>;
    /// The header of this name, in any case.
    fn tag(&self, name: &str, last: &mut TagPlace) -> Option<Text<'_>>;
    fn tag_names(&self) -> impl Iterator<Item = &str>;
}

/// A game as a reader gives it, with the name of its file.
#[derive(Debug, Clone, Copy)]
pub struct StreamedGame<'a> {
    pub file: &'a str,
    pub game: &'a Game,
}

impl GameView for StreamedGame<'_> {
    fn row(&self) -> Option<u32> {
        None
    }

    fn play(&self) -> Play<'_> {
        self.game.play()
    }

    fn facts(&self) -> &Facts {
        &self.game.facts
    }

    fn identity(&self) -> &Identity {
        &self.game.identity
    }

    fn file(&self) -> Text<'_> {
        Text::Own(self.file)
    }

    fn player(&self, side: Color) -> Option<Text<'_>> {
        self.game.players()[side as usize].map(Text::Own)
    }

    fn event(&self) -> Option<Text<'_>> {
        self.game.event.as_deref().map(Text::Own)
    }

    fn tag(&self, name: &str, _: &mut TagPlace) -> Option<Text<'_>> {
        self.game.tags.get(name).map(Text::Own)
    }

    fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.game.tags.iter().map(|(name, _)| name)
    }
}
