//! Draws a board with the predicted probabilities of the likeliest moves.

use maud::{Markup, html};
use moveweave_engines::predict::MoveProbability;
use moveweave_rules::{AnyBoard, Color, GameMoves, Move, Position, chess as chess_rules};

use super::drawing::{ACCENT, BLACK, BoardDiagram, WHITE};
use super::{chess, go};
use crate::words::joined;

/// The colour of the move that was actually played.
const PLAYED: &str = "#0062a0";
/// The least probability that is drawn. A smaller one would round to 0%.
const LEAST_DRAWN: f32 = 0.005;

impl BoardDiagram {
    /// Draws the position after `play` with `chances`, which must be sorted likeliest first.
    pub(crate) fn of_forecast(
        play: GameMoves<'_>,
        chances: &[MoveProbability],
        played: Option<Move>,
    ) -> Self {
        let drawn = &chances[..chances.partition_point(|chance| chance.probability >= LEAST_DRAWN)];
        let position = Position::after(play);
        let (board, marks) = match position.board() {
            // The stones get no move numbers, which would be mistaken for probabilities.
            AnyBoard::Go(board) => (go::position(board, play, false), go_marks(drawn, played)),
            AnyBoard::Chess(board) => {
                (chess::position(board, play, Color::White), chess_marks(drawn, played))
            }
        };

        let named = drawn
            .iter()
            .map(|chance| format!("{} {}%", position.notation(chance.mv), percent(chance)));
        let description = format!("Most likely: {}", joined(named, ", "));
        Self::square(board.side, html! { (board.body) (marks) }, description)
    }
}

fn go_marks(chances: &[MoveProbability], played: Option<Move>) -> Markup {
    html! {
        @for chance in chances {
            @if let Some((x, y)) = go::point_centre(chance.mv) {
                (badge(x.into(), y.into(), 9.0, &percent(chance), strength(chance, chances)))
            }
        }
        @if let Some((x, y)) = played.and_then(go::point_centre) {
            rect x=(x - 9) y=(y - 9) width="18" height="18"
                fill="none" stroke=(PLAYED) stroke-width="3" {}
        }
    }
}

fn chess_marks(chances: &[MoveProbability], played: Option<Move>) -> Markup {
    let ends = |mv| (chess_rules::origin(mv), chess_rules::destination(mv));
    html! {
        @for chance in chances.iter().rev() {
            @let (from, to) = ends(chance.mv);
            g opacity=(format!("{:.2}", strength(chance, chances))) {
                (chess::arrow(from, to, ACCENT))
            }
        }
        @if let Some((from, to)) = played.map(ends) {
            (chess::arrow(from, to, PLAYED))
        }
        @for (index, chance) in chances.iter().enumerate().rev() {
            @let earlier = chances[..index].iter().map(|earlier| earlier.mv);
            @let (x, y) = chess::badge_centre(chance.mv, earlier);
            (badge(x, y, 4.5, &percent(chance), 0.0))
        }
    }
}

/// Draws a disc with a number on it. A greater `strength` makes the disc more orange.
fn badge(x: f64, y: f64, radius: f64, text: &str, strength: f32) -> Markup {
    let text_color = if strength > 0.75 { WHITE } else { BLACK };
    html! {
        circle cx=(x) cy=(y) r=(radius) fill=(WHITE) {}
        circle cx=(x) cy=(y) r=(radius) fill=(ACCENT) fill-opacity=(format!("{strength:.2}"))
            stroke=(ACCENT) stroke-width="0.8" {}
        text x=(x) y=(format!("{:.1}", y + 0.42 * radius)) text-anchor="middle" fill=(text_color)
            font-size=(format!("{:.1}", 1.2 * radius)) font-weight="bold" { (text) }
    }
}

/// Returns the opacity of a move's mark, from a faint 0.3 up to 1 for the likeliest move.
fn strength(chance: &MoveProbability, all: &[MoveProbability]) -> f32 {
    0.3 + 0.7 * chance.probability / all[0].probability
}

/// Formats a probability as a percentage from 1 to 99, so that it has at most two digits.
fn percent(chance: &MoveProbability) -> String {
    format!("{:.0}", (100.0 * chance.probability).clamp(1.0, 99.0))
}
