//! Draws chess boards, pieces and arrows as SVG.

use maud::{Markup, html};
use moveweave_network::ChessMovePattern;
use moveweave_rules::chess::{self, Board, Chess960Start, Piece, Square};
use moveweave_rules::{Color, GameMoves, Move};

use super::drawing::{ACCENT, BLACK, BoardDiagram};
use super::pieces;
use crate::words::text_with_start;

/// The side of the board, in pixels.
pub const SIDE: u32 = 160;

pub struct BoardPalette {
    light: &'static str,
    dark: &'static str,
}

pub const WOOD: BoardPalette = BoardPalette { light: "#f2e6cf", dark: "#c4a67c" };
/// The colours of the squares of a small board, on which one move must stand out.
const PALE: BoardPalette = BoardPalette { light: "#f8f2e6", dark: "#e6d8bd" };

/// Draws one move, which is a node of a chess network. A ring marks a capture.
pub fn single_move(mv: ChessMovePattern) -> BoardDiagram {
    let (x, y) = centre(mv.to);
    let body = html! {
        (empty_board(&PALE))
        @if mv.captures {
            circle cx=(x) cy=(y) r="8.5" fill="none" stroke=(BLACK) stroke-width="3" {}
        }
        (arrow(mv.from, mv.to, ACCENT))
        (pieces::draw(centre(mv.from), Color::White, mv.piece, 25.0))
    };
    BoardDiagram::square(SIDE, body, mv.to_string())
}

/// Draws `board`, which is the position after `play`, and marks the last move's squares.
pub fn position(board: &Board, play: GameMoves<'_>, viewer: Color) -> BoardDiagram {
    let last = play.moves.last().filter(|&&last| Chess960Start::of_move(last).is_none());
    let body = html! {
        (empty_board(&WOOD))
        @if let Some(&last) = last {
            (highlight(seen_by(viewer, chess::origin(last))))
            (highlight(seen_by(viewer, chess::destination(last))))
        }
        @for square in Square::ALL {
            @if let Some((color, kind)) = board.piece_on(square) {
                (piece(seen_by(viewer, square), color, kind))
            }
        }
    };
    BoardDiagram::square(SIDE, body, text_with_start(play))
}

/// Returns the square on which `square` is drawn when `viewer` sits at the bottom.
pub fn seen_by(viewer: Color, square: Square) -> Square {
    if viewer == Color::White { square } else { square.flip_rank().flip_file() }
}

pub fn centre(square: Square) -> (f64, f64) {
    let file = f64::from(square.file() as u8);
    let rank = f64::from(square.rank() as u8);
    (file * 20.0 + 10.0, 150.0 - rank * 20.0)
}

/// Draws an empty board. A dashed line along each rank makes the dark squares in a few bytes.
pub fn empty_board(colors: &BoardPalette) -> Markup {
    const RANKS: &str =
        "M160 10H0M0 30H160M160 50H0M0 70H160M160 90H0M0 110H160M160 130H0M0 150H160";
    html! {
        rect width=(SIDE) height=(SIDE) fill=(colors.light) {}
        path d=(RANKS) fill="none" stroke=(colors.dark) stroke-width="20" stroke-dasharray="20" {}
    }
}

fn highlight(square: Square) -> Markup {
    let (x, y) = centre(square);
    html! {
        rect x=(x - 9.0) y=(y - 9.0) width="18" height="18"
            fill="#f5cf6b" stroke=(ACCENT) stroke-width="1.5" {}
    }
}

pub fn piece(square: Square, color: Color, piece: Piece) -> Markup {
    pieces::draw(centre(square), color, piece, 20.0)
}

/// Draws an arrow, whose outline points right from the origin and is then moved and rotated.
pub fn arrow(from: Square, to: Square, color: &str) -> Markup {
    let (x, y) = centre(from);
    let (to_x, to_y) = centre(to);
    let length = (to_x - x).hypot(to_y - y);
    let angle = (to_y - y).atan2(to_x - x).to_degrees();

    let outline = format!("M6-3H{:.0}v-5l12 8l-12 8v-5H6z", length - 8.0);
    let placement = format!("translate({x} {y}) rotate({angle:.0})");
    html! { path d=(outline) transform=(placement) fill=(color) {} }
}

/// Returns the centre of the label on a move's arrow. The label lies on the arrow's head, or
/// further back if an `earlier` move ends on the same square.
pub fn badge_centre(mv: Move, earlier: impl Iterator<Item = Move>) -> (f64, f64) {
    let to = chess::destination(mv);
    let rivals = earlier.filter(|&other| chess::destination(other) == to).count();

    let ((x, y), (from_x, from_y)) = (centre(to), centre(chess::origin(mv)));
    let back = (3.0 + 8.0 * rivals as f64) / (x - from_x).hypot(y - from_y);
    let rounded = |value: f64| (value * 4.0).round() / 4.0;
    (rounded(x + (from_x - x) * back), rounded(y + (from_y - y) * back))
}
