//! Draws whole Go boards and their stones as SVG.

use maud::{Markup, html};
use moveweave_rules::go::{self, Board, GoPointState, HandicapConvention};
use moveweave_rules::{Color, GameMoves, Move, line_text};

use super::drawing::{ACCENT, BLACK, BoardDiagram, fill_color};

pub const WOOD: &str = "#efd9a7";
pub const LINE: &str = "#6b5a36";
/// The distance between two lines of a Go board, in pixels.
pub const STEP: u32 = 20;

/// The most moves that a diagram may have for its stones to show their move numbers.
const MOST_NUMBERED: usize = 40;

/// Draws a whole Go board, with a ring around the last move.
pub fn position(board: &Board, play: GameMoves<'_>, may_number: bool) -> BoardDiagram {
    let size = board.size();
    let numbered = if may_number && play.moves.len() <= MOST_NUMBERED { play.moves } else { &[] };

    let body = html! {
        (empty_board(size))
        @for point in go::points(size) {
            (stone_on(board, point, numbered))
        }
        @if let Some((x, y)) = play.moves.last().copied().and_then(point_centre) {
            circle cx=(x) cy=(y) r="11" fill="none" stroke=(ACCENT) stroke-width="3" {}
        }
    };
    BoardDiagram::square(u32::from(size) * STEP, body, line_text(play.kind, play.moves))
}

/// Draws the first few moves of a game with enlarged stones, and a ring around the last.
pub fn with_large_stones(size: u8, play: GameMoves<'_>) -> BoardDiagram {
    let radius = u32::from(size).max(9);
    let body = html! {
        (empty_board(size))
        @for (index, &mv) in play.moves.iter().enumerate() {
            @if let Some((x, y)) = point_centre(mv) {
                @let is_last = index + 1 == play.moves.len();
                circle cx=(x) cy=(y) r=(radius) fill=(fill_color(play.mover(index)))
                    stroke=(if is_last { ACCENT } else { BLACK })
                    stroke-width=(radius / if is_last { 3 } else { 6 }) {}
            }
        }
    };
    BoardDiagram::square(u32::from(size) * STEP, body, line_text(play.kind, play.moves))
}

fn empty_board(size: u8) -> Markup {
    let first = centre(0);
    let length = (u32::from(size) - 1) * STEP;
    let grid: String = (0..size.into())
        .map(centre)
        .map(|line| format!("M{first} {line}h{length}M{line} {first}v{length}"))
        .collect();

    html! {
        rect width="100%" height="100%" fill=(WOOD) {}
        path d=(grid) stroke=(LINE) stroke-width="0.8" {}
        @for (x, y) in star_points(size).into_iter().filter_map(point_centre) {
            circle cx=(x) cy=(y) r="2.2" fill=(LINE) {}
        }
    }
}

pub fn star_points(size: u8) -> Vec<Move> {
    let count = if size >= 15 { 9 } else { 4 };
    go::star_points(size, count, HandicapConvention::Japanese).unwrap_or_default()
}

/// Draws the stone on `point`, if any, with its number if it is among the `numbered` moves.
fn stone_on(board: &Board, point: Move, numbered: &[Move]) -> Markup {
    let color = match board.cell(point) {
        GoPointState::Empty => return html! {},
        GoPointState::Black => Color::Black,
        _ => Color::White,
    };
    let Some((x, y)) = point_centre(point) else { return html! {} };

    html! {
        (stone(x, y, color))
        @if let Some(index) = numbered.iter().rposition(|&mv| mv == point) {
            text x=(x) y=(y + 4) font-size="12" text-anchor="middle" fill=(fill_color(!color)) {
                (index + 1)
            }
        }
    }
}

pub fn stone(x: u32, y: u32, color: Color) -> Markup {
    html! { circle cx=(x) cy=(y) r="9" fill=(fill_color(color)) stroke=(BLACK) {} }
}

/// Returns the pixel coordinate of a board line, which is counted from 0.
pub fn centre(line: usize) -> u32 {
    line as u32 * STEP + STEP / 2
}

/// Returns the pixel coordinates of a point, or `None` for a pass.
pub fn point_centre(point: Move) -> Option<(u32, u32)> {
    let (column, row) = go::coordinates(point)?;
    Some((centre(column.into()), centre(row.into())))
}
