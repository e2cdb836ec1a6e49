//! The SVG drawing of a board, and the colours that all boards share.

use maud::{Markup, html};
use moveweave_rules::Color;

use crate::plot::FONT;

/// The colour that highlights a move on a board.
pub const ACCENT: &str = "#c43d00";
pub const BLACK: &str = "#1a1a1a";
pub const WHITE: &str = "#fff";

/// An SVG drawing of one board, or of two side by side.
#[derive(Debug, Clone)]
pub struct BoardDiagram {
    /// The side of one board in pixels, which is also the height of the drawing.
    pub(super) side: u32,
    width: u32,
    pub(super) body: Markup,
    /// The text alternative of the drawing, for screen readers.
    pub description: String,
}

impl BoardDiagram {
    /// Returns a drawing of this board, an arrow, and the `next` board.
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

    pub(super) fn square(side: u32, body: Markup, description: String) -> Self {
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

    /// Returns the drawing as a nested SVG element, `size` pixels square, at (`x`, `y`).
    pub(crate) fn placed(&self, x: usize, y: usize, size: usize) -> Markup {
        html! { svg x=(x) y=(y) width=(size) height=(size) viewBox=(self.view()) { (self.body) } }
    }
}

/// Returns the colour of a side's stones or pieces.
pub fn fill_color(color: Color) -> &'static str {
    if color == Color::Black { BLACK } else { WHITE }
}
