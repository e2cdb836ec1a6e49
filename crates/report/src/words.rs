//! Formats numbers, names, moves and games for people to read.

use moveweave_numerics::Slope;
use moveweave_rules::{Color, GameKind, GameMoves, Move};
use moveweave_store::search::chess::opening_in;
use moveweave_store::{GameId, Selection};

/// Formats a whole number with commas, as in `1,234,567`.
pub fn number(value: impl TryInto<u64>) -> String {
    let digits = value.try_into().unwrap_or(0).to_string();

    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        let digits_left = digits.len() - i;
        if i > 0 && digits_left % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Formats a whole number for a sentence, in which 0 is `none`.
pub fn number_or_none(value: usize) -> String {
    if value == 0 { "none".into() } else { number(value) }
}

/// Formats a number with a singular or plural noun, as in `1 game` or `2 games`.
pub fn count(value: impl TryInto<u64>, noun: &str) -> String {
    let value = value.try_into().unwrap_or(0);
    let plural = if value == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", number(value))
}

/// Returns the word for one record of this kind: `game` or `sequence`.
pub fn record_noun(kind: GameKind) -> &'static str {
    if kind == GameKind::Sequence { "sequence" } else { "game" }
}

/// Formats a number of records with their kind, as in `2 games of chess` or `2 sequences`.
pub fn games_of(games: impl TryInto<u64>, kind: GameKind) -> String {
    let games = count(games, record_noun(kind));
    if kind == GameKind::Sequence { games } else { format!("{games} of {kind}") }
}

/// Formats a share as `0.12%`, `4.6%` or `50%`. A share near the whole keeps a decimal: `99.6%`.
pub fn percent(share: f64) -> String {
    let value = 100.0 * share;
    if !value.is_finite() {
        return "-".into();
    }

    let is_nearly_all = (99.0..100.0).contains(&value);
    let decimals = if value == 0.0 || value >= 9.95 && !is_nearly_all {
        0
    } else if value >= 0.995 {
        1
    } else {
        2
    };
    format!("{value:.decimals$}%")
}

/// Formats a value and any standard error, to the error's first digit, with 2 to 4 decimals.
pub fn estimate(value: f64, error: Option<f64>) -> String {
    let Some(error) = error else { return format!("{value:.2}") };
    let decimals = if error > 0.0 { (-error.log10().floor()).clamp(2.0, 4.0) as usize } else { 2 };
    format!("{value:.decimals$} ± {error:.decimals$}")
}

/// Formats a value with a fixed number of decimals, or as a dash if it is missing or not finite.
pub fn decimal(value: Option<f64>, decimals: usize) -> String {
    match value {
        Some(value) if value.is_finite() => format!("{value:.decimals$}"),
        _ => "-".into(),
    }
}

/// Formats a fitted slope with its range, as in `slope -0.94 over 1 to 10,000`.
pub fn slope(fit: &Slope) -> String {
    let slope = estimate(fit.slope, fit.error);
    format!("slope {slope} from {} to {}", number(fit.from), number(fit.to))
}

/// Joins items as English does: `a`, `a and b`, or `a, b and c`.
pub fn list(items: &[String]) -> String {
    match items {
        [before @ .., last] if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => items.concat(),
    }
}

pub fn joined(texts: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(texts).join(separator)
}

/// Replaces the characters that would act on a terminal or break XML with spaces.
pub fn printable(text: &str) -> String {
    text.replace(is_harmful, " ")
}

/// Makes a text fit for a comment in PGN, which a brace would end and where a bracket may start a
/// command or a tag.
pub fn safe_comment(text: &str) -> String {
    printable(text).replace(['{', '['], "(").replace(['}', ']'], ")")
}

fn is_harmful(c: char) -> bool {
    let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || changes_direction || breaks_xml
}

/// Shortens a text to at most `limit` characters, and marks a cut with an ellipsis.
pub fn shortened(text: &str, limit: usize) -> String {
    let mut short: String = text.chars().take(limit).collect();
    if short.len() < text.len() {
        short.pop();
        short.push('…');
    }
    short
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Returns the move that a ply belongs to. Chess players count a move of each side as one.
pub fn move_number(kind: GameKind, ply: u64) -> u64 {
    if kind.is_chess() { ply.div_ceil(2) } else { ply }
}

pub fn color_title(color: Color) -> &'static str {
    match color {
        Color::Black => "Black",
        Color::White => "White",
    }
}

/// Returns a chess line's ECO code and name, such as `B20 Sicilian Defense`, if it has one.
pub fn opening_name(kind: GameKind, moves: &[Move]) -> Option<String> {
    opening_name_in(GameMoves::from_start(kind, moves))
}

/// Returns the ECO code and name of a game's last named position, if it has one.
pub fn opening_name_in(play: GameMoves<'_>) -> Option<String> {
    opening_in(play).map(|opening| format!("{} {}", opening.eco, opening.name))
}

/// Formats moves after their start if that is not the usual one of chess, as in `BBQNNRKR 1.c4` or
/// `[FEN "..."] 40...Kd7`.
pub fn text_with_start(play: GameMoves<'_>) -> String {
    let back_rank = play.chess960_start().map(|start| start.to_string());
    let start = back_rank.or_else(|| Some(format!("[FEN \"{}\"]", play.chess_start?.fen())));
    let moves = (!play.moves.is_empty()).then(|| play.text());
    joined(start.into_iter().chain(moves), " ")
}

/// Formats the last move of a line with its number: `6.Be3`, `6...a6` or `R14 at move 7`.
pub fn last_move_text(play: GameMoves<'_>) -> String {
    let line = play.text();
    let last = line.rsplit(' ').next().unwrap_or_default();
    let index = play.moves.len() - 1;

    match play.kind {
        // The text of a line already has a number before its first move and each of White's.
        GameKind::Chess | GameKind::Chess960 if last.contains('.') => last.into(),
        GameKind::Chess | GameKind::Chess960 => format!("{}...{last}", play.move_number(index)),
        GameKind::Go { .. } if play.kind.is_pass(play.moves[index]) => {
            format!("no reply at move {}", index + 1)
        }
        GameKind::Go { .. } | GameKind::Sequence => format!("{last} at move {}", index + 1),
    }
}

/// Formats moves in the notation that programs read, separated by spaces.
pub fn moves_text(kind: GameKind, moves: impl Iterator<Item = Move>) -> String {
    joined(moves.map(|mv| kind.move_text(mv)), " ")
}

/// Formats a game's players as `Ash – Birch`, starting with the side that usually moves first.
pub fn game_players(selection: &Selection, game: GameId) -> String {
    let first = selection.kind().first_player();
    let names = selection.game(game).players();
    let name = |side: Color| shortened(names[side as usize].unwrap_or("?"), 40);
    match (selection.kind(), names) {
        (GameKind::Sequence, [None, None]) => game_source(selection, game),
        (GameKind::Sequence, [black, white]) if black == white => name(first),
        _ => {
            let first = if selection.kind() == GameKind::Sequence {
                selection.play(game).first_player
            } else {
                first
            };
            format!("{} – {}", name(first), name(!first))
        }
    }
}

pub fn game_date(selection: &Selection, game: GameId) -> String {
    selection.game(game).facts().date.map_or("undated".into(), |date| date.to_string())
}

pub fn game_title(selection: &Selection, game: GameId) -> String {
    format!("{}, {}", game_players(selection, game), game_date(selection, game))
}

/// Formats a game's file name, without its folders, and the game's index in that file.
pub fn game_source(selection: &Selection, game: GameId) -> String {
    let name = selection.game(game).file_name().rsplit(['/', '\\']).next().unwrap_or_default();
    format!("{name} #{}", selection.game(game).game_index())
}

#[test]
fn numbers_read_well() {
    assert_eq!([0u64, 999, 1000, 15_773_047].map(number), ["0", "999", "1,000", "15,773,047"]);
    assert_eq!(
        [0.0, 0.00123, 0.0456, 0.5, 0.996].map(percent),
        ["0%", "0.12%", "4.6%", "50%", "99.6%"]
    );
    assert_eq!(estimate(0.8894, Some(0.0021)), "0.889 ± 0.002");
}
