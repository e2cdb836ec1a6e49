//! Reads and validates the moves of one PGN game.

use moveweave_rules::chess::{Board, SanMove, SanMoveError};
use moveweave_rules::{AnnotationLevel, Color, GameKind, GameMoves, Move, Position, Winner};

use super::fast_scan::{CLOCK, is_clock, number_length, word_lengths};
use super::visitor::MovetextVisitor;
use super::{boundary, glyphs, tag, variation, word};
use crate::limits::MAX_MOVES;
use crate::parse::game_start::opens_sgf_with_header;
use crate::parse::scan::{
    is_blank, leading_digits, line_end, parse_number, skip_blanks, starts_line,
};
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason, header};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MovetextEnd {
    Result(Option<Winner>),
    NextGame,
    EndOfText,
}

impl MovetextEnd {
    pub fn winner(self) -> Option<Winner> {
        if let Self::Result(winner) = self { winner } else { None }
    }
}

/// The one reader of PGN movetext. It checks the main line, and tells a visitor of all the rest.
pub struct MovetextReader<'a, V> {
    text: &'a [u8],
    pub at: usize,
    position: Board,
    /// An earlier position and its ply. It catches up with `position` only at a variation.
    lagging: (Board, usize),
    /// The number of the first move.
    first_number: usize,
    pub moves: Vec<Move>,
    /// The first failure. After a failure, the rest of the game is only skipped.
    pub failure: Option<ParseFailure>,
    /// The offset at which the last move number ended, or `usize::MAX` before the first one.
    number_end: usize,
    pub has_tags: bool,
    /// Whether the `Result` tag is `0-0`, so that a final `0-0` may be the result and not castling.
    pub is_double_forfeit: bool,
    pub annotation: AnnotationLevel,
    pub visitor: V,
}

impl<'a> MovetextReader<'a, ()> {
    /// Returns a reader of the main line of a game without tags, from the usual start.
    pub fn untagged(text: &'a [u8]) -> Self {
        Self {
            has_tags: false,
            ..Self::new(text, 0, GameMoves::from_start(GameKind::Chess, &[]), ())
        }
    }
}

impl<'a, V: MovetextVisitor> MovetextReader<'a, V> {
    /// Returns a reader of the moves from offset `at`, which are played from the start of `play`.
    #[inline]
    pub fn new(text: &'a [u8], at: usize, play: GameMoves<'_>, visitor: V) -> Self {
        let position = *Position::before(play).chess_board();
        Self {
            text,
            at,
            position,
            lagging: (position, 0),
            first_number: play.move_number(0),
            moves: Vec::with_capacity(128),
            failure: None,
            number_end: usize::MAX,
            has_tags: true,
            is_double_forfeit: false,
            annotation: AnnotationLevel::None,
            visitor,
        }
    }

    /// Reads to the end of the game.
    pub fn read(&mut self) -> MovetextEnd {
        let start = self.at;
        loop {
            if self.failure.is_none() {
                pulp::Arch::new().dispatch(MovetextFastPath(self));
            }
            if let Some(ending) = self.step(start) {
                return ending;
            }
        }
    }

    /// Reads one blank, word, comment or variation of the moves that began at `start`.
    #[inline(always)]
    fn step(&mut self, start: usize) -> Option<MovetextEnd> {
        let text = self.text;
        let Some(&byte) = text.get(self.at) else { return Some(MovetextEnd::EndOfText) };
        match byte {
            _ if is_blank(byte) => self.at += 1,
            b'{' => match boundary::comment_end(text, self.at) {
                Ok(close) => {
                    self.comment(&text[self.at + 1..close]);
                    self.at = close + 1;
                }
                Err(next_game) => {
                    self.refuse(boundary::unclosed_comment(self.at));
                    self.at = next_game;
                }
            },
            b';' => {
                let touches_move = text[..self.at].last().is_some_and(u8::is_ascii_alphanumeric);
                self.at += 1;
                if touches_move && self.next_number_follows() {
                    let problem = "a ';' between moves makes the rest of its line a comment";
                    self.refuse(ParseFailure::malformed(self.at, problem));
                }
                self.comment(&text[self.at..line_end(text, self.at)]);
                self.at = line_end(text, self.at);
            }
            b'%' if starts_line(text, self.at) => {
                self.remark(&text[self.at + 1..line_end(text, self.at)]);
                self.at = line_end(text, self.at);
            }
            b'[' if tag::opens(text, self.at) => return Some(MovetextEnd::NextGame),
            b'(' if opens_sgf_with_header(&text[self.at..]) => return Some(MovetextEnd::NextGame),
            b'(' | b'[' => self.variation(),
            b')' if self.only_result_follows() => self.pass_over(1),
            b')' | b'}' | b']' => {
                let problem = format!("'{}' has no opening bracket", char::from(byte));
                self.refuse(ParseFailure::malformed(self.at, problem));
                self.at += 1;
            }
            b'$' => {
                self.annotation = AnnotationLevel::Written;
                self.at += glyphs::visit_nag(&text[self.at..], &mut self.visitor);
            }
            b',' => self.pass_over(1),
            _ if self.at > start && self.starts_untagged_game() => {
                return Some(MovetextEnd::NextGame);
            }
            _ => return self.read_word().map(MovetextEnd::Result),
        }
        None
    }

    /// Returns whether the text stops between a move number and its move.
    pub fn ends_on_number(&self) -> bool {
        self.number_end != usize::MAX && skip_blanks(self.text, self.number_end) == self.text.len()
    }

    /// Reads a result, a move number, a move or a remark. Returns a result that ends the game.
    fn read_word(&mut self) -> Option<Option<Winner>> {
        let (text, start) = (self.text, self.at);
        let rest = &text[start..];
        if let Some(space) = word::wide_space(rest) {
            self.pass_over(space);
        } else if let Some((length, winner)) = header::chess_result(rest) {
            self.at += length;
            if !self.next_number_follows() && !self.reply_follows() {
                return Some(winner);
            }
            self.remark(&rest[..length]);
        } else if matches!(rest[0], b'1'..=b'9')
            && let Some(length) = word::move_number_length(rest)
        {
            if rest[length - 1] != b'.' {
                self.visitor.irregularity();
            }
            self.at += length;
            self.number_end = self.at;
        } else {
            let follows_number =
                self.number_end <= start && skip_blanks(text, self.number_end) == start;
            let word = &rest[..word::length(rest)];
            let word = &word[..word::attached_result(word).unwrap_or(word.len())];
            self.at += word.len();
            let is_zero_zero = matches!(word, [b'0', b'-' | b':' | 0x96, b'0'] | b"0\xe2\x80\x930");
            if is_zero_zero && self.is_double_forfeit && !follows_number && self.is_at_end() {
                return Some(None);
            }
            if self.failure.is_none() {
                self.play_word(word, start, follows_number);
            }
        }
        None
    }

    pub fn play_word(&mut self, written: &[u8], offset: usize, follows_number: bool) {
        let played = word::read(written, follows_number)
            .and_then(|san| san.map(|san| self.position.play(san)).transpose());
        let (reason, problem) = match played {
            Ok(Some(_)) if self.moves.len() == MAX_MOVES => {
                return self.refuse(ParseFailure::too_many(offset, MAX_MOVES, "moves"));
            }
            Ok(Some(mv)) => {
                self.moves.push(mv);
                self.visitor.played(!self.position.to_move(), mv);
                self.visitor.move_spelling(written);
                return self
                    .symbols(glyphs::symbols_after_move(written, || self.position.is_check()));
            }
            Ok(None) => {
                self.visitor.irregularity();
                return self.symbols(written);
            }
            Err(SanMoveError::Null) => (SkipReason::NullMove, "is a null move"),
            Err(SanMoveError::Illegal) => (SkipReason::IllegalSan, "is not legal here"),
            Err(SanMoveError::Ambiguous) => (SkipReason::IllegalSan, "could be more than one move"),
            Err(SanMoveError::Unreadable) => {
                (SkipReason::IllegalSan, "is not a move in English algebraic notation")
            }
        };
        let detail = format!("{} {problem}", quoted(written));
        self.refuse(ParseFailure::new(reason, offset, detail).after(self.moves.len()));
    }

    /// Returns whether only the result follows an unmatched `)`, which then cannot hide a move.
    fn only_result_follows(&self) -> bool {
        let mut rest = self.text[self.at..].iter().take(100);
        let next = rest.position(|&byte| !is_blank(byte) && byte != b')');
        next.is_some_and(|next| header::chess_result(&self.text[self.at + next..]).is_some())
    }

    /// Returns whether nothing more of this game follows, except for a comment.
    fn is_at_end(&self) -> bool {
        let mut at = skip_blanks(self.text, self.at);
        if self.text.get(at) == Some(&b'{')
            && let Ok(close) = boundary::comment_end(self.text, at)
        {
            at = skip_blanks(self.text, close + 1);
        }
        at == self.text.len() || tag::opens(self.text, at)
    }

    /// Returns whether Black's next move follows on the line, so that a result was only a remark.
    fn reply_follows(&self) -> bool {
        let spaces = self.text[self.at..].iter().take_while(|&&byte| byte == b' ').count();
        let rest = &self.text[self.at + spaces..];
        let is_legal = |san| { self.position }.play(san).is_ok();
        !self.moves.is_empty()
            && self.position.to_move() == Color::Black
            && rest.first().is_some_and(u8::is_ascii_alphabetic)
            && word::read(&rest[..word::length(rest)], true)
                .is_ok_and(|san| san.is_some_and(is_legal))
    }

    /// Returns whether the game's next move number follows, so that a result was only a remark.
    fn next_number_follows(&self) -> bool {
        let at = skip_blanks(self.text, self.at);
        let digits = leading_digits(&self.text[at..]);
        let is_black = usize::from(self.position.to_move() == Color::Black);
        let whole_moves = (self.moves.len() + 1 - is_black) / 2;
        let expected = self.first_number + whole_moves;
        digits > 0
            && whole_moves > 0
            && self.text.get(at + digits) == Some(&b'.')
            && parse_number(&self.text[at..at + digits]) == Some(expected)
    }

    /// Returns whether a line starts with `1.` again, which separates games that lack tags.
    fn starts_untagged_game(&self) -> bool {
        let is_first_move = matches!(self.text[self.at..], [b'1', b'.', next, ..] if next != b'.');
        let before = &self.text[..self.at];
        let follows_blank_line =
            || [&b"\n\n"[..], b"\n\r\n", b"\r\r"].iter().any(|ending| before.ends_with(ending));
        is_first_move
            && (!self.has_tags || self.failure.is_none() && follows_blank_line())
            && (self.moves.len() >= 2 || self.failure.is_some())
            && starts_line(self.text, self.at)
    }

    /// Passes a comment to the visitor, as the game's own reader does with those around the moves.
    #[inline(always)]
    pub fn comment(&mut self, text: &[u8]) {
        self.annotation = self.annotation.max(annotation_of(text));
        self.visitor.comment(text);
    }

    fn remark(&mut self, text: &[u8]) {
        self.annotation = self.annotation.max(annotation_of(text));
        self.visitor.remark(text);
    }

    fn symbols(&mut self, text: &[u8]) {
        if !glyphs::is_punctuation(text) {
            self.annotation = AnnotationLevel::Written;
            glyphs::visit_symbols(text, &mut self.visitor);
        }
    }

    /// Moves past some bytes that mean nothing, and that the standard does not allow.
    fn pass_over(&mut self, length: usize) {
        self.visitor.irregularity();
        self.at += length;
    }

    /// Moves past a variation, and reads its moves only if the visitor asks for them. One in square
    /// brackets, or before the first move, is a remark, since its start is in doubt.
    fn variation(&mut self) {
        let open = self.at;
        self.annotation = AnnotationLevel::Written;
        self.at = boundary::variation_end(self.text, open, 0).unwrap_or_else(|(failure, next)| {
            self.refuse(failure);
            next
        });

        let written = &self.text[open..self.at];
        if self.failure.is_some() {
            return;
        }
        if self.moves.is_empty() || written[0] == b'[' {
            self.visitor.remark(written);
        } else if self.visitor.begin_variation() {
            let (board, ply) = &mut self.lagging;
            self.moves[*ply..self.moves.len() - 1].iter().for_each(|&mv| board.replay(mv));
            *ply = self.moves.len() - 1;
            variation::visit(written, *board, &mut self.visitor);
        }
    }

    #[cold]
    fn refuse(&mut self, failure: ParseFailure) {
        self.failure.get_or_insert(failure);
    }
}

/// Classifies a comment as empty, written by a program like `[%clk 0:03:00]`, or by a person.
#[inline]
fn annotation_of(comment: &[u8]) -> AnnotationLevel {
    match comment.trim_ascii() {
        [] => AnnotationLevel::None,
        [b'[', b'%', .., b']'] => AnnotationLevel::Automatic,
        _ => AnnotationLevel::Written,
    }
}

/// The fast path for move numbers, common moves and comments, which stops at anything else. It is
/// compiled for each instruction set, to use the CPU's bit instructions.
struct MovetextFastPath<'a, 'b, V>(&'a mut MovetextReader<'b, V>);

impl<V: MovetextVisitor> pulp::WithSimd for MovetextFastPath<'_, '_, V> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        let MovetextReader { text, position, moves, number_end, annotation, visitor, .. } = self.0;
        let (text, mut at) = (*text, self.0.at);
        while let Some(&window) = text.get(at..).and_then(|rest| rest.first_chunk::<8>()) {
            let bytes = u64::from_le_bytes(window);
            if window[0].is_ascii_alphabetic() && moves.len() < MAX_MOVES {
                let (length, with_blanks) = word_lengths(bytes);
                let played = position.play_common(window, length).or_else(|| {
                    let castles = length == 3 && window.starts_with(b"O-O");
                    castles.then(|| position.play(SanMove::Castle { king_side: true }).ok())?
                });
                let Some(mv) = played else { break };
                moves.push(mv);
                visitor.played(!position.to_move(), mv);
                at += with_blanks;
            } else if let Some(length) =
                number_length(bytes).filter(|_| moves.len() < 2 || window[..2] != *b"1.")
            {
                at += length;
                *number_end = at;
            } else if text[at..].first_chunk().is_some_and(is_clock) {
                *annotation = AnnotationLevel::Automatic.max(*annotation);
                visitor.comment(&text[at + 1..at + CLOCK.len() - 2]);
                at += CLOCK.len();
            } else if is_blank(window[0]) {
                at += 1;
            } else if window[0] == b'{'
                && let Ok(close) = boundary::comment_end(text, at)
            {
                *annotation = annotation_of(&text[at + 1..close]).max(*annotation);
                visitor.comment(&text[at + 1..close]);
                at = close + 1;
            } else {
                break;
            }
        }
        self.0.at = at;
    }
}
