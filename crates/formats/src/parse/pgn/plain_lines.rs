//! Moves without tags, numbers or results, where only the layout can part one game from the next.

use std::ops::Range;

use super::game_from_movetext;
use crate::ParseFailure;
use crate::parse::{line_break, line_end, skip_blanks};

/// This many lines or paragraphs show the layout of the rest.
const SAMPLE: usize = 50;
/// A score sheet has two plies a line, and each such line may happen to be an opening too.
const SCORE_SHEET_PLIES: usize = 2;

/// A text that has one game in each line, or in each paragraph.
#[derive(Clone, Copy)]
pub struct PlainLines {
    pub end: usize,
    by_paragraph: bool,
}

pub enum LineLayout {
    OneGame,
    Several(PlainLines),
    Ambiguous(ParseFailure),
}

impl PlainLines {
    pub fn end_of_game(self, text: &[u8], start: usize) -> usize {
        let text = &text[..self.end];
        let mut end = line_end(text, start);
        while self.by_paragraph && end < text.len() {
            let next = skip_blanks(text, end);
            let gap = &text[end..next];
            if next == text.len() || memchr::memchr_iter(line_break(gap), gap).nth(1).is_some() {
                break;
            }
            end = line_end(text, next);
        }
        end
    }

    /// Returns the plies of each of the first games, or `None` for one that is not legal.
    fn sample(self, text: &[u8], mut at: usize) -> Vec<Option<usize>> {
        let mut lengths = Vec::new();
        // What follows the games may be JSON, which is refused later.
        while at < self.end && lengths.len() < SAMPLE && !text[at..].starts_with(b"{\"") {
            let end = self.end_of_game(text, at);
            let game = game_from_movetext(&text[at..end], "").ok();
            lengths.push(game.map(|game| game.moves.len()).filter(|&plies| plies > 0));
            at = skip_blanks(text, end);
        }
        lengths
    }
}

/// Judges a span without tags that was read as one game. `is_legal` says whether it is one.
pub fn judge(text: &[u8], span: Range<usize>, is_legal: bool) -> LineLayout {
    if text[span.start..].first().is_none_or(|first| !first.is_ascii_alphabetic()) {
        return LineLayout::OneGame;
    }
    for by_paragraph in [false, true] {
        let lines = PlainLines { end: span.end, by_paragraph };
        let lengths = lines.sample(text, span.start);
        let legal = lengths.iter().flatten().count();
        let are_all_long = lengths.iter().all(|&plies| plies > Some(SCORE_SHEET_PLIES));
        if lengths.len() < 2 {
            break;
        }
        if are_all_long || !is_legal && 2 * legal > lengths.len() {
            return LineLayout::Several(lines);
        }
        if legal == lengths.len() {
            let problem = "these lines may be one game or a game each; number the moves, or end \
                           each game with its result or *";
            return LineLayout::Ambiguous(ParseFailure::malformed(span.start, problem));
        }
    }
    LineLayout::OneGame
}
