//! The arrows and marks that notes draw on the board.

use moveweave_rules::chess::Square;
use moveweave_rules::go::{self, BoardSymmetry};
use moveweave_rules::notes::{CommentPart, Note, comment_parts};
use moveweave_rules::{Color, GameKind, named_enum};

use super::sgf_escapes::unescape;

named_enum! {
    /// What a mark on the board looks like.
    #[non_exhaustive]
    pub enum MarkShape {
        /// An arrow from one point to another.
        Arrow = "arrow",
        /// A line between two points.
        Line = "line",
        /// A circle, which is also how a marked chess square is drawn.
        Circle = "circle",
        /// A square.
        Square = "square",
        /// A triangle.
        Triangle = "triangle",
        /// A cross.
        Cross = "cross",
        /// A short text.
        Label = "label",
    }
}

/// An arrow or a mark that an annotator has drawn on the board.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct BoardMark {
    /// What the mark looks like.
    pub shape: MarkShape,
    /// The point of the mark, such as `f3` or `Q16`. An arrow or a line starts there.
    pub point: String,
    /// The point at which an arrow or a line ends.
    pub end: Option<String>,
    /// The colour of a mark in chess: `green`, `red`, `yellow` or `blue`.
    pub color: Option<&'static str>,
    /// The text of a label.
    pub text: Option<String>,
}

/// Returns the marks among some notes: PGN's `%cal` and `%csl`, or SGF's markup.
pub fn marks(notes: &[Note], kind: GameKind) -> Vec<BoardMark> {
    let mut marks = Vec::new();
    for note in notes {
        match (note, kind.size()) {
            (Note::Comment(text), None) => {
                for part in comment_parts(text) {
                    if let CommentPart::Command { name: "cal" | "csl", argument } = part {
                        marks.extend(argument.split(',').filter_map(|it| chess_mark(it.trim())));
                    }
                }
            }
            (Note::Property { name, values }, Some(size)) => {
                let Some(shape) = shape_of(name) else { continue };
                marks.extend(values.iter().filter_map(|it| go_marks(shape, it, size)).flatten());
            }
            _ => {}
        }
    }
    marks
}

/// Returns the points that the SGF notes `AB`, `AW` and `AE` set, each with its new stone.
pub fn setup_stones(notes: &[Note], kind: GameKind) -> Vec<(String, Option<Color>)> {
    let Some(size) = kind.size() else { return Vec::new() };
    let mut stones = Vec::new();
    for (name, values) in notes.iter().filter(|it| it.sets_up_stones()).flat_map(Note::as_property)
    {
        let color =
            [("AB", Color::Black), ("AW", Color::White)].into_iter().find(|it| it.0 == name);
        let points = values.iter().filter_map(|it| go_marks(MarkShape::Circle, it, size)).flatten();
        stones.extend(points.map(|mark| (mark.point, color.map(|it| it.1))));
    }
    stones
}

/// Parses a square or an arrow after the initial of its colour, as in `Rf7` and `Gg1f3`.
fn chess_mark(text: &str) -> Option<BoardMark> {
    let initial = text.get(..1)?.to_ascii_lowercase();
    let color = ["green", "red", "yellow", "blue"].into_iter().find(|it| it.starts_with(&initial));
    let square = |text: &str| Some(text.parse::<Square>().ok()?.to_string());
    let end = square(text.get(3..)?);
    let shape = if end.is_some() { MarkShape::Arrow } else { MarkShape::Circle };
    Some(BoardMark { shape, point: square(text.get(1..3)?)?, end, color, text: None })
}

fn shape_of(property: &str) -> Option<MarkShape> {
    Some(match property {
        "AR" => MarkShape::Arrow,
        "LN" => MarkShape::Line,
        "CR" => MarkShape::Circle,
        "SQ" => MarkShape::Square,
        "TR" => MarkShape::Triangle,
        "MA" => MarkShape::Cross,
        "LB" => MarkShape::Label,
        _ => return None,
    })
}

/// Returns whether a header of a Go game is a note on its start position.
pub fn is_root_note(property: &str) -> bool {
    property == "C" || shape_of(property).is_some()
}

/// Returns the marks of one SGF value, which are many if it is a rectangle such as `aa:cc`.
fn go_marks(shape: MarkShape, value: &str, size: u8) -> Option<Vec<BoardMark>> {
    let (first, second) = value.split_once(':').unwrap_or((value, value));
    let (x, y) = coordinates(first, size)?;
    let name = |(x, y)| go::move_text(go::point(x, y), size);
    let mark = |at| BoardMark { shape, point: name(at), end: None, color: None, text: None };

    Some(match shape {
        MarkShape::Label => {
            vec![BoardMark { text: Some(unescape(second.into()).into()), ..mark((x, y)) }]
        }
        MarkShape::Arrow | MarkShape::Line => {
            vec![BoardMark { end: Some(name(coordinates(second, size)?)), ..mark((x, y)) }]
        }
        _ => {
            let (right, bottom) = coordinates(second, size)?;
            (y..=bottom).flat_map(|y| (x..=right).map(move |x| (x, y))).map(mark).collect()
        }
    })
}

fn coordinates(letters: &str, size: u8) -> Option<(u8, u8)> {
    let [x, y] = letters.as_bytes().as_array()?.map(|letter| letter.wrapping_sub(b'a'));
    (x < size && y < size).then_some((x, y))
}

/// Returns the values of an SGF property that lists points, on a board that has been turned.
pub fn turned_values(name: &str, values: &[String], turn: BoardSymmetry, size: u8) -> Vec<String> {
    let image = |letters| {
        let (x, y) = coordinates(letters, size)?;
        go::coordinates(turn.apply(go::point(x, y), size))
    };
    let letters = |(x, y)| go::sgf_text(go::point(x, y));

    let turned = |value| {
        let Some((first, second)) = str::split_once(value, ':') else {
            return image(value).map(letters);
        };
        let (x, y) = image(first)?;
        let [start, end] = match name {
            "LB" => return Some(format!("{}:{second}", letters((x, y)))),
            "AR" | "LN" => [(x, y), image(second)?],
            // A rectangle is written from its top left corner.
            _ => image(second).map(|(u, v)| [(x.min(u), y.min(v)), (x.max(u), y.max(v))])?,
        };
        Some(format!("{}:{}", letters(start), letters(end)))
    };
    values.iter().map(|value| turned(value).unwrap_or_else(|| value.clone())).collect()
}
