//! Draws the pattern of stones around a Go move from its text form. The mover is Black.

use maud::{Markup, html};
use moveweave_rules::Color;

use super::drawing::{ACCENT, BLACK, BoardDiagram, fill_color};
use super::go::{LINE, STEP, WOOD, centre, stone};

const OFF_BOARD: char = '#';

struct GoPatternGrid {
    /// The number of rows of the pattern, which is also the length of its longest row.
    side: usize,
    points: Vec<GoPatternPoint>,
}

struct GoPatternPoint {
    column: usize,
    row: usize,
    symbol: char,
}

#[derive(Default)]
struct GoBoardSvgPaths {
    wood: String,
    inner_lines: String,
    edges: String,
}

pub fn draw(text: &str) -> BoardDiagram {
    let grid = GoPatternGrid::parse(text);
    let board = grid.board_paths();

    let body = html! {
        path d=(board.wood) fill=(WOOD) {}
        path d=(board.inner_lines) stroke=(LINE) stroke-width="0.8" {}
        @if !board.edges.is_empty() {
            path d=(board.edges) stroke=(BLACK) stroke-width="2.6" {}
        }
        @for point in &grid.points {
            (point.draw())
        }
    };
    BoardDiagram::square(grid.side as u32 * STEP, body, text.into())
}

impl GoPatternGrid {
    /// Parses rows that are separated by slashes. The short rows of a diamond are centred.
    fn parse(text: &str) -> Self {
        let side = text.split('/').count();
        let mut points = Vec::new();
        for (row, symbols) in text.split('/').enumerate() {
            let indent = (side - symbols.len()) / 2;
            for (column, symbol) in (indent..).zip(symbols.chars()) {
                points.push(GoPatternPoint { column, row, symbol });
            }
        }
        Self { side, points }
    }

    fn board_paths(&self) -> GoBoardSvgPaths {
        let mut paths = GoBoardSvgPaths::default();
        for point in self.points.iter().filter(|point| point.symbol != OFF_BOARD) {
            let x = centre(point.column);
            let y = centre(point.row);
            paths.wood += &format!("M{} {}h20v20h-20z", x - 10, y - 10);

            // The row and the column through the move show where the board ends.
            let middle = self.side / 2;
            let left = self.reach_towards(point.column.wrapping_sub(1), middle);
            let right = self.reach_towards(point.column + 1, middle);
            let up = self.reach_towards(middle, point.row.wrapping_sub(1));
            let down = self.reach_towards(middle, point.row + 1);

            let horizontal = format!("M{} {y}h{}", x - left, left + right);
            if up == 0 || down == 0 {
                paths.edges += &horizontal;
            } else {
                paths.inner_lines += &horizontal;
            }

            let vertical = format!("M{x} {}v{}", y - up, up + down);
            if left == 0 || right == 0 {
                paths.edges += &vertical;
            } else {
                paths.inner_lines += &vertical;
            }
        }
        paths
    }

    /// Returns how far a line runs towards a neighbour: halfway, or 0 if that is off the board.
    fn reach_towards(&self, column: usize, row: usize) -> u32 {
        let neighbour = self.points.iter().find(|point| point.column == column && point.row == row);
        if neighbour.is_some_and(|point| point.symbol == OFF_BOARD) { 0 } else { STEP / 2 }
    }
}

impl GoPatternPoint {
    fn draw(&self) -> Markup {
        let x = centre(self.column);
        let y = centre(self.row);
        match self.symbol {
            'X' => stone(x, y, Color::Black),
            'O' => stone(x, y, Color::White),
            'x' => stone_in_atari(x, y, Color::Black),
            'o' => stone_in_atari(x, y, Color::White),
            '*' => move_cross(x, y),
            _ => html! {},
        }
    }
}

/// Draws a stone with a triangle on it.
fn stone_in_atari(x: u32, y: u32, color: Color) -> Markup {
    html! {
        (stone(x, y, color))
        path d=(format!("M{x} {y}m0-5l4.4 7.6h-8.8z")) fill=(fill_color(!color)) {}
    }
}

fn move_cross(x: u32, y: u32) -> Markup {
    html! {
        path d=(format!("M{x} {y}m-5.5-5.5l11 11m0-11l-11 11"))
            stroke=(ACCENT) stroke-width="3" stroke-linecap="round" {}
    }
}
