//! An SGF file as a shape: the stones of its last position, within the region that it marks.

use moveweave_rules::go::{self, Area};
use moveweave_rules::{Color, Position};

use super::tree::{self, MainLine};
use super::{opens_sgf_game, point, read_game, without_blanks};
use crate::parse::ParseSettings;
use crate::parse::game_start::PropertyName;
use crate::parse::setup::Point;
use crate::skip::quoted;

/// Returns the board after the last move, and the marked area. The area is the rectangle around the view (`VW`), or else around the marks of the last
/// node that has any, or else the whole board.
pub fn marked_area(text: &[u8]) -> Result<(go::Board, Area), String> {
    let start = memchr::memchr_iter(b'(', text).find(|&at| opens_sgf_game(&text[at..]));
    let start = start.ok_or("the file has no game that starts with '(;'")?;
    let (game, _) = read_game(text, start, ParseSettings::default());
    let game = game.map_err(|refusal| refusal.detail)?;
    let position = Position::after(game.play());
    let board = position.go_board();

    let mut region = Region::default();
    tree::walk(text, start, &mut region);
    Ok((board.clone(), region.area(board.size())?))
}

/// The values that mark points, as the main line goes by.
#[derive(Default)]
struct Region<'a> {
    nodes: usize,
    view: Latest<'a>,
    marks: Latest<'a>,
}

/// The values of the last node that had any.
#[derive(Default)]
struct Latest<'a> {
    node: usize,
    values: Vec<&'a [u8]>,
}

impl<'a> Latest<'a> {
    fn add(&mut self, node: usize, value: &'a [u8]) {
        if std::mem::replace(&mut self.node, node) != node {
            self.values.clear();
        }
        self.values.push(value);
    }
}

impl<'a> MainLine<'a> for Region<'a> {
    fn plain_move(&mut self, _: Color, _: u8, _: u8, _: usize) {
        self.node();
    }

    fn node(&mut self) {
        self.nodes += 1;
    }

    fn value(&mut self, name: PropertyName, value: &'a [u8], _: usize) {
        match name.as_bytes() {
            b"VW" => self.view.add(self.nodes, value),
            b"SQ" | b"MA" | b"TR" | b"CR" | b"SL" => self.marks.add(self.nodes, value),
            _ => {}
        }
    }

    fn stray(&mut self, _: &'a [u8], _: usize) {}
}

impl Region<'_> {
    fn area(&self, size: u8) -> Result<Area, String> {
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
        Ok(Area { left, top, width, height })
    }
}

/// Each point, and the two corners of each rectangle such as `aa:gg`.
fn points_of(values: &[&[u8]], size: u8) -> Result<Vec<Point>, String> {
    let mut points = Vec::new();
    for value in values {
        let letters = without_blanks(value);
        for letters in letters.split(|&byte| byte == b':').filter(|letters| !letters.is_empty()) {
            let on_board = point(letters).filter(|&(x, y)| x.max(y) < size);
            points.push(
                on_board
                    .ok_or_else(|| format!("the mark {} is not on the board", quoted(value)))?,
            );
        }
    }
    Ok(points)
}
