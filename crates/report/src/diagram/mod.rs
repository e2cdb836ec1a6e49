//! Patterns and positions drawn as boards.

mod chess;
mod chess_men;
mod forecast;
mod go;
mod go_part;
mod plaquette;

use maud::{Markup, html};
use moveweave_network::{Catalogue, Node, Pattern};
use moveweave_rules::{Board, Color, GameMoves, Position};

pub(crate) use self::chess_men::ChessMen;
pub(crate) use self::go_part::{GoPart, joseki_notes};
use crate::plot::FONT;

/// The colour of the move in question.
const ACCENT: &str = "#c43d00";
const BLACK: &str = "#1a1a1a";
const WHITE: &str = "#fff";

/// A drawing of one board, or of two side by side.
#[derive(Debug, Clone)]
pub struct Diagram {
    /// The side of one board, and so the height of the drawing.
    side: u32,
    width: u32,
    body: Markup,
    /// What it shows, for those who cannot see it.
    pub description: String,
}

impl Diagram {
    pub fn of_node(pattern: Pattern, node: Node) -> Self {
        match pattern.catalogue() {
            Catalogue::Go(catalogue) => plaquette::draw(&catalogue.text(node)),
            Catalogue::Chess(catalogue) => chess::single_move(catalogue.get(node)),
        }
    }

    /// The position after these moves, with the last one marked.
    pub fn of_play(play: GameMoves<'_>) -> Self {
        Self::of_play_seen_by(play, Color::White)
    }

    /// The same with the chess board turned to one side.
    pub fn of_play_seen_by(play: GameMoves<'_>, viewer: Color) -> Self {
        match Position::after(play).board() {
            Board::Go(board) => go::position(board, play, true),
            Board::Chess(board) => chess::position(board, play.moves, viewer),
        }
    }

    /// This board, an arrow, and the next.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        let side = self.side as usize;
        let gap = side / 4;
        let body = html! {
            (self.placed(0, 0, side))
            text x=(side + gap / 2) y=(side / 2 + gap / 4)
                font-size=(gap * 4 / 5) text-anchor="middle" { "→" }
            (next.placed(side + gap, 0, side))
        };

        Self {
            side: self.side,
            width: (2 * side + gap) as u32,
            body,
            description: format!("{} then {}", self.description, next.description),
        }
    }

    fn square(side: u32, body: Markup, description: String) -> Self {
        Self { side, width: side, body, description }
    }

    fn view(&self) -> String {
        format!("0 0 {} {}", self.width, self.side)
    }

    pub fn svg(&self) -> Markup {
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(self.view())
                role="img" aria-label=(self.description) font-family=(FONT) { (self.body) }
        }
    }

    /// The drawing as part of a larger one.
    pub(crate) fn placed(&self, x: usize, y: usize, size: usize) -> Markup {
        html! { svg x=(x) y=(y) width=(size) height=(size) viewBox=(self.view()) { (self.body) } }
    }
}
