//! Numbers and names as people read them.

use moveweave_numerics::Slope;
use moveweave_rules::{Color, GameStore};

/// `1,234,567`
pub fn number(value: impl TryInto<u64>) -> String {
    let digits = value.try_into().unwrap_or(0).to_string();
    let separated = digits.chars().enumerate().flat_map(|(i, digit)| {
        (i > 0 && (digits.len() - i) % 3 == 0).then_some(',').into_iter().chain([digit])
    });
    separated.collect()
}

/// `1 game`, `2 games`
pub fn count(value: impl TryInto<u64>, noun: &str) -> String {
    let value = value.try_into().unwrap_or(0);
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

pub fn percent(share: f64) -> String {
    match 100.0 * share {
        value if !value.is_finite() => "-".into(),
        value if value == 0.0 || value >= 9.95 && !(99.0..100.0).contains(&value) => {
            format!("{value:.0}%")
        }
        value if value >= 0.995 => format!("{value:.1}%"),
        value => format!("{value:.2}%"),
    }
}

/// An estimate and its error, to the error's first digit or to two decimals.
pub fn estimate(value: f64, error: f64) -> String {
    let decimals = if error > 0.0 { (-error.log10().floor()).clamp(2.0, 4.0) as usize } else { 2 };
    format!("{value:.decimals$} ± {error:.decimals$}")
}

pub fn decimal(value: Option<f64>, decimals: usize) -> String {
    value
        .filter(|value| value.is_finite())
        .map_or("-".into(), |value| format!("{value:.decimals$}"))
}

/// `slope -0.94 ± 0.01 over 1 to 10,000`
pub fn slope(fit: &Slope) -> String {
    format!(
        "slope {} over {} to {}",
        estimate(fit.slope, fit.error),
        number(fit.from),
        number(fit.to)
    )
}

/// `a`, `a and b`, `a, b and c`
pub fn list(items: &[String]) -> String {
    match items {
        [before @ .., last] if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => items.concat(),
    }
}

/// Text from a file without the characters that would act on a terminal or break XML.
pub fn plain(text: &str) -> String {
    let is_harmful = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_harmful, " ")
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

/// `Ash – Birch`, the side that usually opens first.
pub fn game_players(store: &GameStore, game: u32) -> String {
    let first = store.kind().first_player();
    let name = |side: Color| shortened(store.players(game)[side as usize].unwrap_or("?"), 40);
    format!("{} – {}", name(first), name(!first))
}

pub fn game_date(store: &GameStore, game: u32) -> String {
    store.game(game).facts.date.map_or("undated".into(), |date| date.to_string())
}

pub fn game_title(store: &GameStore, game: u32) -> String {
    format!("{}, {}", game_players(store, game), game_date(store, game))
}

#[test]
fn numbers_read_well() {
    assert_eq!([0u64, 999, 1000, 15_773_047].map(number), ["0", "999", "1,000", "15,773,047"]);
    assert_eq!(
        [0.0, 0.00123, 0.0456, 0.5, 0.996].map(percent),
        ["0%", "0.12%", "4.6%", "50%", "99.6%"]
    );
    assert_eq!(estimate(0.8894, 0.0021), "0.889 ± 0.002");
}
