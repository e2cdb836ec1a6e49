//! Parses a table cell that holds the moves of a Go or chess game.

use std::borrow::Cow;

use moveweave_rules::go::{self, HandicapConvention};
use moveweave_rules::{Color, Game};

use crate::parse::go_record::{UnvalidatedGoGame, go_point};
use crate::parse::types::{ParseSettings, ParsedGame};
use crate::parse::{mixed, pgn, sgf};
use crate::skip::quoted;
use crate::{ParseFailure, header};

/// The starting position of a Go game, as the columns of a table row describe it.
pub struct GoStartPosition<'a> {
    pub size: u8,
    pub handicap: u32,
    /// The cells that list the setup stones, indexed by [`Color`].
    pub stones: [&'a str; 2],
    pub first_player: Option<Color>,
}

/// Removes from a cell the list punctuation that Python, DuckDB, PostgreSQL or a person writes.
pub fn without_list_syntax(cell: &str) -> Cow<'_, str> {
    let is_list = match cell.as_bytes() {
        [b'[', .., b']'] => !pgn::opens_tag(cell.as_bytes(), 0),
        [b'(', b'\'' | b'"', .., b')'] => true,
        [b'{', .., b'}'] => !cell.contains(' '),
        _ => false,
    };
    if is_list {
        return cell[1..cell.len() - 1].replace(['\'', '"', ','], " ").trim().to_string().into();
    }
    // In PGN a semicolon would make a comment of all the other moves.
    if cell.contains(';') && !cell.contains(['[', '{', '}', '\n']) {
        return cell.replace(';', " ").into();
    }
    cell.into()
}

/// Returns whether a cell holds Go moves: SGF nodes, or points that are not all chess squares.
pub fn looks_like_go(cell: &str) -> bool {
    let is_point = |word: &str| go::parse_move(word, go::MAX_SIZE).is_some();
    let is_square = |word: &str| matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8']);
    is_sgf_nodes(cell)
        || words(cell).next().is_some_and(is_point)
            && words(cell).take(10).all(is_point)
            && !words(cell).all(is_square)
}

fn is_sgf_nodes(cell: &str) -> bool {
    let in_node = cell
        .strip_prefix(';')
        .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_uppercase()));
    in_node.is_some_and(|rest| rest.starts_with(['[', '(', ';']))
        || matches!(cell.as_bytes(), [b'B' | b'W', b'[', ..])
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    cell.split(|c: char| c.is_whitespace() || ",.".contains(c)).filter(move |word| !is_number(word))
}

/// Parses a cell that holds a whole PGN or SGF record with headers. Returns `None` for other cells.
pub fn whole_record(cell: &str, settings: ParseSettings) -> Option<ParsedGame> {
    let text = cell.as_bytes();
    let mut records: Vec<_> = if pgn::opens_tag(text, 0) {
        mixed::parse_pgn(text, 0, false, settings).take(2).collect()
    } else if text.starts_with(b"(;") {
        mixed::parse_sgf(text, false, settings)
    } else {
        return None;
    };
    let only = records.pop().filter(|_| records.is_empty()).map(|(game, _)| game);
    Some(only.unwrap_or_else(|| Err(ParseFailure::malformed(0, "the cell is not one game"))))
}

pub fn chess_game(cell: &str, result: &str, start: Game, settings: ParseSettings) -> ParsedGame {
    let game = pgn::game_from_movetext(cell.as_bytes(), result, start, settings)?;
    // The PGN parser skips numbers and signs, but a cell with nothing else is not a game.
    let is_annotation = cell.is_empty()
        || game.identity.annotation.has_notes() && cell.starts_with(['{', ';', '$'])
        || header::chess_result(cell.as_bytes()).is_some();
    if game.moves.is_empty() && !is_annotation && cell != "0-0" {
        return Err(not_moves(cell));
    }
    Ok(game)
}

pub fn go_game(cell: &str, start: &GoStartPosition<'_>, settings: ParseSettings) -> ParsedGame {
    let size = start.size;
    let mut record = UnvalidatedGoGame::new(0, HandicapConvention::Japanese);
    record.size = size.into();
    record.declared_handicap = start.handicap;
    for (&color, stones) in Color::ALL.iter().zip(start.stones) {
        for word in words(&without_list_syntax(stones)) {
            let stone = go_point(word, size)?
                .ok_or_else(|| ParseFailure::malformed(0, "a pass cannot be a setup stone"))?;
            record.setup.place(stone, color);
        }
    }
    record.to_play = start.first_player;
    if is_sgf_nodes(cell) {
        return sgf::game_from_nodes(cell, record, settings);
    }

    let has_stones = |color| record.setup.stones(color).next().is_some();
    let is_handicap = start.handicap >= 2 || has_stones(Color::Black) && !has_stones(Color::White);
    let usual_first = if is_handicap { Color::White } else { Color::Black };
    record.add_moves(words(cell), start.first_player.unwrap_or(usual_first))?;
    if record.moves.is_empty() && !cell.is_empty() {
        return Err(not_moves(cell));
    }
    record.check()
}

fn not_moves(cell: &str) -> ParseFailure {
    ParseFailure::malformed(0, format!("{} holds no move", quoted(cell.as_bytes())))
}
