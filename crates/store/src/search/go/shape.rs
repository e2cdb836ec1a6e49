//! Parses and prints Go shapes, which are written as `?X?/X.X/?X?`.

use std::fmt;
use std::str::FromStr;

use moveweave_rules::Color;
use moveweave_rules::go::{BoardRectangle, MAX_SIZE, TouchedBoardEdges};

use crate::search::QueryOrientation;

const OFF_BOARD: char = '#';

/// What a shape asks of one point. `X` is Black and `O` White, until the colours are swapped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GoShapeCell {
    Stone(Color),
    StoneOrEmpty(Color),
    Empty,
    Any,
    /// The point is empty until this side plays on it.
    MoveBy(Color),
}

/// A rectangular pattern of Go stones and empty points, and the board edges that it is tied to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GoShape {
    pub width: u8,
    pub height: u8,
    pub edges: TouchedBoardEdges,
    /// The points of the rectangle, row by row.
    marks: Vec<GoShapeCell>,
}

impl GoShapeCell {
    fn read(symbol: char) -> Option<Self> {
        Some(match symbol {
            'X' | 'x' => Self::Stone(Color::Black),
            'O' | 'o' => Self::Stone(Color::White),
            'b' => Self::StoneOrEmpty(Color::Black),
            'w' => Self::StoneOrEmpty(Color::White),
            '.' => Self::Empty,
            '?' => Self::Any,
            '*' => Self::MoveBy(Color::Black),
            _ => return None,
        })
    }

    pub fn symbol(self) -> char {
        match self {
            Self::Stone(Color::Black) => 'X',
            Self::Stone(Color::White) => 'O',
            Self::StoneOrEmpty(Color::Black) => 'b',
            Self::StoneOrEmpty(Color::White) => 'w',
            Self::Empty => '.',
            Self::Any => '?',
            Self::MoveBy(_) => '*',
        }
    }

    fn swapped(self) -> Self {
        match self {
            Self::Stone(color) => Self::Stone(!color),
            Self::StoneOrEmpty(color) => Self::StoneOrEmpty(!color),
            Self::MoveBy(color) => Self::MoveBy(!color),
            Self::Empty | Self::Any => self,
        }
    }
}

impl GoShape {
    /// Makes the shape that an area of a board shows, tied to the edges that the area touches.
    pub fn of_area(area: BoardRectangle, size: u8, mark: impl Fn(u8, u8) -> GoShapeCell) -> Self {
        let marks = area.points().map(|(x, y)| mark(x, y)).collect();
        Self { width: area.width, height: area.height, edges: area.edges(size), marks }
    }

    pub fn mark(&self, x: u8, y: u8) -> GoShapeCell {
        self.marks[usize::from(y) * usize::from(self.width) + usize::from(x)]
    }

    /// Returns the column and row of each point, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (u8, u8)> + use<> {
        BoardRectangle { left: 0, top: 0, width: self.width, height: self.height }.points()
    }

    /// Returns whether the shape has a `*`, so that its hits are moves.
    pub fn awaits_move(&self) -> bool {
        self.marks.iter().any(|mark| matches!(mark, GoShapeCell::MoveBy(_)))
    }

    /// Returns the area whose coordinates name the shape's points: against its edges, and otherwise
    /// at A1. Returns `None` if the board has no room for the shape.
    pub fn place_on(&self, size: u8) -> Option<BoardRectangle> {
        let spare_columns = size.checked_sub(self.width)?;
        let spare_rows = size.checked_sub(self.height)?;
        let TouchedBoardEdges { left, right, top, bottom } = self.edges;
        if left && right && spare_columns > 0 || top && bottom && spare_rows > 0 {
            return None;
        }
        Some(BoardRectangle {
            left: if right { spare_columns } else { 0 },
            top: if top { 0 } else { spare_rows },
            width: self.width,
            height: self.height,
        })
    }

    pub(crate) fn turned(&self, orientation: QueryOrientation) -> Self {
        let symmetry = orientation.symmetry;
        let width = if symmetry.transposes() { self.height } else { self.width };
        let height = if symmetry.transposes() { self.width } else { self.height };
        let marks = BoardRectangle { left: 0, top: 0, width, height }.points().map(|(x, y)| {
            let (x, y) = symmetry.inverse().within(x, y, width, height);
            if orientation.swaps_colors { self.mark(x, y).swapped() } else { self.mark(x, y) }
        });
        Self { width, height, edges: self.edges.turned(symmetry), marks: marks.collect() }
    }
}

impl fmt::Display for GoShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let border = |is_tied: bool| is_tied.then_some(OFF_BOARD);
        let mut rows: Vec<String> = Vec::new();
        for marks in self.marks.chunks(self.width.into()) {
            let symbols = marks.iter().map(|mark| mark.symbol());
            let row = border(self.edges.left).into_iter().chain(symbols);
            rows.push(row.chain(border(self.edges.right)).collect());
        }

        let edge = OFF_BOARD.to_string().repeat(rows[0].len());
        if self.edges.top {
            rows.insert(0, edge.clone());
        }
        if self.edges.bottom {
            rows.push(edge);
        }
        f.write_str(&rows.join("/"))
    }
}

/// Parses a shape whose rows are separated by slashes or line breaks. Other blanks are ignored.
impl FromStr for GoShape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rows = text.split(['/', '\n', '\r']).map(|row| row.split_whitespace().collect());
        let rows: Vec<String> = rows.filter(|row: &String| !row.is_empty()).collect();
        check_symbols(&rows)?;
        check_widths(&rows)?;
        shape_of(&rows)
    }
}

/// Returns the column, the row and the symbol of each cell of a diagram.
fn symbols(diagram: &[String]) -> impl Iterator<Item = (usize, usize, char)> + Clone {
    let rows = diagram.iter().enumerate();
    rows.flat_map(|(y, row)| row.chars().enumerate().map(move |(x, symbol)| (x, y, symbol)))
}

fn check_symbols(diagram: &[String]) -> Result<(), String> {
    let mut has_move = false;
    for (x, y, symbol) in symbols(diagram) {
        if symbol != OFF_BOARD && GoShapeCell::read(symbol).is_none() {
            let problem = format!(
                "'{}' is not a valid cell; write X and O for stones, . for empty, b and w for a \
                 stone or empty, ? for anything, # for off the board and * for the move",
                symbol.escape_debug()
            );
            return Err(at_cell(x, y, &problem));
        }
        if symbol == '*' && std::mem::replace(&mut has_move, true) {
            return Err(at_cell(x, y, "this is a second *, but a shape can mark only one move"));
        }
    }
    Ok(())
}

fn check_widths(diagram: &[String]) -> Result<(), String> {
    let width = diagram.first().map_or(0, String::len);
    match diagram.iter().position(|row| row.len() != width) {
        Some(y) => Err(format!(
            "row {} of the shape is {} wide and row 1 is {width}; fill the rows with ? to \
             one length",
            y + 1,
            diagram[y].len()
        )),
        None => Ok(()),
    }
}

fn shape_of(diagram: &[String]) -> Result<GoShape, String> {
    let on_board = symbols(diagram).filter(|&(_, _, symbol)| symbol != OFF_BOARD);
    let (Some(columns), Some(rows)) =
        (span(on_board.clone().map(|(x, ..)| x)), span(on_board.map(|(_, y, _)| y)))
    else {
        return Err("the shape has no point on the board; write one such as ?X?/X.X/?X?".into());
    };
    if columns.len().max(rows.len()) > MAX_SIZE.into() {
        return Err(format!(
            "the shape is larger than the largest board, which has {MAX_SIZE} lines"
        ));
    }

    let mut marks = Vec::new();
    for (x, y, symbol) in symbols(diagram) {
        if columns.contains(&x) && rows.contains(&y) {
            let problem = "# is off the board, so it must fill a whole outer row or column";
            marks.push(GoShapeCell::read(symbol).ok_or_else(|| at_cell(x, y, problem))?);
        }
    }
    let edges = TouchedBoardEdges {
        left: columns.start > 0,
        right: columns.end < diagram[0].len(),
        top: rows.start > 0,
        bottom: rows.end < diagram.len(),
    };
    Ok(GoShape { width: columns.len() as u8, height: rows.len() as u8, edges, marks })
}

fn span(places: impl Iterator<Item = usize> + Clone) -> Option<std::ops::Range<usize>> {
    Some(places.clone().min()?..places.max()? + 1)
}

fn at_cell(x: usize, y: usize, problem: &str) -> String {
    format!("row {}, column {} of the shape: {problem}", y + 1, x + 1)
}
