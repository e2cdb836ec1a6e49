//! Which games the user wants to see.

use foldhash::HashMap;
use moveweave_openings::Lines;
use moveweave_records::Condition;
use moveweave_rules::{Color, TextPattern};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    pub conditions: Vec<Condition>,
    pub player: Option<TextPattern>,
    /// The player's colour; either by default.
    pub color: Option<Color>,
}

impl Filter {
    /// For each line, whether its game is kept.
    pub fn kept(&self, lines: &Lines) -> Vec<bool> {
        let store = &lines.store;
        let mut is_player = HashMap::default();
        let keeps = |&game: &u32| {
            let stored = store.game(game);
            let sides =
                Color::ALL.iter().filter(|&&side| self.color.is_none_or(|color| color == side));
            let mut names = sides.filter_map(|&side| stored.players[side as usize]);
            self.player.as_ref().is_none_or(|player| {
                names.any(|name| {
                    *is_player.entry(name).or_insert_with(|| player.matches(store.name(name)))
                })
            }) && self.conditions.iter().all(|condition| condition.holds(&store.view(game)))
        };
        lines.games.iter().map(keeps).collect()
    }
}
