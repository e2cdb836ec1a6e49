//! Draws chess pieces. The shapes are the project's own, and the explorer's board uses them too.

use std::collections::HashMap;
use std::sync::LazyLock;

use maud::{Markup, html};
use moveweave_rules::Color;
use moveweave_rules::chess::Piece;
use serde::Deserialize;

use super::drawing::{BLACK, fill_color};

/// A JSON object with the [`PieceShape`] of each piece, by its small letter in a FEN.
pub const PIECE_SHAPES: &str = include_str!("pieces.json");

/// The SVG paths of a piece, in a square of 100 units.
#[derive(Deserialize)]
struct PieceShape {
    body: String,
    /// The lines that are drawn on the body, in the other side's colour.
    lines: String,
}

static SHAPES: LazyLock<HashMap<char, PieceShape>> =
    LazyLock::new(|| serde_json::from_str(PIECE_SHAPES).expect("the file has a shape by letter"));

/// Draws a piece in a square of `side` pixels around (`x`, `y`).
pub fn draw((x, y): (f64, f64), color: Color, piece: Piece, side: f64) -> Markup {
    let PieceShape { body, lines } = &SHAPES[&char::from(piece)];
    let (left, top) = (x - side / 2.0, y - side / 2.0);
    let placement = format!("translate({left} {top}) scale({})", side / 100.0);
    html! {
        g .piece transform=(placement) stroke-width="3" stroke-linejoin="round" {
            path d=(body) fill=(fill_color(color)) stroke=(BLACK) {}
            @if !lines.is_empty() {
                path d=(lines) fill="none" stroke=(fill_color(!color)) {}
            }
        }
    }
}
