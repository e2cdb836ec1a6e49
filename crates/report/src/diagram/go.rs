use maud::{Markup, html};
use moveweave_rules::go::{self, Board, Cell, HandicapCustom};
use moveweave_rules::{Move, Play, line_text};

use super::{ACCENT, Diagram};

const WOOD: &str = "#efd9a7";
const LINE: &str = "#6b5a36";
/// Pixels from one line to the next.
const STEP: u32 = 20;

fn centre(line: usize) -> u32 {
    line as u32 * STEP + STEP / 2
}

fn stone(x: u32, y: u32, is_black: bool) -> Markup {
    html! { circle cx=(x) cy=(y) r="9" fill=(if is_black { "#1a1a1a" } else { "#fff" }) stroke="#1a1a1a" {} }
}

/// A pattern from its text form. The mover is Black.
pub fn plaquette(text: &str) -> Diagram {
    let side = text.split('/').count();
    let row_cells = |(y, row): (usize, &str)| {
        row.chars()
            .enumerate()
            .map(|(i, mark)| (i + (side - row.len()) / 2, y, mark))
            .collect::<Vec<_>>()
    };
    let cells: Vec<_> = text.split('/').enumerate().flat_map(row_cells).collect();
    // The board's extent shows in the row and the column of the move.
    let is_off = |x: usize, y: usize| cells.contains(&(x, y, '#'));
    let (column_is_off, row_is_off) = (|x| is_off(x, side / 2), |y| is_off(side / 2, y));
    let (mut wood, mut lines, mut edges) = (String::new(), String::new(), String::new());
    for &(x, y, _) in cells.iter().filter(|cell| cell.2 != '#') {
        let (cx, cy) = (centre(x), centre(y));
        let ends = [
            column_is_off(x.wrapping_sub(1)),
            column_is_off(x + 1),
            row_is_off(y.wrapping_sub(1)),
            row_is_off(y + 1),
        ];
        let [left, right, up, down] = ends.map(|is_edge| if is_edge { 0 } else { STEP / 2 });
        wood += &format!("M{} {}h20v20h-20z", cx - 10, cy - 10);
        *(if up * down == 0 { &mut edges } else { &mut lines }) +=
            &format!("M{} {cy}h{}", cx - left, left + right);
        *(if left * right == 0 { &mut edges } else { &mut lines }) +=
            &format!("M{cx} {}v{}", cy - up, up + down);
    }
    let body = html! {
        path d=(wood) fill=(WOOD) {}
        path d=(lines) stroke=(LINE) stroke-width="0.8" {}
        @if !edges.is_empty() { path d=(edges) stroke="#1a1a1a" stroke-width="2.6" {} }
        @for &(x, y, mark) in &cells {
            @let (x, y) = (centre(x), centre(y));
            @if "XOxo".contains(mark) { (stone(x, y, "Xx".contains(mark))) }
            @if "xo".contains(mark) { path d=(format!("M{x} {y}m0-5l4.4 7.6h-8.8z")) fill=(if mark == 'x' { "#fff" } else { "#1a1a1a" }) {} }
            @if mark == '*' { path d=(format!("M{x} {y}m-5.5-5.5l11 11m0-11l-11 11")) stroke=(ACCENT) stroke-width="3" stroke-linecap="round" {} }
        }
    };
    Diagram::square(side as u32 * STEP, body, text.into())
}

/// A whole board. In an opening the stones have their move numbers.
pub fn position(board: &Board, play: Play<'_>) -> Diagram {
    const NUMBERED: usize = 40;
    let size = board.size();
    let (first, length) = (centre(0), (u32::from(size) - 1) * STEP);
    let grid: String = (0..size.into())
        .map(centre)
        .map(|line| format!("M{first} {line}h{length}M{line} {first}v{length}"))
        .collect();
    let place = |point: Move| {
        go::coordinates(point).map(|(x, y)| (point, centre(x.into()), centre(y.into())))
    };
    let stars = go::star_points(size, if size >= 15 { 9 } else { 4 }, HandicapCustom::Japanese)
        .unwrap_or_default();
    let body = html! {
        rect width="100%" height="100%" fill=(WOOD) {}
        path d=(grid) stroke=(LINE) stroke-width="0.8" {}
        @for (_, x, y) in stars.into_iter().filter_map(place) { circle cx=(x) cy=(y) r="2.2" fill=(LINE) {} }
        @for (point, x, y) in go::points(size).filter(|&point| board.cell(point) != Cell::Empty).filter_map(place) {
            @let is_black = board.cell(point) == Cell::Black;
            (stone(x, y, is_black))
            @if let Some(index) = play.moves.iter().rposition(|&mv| mv == point).filter(|_| play.moves.len() <= NUMBERED) {
                text x=(x) y=(y + 4) font-size="12" text-anchor="middle" fill=(if is_black { "#fff" } else { "#1a1a1a" }) { (index + 1) }
            }
        }
        @if let Some((_, x, y)) = play.moves.last().copied().and_then(place) { circle cx=(x) cy=(y) r="11" fill="none" stroke=(ACCENT) stroke-width="3" {} }
    };
    Diagram::square(u32::from(size) * STEP, body, line_text(play.kind, play.moves))
}
