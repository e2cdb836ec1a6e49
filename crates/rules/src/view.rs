//! A game seen the same way whether it streams by or lies on a shelf.

use crate::{Color, Facts, Game, NameId, Play};

/// A header's text. Texts with the same `id` are equal, so a verdict on one holds for all.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    pub value: &'a str,
    pub id: Option<NameId>,
}

/// All that conditions, groups and repeats ask of a game.
pub trait GameView {
    fn play(&self) -> Play<'_>;
    fn facts(&self) -> &Facts;
    fn file(&self) -> Text<'_>;
    fn player(&self, side: Color) -> Option<Text<'_>>;
    fn event(&self) -> Option<Text<'_>>;
    /// The header of this name, in any case.
    fn tag(&self, name: &str) -> Option<Text<'_>>;
}

/// A game as a reader gives it, with the name of its file.
#[derive(Debug, Clone, Copy)]
pub struct StreamedGame<'a> {
    pub file: &'a str,
    pub game: &'a Game,
}

fn unshared(value: &str) -> Text<'_> {
    Text { value, id: None }
}

impl GameView for StreamedGame<'_> {
    fn play(&self) -> Play<'_> {
        self.game.play()
    }

    fn facts(&self) -> &Facts {
        &self.game.facts
    }

    fn file(&self) -> Text<'_> {
        unshared(self.file)
    }

    fn player(&self, side: Color) -> Option<Text<'_>> {
        self.game.players()[side as usize].map(unshared)
    }

    fn event(&self) -> Option<Text<'_>> {
        self.game.event.as_deref().map(unshared)
    }

    fn tag(&self, name: &str) -> Option<Text<'_>> {
        self.game.tags.get(name).map(unshared)
    }
}
