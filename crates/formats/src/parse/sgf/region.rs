//! Reads a search pattern from an SGF file: the last position, and the region that the file marks.

use moveweave_rules::go::{self, BoardRectangle};
use moveweave_rules::{Color, Position};

use super::tree::{self, SgfVisitor};
use super::value::{point, without_blanks};
use super::{opens_sgf_game, read_game};
use crate::parse::game_start::SgfPropertyName;
use crate::parse::setup::RecordedPoint;
use crate::parse::types::ParseSettings;
use crate::skip::quoted;

/// Returns the board after the last move, and the marked area. The area is the rectangle around the
/// view (`VW`), or else around the marks of the last node that has any, or else the whole board.
pub fn marked_area(text: &[u8]) -> Result<(go::Board, BoardRectangle), String> {
    let start = memchr::memchr_iter(b'(', text).find(|&at| opens_sgf_game(&text[at..]));
    let start = start.ok_or("the file has no game that starts with '(;'")?;
    let (game, _) = read_game(text, start, ParseSettings::default());
    let game = game.map_err(|failure| failure.detail)?;
    let position = Position::after(game.play());
    let board = position.go_board();

    let mut region = SgfViewAndMarksVisitor::default();
    tree::walk(text, start, &mut region);
    Ok((board.clone(), region.area(board.size())?))
}

/// A visitor that collects the latest view and the latest marks on the main line.
#[derive(Default)]
struct SgfViewAndMarksVisitor<'a> {
    nodes: usize,
    view: LatestSgfPropertyValues<'a>,
    marks: LatestSgfPropertyValues<'a>,
}

#[derive(Default)]
struct LatestSgfPropertyValues<'a> {
    node: usize,
    values: Vec<&'a [u8]>,
}

impl<'a> LatestSgfPropertyValues<'a> {
    fn add(&mut self, node: usize, value: &'a [u8]) {
        if std::mem::replace(&mut self.node, node) != node {
            self.values.clear();
        }
        self.values.push(value);
    }
}

impl<'a> SgfVisitor<'a> for SgfViewAndMarksVisitor<'a> {
    fn plain_move(&mut self, _: Color, _: u8, _: u8, _: usize) {
        self.node();
    }

    fn node(&mut self) {
        self.nodes += 1;
    }

    fn value(&mut self, name: SgfPropertyName, value: &'a [u8], _: usize) {
        match name.as_bytes() {
            b"VW" => self.view.add(self.nodes, value),
            b"SQ" | b"MA" | b"TR" | b"CR" | b"SL" => self.marks.add(self.nodes, value),
            _ => {}
        }
    }
}

impl SgfViewAndMarksVisitor<'_> {
    fn area(&self, size: u8) -> Result<BoardRectangle, String> {
        let mut points = points_of(&self.view.values, size)?;
        if points.is_empty() {
            points = points_of(&self.marks.values, size)?;
        }
        if let [(x, y)] = points[..] {
            return Err(format!(
                "only {} is marked; mark two opposite corners of the region, or nothing for the \
                 whole board",
                go::move_text(go::point(x, y), size)
            ));
        }

        let columns = points.iter().map(|&(x, _)| x);
        let rows = points.iter().map(|&(_, y)| y);
        let left = columns.clone().min().unwrap_or(0);
        let top = rows.clone().min().unwrap_or(0);
        let width = columns.max().unwrap_or(size - 1) - left + 1;
        let height = rows.max().unwrap_or(size - 1) - top + 1;
        Ok(BoardRectangle { left, top, width, height })
    }
}

/// Returns each point in `values`, and the two corners of each rectangle such as `aa:gg`.
fn points_of(values: &[&[u8]], size: u8) -> Result<Vec<RecordedPoint>, String> {
    let mut points = Vec::new();
    for value in values {
        let letters = without_blanks(value);
        for letters in letters.split(|&byte| byte == b':').filter(|letters| !letters.is_empty()) {
            let off_board = || format!("the mark {} is not on the board", quoted(value));
            points.push(point(letters).filter(|&(x, y)| x.max(y) < size).ok_or_else(off_board)?);
        }
    }
    Ok(points)
}
