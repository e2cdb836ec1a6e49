//! Parses chess games without tags. If move numbers and results are missing too, only the layout of
//! the lines separates one game from the next.

use std::ops::Range;

use moveweave_rules::notes::GameTree;
use moveweave_rules::{Game, GameKind, GameMoves};

use super::boundary::comments_in;
use super::movetext::{MovetextEnd, MovetextReader};
use super::tree_builder::PgnTreeBuilder;
use super::visitor::MovetextVisitor;
use crate::charset::TextDecoder;
use crate::parse::scan::{has_blank_line, line_end, skip_blanks};
use crate::parse::types::{ParseSettings, ParsedGame};
use crate::skip::quoted;
use crate::{Charset, ParseFailure, SkipReason, header, notes};

/// The number of lines or paragraphs that are parsed to decide the layout of a text.
const SAMPLE_GAMES: usize = 50;
/// The plies per line of a score sheet. Such a line may happen to be a legal opening too.
const SCORE_SHEET_PLIES: usize = 2;

/// A stretch of text that has one untagged game per line, or per paragraph.
#[derive(Clone, Copy)]
pub struct UntaggedPgnGames {
    pub end: usize,
    by_paragraph: bool,
}

pub enum UntaggedPgnLayout {
    OneGame,
    Several(UntaggedPgnGames),
    Ambiguous(ParseFailure),
}

impl UntaggedPgnGames {
    pub fn end_of_game(self, text: &[u8], start: usize) -> usize {
        let text = &text[..self.end];
        let mut end = line_end(text, start);
        while self.by_paragraph && end < text.len() {
            let next = skip_blanks(text, end);
            if next == text.len() || has_blank_line(&text[end..next]) {
                break;
            }
            end = line_end(text, next);
        }
        end
    }

    /// Returns the number of plies in each of the first games, or `None` for an illegal game.
    fn sample(self, text: &[u8], mut at: usize) -> Vec<Option<usize>> {
        let mut lengths = Vec::new();
        // What follows the games may be JSON, which is refused later.
        while at < self.end && lengths.len() < SAMPLE_GAMES && !text[at..].starts_with(b"{\"") {
            let end = self.end_of_game(text, at);
            let start = Game::new(GameKind::Chess, Vec::new());
            let game = game_from_movetext(&text[at..end], "", start, ParseSettings::default()).ok();
            lengths.push(game.map(|game| game.moves.len()).filter(|&plies| plies > 0));
            at = skip_blanks(text, end);
        }
        lengths
    }
}

/// Decides whether `span` holds one untagged game or several. `is_legal` says if it parses as one.
pub fn detect_layout(text: &[u8], span: Range<usize>, is_legal: bool) -> UntaggedPgnLayout {
    if text[span.start..].first().is_none_or(|first| !first.is_ascii_alphabetic()) {
        return UntaggedPgnLayout::OneGame;
    }
    for by_paragraph in [false, true] {
        let games = UntaggedPgnGames { end: span.end, by_paragraph };
        let lengths = games.sample(text, span.start);
        let legal = lengths.iter().flatten().count();
        let are_all_long = lengths.iter().all(|&plies| plies > Some(SCORE_SHEET_PLIES));
        if lengths.len() < 2 {
            break;
        }
        if are_all_long || !is_legal && 2 * legal > lengths.len() {
            return UntaggedPgnLayout::Several(games);
        }
        if legal == lengths.len() {
            let problem = "these lines could be one game or one game each; number the moves, or \
                end each game with its result or *";
            return UntaggedPgnLayout::Ambiguous(ParseFailure::malformed(span.start, problem));
        }
    }
    UntaggedPgnLayout::OneGame
}

/// Parses all of `text` as the moves of `game`, which has only its start so far. `result` is the
/// game's `Result` header.
pub fn game_from_movetext(
    text: &[u8],
    result: &str,
    mut game: Game,
    settings: ParseSettings,
) -> ParsedGame {
    let (movetext, ending) = read_whole(text, result, game.play(), ())?;
    game.moves = movetext.moves;
    game.facts.winner = ending.winner();
    game.identity.annotation = movetext.annotation;

    if settings.keeps_notes && movetext.annotation.has_notes() {
        let tree = tree_of_movetext(text, result, game.play(), settings.charset)?;
        game.notes = notes::of_tree(&tree, game.play());
    }
    Ok(game)
}

/// Parses all of `text` into a tree, from the start of `play`.
pub fn tree_of_movetext(
    text: &[u8],
    result: &str,
    play: GameMoves<'_>,
    charset: Option<Charset>,
) -> Result<GameTree, ParseFailure> {
    let builder = PgnTreeBuilder::new(TextDecoder::new(text, charset));
    read_whole(text, result, play, builder)?.0.visitor.finish(0)
}

fn read_whole<'a, V: MovetextVisitor>(
    text: &'a [u8],
    result: &str,
    play: GameMoves<'_>,
    visitor: V,
) -> Result<(MovetextReader<'a, V>, MovetextEnd), ParseFailure> {
    let mut movetext = MovetextReader::new(text, 0, play, visitor);
    movetext.is_double_forfeit = header::is_double_forfeit(result.as_bytes());
    let ending = movetext.read();
    if let Some(failure) = movetext.failure {
        return Err(failure);
    }
    if ending == MovetextEnd::EndOfText && movetext.ends_on_number() {
        return Err(ParseFailure::malformed(0, "the moves end on a number"));
    }
    let rest = text[movetext.at..].trim_ascii();
    let is_comment = rest.starts_with(b"{") && rest.ends_with(b"}");
    if !is_comment && rest.iter().any(u8::is_ascii_alphanumeric) {
        let problem = format!("{} follows the end of the game", quoted(rest));
        return Err(ParseFailure::malformed(0, problem));
    }
    if is_comment {
        comments_in(rest).for_each(|text| movetext.comment(text));
    }
    Ok((movetext, ending))
}

/// Plays `moves` from the start of `game`.
pub fn game_from_moves(game: Game, moves: &[impl AsRef<str>]) -> ParsedGame {
    let mut movetext = MovetextReader::new(&[], 0, game.play(), ());
    for written in moves {
        let played = movetext.moves.len();
        movetext.play_word(written.as_ref().as_bytes(), 0, true);
        if let Some(failure) = movetext.failure {
            return Err(failure);
        }
        if movetext.moves.len() == played {
            let detail = format!("{} is not a move", quoted(written.as_ref().as_bytes()));
            return Err(ParseFailure::new(SkipReason::IllegalSan, 0, detail).after(played));
        }
    }
    Ok(Game { moves: movetext.moves, ..game })
}
