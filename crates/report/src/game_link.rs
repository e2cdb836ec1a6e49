//! Names a game for one of its players, with a link to it if it has a web address.

use maud::{Markup, html};
use moveweave_formats::header::web_address;
use moveweave_openings::GameIdAndColor;
use moveweave_rules::Color;
use moveweave_store::Selection;

use crate::words::{game_date, game_source, printable, shortened};

const LICHESS: &str = "https://lichess.org/";
const LICHESS_ID_LETTERS: usize = 8;

#[derive(Debug, Clone)]
pub struct GameLink {
    /// The result, the opponent and the date, as in `Lost to Birch, 2021-03-04`.
    title: String,
    /// The game's file and its index there.
    source: String,
    address: Option<String>,
}

impl GameLink {
    /// Describes a game for one side. A link to Lichess opens the game after `plies` moves.
    pub fn new(selection: &Selection, side: GameIdAndColor, plies: usize) -> Self {
        let game = selection.game(side.game);
        let outcome = match game.facts().winner.map(|winner| winner.color()) {
            None => "Against",
            Some(None) => "Drew with",
            Some(Some(winner)) if winner == side.color => "Beat",
            Some(Some(_)) => "Lost to",
        };
        let opponent = shortened(game.players()[!side.color as usize].unwrap_or("?"), 40);
        let address = web_address(game.tags()).map(|address| {
            let is_lichess =
                address.strip_prefix(LICHESS).is_some_and(|id| id.len() == LICHESS_ID_LETTERS);
            let viewer = if side.color == Color::Black { "/black" } else { "" };
            match is_lichess && !game.play().has_setup() {
                true => format!("{address}{viewer}#{plies}"),
                false => address.into(),
            }
        });
        Self {
            title: printable(&format!("{outcome} {opponent}, {}", game_date(selection, side.game))),
            source: printable(&game_source(selection, side.game)),
            address: address.as_deref().map(printable),
        }
    }

    pub fn text(&self) -> String {
        format!("{} ({})", self.title, self.address.as_ref().unwrap_or(&self.source))
    }

    pub(crate) fn html(&self) -> Markup {
        match &self.address {
            Some(address) => html! { a href=(address) rel="noreferrer" { (self.title) } },
            None => html! { (self.text()) },
        }
    }
}
