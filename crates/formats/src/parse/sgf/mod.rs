//! Parses SGF, from `FF[1]` to `FF[4]`, and checks each game's main line.

mod headers;
pub mod lines;
mod region;
mod source_text;
mod tree;
mod tree_builder;
mod value;

pub use region::marked_area;

use moveweave_rules::go::HandicapConvention;
use moveweave_rules::notes::GameTree;
use moveweave_rules::{AnnotationLevel, Color, GameMoves};

use self::headers::SgfHeaders;
use self::tree::SgfVisitor;
use self::tree_builder::HeadersInTags;
use self::value::{point, without_blanks};
use super::game_start::{SgfPropertyName, opens_bare_sgf_game, opens_sgf_game, opens_sgf_root};
use super::go_record::{UnvalidatedGoGame, UnvalidatedGoMove, color_of_letter};
use super::scan::{line_end, parse_number};
use super::setup::RecordedPoint;
use super::types::{ParseSettings, ParsedGame};
use crate::charset::TextDecoder;
use crate::limits::{MAX_MOVES, MAX_TAGS};
use crate::notes::LATE_HEADERS;
use crate::skip::quoted;
use crate::{Charset, ParseFailure, SkipReason, notes};

pub use self::source_text::source_text;

pub fn starts_file(text: &[u8], is_first_line: bool) -> bool {
    let line = &text[..line_end(text, 0).min(200)];
    let has_root = || memchr::memchr_iter(b'(', line).any(|at| opens_sgf_root(&line[at..]));
    opens_sgf_game(text) || opens_bare_sgf_game(text, 0) || is_first_line && has_root()
}

/// Parses the game at `start`. Returns it with the offset at which to look for the next game.
pub fn read_game(text: &[u8], start: usize, settings: ParseSettings) -> (ParsedGame, usize) {
    let mut reader = SgfGameReader::new(start, (text.len() - start).min(3000));
    let walked = tree::walk(text, start, &mut reader);
    if !walked.main_line_is_whole {
        reader.failure = Some(ParseFailure::cut_off(walked.end - 1));
    }
    (reader.finish(&text[start..walked.end], settings), walked.end)
}

/// Plays SGF nodes such as `;B[pd];W[dp]` from the start that `record` describes, without headers.
pub fn game_from_nodes(
    nodes: &str,
    record: UnvalidatedGoGame,
    settings: ParseSettings,
) -> ParsedGame {
    let text = format!("(;{nodes})");
    let mut reader = SgfGameReader { record, ..SgfGameReader::new(0, 0) };
    if !tree::walk(text.as_bytes(), 0, &mut reader).main_line_is_whole {
        return Err(ParseFailure::cut_off(0));
    }

    let mut game = reader.check()?;
    if settings.keeps_notes && game.identity.annotation.has_notes() {
        game.notes = notes::of_tree(&tree_of_nodes(nodes, game.play())?, game.play());
    }
    Ok(game)
}

/// Parses the SGF nodes of a game into a tree. `play` has the checked moves of their main line.
pub fn tree_of_nodes(nodes: &str, play: GameMoves<'_>) -> Result<GameTree, ParseFailure> {
    let decoder = TextDecoder::new(&[], Some(Charset::UTF8));
    tree_builder::build(format!("(;{nodes})").as_bytes(), play, &decoder, HeadersInTags::No)
}

/// Skips the game at `start`, and returns the offset at which to look for the next game.
pub fn skip_game(text: &[u8], start: usize) -> usize {
    tree::walk(text, start, &mut ()).end
}

/// A visitor that collects the setup, moves and headers of one SGF game from its main line.
struct SgfGameReader<'a> {
    record: UnvalidatedGoGame,
    headers: SgfHeaders<'a>,
    /// The ply, colour and offset of each value that ends like a move, and so may lack its `]`.
    move_like_values: Vec<(usize, Color, usize)>,
    /// Whether any move is `tt`, which means a pass on boards of up to 19 lines.
    has_tt_move: bool,
    annotation: AnnotationLevel,
    /// Whether the game has a variation, or a property that is not certain to be a header.
    may_have_notes_on_moves: bool,
    /// Whether a node after the root has a value before its move, which may be a note on that move.
    has_value_in_node: bool,
    /// The number of nodes so far, not counting plain moves.
    nodes: usize,
    failure: Option<ParseFailure>,
}

impl<'a> SgfVisitor<'a> for SgfGameReader<'a> {
    #[inline]
    fn plain_move(&mut self, color: Color, x: u8, y: u8, offset: usize) {
        self.push_move(color, Some((x, y)), offset);
    }

    fn variation(&mut self) {
        self.annotation = AnnotationLevel::Written;
        self.may_have_notes_on_moves = true;
    }

    fn node(&mut self) {
        self.nodes += 1;
        self.has_value_in_node = false;
    }

    fn value(&mut self, name: SgfPropertyName, value: &'a [u8], offset: usize) {
        let follows_a_move = !self.record.moves.is_empty();
        let level = annotation_of(name, value, follows_a_move);
        self.annotation = self.annotation.max(level);
        let is_move = matches!(name.as_bytes(), b"B" | b"W");
        if follows_a_move && level.has_notes()
            || is_move && !follows_a_move && self.has_value_in_node
        {
            self.annotation = self.annotation.max(AnnotationLevel::Automatic);
            self.may_have_notes_on_moves = true;
        }
        self.has_value_in_node = self.nodes > 1;

        if let [.., b';', color @ (b'B' | b'W'), b'[', _, _] = value {
            self.move_like_values.push((self.record.moves.len(), color_of_letter(*color), offset));
        }
        match name.as_bytes() {
            b"B" => self.written_move(Color::Black, value, offset),
            b"W" => self.written_move(Color::White, value, offset),
            b"AB" => self.setup(Some(Color::Black), value, offset),
            b"AW" => self.setup(Some(Color::White), value, offset),
            b"AE" => self.setup(None, value, offset),
            b"" if matches!(value, [b'a'..=b'y', b'a'..=b'y']) => {
                let problem = format!("the point {} belongs to no property", quoted(value));
                self.refuse(ParseFailure::malformed(offset, problem));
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

    fn stray_text(&mut self, text: &'a [u8], offset: usize) {
        // Ignoring any of the following texts would lose a move, or take one from a comment.
        let problem = match text {
            [b'B' | b'W'] | [b'B' | b'W', b'a'..=b'y', b'a'..=b'y'] => {
                "is a move without its value"
            }
            b"]" => "has no opening bracket",
            b")" => "ends the game, but moves follow it",
            _ => return,
        };
        self.refuse(ParseFailure::malformed(offset, format!("{} {problem}", quoted(text))));
    }
}

impl<'a> SgfGameReader<'a> {
    fn new(offset: usize, likely_bytes: usize) -> Self {
        let mut record = UnvalidatedGoGame::new(offset, HandicapConvention::Japanese);
        record.moves.reserve(likely_bytes / 6);
        Self {
            record,
            headers: SgfHeaders::new(),
            move_like_values: Vec::new(),
            has_tt_move: false,
            annotation: AnnotationLevel::None,
            may_have_notes_on_moves: false,
            has_value_in_node: false,
            nodes: 0,
            failure: None,
        }
    }

    #[cold]
    fn refuse(&mut self, failure: ParseFailure) {
        self.failure.get_or_insert(failure);
    }

    #[inline]
    fn push_move(&mut self, color: Color, point: Option<RecordedPoint>, offset: usize) {
        self.has_tt_move |= point == Some((19, 19));
        // Just enough moves are kept for validation to find that the game is too long.
        if self.record.moves.len() <= 2 * MAX_MOVES {
            self.record.moves.push(UnvalidatedGoMove { color, point, offset });
        }
    }

    fn written_move(&mut self, color: Color, value: &[u8], offset: usize) {
        let letters = without_blanks(value);
        match point(&letters) {
            None if !letters.is_empty() && !letters.eq_ignore_ascii_case(b"pass") => {
                self.refuse(not_a_point(value, offset).after(self.record.moves.len()));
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
            let detail = "stones are added or removed during the game";
            let failure = ParseFailure::new(SkipReason::MidGameSetup, offset, detail);
            return self.refuse(failure.after(self.record.moves.len()));
        }
        let mut corners = letters.splitn(2, |&byte| byte == b':').map(point);
        let first = corners.next().flatten();
        let Some((corner, opposite)) = first.zip(corners.next().unwrap_or(first)) else {
            return self.refuse(not_a_point(value, offset));
        };
        self.record.setup.fill(corner, opposite, stone);
    }

    fn size(&self) -> Result<u32, ParseFailure> {
        let Some(value) = self.headers.raw(b"SZ") else { return Ok(19) };
        let sides: Option<Vec<u32>> =
            value.split(|byte| b":xX*".contains(byte)).map(parse_number).collect();
        let (reason, detail) = match sides.as_deref() {
            Some(&[side]) => return Ok(side),
            Some(&[columns, rows]) if columns == rows => return Ok(rows),
            Some(&[_, _]) => {
                (SkipReason::Variant, format!("the board {} is not square", quoted(value)))
            }
            _ => (SkipReason::Malformed, format!("{} is not a board size", quoted(value))),
        };
        Err(ParseFailure::new(reason, self.record.offset, detail))
    }

    fn finish(mut self, text: &[u8], settings: ParseSettings) -> ParsedGame {
        let is_go = |game: &[u8]| parse_number(game) == Some(1) || game.eq_ignore_ascii_case(b"go");
        if let Some(game) = self.headers.raw(b"GM").filter(|game| !is_go(game)) {
            let detail = format!("GM is {}, and Go is 1", quoted(game));
            return Err(ParseFailure::new(SkipReason::NotGo, self.record.offset, detail));
        }
        self.record.size =
            self.size().map_err(|bad_size| self.failure.take().unwrap_or(bad_size))?;
        self.record.declared_handicap = self.headers.handicap();
        self.record.convention = self.headers.handicap_convention();
        self.record.to_play = self.headers.to_play();
        let mut game = self.check()?;
        self.headers.fill_fields(&mut game, text, settings);

        // Most games have no notes, or only a comment that is among their tags.
        if settings.keeps_notes && self.may_have_notes_on_moves {
            let decoder = self.headers.decoders(text, settings).notes;
            let tree = tree_builder::build(text, game.play(), &decoder, HeadersInTags::Yes);
            let tree = tree.map_err(|it| ParseFailure { offset: self.record.offset, ..it })?;
            game.notes = notes::of_tree(&tree, game.play());
        }
        Ok(game)
    }

    fn check(&mut self) -> ParsedGame {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        // A value that ends like a move has lost its `]` if that move is missing from the game.
        let is_missed = |&&(played, color, _): &&(usize, Color, usize)| {
            self.record.moves.get(played).is_some_and(|next| next.color != color)
                && self.record.moves[..played].last().is_none_or(|last| last.color != color)
        };
        if let Some(&(played, _, offset)) = self.move_like_values.iter().find(is_missed) {
            let problem = "a value is not closed, so it runs into the next move";
            return Err(ParseFailure::malformed(offset, problem).after(played));
        }
        if self.headers.handicap() == 1 {
            self.play_lone_stone();
        }
        if self.has_tt_move && self.record.size <= 19 {
            for mv in self.record.moves.iter_mut().filter(|mv| mv.point == Some((19, 19))) {
                mv.point = None;
            }
        }
        let mut game = self.record.check()?;
        game.identity.annotation = self.annotation;
        Ok(game)
    }

    /// Turns a lone handicap stone into Black's first move. OGS wrote games without komi that way.
    fn play_lone_stone(&mut self) {
        let record = &mut self.record;
        let black: Vec<RecordedPoint> = record.setup.stones(Color::Black).take(2).collect();
        let has_white_stones = record.setup.stones(Color::White).next().is_some();
        let white_follows = record.moves.first().is_none_or(|mv| mv.color == Color::White);
        if let [stone] = black[..]
            && !has_white_stones
            && white_follows
        {
            record.setup.fill(stone, stone, None);
            let first = UnvalidatedGoMove {
                color: Color::Black,
                point: Some(stone),
                offset: record.offset,
            };
            record.moves.insert(0, first);
        }
    }
}

fn not_a_point(value: &[u8], offset: usize) -> ParseFailure {
    ParseFailure::malformed(offset, format!("{} is not a point", quoted(value)))
}

/// Returns the level of annotation that a property of the main line amounts to.
fn annotation_of(name: SgfPropertyName, value: &[u8], follows_a_move: bool) -> AnnotationLevel {
    match name.as_bytes() {
        b"B" | b"W" => AnnotationLevel::None,
        b"C" | b"GC" | b"N" if value.trim_ascii().is_empty() => AnnotationLevel::None,
        b"C" | b"GC" | b"LB" | b"TR" | b"SQ" | b"CR" | b"MA" | b"AR" | b"LN" => {
            AnnotationLevel::Written
        }
        name if !follows_a_move || LATE_HEADERS.contains(&name) => AnnotationLevel::None,
        b"N" | b"BM" | b"TE" | b"DO" | b"IT" | b"GB" | b"GW" | b"HO" => AnnotationLevel::Written,
        _ => AnnotationLevel::Automatic,
    }
}
