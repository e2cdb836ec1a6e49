//! Someone's own games: their score by line, and where they leave a reference's.

mod departures;
mod repertoire;

use std::collections::BTreeSet;

pub use departures::{Alternative, Departure, Reference};
use moveweave_rules::{Color, GameStore, TextPattern};
use moveweave_tree::Tree;
pub use repertoire::{PlayerLine, Repertoire};

use crate::Lines;

/// What some games show about a player, against a reference, or both.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Review {
    /// If a player was named.
    pub repertoire: Option<Repertoire>,
    /// If a reference was given: one for each of the player's games, or else for every game.
    pub departures: Option<Vec<Departure>>,
}

impl Review {
    pub fn of(
        lines: &Lines,
        tree: &Tree,
        player: Option<&TextPattern>,
        reference: Option<Reference<'_>>,
        depth: usize,
    ) -> Self {
        let repertoire = player.map(|player| Repertoire::of(lines, tree, player, depth));
        let departures = reference.map(|reference| {
            let reviewed: Vec<u32> = lines
                .numbers()
                .filter(|&line| player.is_none_or(|player| lines.color_of(line, player).is_some()))
                .collect();
            reference.departures(lines, &reviewed)
        });
        Self { repertoire, departures }
    }
}

impl Lines {
    /// The colour that a player has in a line; Black if they have both.
    pub fn color_of(&self, line: u32, player: &TextPattern) -> Option<Color> {
        Color::ALL.iter().copied().find(|&color| self.is_played_by(line, color, player))
    }

    fn is_played_by(&self, line: u32, color: Color, player: &TextPattern) -> bool {
        self.player(line, color).is_some_and(|name| player.matches(name))
    }
}

/// The names that the pattern fits.
pub fn players_matching<'a>(store: &'a GameStore, pattern: &TextPattern) -> BTreeSet<&'a str> {
    player_names(store).filter(|name| pattern.matches(name)).collect()
}

fn player_names(store: &GameStore) -> impl Iterator<Item = &str> {
    store.all().into_iter().flat_map(|game| store.players(game)).flatten()
}
