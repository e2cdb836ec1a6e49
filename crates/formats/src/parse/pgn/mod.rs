//! Parses PGN, both in the standard's import format and as programs and people really write it.

mod boundary;
mod fast_scan;
mod glyphs;
mod headers;
mod movetext;
mod source_text;
mod tag;
mod tree_builder;
mod untagged;
mod variation;
mod visitor;
mod word;

use moveweave_rules::chess::{Board, SanMove};
use moveweave_rules::notes::GameTree;
use moveweave_rules::{Game, GameKind};

use self::boundary::comments_in;
use self::headers::PgnHeaders;
use self::movetext::{MovetextEnd, MovetextReader};
use self::tree_builder::PgnTreeBuilder;
use self::untagged::{UntaggedPgnGames, UntaggedPgnLayout};
use self::visitor::{ClockCollector, MovetextVisitor};
use super::game_start::opens_sgf_with_header;
use super::scan::{has_blank_line, is_blank, leading_digits, line_end, skip_blanks, starts_line};
use super::types::{ParseSettings, ParsedGame};
use crate::charset::TextDecoder;
use crate::limits::MAX_TAGS;
use crate::{ParseFailure, header, notes};

pub use self::boundary::{closing_brace_ahead, end_of_trailing_comments, last_clear_game_start};
pub use self::headers::{PgnTagName, game_at_start, read_fields};
pub use self::source_text::{rewritten, source_text};
pub use self::tag::opens as opens_tag;
pub use self::untagged::{game_from_moves, game_from_movetext, tree_of_movetext};
pub use self::variation::is_unplayable_line;

pub fn starts_file(text: &[u8], is_first_line: bool) -> bool {
    if text.starts_with(b"[") {
        let Some(tag) = tag::read(text, 0) else { return false };
        let is_known = PgnTagName::named(&text[tag.name.clone()]).is_some();
        let is_quoted = tag::opens(text, 0);
        return is_quoted
            && (is_known || is_first_line && text[tag.name.start].is_ascii_uppercase())
            || is_first_line && is_known && !tag.value.is_empty()
            || is_quoted && opens_game_with_moves(&text[..text.len().min(1000)]);
    }
    // In a text without tags, only legal moves distinguish a game from prose.
    let text = &text[boundary::introduced_moves(text, 0).unwrap_or(0)..];
    let head = &text[..text.len().min(400)];
    if !looks_like_moves(head) {
        return false;
    }
    let mut movetext = MovetextReader::untagged(head);
    movetext.read();
    movetext.moves.len() >= 2
        || is_first_line && movetext.failure.is_none() && !movetext.moves.is_empty()
}

/// Returns whether the tag at the start of `text` opens a game that has moves.
fn opens_game_with_moves(text: &[u8]) -> bool {
    let mut reader = PgnReader::new(text, false, ParseSettings::default());
    reader.read_game().is_ok_and(|game| !game.moves.is_empty())
}

/// Returns whether `text` starts a game without tags: a numbered move, or a legal first move.
fn looks_like_moves(text: &[u8]) -> bool {
    let number = leading_digits(text);
    let is_punctuation = |byte: &&u8| b".)".contains(byte) || is_blank(**byte);
    let punctuation = text[number..].iter().take_while(is_punctuation).count();
    let mut rest = &text[number + punctuation..];
    while let Some(space) = word::wide_space(rest) {
        rest = &rest[space..];
    }
    let first_word = if rest.is_empty() { rest } else { &rest[..word::length(rest)] };
    let is_legal = |san: SanMove| { Board::START }.play(san).is_ok();
    match word::read(first_word, true) {
        Ok(Some(san)) => number > 0 || is_legal(san),
        // `1. Sf3` is a game to be refused, and `1. Download` is not one.
        _ => text.starts_with(b"1.") && matches!(first_word, [.., b'a'..=b'h', b'1'..=b'8']),
    }
}

/// Returns whether `text` is a space and a game, as after the colon of `Game 2: 1. d4 d5 0-1`. A
/// heading may name a few moves, so a game needs a result or six plies.
fn is_labelled_game(text: &[u8]) -> bool {
    if !text.starts_with(b" 1.") {
        return false;
    }
    let mut movetext = MovetextReader::untagged(&text[1..text.len().min(400)]);
    movetext.has_tags = true;
    let has_result =
        matches!(movetext.read(), MovetextEnd::Result(_)) && movetext.failure.is_none();
    movetext.moves.len() >= if has_result { 1 } else { 6 }
}

/// A reader of the games in a PGN text. Call `find_game` and `read_game` in turn.
#[derive(Default)]
pub struct PgnReader<'a> {
    text: &'a [u8],
    /// The offset of the next byte to read.
    pub at: usize,
    is_cut_off: bool,
    settings: ParseSettings,
    headers: PgnHeaders,
    last_had_result: bool,
    /// Whether the current game has a comment among or directly after its tags.
    has_tag_comment: bool,
    /// The text ahead, if it has been found to hold one untagged game per line or paragraph.
    untagged: Option<UntaggedPgnGames>,
}

impl<'a> PgnReader<'a> {
    pub fn new(text: &'a [u8], is_cut_off: bool, settings: ParseSettings) -> Self {
        Self { text, is_cut_off, settings, ..Self::default() }
    }

    /// Reads the game that starts at the current offset.
    pub fn read_game(&mut self) -> ParsedGame {
        let start = self.at;
        if let Some(games) = self.untagged.filter(|games| start < games.end) {
            return self.read_untagged_game(games);
        }
        if !self.settings.keeps_notes {
            return self.read_tagged_game(()).map(|(game, ())| game);
        }

        // Most games have no notes or only clocks, and are read once.
        let (mut game, clocks) = self.read_tagged_game(ClockCollector::default())?;
        if game.identity.annotation.has_notes() && game.notes.is_none() {
            game.notes = match clocks.finish() {
                Some(notes) => Some(notes),
                None => notes::of_tree(&self.tree_of_game(start)?, game.play()),
            };
        }
        Ok(game)
    }

    /// Reads the game from `start` to the current offset a second time, into a tree.
    fn tree_of_game(&self, start: usize) -> Result<GameTree, ParseFailure> {
        let record = &self.text[start..end_of_trailing_comments(self.text, self.at)];
        let builder = PgnTreeBuilder::new(TextDecoder::new(record, self.settings.charset));
        let mut again = Self { at: start, ..Self::new(self.text, false, ParseSettings::default()) };
        again.read_tagged_game(builder)?.1.finish(start)
    }

    /// Reads a game with any tags that it has, and passes its notes to `visitor`.
    fn read_tagged_game<V: MovetextVisitor>(
        &mut self,
        visitor: V,
    ) -> Result<(Game, V), ParseFailure> {
        let start = self.at;
        let (mut failure, moves_may_follow) = self.read_tags();
        let mut game = self.headers.game_at_start(self.text).unwrap_or_else(|refusal| {
            failure.get_or_insert(refusal);
            Game::new(GameKind::Chess, Vec::new())
        });

        let mut movetext = MovetextReader::new(self.text, self.at, game.play(), visitor);
        movetext.failure = failure;
        movetext.has_tags = self.headers.len() > 0;
        movetext.is_double_forfeit =
            header::is_double_forfeit(self.headers.raw(self.text, PgnTagName::Result));
        if self.has_tag_comment {
            comments_in(&self.text[start..self.at]).for_each(|text| movetext.comment(text));
        }
        let ending = if moves_may_follow { movetext.read() } else { MovetextEnd::NextGame };
        self.at = movetext.at;

        if self.headers.len() == 0 {
            match untagged::detect_layout(self.text, start..self.at, movetext.failure.is_none()) {
                UntaggedPgnLayout::OneGame => {}
                UntaggedPgnLayout::Several(games) => {
                    (self.at, self.untagged) = (start, Some(games));
                    return Ok((self.read_untagged_game(games)?, movetext.visitor));
                }
                UntaggedPgnLayout::Ambiguous(failure) => return Err(failure),
            }
        }
        if ending == MovetextEnd::EndOfText
            && (self.is_cut_off || movetext.ends_on_number() || self.seems_truncated())
        {
            movetext.failure.get_or_insert(ParseFailure::cut_off(self.at));
        }
        self.last_had_result = matches!(ending, MovetextEnd::Result(_));
        if let Some(failure) = movetext.failure {
            return Err(failure);
        }

        if matches!(self.text.get(skip_blanks(self.text, self.at)), Some(b'{' | b';')) {
            let after_result = &self.text[self.at..end_of_trailing_comments(self.text, self.at)];
            comments_in(after_result).for_each(|text| movetext.comment(text));
        }

        game.moves = movetext.moves;
        game.facts.winner = ending.winner();
        game.identity.annotation = movetext.annotation;
        self.headers.fill_fields(&mut game, self.text, self.settings);
        Ok((game, movetext.visitor))
    }

    fn read_untagged_game(&mut self, games: UntaggedPgnGames) -> ParsedGame {
        let start = self.at;
        self.at = games.end_of_game(self.text, start);
        if self.is_cut_off && self.at == self.text.len() {
            return Err(ParseFailure::cut_off(self.at));
        }
        let game = game_from_movetext(
            &self.text[start..self.at],
            "",
            Game::new(GameKind::Chess, Vec::new()),
            self.settings,
        );
        game.map_err(|failure| ParseFailure { offset: start + failure.offset, ..failure })
    }

    /// Returns whether a file that ends in mid-line without a result was truncated. It was if it
    /// ends inside a tag, if the previous game has a result, or if this game has a decided `Result`
    /// and the tags that programs export.
    fn seems_truncated(&self) -> bool {
        use PgnTagName::{Black, Date, Event, Site, White};

        let in_mid_line = !matches!(self.text.last(), Some(b'\n' | b'\r'));
        let in_tags = self.text.trim_ascii_end().last() != Some(&b']')
            && self.headers.ends_at(self.text.len());
        let result = header::chess_result(self.headers.raw(self.text, PgnTagName::Result));
        let is_exported =
            [Event, Site, Date, White, Black].into_iter().all(|known| self.headers.has(known))
                && matches!(result, Some((_, Some(_))))
                && !matches!(self.text.trim_ascii_end().last(), Some(b'#' | b']'));
        in_mid_line && (in_tags || is_exported || self.last_had_result && self.headers.len() > 0)
    }

    /// Skips blanks, comments and prose, and returns the offset of the next game. That game may be
    /// in SGF, starting with `(`, and then the caller has to read or skip it.
    pub fn find_game(&mut self) -> Option<usize> {
        let text = self.text;
        loop {
            self.at = skip_blanks(text, self.at);
            let rest = &text[self.at..];
            self.at = match *rest.first()? {
                _ if self.untagged.is_some_and(|games| self.at < games.end) => {
                    return Some(self.at);
                }
                b'[' if tag::opens(text, self.at) || self.is_damaged_tag() => return Some(self.at),
                b'{' if boundary::introduced_moves(text, self.at).is_some() => {
                    return Some(self.at);
                }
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
        starts_line(self.text, self.at)
            && tag::read(self.text, self.at)
                .is_some_and(|tag| PgnTagName::named(&self.text[tag.name]).is_some())
    }

    /// Returns the end of the current line of prose, or the first tag, comment or game on it.
    fn end_of_prose(&self) -> usize {
        let text = self.text;
        let ends = |&at: &usize| {
            matches!(text[at], b'\n' | b'\r' | b'{')
                || tag::opens(text, at)
                || is_labelled_game(&text[at - 1..])
        };
        (self.at + 1..text.len()).find(ends).unwrap_or(text.len())
    }

    /// Reads a game's tags. Returns any failure, and `false` if the next game's tags follow them.
    fn read_tags(&mut self) -> (Option<ParseFailure>, bool) {
        let text = self.text;
        let mut failure = None;
        self.headers.clear();
        self.has_tag_comment = false;
        loop {
            let after_last = self.at;
            self.at = skip_blanks(text, self.at);
            self.at = match text.get(self.at) {
                Some(b'[') if let Some(tag) = tag::read(text, self.at) => {
                    let (known, end) = (PgnTagName::named(&text[tag.name.clone()]), tag.end);
                    let gap = &text[after_last..self.at];
                    if known.is_some_and(|known| self.opens_another_game(known, gap)) {
                        return (failure, false);
                    }
                    if self.headers.len() < MAX_TAGS {
                        self.headers.push(tag, known);
                    } else if failure.is_none() {
                        failure = Some(ParseFailure::too_many(self.at, MAX_TAGS, "headers"));
                    }
                    end
                }
                Some(b';' | b'%') => {
                    self.has_tag_comment = true;
                    line_end(text, self.at)
                }
                Some(b'{') if let Ok(close) = boundary::comment_end(text, self.at) => {
                    self.has_tag_comment = true;
                    close + 1
                }
                Some(0x80..) if let Some(space) = word::wide_space(&text[self.at..]) => {
                    self.at + space
                }
                _ => return (failure, true),
            };
        }
    }

    /// Returns whether a repeated tag starts a new game: it is `Event`, or follows a blank line.
    fn opens_another_game(&self, known: PgnTagName, gap: &[u8]) -> bool {
        self.headers.has(known)
            && known != PgnTagName::Time
            && (known == PgnTagName::Event && self.headers.len() > 1 || has_blank_line(gap))
    }
}
