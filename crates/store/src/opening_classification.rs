//! The ways of telling a game's opening, by which games are listed and grouped.

use std::fmt;

use moveweave_rules::{GameKind, line_text};

use crate::GameView;
use crate::search::chess::opening_in;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OpeningClassification {
    /// The ECO code of the game's last named position.
    Eco,
    Name,
    /// The game's first plies, which in Go are folded to one orientation.
    Line(usize),
}

impl OpeningClassification {
    /// Parses `eco`, `opening_name` or `line:N`. Returns `None` for any other name.
    pub fn named(name: &str) -> Option<Result<Self, String>> {
        match name.split_once(':').unwrap_or((name, "")) {
            ("eco", "") => Some(Ok(Self::Eco)),
            ("opening_name", "") => Some(Ok(Self::Name)),
            ("line", plies) => Some(match plies.trim().parse() {
                Ok(plies @ 1..) => Ok(Self::Line(plies)),
                _ => Err(format!("'{name}' needs a number of plies of at least 1, as in line:4")),
            }),
            _ => None,
        }
    }

    /// Returns a game's opening. A game that was set up, or has no moves, has no line.
    pub fn of(self, game: &impl GameView) -> Option<String> {
        let play = game.play();
        match self {
            Self::Eco => opening_in(play).map(|opening| opening.eco.into()),
            Self::Name => opening_in(play).map(|opening| opening.name.into()),
            Self::Line(plies) if play.kind == GameKind::Sequence => Some(game.tokens().text(plies)),
            Self::Line(_) if play.has_setup() || play.moves.is_empty() => None,
            Self::Line(plies) => Some(match play.kind.is_chess() {
                true => line_text(play.kind, &Vec::from_iter(play.until(plies).line())),
                false => line_text(play.kind, &play.folded_moves(plies)),
            }),
        }
    }
}

impl fmt::Display for OpeningClassification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Eco => f.write_str("eco"),
            Self::Name => f.write_str("opening_name"),
            Self::Line(plies) => write!(f, "line:{plies}"),
        }
    }
}
