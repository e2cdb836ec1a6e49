//! SGF, FF[1] to FF[4]: what the properties of a main line mean.

mod headers;
mod lines;
mod own_text;
mod region;
mod tree;
mod value;

pub use region::marked_area;

use moveweave_rules::go::HandicapCustom;
use moveweave_rules::{AnnotationLevel, Color};

use self::headers::Headers;
pub use self::lines::{parse as parse_lines, starts_file as starts_file_of_lines};
pub use self::own_text::own_text;
use self::tree::MainLine;
use super::game_start::{PropertyName, opens_bare_sgf_game, opens_sgf_game, opens_sgf_root};
use super::go_record::{GoRecord, RecordedMove};
use super::setup::Point;
use super::{ParseSettings, Parsed, number};
use crate::limits::{MAX_MOVES, MAX_TAGS};
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason};

/// Game information, which some programs put after the first move.
const LATE_HEADERS: [&[u8]; 9] = [b"RE", b"PB", b"PW", b"BR", b"WR", b"DT", b"KM", b"EV", b"HA"];

pub fn starts_file(text: &[u8], is_first_line: bool) -> bool {
    let line = &text[..super::line_end(text, 0).min(200)];
    let has_root = || memchr::memchr_iter(b'(', line).any(|at| opens_sgf_root(&line[at..]));
    opens_sgf_game(text) || opens_bare_sgf_game(text, 0) || is_first_line && has_root()
}

/// The game that opens at `start`, and where to look for the next.
pub fn read_game(text: &[u8], start: usize, settings: ParseSettings) -> (Parsed, usize) {
    let mut reading = Reading::new(start, (text.len() - start).min(3000));
    let walked = tree::walk(text, start, &mut reading);
    if !walked.main_line_is_whole {
        reading.refusal = Some(ParseFailure::cut_off(walked.end - 1));
    }
    (reading.finish(&text[start..walked.end], settings), walked.end)
}

/// Plays nodes such as `;B[pd];W[dp]` from the start that `record` describes. It reads no headers.
pub fn game_from_nodes(nodes: &str, record: GoRecord) -> Parsed {
    let text = format!("(;{nodes})");
    let mut reading = Reading { record, ..Reading::new(0, 0) };
    if !tree::walk(text.as_bytes(), 0, &mut reading).main_line_is_whole {
        return Err(ParseFailure::cut_off(0));
    }
    reading.check()
}

/// Where to look for the next game after the one that opens at `start`.
pub fn skip_game(text: &[u8], start: usize) -> usize {
    tree::walk(text, start, &mut ()).end
}

/// One game while its main line is read.
struct Reading<'a> {
    record: GoRecord,
    headers: Headers<'a>,
    /// Values that end like a move: after how many moves, whose move, and where.
    swallowed: Vec<(usize, Color, usize)>,
    /// Whether a move is `tt`, which on a board without that point is a pass.
    has_far_corner: bool,
    annotation: AnnotationLevel,
    refusal: Option<ParseFailure>,
}

impl<'a> MainLine<'a> for Reading<'a> {
    #[inline]
    fn plain_move(&mut self, color: Color, x: u8, y: u8, offset: usize) {
        self.push_move(color, Some((x, y)), offset);
    }

    fn variation(&mut self) {
        self.annotation = AnnotationLevel::Written;
    }

    fn value(&mut self, name: PropertyName, value: &'a [u8], offset: usize) {
        self.annotation =
            self.annotation.max(annotation_of(name, value, !self.record.moves.is_empty()));
        if let [.., b';', color @ (b'B' | b'W'), b'[', _, _] = value {
            self.swallowed.push((
                self.record.moves.len(),
                if *color == b'B' { Color::Black } else { Color::White },
                offset,
            ));
        }
        match name.as_bytes() {
            b"B" => self.written_move(Color::Black, value, offset),
            b"W" => self.written_move(Color::White, value, offset),
            b"AB" => self.setup(Some(Color::Black), value, offset),
            b"AW" => self.setup(Some(Color::White), value, offset),
            b"AE" => self.setup(None, value, offset),
            b"" if matches!(value, [b'a'..=b'y', b'a'..=b'y']) => {
                self.refuse(ParseFailure::malformed(
                    offset,
                    format!("the point {} belongs to no property", quoted(value)),
                ));
            }
            b"" => {}
            other if self.record.moves.is_empty() || LATE_HEADERS.contains(&other) => {
                let had_room = self.headers.push(name, value);
                if !had_room {
                    self.refuse(ParseFailure::too_many(offset, MAX_TAGS, "headers"));
                }
            }
            _ => {}
        }
    }

    fn stray(&mut self, text: &'a [u8], offset: usize) {
        // To go on after any of these would lose a move, or take one from a comment.
        let problem = match text {
            [b'B' | b'W'] | [b'B' | b'W', b'a'..=b'y', b'a'..=b'y'] => {
                "is a move without its value"
            }
            b"]" => "closes nothing",
            b")" => "ends the game, but moves follow it",
            _ => return,
        };
        self.refuse(ParseFailure::malformed(offset, format!("{} {problem}", quoted(text))));
    }
}

impl<'a> Reading<'a> {
    fn new(offset: usize, likely_bytes: usize) -> Self {
        let mut record = GoRecord::new(offset, HandicapCustom::Japanese);
        record.moves.reserve(likely_bytes / 6);
        Self {
            record,
            headers: Headers::new(),
            swallowed: Vec::new(),
            has_far_corner: false,
            annotation: AnnotationLevel::None,
            refusal: None,
        }
    }

    #[cold]
    fn refuse(&mut self, refusal: ParseFailure) {
        self.refusal.get_or_insert(refusal);
    }

    #[inline]
    fn push_move(&mut self, color: Color, point: Option<Point>, offset: usize) {
        self.has_far_corner |= point == Some((19, 19));
        // Enough are kept for the check to find the game too long.
        if self.record.moves.len() <= 2 * MAX_MOVES {
            self.record.moves.push(RecordedMove { color, point, offset });
        }
    }

    fn written_move(&mut self, color: Color, value: &[u8], offset: usize) {
        let letters = without_blanks(value);
        match point(&letters) {
            None if !letters.is_empty() && !letters.eq_ignore_ascii_case(b"pass") => {
                let refusal =
                    ParseFailure::malformed(offset, format!("{} is not a point", quoted(value)));
                self.refuse(refusal.after(self.record.moves.len()));
            }
            point => self.push_move(color, point, offset),
        }
    }

    fn setup(&mut self, stone: Option<Color>, value: &[u8], offset: usize) {
        let letters = without_blanks(value);
        if letters.is_empty() {
            return;
        }
        if !self.record.moves.is_empty() {
            let refusal = ParseFailure::new(
                SkipReason::MidGameSetup,
                offset,
                "stones are added or removed during the game",
            );
            return self.refuse(refusal.after(self.record.moves.len()));
        }
        let mut corners = letters.splitn(2, |&byte| byte == b':').map(point);
        let first = corners.next().flatten();
        let Some((corner, opposite)) = first.zip(corners.next().unwrap_or(first)) else {
            return self.refuse(ParseFailure::malformed(
                offset,
                format!("{} is not a point", quoted(value)),
            ));
        };
        self.record.setup.fill(corner, opposite, stone);
    }

    fn size(&self) -> Result<u32, ParseFailure> {
        let Some(value) = self.headers.raw(b"SZ") else { return Ok(19) };
        let sides: Option<Vec<u32>> =
            value.split(|byte| b":xX*".contains(byte)).map(number).collect();
        match sides.as_deref() {
            Some(&[side]) => Ok(side),
            Some(&[columns, rows]) if columns == rows => Ok(rows),
            Some(&[_, _]) => Err(ParseFailure::new(
                SkipReason::Variant,
                self.record.offset,
                format!("the board {} is not square", quoted(value)),
            )),
            _ => Err(ParseFailure::malformed(
                self.record.offset,
                format!("{} is not a board size", quoted(value)),
            )),
        }
    }

    fn finish(mut self, text: &[u8], settings: ParseSettings) -> Parsed {
        if let Some(game) = self
            .headers
            .raw(b"GM")
            .filter(|game| number(game) != Some(1) && !game.eq_ignore_ascii_case(b"go"))
        {
            return Err(ParseFailure::new(
                SkipReason::NotGo,
                self.record.offset,
                format!("GM is {}, and Go is 1", quoted(game)),
            ));
        }
        self.record.size =
            self.size().map_err(|bad_size| self.refusal.take().unwrap_or(bad_size))?;
        self.record.declared_handicap = self.headers.handicap();
        self.record.custom = self.headers.handicap_custom();
        self.record.to_play = self.headers.to_play();
        let mut game = self.check()?;
        self.headers.describe(&mut game, text, settings);
        Ok(game)
    }

    fn check(&mut self) -> Parsed {
        if let Some(refusal) = self.refusal.take() {
            return Err(refusal);
        }
        // Such a value has lost its own bracket if the other side moves next.
        let is_missed = |&&(played, color, _): &&(usize, Color, usize)| {
            self.record.moves.get(played).is_some_and(|next| next.color != color)
                && self.record.moves[..played].last().is_none_or(|last| last.color != color)
        };
        if let Some(&(played, _, offset)) = self.swallowed.iter().find(is_missed) {
            return Err(ParseFailure::malformed(
                offset,
                "a value is not closed, and takes in the next move",
            )
            .after(played));
        }
        if self.headers.handicap() == 1 {
            self.play_lone_stone();
        }
        if self.has_far_corner && self.record.size <= 19 {
            for mv in self.record.moves.iter_mut().filter(|mv| mv.point == Some((19, 19))) {
                mv.point = None;
            }
        }
        let mut game = self.record.check()?;
        game.identity.annotation = self.annotation;
        Ok(game)
    }

    /// OGS wrote the first move of a game without komi as one handicap stone.
    fn play_lone_stone(&mut self) {
        let record = &mut self.record;
        let black: Vec<Point> = record.setup.stones(Color::Black).take(2).collect();
        let has_white_stones = record.setup.stones(Color::White).next().is_some();
        let white_follows = record.moves.first().is_none_or(|mv| mv.color == Color::White);
        if let [stone] = black[..]
            && !has_white_stones
            && white_follows
        {
            record.setup.fill(stone, stone, None);
            let first =
                RecordedMove { color: Color::Black, point: Some(stone), offset: record.offset };
            record.moves.insert(0, first);
        }
    }
}

/// Says what kind of note a property of the main line is, if it is one.
fn annotation_of(name: PropertyName, value: &[u8], follows_a_move: bool) -> AnnotationLevel {
    match name.as_bytes() {
        b"B" | b"W" | b"" => AnnotationLevel::None,
        b"C" | b"GC" | b"N" if value.trim_ascii().is_empty() => AnnotationLevel::None,
        b"C" | b"GC" | b"LB" | b"TR" | b"SQ" | b"CR" | b"MA" | b"AR" | b"LN" => {
            AnnotationLevel::Written
        }
        name if !follows_a_move || LATE_HEADERS.contains(&name) => AnnotationLevel::None,
        b"N" | b"BM" | b"TE" | b"DO" | b"IT" | b"GB" | b"GW" | b"HO" => AnnotationLevel::Written,
        _ => AnnotationLevel::Automatic,
    }
}

/// Mail programs wrap lines anywhere, even inside a point.
fn without_blanks(value: &[u8]) -> Vec<u8> {
    value.iter().copied().filter(|&byte| !super::is_blank(byte)).collect()
}

/// Capitals are the lines after the 26th.
fn point(letters: &[u8]) -> Option<Point> {
    let line = |letter: u8| match letter {
        b'a'..=b'z' => Some(letter - b'a'),
        b'A'..=b'Z' => Some(letter - b'A' + 26),
        _ => None,
    };
    let &[x, y] = letters else { return None };
    line(x).zip(line(y))
}
