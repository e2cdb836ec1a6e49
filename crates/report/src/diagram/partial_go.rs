//! Draws a rectangle of a Go board with its coordinates, as SVG or as text for a terminal.

use maud::{Markup, html};
use moveweave_rules::go::{self, BoardRectangle, GoCornerRegion, PASS, TouchedBoardEdges};
use moveweave_rules::{Color, Move};
use moveweave_store::search::go::{GoShape, GoShapeCell};

use super::drawing::{ACCENT, BLACK, BoardDiagram, fill_color};
use super::go::{LINE, STEP, WOOD, centre, star_points, stone};
use crate::words::joined;

/// The colour of points on which a shape allows anything. Points that must be empty are darker.
const FREE: &str = "#faf3e0";
/// The least side of a drawing, in lines. A smaller shape gets a margin, not larger stones.
const LEAST_LINES: u8 = 6;

/// A rectangle of a Go board, with its stones and the numbers or letters on its points.
#[derive(Debug, Clone)]
pub struct PartialGoBoard {
    size: u8,
    area: BoardRectangle,
    shape: GoShape,
    labels: Vec<(Move, String)>,
}

impl PartialGoBoard {
    /// Places a shape on a board of this size. Returns `None` if the shape does not fit.
    pub fn of_shape(shape: &GoShape, size: u8) -> Option<Self> {
        Some(Self { size, area: shape.place_on(size)?, shape: shape.clone(), labels: Vec::new() })
    }

    pub fn whole_board(size: u8, stones: &[(Move, Color)]) -> Self {
        Self::of_stones(size, BoardRectangle { left: 0, top: 0, width: size, height: size }, stones)
    }

    pub fn of_board(board: &go::Board) -> Self {
        let stones = go::points(board.size()).filter_map(|point| {
            let color = Color::ALL.iter().find(|&&color| board.cell(point) == color.into())?;
            Some((point, *color))
        });
        Self::whole_board(board.size(), &Vec::from_iter(stones))
    }

    /// Lays out a corner line as books print a joseki: each point shows its first stone and that
    /// stone's number, even if it is captured later. [`joseki_notes`] lists the other moves.
    pub fn joseki(corner: GoCornerRegion, moves: &[Move]) -> Self {
        let is_drawn = |&(index, &mv): &(usize, &Move)| mv != PASS && !moves[..index].contains(&mv);
        let drawn = moves.iter().enumerate().filter(is_drawn);
        let stones: Vec<_> =
            drawn.clone().map(|(index, &mv)| (mv, Color::ALL[index % 2])).collect();
        Self {
            labels: drawn.map(|(index, &mv)| (mv, (index + 1).to_string())).collect(),
            ..Self::of_stones(corner.board_size(), BoardRectangle::of_corner(corner), &stones)
        }
    }

    fn of_stones(size: u8, area: BoardRectangle, stones: &[(Move, Color)]) -> Self {
        let shape = GoShape::of_area(area, size, |x, y| {
            let stone = stones.iter().find(|(point, _)| *point == go::point(x, y));
            stone.map_or(GoShapeCell::Empty, |&(_, color)| GoShapeCell::Stone(color))
        });
        Self { size, area, shape, labels: Vec::new() }
    }

    /// Labels the point of a move with a letter. A pass has no point, and is not drawn.
    pub fn add_letter(&mut self, point: Move, letter: char) {
        self.labels.push((point, letter.into()));
    }

    pub fn diagram(&self, description: String) -> BoardDiagram {
        let GoShape { width, height, .. } = self.shape;
        // The drawing is square whatever the shape, with one more line for the coordinates.
        let lines = width.max(height).max(LEAST_LINES);
        let side = u32::from(lines + 1) * STEP;
        let left = STEP + u32::from(lines - width) * STEP / 2;
        let top = u32::from(lines - height) * STEP / 2;
        let free_cells =
            self.shape.cells().filter(|&(x, y)| self.shape.mark(x, y) == GoShapeCell::Any);

        let body = html! {
            g transform=(format!("translate({left} {top})")) text-anchor="middle" {
                rect width=(u32::from(width) * STEP) height=(u32::from(height) * STEP)
                    fill=(WOOD) {}
                @for (x, y) in free_cells {
                    rect x=(u32::from(x) * STEP) y=(u32::from(y) * STEP)
                        width=(STEP) height=(STEP) fill=(FREE) {}
                }
                (self.lines())
                (self.coordinates())
                @for (x, y) in self.shape.cells() {
                    (self.cell(x, y))
                }
            }
        };
        BoardDiagram::square(side, body, description)
    }

    /// Draws the grid lines, which stop at a thick board edge and run on at any other side.
    fn lines(&self) -> Markup {
        let GoShape { width, height, edges, .. } = self.shape;
        let span = |count: u8, starts_at_edge: bool, ends_at_edge: bool| {
            let overhang = |is_edge| if is_edge { 0 } else { STEP / 2 };
            let last = centre(usize::from(count) - 1);
            (centre(0) - overhang(starts_at_edge), last + overhang(ends_at_edge))
        };
        let (left, right) = span(width, edges.left, edges.right);
        let (top, bottom) = span(height, edges.top, edges.bottom);
        let column = |x: u8| format!("M{} {top}V{bottom}", centre(x.into()));
        let row = |y: u8| format!("M{left} {}H{right}", centre(y.into()));

        let grid: String = (0..width).map(column).chain((0..height).map(row)).collect();
        let borders = [
            edges.left.then(|| column(0)),
            edges.right.then(|| column(width - 1)),
            edges.top.then(|| row(0)),
            edges.bottom.then(|| row(height - 1)),
        ];
        html! {
            path d=(grid) stroke=(LINE) stroke-width="0.8" {}
            path d=(borders.into_iter().flatten().collect::<String>())
                stroke=(LINE) stroke-width="2" stroke-linecap="square" {}
        }
    }

    fn coordinates(&self) -> Markup {
        let GoShape { width, height, .. } = self.shape;
        html! {
            g font-size="9" fill="#595959" {
                @for x in 0..width {
                    text x=(centre(x.into())) y=(centre(height.into()) + 2) {
                        (self.column_name(x))
                    }
                }
                @for y in 0..height {
                    text x="-8" y=(centre(y.into()) + 3) { (self.row_name(y)) }
                }
            }
        }
    }

    fn cell(&self, column: u8, row: u8) -> Markup {
        let x = centre(column.into());
        let y = centre(row.into());
        let mark = self.shape.mark(column, row);
        html! {
            @match mark {
                GoShapeCell::Stone(color) => (stone(x, y, color)),
                GoShapeCell::StoneOrEmpty(color) => {
                    circle cx=(x) cy=(y) r="5" fill=(fill_color(color)) stroke=(BLACK) {}
                }
                GoShapeCell::MoveBy(color) => {
                    (stone(x, y, color))
                    circle cx=(x) cy=(y) r="9" fill="none" stroke=(ACCENT) stroke-width="2" {}
                }
                GoShapeCell::Empty if self.has_star(column, row) => {
                    circle cx=(x) cy=(y) r="2.2" fill=(LINE) {}
                }
                GoShapeCell::Empty | GoShapeCell::Any => {}
            }
            @match (self.label(column, row), mark) {
                (Some(label), GoShapeCell::Stone(color) | GoShapeCell::MoveBy(color)) => {
                    text x=(x) y=(y + 4) font-size="12" fill=(fill_color(!color)) { (label) }
                }
                (Some(label), GoShapeCell::StoneOrEmpty(_)) => {
                    text x=(x + 6) y=(y - 3) font-size="8" font-weight="bold" fill=(ACCENT) {
                        (label)
                    }
                }
                (Some(label), _) => {
                    text x=(x) y=(y + 5) font-size="14" font-weight="bold" fill=(ACCENT)
                        stroke=(if mark == GoShapeCell::Any { FREE } else { WOOD })
                        stroke-width="4" paint-order="stroke" { (label) }
                }
                (None, _) => {}
            }
        }
    }

    /// Returns whether a star point is drawn. Only a shape tied to a corner has fixed points.
    fn has_star(&self, column: u8, row: u8) -> bool {
        let TouchedBoardEdges { left, right, top, bottom } = self.shape.edges;
        (left || right)
            && (top || bottom)
            && star_points(self.size).contains(&self.point(column, row))
    }

    /// Returns the board in the symbols of a shape. Letters show only where no stone is drawn.
    pub fn text(&self) -> String {
        let GoShape { width, height, edges, .. } = self.shape;
        let border = |is_edge| if is_edge { '#' } else { ' ' };
        let left = border(edges.left);
        let right = border(edges.right);
        let edge = format!("     {left}{} {right}", " #".repeat(width.into()));

        let mut lines = Vec::from_iter(edges.top.then(|| edge.clone()));
        for y in 0..height {
            let cells: String = (0..width).map(|x| format!(" {}", self.symbol(x, y))).collect();
            lines.push(format!("{:>4} {left}{cells} {right}", self.row_name(y)));
        }
        lines.extend(edges.bottom.then_some(edge));
        let columns: String = (0..width).map(|x| format!(" {}", self.column_name(x))).collect();
        lines.push(format!("      {columns}"));
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    fn symbol(&self, column: u8, row: u8) -> String {
        match (self.shape.mark(column, row), self.label(column, row)) {
            (GoShapeCell::Empty | GoShapeCell::Any, Some(label)) => label.into(),
            (mark, _) => mark.symbol().into(),
        }
    }

    /// Returns a point's latest label, so that a letter hides the number of a captured stone.
    fn label(&self, column: u8, row: u8) -> Option<&str> {
        let point = self.point(column, row);
        self.labels.iter().rfind(|(at, _)| *at == point).map(|(_, label)| label.as_str())
    }

    fn point(&self, column: u8, row: u8) -> Move {
        go::point(self.area.left + column, self.area.top + row)
    }

    fn column_name(&self, column: u8) -> char {
        go::column_letter(self.area.left + column)
    }

    fn row_name(&self, row: u8) -> u8 {
        self.size - self.area.top - row
    }
}

/// Lists the moves that a joseki's diagram cannot show, as in `4 elsewhere, 9 at 3`.
pub fn joseki_notes(moves: &[Move]) -> Option<String> {
    let notes = moves.iter().enumerate().filter_map(|(index, &mv)| match mv {
        PASS => Some(format!("{} elsewhere", index + 1)),
        _ => {
            let first = moves[..index].iter().position(|&earlier| earlier == mv)?;
            Some(format!("{} at {}", index + 1, first + 1))
        }
    });
    Some(joined(notes, ", ")).filter(|notes| !notes.is_empty())
}
