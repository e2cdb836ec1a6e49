//! Parses and cuts whole texts of SGF or PGN. Joined files may mix games of the two formats, so
//! this module switches between the two parsers, which know nothing of each other.

use super::game_start::{next_pgn_event, next_sgf_game, opens_pgn_event};
use super::scan::gap_end;
use super::types::{ParseSettings, ParsedGame, RecordNotation, RecordSpan, SpannedGame};
use super::{pgn, sgf};

/// Parses the games of an SGF text, and any PGN games between them.
pub fn parse_sgf(text: &[u8], is_cut_off: bool, settings: ParseSettings) -> Vec<SpannedGame> {
    let mut games = Vec::new();
    let mut from = 0;
    loop {
        let next = next_sgf_game(text, from);

        let before_next = &text[..next.unwrap_or(text.len())];
        if let Some(chess) = next_pgn_event(before_next, from) {
            let is_cut_off = is_cut_off && next.is_none();
            games.extend(parse_pgn(before_next, chess, is_cut_off, settings));
        }

        let Some(start) = next else { return games };
        let (game, end) = sgf::read_game(text, start, settings);
        games.push((game, RecordSpan::of(start..end, RecordNotation::Sgf)));
        from = end;
    }
}

/// Parses the games of a PGN text from the offset `from` on, and any SGF games between them.
pub fn parse_pgn(
    text: &[u8],
    from: usize,
    is_cut_off: bool,
    settings: ParseSettings,
) -> impl Iterator<Item = SpannedGame> {
    let mut reader = pgn::PgnReader::new(text, is_cut_off, settings);
    reader.at = from;
    std::iter::from_fn(move || {
        let start = reader.find_game()?;
        let notation = if text[start] == b'(' { RecordNotation::Sgf } else { RecordNotation::Pgn };
        let game = read_either(text, &mut reader, settings);
        Some((game, RecordSpan::of(start..reader.at, notation)))
    })
}

/// Reads the PGN or SGF game that `reader` has found in `text`, and advances `reader` past it.
#[inline]
fn read_either(
    text: &[u8],
    reader: &mut pgn::PgnReader<'_>,
    settings: ParseSettings,
) -> ParsedGame {
    if text[reader.at] != b'(' {
        return reader.read_game();
    }
    let (game, end) = sgf::read_game(text, reader.at, settings);
    reader.at = end;
    game
}

/// Returns a late offset between games, at most `limit`, at which an SGF text can be cut.
pub fn cut_sgf(text: &[u8], limit: usize) -> Option<usize> {
    let mut last_start = 0;
    let mut last_end = 0;
    while let Some(start) = next_sgf_game(text, last_end).filter(|&start| start <= limit) {
        last_start = start;
        last_end = sgf::skip_game(text, start);
    }
    if last_start > 0 {
        return Some(last_start);
    }

    let Some(first_chess) = next_pgn_event(text, last_end).filter(|&start| start <= limit) else {
        return gap_end(text, last_end, limit);
    };

    // The text after the cut is parsed as SGF again, where only an `Event` tag reveals a PGN game.
    let cut = cut_pgn(&text[first_chess..], limit - first_chess)
        .map(|cut| first_chess + cut)
        .filter(|&cut| opens_pgn_event(&text[cut..]))
        .unwrap_or(first_chess);
    (cut > 0).then_some(cut)
}

/// Returns a late offset between games, at most `limit`, at which a PGN text can be cut.
pub fn cut_pgn(text: &[u8], limit: usize) -> Option<usize> {
    if let Some(start) = pgn::last_clear_game_start(text, limit) {
        return Some(start);
    }

    let settings = ParseSettings::default();
    let mut reader = pgn::PgnReader::new(text, false, settings);
    let mut last_start = 0;
    let mut last_end = 0;
    while let Some(start) = reader.find_game().filter(|&start| start <= limit) {
        // Only reading a game shows where it ends.
        let _ = read_either(text, &mut reader, settings);
        last_start = start;
        last_end = reader.at;
    }
    if last_start > 0 {
        return Some(last_start);
    }

    // A cut inside a comment between games would make the comment's text look like games.
    let comment = memchr::memchr(b'{', &text[last_end..]).map(|at| last_end + at);
    gap_end(text, last_end, comment.unwrap_or(limit).min(limit))
}
