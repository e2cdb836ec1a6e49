//! The many spellings of header values, read into one form. What cannot be read is unknown.

mod date;
mod rank;
mod result;

use std::borrow::Cow;

pub use date::{date, time};
use moveweave_rules::Speed;
pub use rank::{rank, split_name_and_rank};
pub use result::{chess_result, go_winner};

/// A name or event, without padding. Placeholders are unknown.
pub fn text(value: &str) -> Option<String> {
    let value = value.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    let is_one_line = value.bytes().fold(true, |plain, byte| plain & (byte > b'\r'));
    let joined = || if is_one_line { value.into() } else { value.replace(['\n', '\r'], " ") };
    (!value.bytes().all(|byte| byte == b'?')).then(joined)
}

pub fn elo(value: &str) -> Option<u16> {
    value.trim().trim_end_matches('?').parse().ok().filter(|elo| (1..10_000).contains(elo))
}

/// Komi in points.
pub fn komi(value: &str) -> Option<f32> {
    let value = narrow(value).replace(',', ".").replace('−', "-");
    let start = value.find(|c: char| c.is_ascii_digit() || c == '.')?;
    let digits = value[start..].split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let mut points: f32 = digits.parse().ok()?;
    let is_whole = !digits.contains('.');
    if is_whole && (value.contains(['半', '반', '½']) || value.contains("1/2")) {
        points += 0.5;
    } else if is_whole && points >= 200.0 {
        // Fox writes hundredths: of a point, or under Chinese rules of a stone, which is two.
        points /= if points % 50.0 == 25.0 { 50.0 } else { 100.0 };
    } else if value.contains('子') || matches!(digits, "2.75" | "3.25" | "3.75") {
        points *= 2.0;
    }
    Some(if value[..start].ends_with('-') { -points } else { points })
        .filter(|komi| komi.abs() < 1000.0)
}

/// Lichess's class for a PGN `TimeControl`: by the seconds for a game of 40 moves.
pub fn speed(value: &str) -> Option<Speed> {
    let period = value.trim().split(':').next()?;
    if period == "-" {
        return Some(Speed::Correspondence);
    }
    let (base, increment) = period.split_once('+').unwrap_or((period, "0"));
    let (moves, base) = base.split_once('/').unwrap_or(("40", base));
    let number = |text: &str| text.parse::<f64>().ok().filter(|n| n.is_finite() && *n >= 0.0);
    let periods = (40.0 / number(moves)?.max(1.0)).max(1.0);
    Some(match number(base)? * periods + 40.0 * number(increment)? {
        ..30.0 => Speed::UltraBullet,
        ..180.0 => Speed::Bullet,
        ..480.0 => Speed::Blitz,
        ..1500.0 => Speed::Rapid,
        ..21_600.0 => Speed::Classical,
        _ => Speed::Correspondence,
    })
}

/// Full-width letters and digits as ASCII.
fn narrow(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let narrowed =
        |c| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    text.chars().map(narrowed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn komi_spellings() {
        let cases = [
            ("6.50", 6.5),
            ("6,5", 6.5),
            ("375", 7.5),
            ("650", 6.5),
            ("-5.5", -5.5),
            ("黒6目半", 6.5),
            (".5", 0.5),
            ("3.75", 7.5),
            ("100", 100.0),
        ];
        for (text, points) in cases {
            assert_eq!(komi(text), Some(points), "{text}");
        }
        assert_eq!(komi("none"), None);
    }

    #[test]
    fn speed_boundaries() {
        let cases = [
            ("15+0", "ultrabullet"),
            ("120+1", "bullet"),
            ("180", "blitz"),
            ("240+6", "rapid"),
            ("40/7200:3600", "classical"),
            ("1/86400", "correspondence"),
            ("-", "correspondence"),
        ];
        for (text, class) in cases {
            assert_eq!(speed(text).map(Speed::name), Some(class), "{text}");
        }
        assert_eq!(speed("?"), None);
    }
}
