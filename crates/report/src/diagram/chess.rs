use maud::{Markup, html};
use moveweave_network::ChessMove;
use moveweave_rules::chess::{self, Board, Piece, Square};
use moveweave_rules::{Color, Kind, Move, line_text};

use super::{ACCENT, Diagram};

const SIDE: u32 = 160;
const WOOD: [&str; 2] = ["#f2e6cf", "#c4a67c"];
/// For a small board, on which one move must stand out.
const PALE: [&str; 2] = ["#f8f2e6", "#e6d8bd"];

fn centre(square: Square) -> (f64, f64) {
    (square.file() as u8 as f64 * 20.0 + 10.0, 150.0 - square.rank() as u8 as f64 * 20.0)
}

/// Dashes draw the dark squares in a few bytes.
fn board([light, dark]: [&str; 2]) -> Markup {
    html! {
        rect width=(SIDE) height=(SIDE) fill=(light) {}
        path d="M160 10H0M0 30H160M160 50H0M0 70H160M160 90H0M0 110H160M160 130H0M0 150H160" stroke=(dark) stroke-width="20" stroke-dasharray="20" {}
    }
}

/// Both sides use the solid symbols, so that white pieces are opaque.
fn piece(square: Square, color: Color, piece: Piece, size: f64) -> Markup {
    let ((x, y), symbol) = (centre(square), ['♟', '♞', '♝', '♜', '♛', '♚'][piece as usize]);
    html! {
        text x=(x) y=(format!("{:.1}", y + 0.35 * size)) font-size=(size) text-anchor="middle" font-family="DejaVu Sans, Segoe UI Symbol, Apple Symbols, sans-serif"
            fill=(if color == Color::White { "#fff" } else { "#1a1a1a" }) stroke=[(color == Color::White).then_some("#1a1a1a")] stroke-width="1.5" paint-order="stroke" {
            (symbol) "\u{fe0e}"
        }
    }
}

fn arrow(from: Square, to: Square) -> Markup {
    let ((x, y), (to_x, to_y)) = (centre(from), centre(to));
    let (length, angle) = ((to_x - x).hypot(to_y - y), (to_y - y).atan2(to_x - x).to_degrees());
    html! { path d=(format!("M6-3H{0:.0}v-5l12 8l-12 8v-5H6z", length - 8.0)) transform=(format!("translate({x} {y}) rotate({angle:.0})")) fill=(ACCENT) {} }
}

/// A node of a chess network. A ring marks a capture.
pub fn single_move(mv: ChessMove) -> Diagram {
    let (x, y) = centre(mv.to);
    let body = html! {
        (board(PALE))
        @if mv.captures { circle cx=(x) cy=(y) r="8.5" fill="none" stroke="#1a1a1a" stroke-width="3" {} }
        (arrow(mv.from, mv.to))
        (piece(mv.from, Color::White, mv.piece, 25.0))
    };
    Diagram::square(SIDE, body, mv.to_string())
}

pub fn position(pieces: &Board, moves: &[Move]) -> Diagram {
    let body = html! {
        (board(WOOD))
        @for (x, y) in moves.last().into_iter().flat_map(|&last| [chess::origin(last), chess::destination(last)]).map(centre) {
            rect x=(x - 9.0) y=(y - 9.0) width="18" height="18" fill="#f5cf6b" stroke=(ACCENT) stroke-width="1.5" {}
        }
        @for square in Square::ALL {
            @if let Some((color, kind)) = pieces.piece_on(square) { (piece(square, color, kind, 18.0)) }
        }
    };
    Diagram::square(SIDE, body, line_text(Kind::Chess, moves))
}
