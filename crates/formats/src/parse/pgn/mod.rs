//! PGN as the standard's import format allows it, and as programs and people write it.

mod boundary;
mod headers;
mod movetext;
mod own_text;
mod plain_lines;
mod standard;
mod tag;
mod word;

use moveweave_rules::chess::{Board, San};
use moveweave_rules::{AnnotationLevel, Game, GameKind};

pub use self::boundary::{closing_brace_ahead, last_plain_start};
use self::headers::Headers;
pub use self::headers::{Known, check_rules, read_fields};
use self::movetext::{Ending, Movetext};
pub use self::own_text::{end_of_afterword, own_text};
use self::plain_lines::{LineLayout, PlainLines};
pub use self::tag::opens as opens_tag;
use super::game_start::opens_sgf_with_header;
use super::{ParseSettings, Parsed, line_end, skip_blanks};
use crate::limits::MAX_TAGS;
use crate::{ParseFailure, header};

pub fn starts_file(text: &[u8], is_first_line: bool) -> bool {
    if text.starts_with(b"[") {
        let Some(tag) = tag::read(text, 0) else { return false };
        let is_known = Known::named(&text[tag.name.clone()]).is_some();
        let is_quoted = tag::opens(text, 0);
        return is_quoted
            && (is_known || is_first_line && text[tag.name.start].is_ascii_uppercase())
            || is_first_line && is_known && !tag.value.is_empty()
            || is_quoted && opens_game_with_moves(&text[..text.len().min(1000)]);
    }
    // Without tags it takes legal moves to tell a game from prose.
    let head = &text[..text.len().min(400)];
    if !looks_like_moves(head) {
        return false;
    }
    let mut movetext = Movetext::new(head, 0, false, None);
    movetext.read();
    movetext.moves.len() >= 2
        || is_first_line && movetext.refusal.is_none() && !movetext.moves.is_empty()
}

/// Whether the tag that `text` starts with opens a game that has moves.
fn opens_game_with_moves(text: &[u8]) -> bool {
    let mut reader = Reader::new(text, false, ParseSettings::default());
    reader.read_game().is_ok_and(|game| !game.moves.is_empty())
}

/// Whether a line outside any game starts one, with a move number and a move, or a first move.
fn looks_like_moves(text: &[u8]) -> bool {
    let number = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let punctuation = text[number..]
        .iter()
        .take_while(|&&byte| b".)".contains(&byte) || super::is_blank(byte))
        .count();
    let mut rest = &text[number + punctuation..];
    while let Some(space) = word::wide_space(rest) {
        rest = &rest[space..];
    }
    let first_word = if rest.is_empty() { rest } else { &rest[..word::length(rest)] };
    let is_legal = |san: San| { Board::START }.play(san).is_ok();
    match word::read(first_word, true) {
        Ok(Some(san)) => number > 0 || is_legal(san),
        // `1. Sf3` is a game to be refused, and `1. Download` is not one.
        _ => text.starts_with(b"1.") && matches!(first_word, [.., b'a'..=b'h', b'1'..=b'8']),
    }
}

/// Whether a space and a game follow, as in `Game 2: 1. d4 d5 0-1`. A heading may name a move or
/// two.
fn is_labelled_game(text: &[u8]) -> bool {
    if !text.starts_with(b" 1.") {
        return false;
    }
    let mut movetext = Movetext::new(&text[1..text.len().min(400)], 0, true, None);
    let has_result = matches!(movetext.read(), Ending::Marker(_)) && movetext.refusal.is_none();
    movetext.moves.len() >= if has_result { 1 } else { 6 }
}

/// A game without tags, from the whole of `text`. `result` is what its headers say.
pub fn game_from_movetext(text: &[u8], result: &str) -> Parsed {
    let mut movetext = Movetext::new(text, 0, true, None);
    movetext.is_double_forfeit = header::is_double_forfeit(result.as_bytes());
    let ending = movetext.read();
    if let Some(refusal) = movetext.refusal {
        return Err(refusal);
    }
    if ending == Ending::EndOfText && movetext.ends_on_number() {
        return Err(ParseFailure::malformed(0, "the moves end on a number"));
    }
    let rest = text[movetext.at..].trim_ascii();
    let is_comment = rest.starts_with(b"{") && rest.ends_with(b"}");
    if !is_comment && rest.iter().any(u8::is_ascii_alphanumeric) {
        return Err(ParseFailure::malformed(
            0,
            format!("{} follows the end of the game", crate::skip::quoted(rest)),
        ));
    }
    let mut game = Game::new(GameKind::Chess, movetext.moves);
    game.facts.winner = ending.winner();
    game.identity.annotation = movetext.annotation;
    Ok(game)
}

pub fn game_from_moves(moves: &[impl AsRef<str>]) -> Parsed {
    let mut movetext = Movetext::new(&[], 0, false, None);
    for written in moves {
        let played = movetext.moves.len();
        movetext.play_word(written.as_ref().as_bytes(), 0, true);
        if let Some(refusal) = movetext.refusal {
            return Err(refusal);
        }
        if movetext.moves.len() == played {
            let detail =
                format!("{} is not a move", crate::skip::quoted(written.as_ref().as_bytes()));
            return Err(ParseFailure::new(crate::SkipReason::IllegalSan, 0, detail).after(played));
        }
    }
    Ok(Game::new(GameKind::Chess, movetext.moves))
}

/// Reads the games of a text, one after another: `find_game`, then `read_game`.
pub struct Reader<'a> {
    text: &'a [u8],
    /// Where reading goes on.
    pub at: usize,
    is_cut_off: bool,
    settings: ParseSettings,
    headers: Headers,
    last_had_marker: bool,
    /// Whether a comment stood among or after the tags of the game in hand.
    has_foreword: bool,
    /// The text ahead, if it has been found to hold one game in each line or paragraph.
    plain_lines: Option<PlainLines>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a [u8], is_cut_off: bool, settings: ParseSettings) -> Self {
        Self {
            text,
            at: 0,
            is_cut_off,
            settings,
            headers: Headers::default(),
            last_had_marker: false,
            has_foreword: false,
            plain_lines: None,
        }
    }

    /// Reads the game that starts here.
    pub fn read_game(&mut self) -> Parsed {
        let start = self.at;
        if let Some(lines) = self.plain_lines.filter(|lines| start < lines.end) {
            return self.read_plain_line(lines);
        }
        let (refusal, moves_may_follow) = self.read_tags();
        let refusal = refusal.or_else(|| self.headers.check_rules(self.text).err());
        let mut movetext = Movetext::new(self.text, self.at, self.headers.len() > 0, refusal);
        movetext.is_double_forfeit =
            header::is_double_forfeit(self.headers.raw(self.text, Known::Result));
        let ending = if moves_may_follow { movetext.read() } else { Ending::NextGame };
        self.at = movetext.at;

        if self.headers.len() == 0 {
            match plain_lines::judge(self.text, start..self.at, movetext.refusal.is_none()) {
                LineLayout::OneGame => {}
                LineLayout::Several(lines) => {
                    (self.at, self.plain_lines) = (start, Some(lines));
                    return self.read_plain_line(lines);
                }
                LineLayout::Ambiguous(refusal) => return Err(refusal),
            }
        }
        if ending == Ending::EndOfText
            && (self.is_cut_off || movetext.ends_on_number() || self.stops_short())
        {
            movetext.refusal.get_or_insert(ParseFailure::cut_off(self.at));
        }
        self.last_had_marker = matches!(ending, Ending::Marker(_));
        if let Some(refusal) = movetext.refusal {
            return Err(refusal);
        }

        let mut game = Game::new(GameKind::Chess, movetext.moves);
        game.facts.winner = ending.winner();
        let has_afterword =
            matches!(self.text.get(skip_blanks(self.text, self.at)), Some(b'{' | b';'))
                && end_of_afterword(self.text, self.at) > self.at;
        let is_commented = self.has_foreword || has_afterword;
        game.identity.annotation =
            if is_commented { AnnotationLevel::Written } else { movetext.annotation };
        let ParseSettings { charset, keeps_tags, .. } = self.settings;
        self.headers.describe(self.text, charset, keeps_tags, &mut game);
        Ok(game)
    }

    fn read_plain_line(&mut self, lines: PlainLines) -> Parsed {
        let start = self.at;
        self.at = lines.end_of_game(self.text, start);
        if self.is_cut_off && self.at == self.text.len() {
            return Err(ParseFailure::cut_off(self.at));
        }
        let game = game_from_movetext(&self.text[start..self.at], "");
        game.map_err(|refusal| ParseFailure { offset: start + refusal.offset, ..refusal })
    }

    /// A file that stops in mid-line without a result was cut, if its writer would have put one:
    /// the game before has one, or this one has a winner and the tags that programs export.
    fn stops_short(&self) -> bool {
        let in_mid_line = !matches!(self.text.last(), Some(b'\n' | b'\r'));
        let in_tags = self.text.trim_ascii_end().last() != Some(&b']')
            && self.headers.ends_at(self.text.len());
        let is_exported = [Known::Event, Known::Site, Known::Date, Known::White, Known::Black]
            .into_iter()
            .all(|known| self.headers.has(known))
            && matches!(
                header::chess_result(self.headers.raw(self.text, Known::Result)),
                Some((_, Some(_)))
            )
            && !matches!(self.text.trim_ascii_end().last(), Some(b'#' | b']'));
        in_mid_line && (in_tags || is_exported || self.last_had_marker && self.headers.len() > 0)
    }

    /// Passes over what stands between games: blanks, comments, headings and other prose.
    /// It also stops at the `(` of a Go game, which the caller has to read or pass over.
    pub fn find_game(&mut self) -> Option<usize> {
        let text = self.text;
        loop {
            self.at = skip_blanks(text, self.at);
            let rest = &text[self.at..];
            self.at = match *rest.first()? {
                _ if self.plain_lines.is_some_and(|lines| self.at < lines.end) => {
                    return Some(self.at);
                }
                b'[' if tag::opens(text, self.at) || self.is_damaged_tag() => return Some(self.at),
                b'{' => {
                    boundary::comment_end(text, self.at).map_or_else(|next| next, |close| close + 1)
                }
                b'(' if opens_sgf_with_header(rest) => return Some(self.at),
                b';' | b'%' => line_end(text, self.at),
                _ if let Some(space) = word::wide_space(rest) => self.at + space,
                _ if looks_like_moves(rest) => return Some(self.at),
                _ => self.end_of_prose(),
            };
        }
    }

    fn is_damaged_tag(&self) -> bool {
        movetext::starts_line(self.text, self.at)
            && tag::read(self.text, self.at)
                .is_some_and(|tag| Known::named(&self.text[tag.name]).is_some())
    }

    /// The end of the line, or the first tag, comment or game on it.
    fn end_of_prose(&self) -> usize {
        let text = self.text;
        let ends = |&at: &usize| {
            matches!(text[at], b'\n' | b'\r' | b'{')
                || tag::opens(text, at)
                || is_labelled_game(&text[at - 1..])
        };
        (self.at + 1..text.len()).find(ends).unwrap_or(text.len())
    }

    /// Reads the tags, and says whether moves may follow: they do not where the next game's tags
    /// do.
    fn read_tags(&mut self) -> (Option<ParseFailure>, bool) {
        let text = self.text;
        let mut refusal = None;
        self.headers.clear();
        self.has_foreword = false;
        loop {
            let after_last = self.at;
            self.at = skip_blanks(text, self.at);
            self.at = match text.get(self.at) {
                Some(b'[') if let Some(tag) = tag::read(text, self.at) => {
                    let (known, end) = (Known::named(&text[tag.name.clone()]), tag.end);
                    if known.is_some_and(|known| {
                        self.opens_another_game(known, &text[after_last..self.at])
                    }) {
                        return (refusal, false);
                    }
                    if self.headers.len() < MAX_TAGS {
                        self.headers.push(tag, known);
                    } else {
                        refusal.get_or_insert_with(|| {
                            ParseFailure::too_many(self.at, MAX_TAGS, "headers")
                        });
                    }
                    end
                }
                Some(b';' | b'%') => {
                    self.has_foreword = true;
                    line_end(text, self.at)
                }
                Some(b'{') if let Ok(close) = boundary::comment_end(text, self.at) => {
                    self.has_foreword = true;
                    close + 1
                }
                Some(0x80..) if let Some(space) = word::wide_space(&text[self.at..]) => {
                    self.at + space
                }
                _ => return (refusal, true),
            };
        }
    }

    /// A tag that comes again starts a game if it is `Event`, or if a blank line precedes it.
    fn opens_another_game(&self, known: Known, gap: &[u8]) -> bool {
        let follows_blank_line =
            || memchr::memchr_iter(super::line_break(gap), gap).nth(1).is_some();
        self.headers.has(known)
            && known != Known::Time
            && (known == Known::Event && self.headers.len() > 1 || follows_blank_line())
    }
}
