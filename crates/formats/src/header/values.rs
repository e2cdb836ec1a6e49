//! Parses the header values that are plain text or whole numbers.

use std::borrow::Cow;

use crate::limits::shortened;

/// Returns a name or an event without padding, or `None` if it is empty or only question marks.
pub fn text(value: &str) -> Option<String> {
    let value = shortened(value.trim_matches(|c: char| c.is_whitespace() || c == '\0'));
    if value.bytes().all(|byte| byte == b'?') {
        return None;
    }
    let is_one_line = value.bytes().fold(true, |plain, byte| plain & (byte > b'\r'));
    Some(if is_one_line { value.into() } else { value.replace(['\n', '\r'], " ") })
}

/// Parses a rating, which may be followed by its source or by a mark that it is provisional.
pub fn elo(value: &str) -> Option<u16> {
    let rating = value.parse().ok().or_else(|| {
        let value = to_half_width(value.trim());
        let marks = |c: char| c.is_alphabetic() || "?*(/".contains(c);
        // In `21OO` the letters are a typo, and not the rating's source.
        let before_marks = || whole_number(value.split(marks).next()?).filter(|&it| it >= 300);
        whole_number(&value).or_else(before_marks)
    })?;
    (1..10_000).contains(&rating).then_some(rating as u16)
}

/// Parses a whole number as spreadsheets write it: `1510`, `1510.0`, `1,510` or `1.51E+03`.
pub fn whole_number(value: &str) -> Option<u64> {
    let value = to_half_width(value.trim());
    let is_mark = |c: char| c.is_whitespace() || ",.'".contains(c);
    let grouped = value.split_once(is_mark).filter(|(thousands, rest)| {
        let units = rest.split(is_mark).next().unwrap_or_default();
        matches!(thousands.as_bytes(), [b'1'..=b'9'])
            && units.len() == 3
            && units.bytes().all(|byte| byte.is_ascii_digit())
    });
    let plain = grouped.map_or(value.to_string(), |(thousands, rest)| [thousands, rest].concat());
    let number: f64 = plain.replace(',', ".").parse().ok()?;
    (0.0..1e15).contains(&number).then(|| number.round() as u64)
}

/// Converts full-width letters, digits and punctuation to ASCII.
pub fn to_half_width(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let narrowed =
        |c| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    text.chars().map(narrowed).collect()
}

/// Returns whether a `Variant` tag has one of the many names of Chess960.
pub fn names_chess960(variant: &[u8]) -> bool {
    const NAMES: [&str; 9] = [
        "chess960",
        "960",
        "fischerandom",
        "fischerrandom",
        "fischerrandomchess",
        "frc",
        "dfrc",
        "freestyle",
        "freestylechess",
    ];
    let letters =
        variant.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase);
    NAMES.iter().any(|name| letters.clone().eq(name.bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rating_spellings() {
        for text in [
            "1735",
            " 1735?",
            "1735 (FIDE)",
            "1735P",
            "1735/12",
            "1735.0",
            "1734,6",
            "1,735",
            "1.735,0",
            "1\u{a0}735",
            "1.735E+03",
            "１７３５",
        ] {
            assert_eq!(elo(text), Some(1735), "{text}");
        }
        for text in ["", "-", "0", "?", "unrated", "-1735", "17350", "nan", "inf"] {
            assert_eq!(elo(text), None, "{text}");
        }
    }
}
