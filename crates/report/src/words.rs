//! Numbers and names as people read them.

use moveweave_numerics::Slope;
use moveweave_rules::{Color, GameKind, Move};
use moveweave_store::search::chess::opening_of;
use moveweave_store::{GameId, Selection};

/// `1,234,567`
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

/// `1 game`, `2 games`
pub fn count(value: impl TryInto<u64>, noun: &str) -> String {
    let value = value.try_into().unwrap_or(0);
    let plural = if value == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", number(value))
}

/// `0.12%`, `4.6%`, `50%`, and `99.6%` for a share that must not pass for the whole.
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

/// An estimate and any standard error, to the error's first digit or to two decimals.
pub fn estimate(value: f64, error: Option<f64>) -> String {
    let Some(error) = error else { return format!("{value:.2}") };
    let decimals = if error > 0.0 { (-error.log10().floor()).clamp(2.0, 4.0) as usize } else { 2 };
    format!("{value:.decimals$} ± {error:.decimals$}")
}

/// A dash stands for a value that is missing or not finite.
pub fn decimal(value: Option<f64>, decimals: usize) -> String {
    match value {
        Some(value) if value.is_finite() => format!("{value:.decimals$}"),
        _ => "-".into(),
    }
}

/// `slope -0.94 over 1 to 10,000`
pub fn slope(fit: &Slope) -> String {
    let slope = estimate(fit.slope, fit.error);
    format!("slope {slope} over {} to {}", number(fit.from), number(fit.to))
}

/// `a`, `a and b`, `a, b and c`
pub fn list(items: &[String]) -> String {
    match items {
        [before @ .., last] if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => items.concat(),
    }
}

/// Text from a file without the characters that would act on a terminal or break XML.
pub fn printable(text: &str) -> String {
    text.replace(is_harmful, " ")
}

fn is_harmful(c: char) -> bool {
    let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || changes_direction || breaks_xml
}

/// At most `limit` characters.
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
    if kind == GameKind::Chess { ply.div_ceil(2) } else { ply }
}

pub fn color_title(color: Color) -> &'static str {
    match color {
        Color::Black => "Black",
        Color::White => "White",
    }
}

/// `B90 Sicilian Defense: Najdorf Variation`, for a line of chess that has reached a name.
pub fn opening_name(kind: GameKind, moves: &[Move]) -> Option<String> {
    opening_of(kind, moves).map(|opening| format!("{} {}", opening.eco, opening.name))
}

/// `Ash – Birch`, the side that usually opens first.
pub fn game_players(selection: &Selection, game: GameId) -> String {
    let first = selection.kind().first_player();
    format!("{} – {}", player_name(selection, game, first), player_name(selection, game, !first))
}

fn player_name(selection: &Selection, game: GameId, side: Color) -> String {
    let name = selection.game(game).players()[side as usize];
    shortened(name.unwrap_or("?"), 40)
}

pub fn game_date(selection: &Selection, game: GameId) -> String {
    match selection.game(game).facts().date {
        Some(date) => date.to_string(),
        None => "undated".into(),
    }
}

pub fn game_title(selection: &Selection, game: GameId) -> String {
    format!("{}, {}", game_players(selection, game), game_date(selection, game))
}

/// The file's own name and the game's place in it.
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
