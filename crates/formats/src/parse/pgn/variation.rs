//! Reads a variation with all those inside it, for a visitor that asks for them.
//!
//! Nothing here can fail. From its first word that is no legal move, the rest of a variation
//! becomes a remark.

use moveweave_rules::chess::{Board, NULL_MOVE, SanMove};

use super::visitor::MovetextVisitor;
use super::{boundary, glyphs, word};
use crate::header;
use crate::parse::scan::{is_blank, line_end};

struct OpenVariation {
    position: Board,
    /// The position before the last move, once the variation has a move.
    before: Option<Board>,
}

/// Reads the variation that is all of `text`, with its brackets. The visitor has accepted it.
pub fn visit(text: &[u8], start: Board, visitor: &mut impl MovetextVisitor) {
    let mut open = vec![OpenVariation { position: start, before: None }];
    let mut at = 1;
    // The offset of a move number whose move has not come yet.
    let mut number_start = None;

    while let Some((&byte, line)) = text.get(at).zip(open.last_mut()) {
        let rest = &text[at..];
        let end_at_depth = |depth| boundary::variation_end(text, at, depth).unwrap_or(text.len());
        at = match byte {
            _ if is_blank(byte) => at + 1,
            b'{' if let Ok(close) = boundary::comment_end(text, at) => {
                visitor.comment(&text[at + 1..close]);
                number_start = None;
                close + 1
            }
            b';' if !boundary::is_in_square_brackets(text, at) => {
                visitor.comment(&text[at + 1..line_end(text, at)]);
                line_end(text, at)
            }
            b'$' => at + glyphs::visit_nag(rest, visitor),
            b'(' if let Some(before) = line.before => {
                number_start = None;
                if visitor.begin_variation() {
                    open.push(OpenVariation { position: before, before: None });
                    at + 1
                } else {
                    end_at_depth(0)
                }
            }
            b'(' | b'[' => {
                let end = end_at_depth(0);
                visitor.remark(&text[at..end]);
                end
            }
            b')' | b']' => {
                if byte == b']' {
                    visitor.irregularity();
                }
                visitor.end_variation();
                open.pop();
                number_start = None;
                at + 1
            }
            _ if let Some(length) = word::wide_space(rest).or((byte == b',').then_some(1)) => {
                visitor.irregularity();
                at + length
            }
            _ if let Some((length, _)) = header::chess_result(rest) => {
                visitor.remark(&rest[..length]);
                at + length
            }
            b'1'..=b'9' if let Some(length) = word::move_number_length(rest) => {
                // The `)` of a number written as `2)` closes the variation.
                let length = length - usize::from(rest[length - 1] == b')');
                if rest[length - 1] != b'.' {
                    visitor.irregularity();
                }
                number_start = Some(at);
                at + length
            }
            _ => {
                let written = &rest[..word::length(rest)];
                let number_start = number_start.take();
                if line.play(written, number_start.is_some(), visitor) {
                    at + written.len()
                } else {
                    let close = end_at_depth(1).max(at + 2) - 1;
                    visitor.remark(&text[number_start.unwrap_or(at)..close]);
                    close
                }
            }
        };
    }
    open.iter().for_each(|_| visitor.end_variation());
}

/// Returns whether a comment looks like the remark that [`visit`] makes of moves that cannot be
/// played. Such a remark starts with a move that is illegal on `board`, and no prose follows that
/// move except in brackets.
pub fn is_unplayable_line(comment: &str, mut board: Board) -> bool {
    let moves = comment.trim_start_matches('(').split('(').next().unwrap_or_default();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_numbered = moves.split_once('.').is_some_and(|(start, _)| is_number(start.trim()));
    let mut words = moves
        .split(|c: char| c.is_whitespace() || matches!(c, '.' | ',' | ')'))
        .filter(|word| !is_number(word));
    let is_like_move = |word: &&str| {
        word.starts_with(char::is_alphabetic) && word.contains(|c: char| c.is_ascii_digit())
            || word.starts_with("O-O")
            || word.starts_with("0-0")
    };
    let Some(first) = words.next().filter(|word| is_numbered || is_like_move(word)) else {
        return false;
    };
    let is_legal =
        matches!(word::read(first.as_bytes(), false), Ok(Some(san)) if board.play(san).is_ok());
    let is_prose = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
    !is_legal && !words.next().is_some_and(is_prose)
}

impl OpenVariation {
    /// Visits a move or a remark. Returns `false` if the word is neither, or the move is illegal.
    fn play(
        &mut self,
        written: &[u8],
        follows_number: bool,
        visitor: &mut impl MovetextVisitor,
    ) -> bool {
        let before = self.position;
        let mv = match word::read(written, follows_number) {
            Ok(None) => {
                visitor.irregularity();
                glyphs::visit_symbols(written, visitor);
                return true;
            }
            Ok(Some(SanMove::Null)) if !before.is_check() => {
                self.position.pass_turn();
                NULL_MOVE
            }
            Ok(Some(san)) if let Ok(mv) = self.position.play(san) => mv,
            _ => return false,
        };

        self.before = Some(before);
        visitor.played(before.to_move(), mv);
        visitor.move_spelling(written);
        glyphs::visit_symbols(
            glyphs::symbols_after_move(written, || self.position.is_check()),
            visitor,
        );
        true
    }
}
