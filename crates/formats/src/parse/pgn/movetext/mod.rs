//! The moves of one PGN game, checked as they are read.

mod plain_run;

use moveweave_rules::chess::{Board, SanError};
use moveweave_rules::{AnnotationLevel, Move, Winner};

use super::{boundary, tag, word};
use crate::limits::MAX_MOVES;
use crate::parse::game_start::opens_sgf_with_header;
use crate::parse::{is_blank, line_end, skip_blanks};
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason, header};

/// What ended a game's moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Marker(Option<Winner>),
    NextGame,
    EndOfText,
}

impl Ending {
    pub fn winner(self) -> Option<Winner> {
        if let Self::Marker(winner) = self { winner } else { None }
    }
}

pub struct Movetext<'a> {
    text: &'a [u8],
    pub at: usize,
    position: Board,
    pub moves: Vec<Move>,
    /// Once a game is refused, the rest of it is only passed over.
    pub refusal: Option<ParseFailure>,
    /// Where the last move number ended, to tell whether a move has followed it.
    number_end: usize,
    has_tags: bool,
    /// Whether the result is `0-0`, so that the last word may be that and not castling.
    pub is_double_forfeit: bool,
    pub annotation: AnnotationLevel,
}

impl<'a> Movetext<'a> {
    pub fn new(text: &'a [u8], at: usize, has_tags: bool, refusal: Option<ParseFailure>) -> Self {
        Self {
            text,
            at,
            position: Board::START,
            moves: Vec::with_capacity(128),
            refusal,
            number_end: usize::MAX,
            has_tags,
            is_double_forfeit: false,
            annotation: AnnotationLevel::None,
        }
    }

    /// For the text between the parentheses of a variation that starts at this position.
    pub fn of_variation(text: &'a [u8], position: Board) -> Self {
        Self { position, ..Self::new(text, 0, true, None) }
    }

    /// Reads to the end of the game.
    pub fn read(&mut self) -> Ending {
        let start = self.at;
        loop {
            if self.refusal.is_none() {
                plain_run::read(self);
            }
            if let Some(ending) = self.step(start) {
                return ending;
            }
        }
    }

    /// Reads one blank, word, comment or variation of the moves that began at `start`.
    #[inline(always)]
    pub fn step(&mut self, start: usize) -> Option<Ending> {
        let text = self.text;
        let Some(&byte) = text.get(self.at) else { return Some(Ending::EndOfText) };
        if matches!(byte, b';' | b'$') {
            self.annotation = AnnotationLevel::Written;
        }
        match byte {
            _ if is_blank(byte) => self.at += 1,
            b'{' => self.skip_comment(),
            b';' => {
                let touches_move = text[..self.at].last().is_some_and(u8::is_ascii_alphanumeric);
                self.at += 1;
                if touches_move && self.next_number_follows() {
                    self.refuse(ParseFailure::malformed(
                        self.at,
                        "a ';' between moves makes the rest of its line a comment",
                    ));
                }
                self.at = line_end(text, self.at);
            }
            b'%' if starts_line(text, self.at) => self.at = line_end(text, self.at),
            b'[' if tag::opens(text, self.at) => return Some(Ending::NextGame),
            b'(' if opens_sgf_with_header(&text[self.at..]) => return Some(Ending::NextGame),
            b'(' | b'[' => self.skip_variation(),
            b')' if self.only_result_follows() => self.at += 1,
            b')' | b'}' | b']' => {
                self.refuse(ParseFailure::malformed(
                    self.at,
                    format!("'{}' closes nothing", char::from(byte)),
                ));
                self.at += 1;
            }
            b'$' => self.at += 1 + digits(text, self.at + 1),
            b',' => self.at += 1,
            _ if self.at > start && self.starts_untagged_game() => return Some(Ending::NextGame),
            _ => return self.read_word().map(Ending::Marker),
        }
        None
    }

    /// Whether the text stops between a move number and its move.
    pub fn ends_on_number(&self) -> bool {
        self.number_end != usize::MAX && skip_blanks(self.text, self.number_end) == self.text.len()
    }

    /// Reads a result, a move number, a move or a remark. Returns a result that ends the game.
    fn read_word(&mut self) -> Option<Option<Winner>> {
        let (text, start) = (self.text, self.at);
        let rest = &text[start..];
        if let Some(space) = word::wide_space(rest) {
            self.at += space;
        } else if let Some((length, winner)) = header::chess_result(rest) {
            self.at += length;
            return (!self.next_number_follows() && !self.reply_follows()).then_some(winner);
        } else if matches!(rest[0], b'1'..=b'9')
            && let Some(length) = loose_number(rest)
        {
            self.at += length;
            self.number_end = self.at;
        } else {
            let follows_number =
                self.number_end <= start && skip_blanks(text, self.number_end) == start;
            let word = &rest[..word::length(rest)];
            let word = &word[..word::glued_result(word).unwrap_or(word.len())];
            self.at += word.len();
            let is_noughts = matches!(word, [b'0', b'-' | b':' | 0x96, b'0'] | b"0\xe2\x80\x930");
            if is_noughts && self.is_double_forfeit && !follows_number && self.is_at_end() {
                return Some(None);
            }
            if self.refusal.is_none() {
                self.play_word(word, start, follows_number);
            }
        }
        None
    }

    pub fn play_word(&mut self, written: &[u8], offset: usize, follows_number: bool) {
        let played = word::read(written, follows_number)
            .and_then(|san| san.map(|san| self.position.play(san)).transpose());
        let is_remark = matches!(played, Ok(None)) && written.iter().any(|&byte| byte != b'.');
        if is_remark || matches!(written.last(), Some(b'!' | b'?')) {
            self.annotation = AnnotationLevel::Written;
        }
        let (reason, problem) = match played {
            Ok(Some(_)) if self.moves.len() == MAX_MOVES => {
                return self.refuse(ParseFailure::too_many(offset, MAX_MOVES, "moves"));
            }
            Ok(mv) => return self.moves.extend(mv),
            Err(SanError::Null) => (SkipReason::NullMove, "is a null move"),
            Err(SanError::Illegal) => (SkipReason::IllegalSan, "is not legal here"),
            Err(SanError::Ambiguous) => (SkipReason::IllegalSan, "could be more than one move"),
            Err(SanError::Unreadable) => {
                (SkipReason::IllegalSan, "is not a move in English algebraic notation")
            }
        };
        self.refuse(
            ParseFailure::new(reason, offset, format!("{} {problem}", quoted(written)))
                .after(self.moves.len()),
        );
    }

    /// Whether a spare `)` stands after the last move, where it cannot hide one.
    fn only_result_follows(&self) -> bool {
        let mut rest = self.text[self.at..].iter().take(100);
        let next = rest.position(|&byte| !is_blank(byte) && byte != b')');
        next.is_some_and(|next| header::chess_result(&self.text[self.at + next..]).is_some())
    }

    /// Whether nothing more of this game follows, but for a comment.
    fn is_at_end(&self) -> bool {
        let mut at = skip_blanks(self.text, self.at);
        if self.text.get(at) == Some(&b'{')
            && let Ok(close) = boundary::comment_end(self.text, at)
        {
            at = skip_blanks(self.text, close + 1);
        }
        at == self.text.len() || tag::opens(self.text, at)
    }

    /// Whether Black's next move follows on the line, so that a result was only a remark.
    fn reply_follows(&self) -> bool {
        let spaces = self.text[self.at..].iter().take_while(|&&byte| byte == b' ').count();
        let rest = &self.text[self.at + spaces..];
        let is_legal = |san| { self.position }.play(san).is_ok();
        self.moves.len() % 2 == 1
            && rest.first().is_some_and(u8::is_ascii_alphabetic)
            && word::read(&rest[..word::length(rest)], true)
                .is_ok_and(|san| san.is_some_and(is_legal))
    }

    /// Whether the game's own next move number follows, so that a result was only a remark.
    fn next_number_follows(&self) -> bool {
        let at = skip_blanks(self.text, self.at);
        let digits = digits(self.text, at);
        let expected = self.moves.len() / 2 + 1;
        digits > 0
            && expected > 1
            && self.text.get(at + digits) == Some(&b'.')
            && crate::parse::number(&self.text[at..at + digits]) == Some(expected)
    }

    /// Games typed without tags or results are parted only by a line that starts with `1.` again.
    fn starts_untagged_game(&self) -> bool {
        let is_first_move = matches!(self.text[self.at..], [b'1', b'.', next, ..] if next != b'.');
        let before = &self.text[..self.at];
        let follows_blank_line =
            || [&b"\n\n"[..], b"\n\r\n", b"\r\r"].iter().any(|ending| before.ends_with(ending));
        is_first_move
            && (!self.has_tags || self.refusal.is_none() && follows_blank_line())
            && (self.moves.len() >= 2 || self.refusal.is_some())
            && starts_line(self.text, self.at)
    }

    fn skip_comment(&mut self) {
        match boundary::comment_end(self.text, self.at) {
            Ok(close) => {
                self.annotation =
                    self.annotation.max(annotation_of(&self.text[self.at + 1..close]));
                self.at = close + 1;
            }
            Err(next_game) => {
                self.refuse(ParseFailure::malformed(self.at, "a comment is never closed"));
                self.at = next_game;
            }
        }
    }

    /// Side lines are not checked. Printed notes also put them in square brackets.
    fn skip_variation(&mut self) {
        let (text, open) = (self.text, self.at);
        self.annotation = AnnotationLevel::Written;
        let mut depth = 0usize;
        while let Some(&byte) = text.get(self.at).filter(|_| !tag::opens(text, self.at)) {
            match byte {
                b'{' => {
                    self.skip_comment();
                    continue;
                }
                b';' if !closes_on_its_line(text, self.at) => self.at = line_end(text, self.at) - 1,
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth -= 1,
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return;
            }
        }
        self.refuse(ParseFailure::malformed(open, "a variation is never closed"));
    }

    #[cold]
    fn refuse(&mut self, refusal: ParseFailure) {
        self.refusal.get_or_insert(refusal);
    }
}

/// Programs write comments such as `[%clk 0:03:00]`.
#[inline]
fn annotation_of(comment: &[u8]) -> AnnotationLevel {
    match comment.trim_ascii() {
        [] => AnnotationLevel::None,
        [b'[', b'%', .., b']'] => AnnotationLevel::Automatic,
        _ => AnnotationLevel::Written,
    }
}

/// In `[%clk 0:01; x]` or `[1...c5; 1...e6]` a semicolon is punctuation, not a comment.
fn closes_on_its_line(text: &[u8], at: usize) -> bool {
    let near = &text[at..text.len().min(at + 200)];
    near[..line_end(near, 0)].iter().find(|byte| b"[]".contains(byte)) == Some(&b']')
}

pub fn starts_line(text: &[u8], at: usize) -> bool {
    at == 0 || matches!(text[at - 1], b'\n' | b'\r')
}

fn digits(text: &[u8], from: usize) -> usize {
    text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The length of a move number with any dots, or none, or a `)`.
fn loose_number(text: &[u8]) -> Option<usize> {
    let digits = digits(text, 0);
    match text.get(digits) {
        Some(b')') => Some(digits + 1),
        Some(b'-' | b'/') => None,
        _ => Some(digits + text[digits..].iter().take_while(|&&byte| byte == b'.').count()),
    }
}
