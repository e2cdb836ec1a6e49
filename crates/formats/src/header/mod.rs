//! The many spellings of header values, read into one form. What cannot be read is unknown.

mod date;
mod date_order;
mod identity;
mod komi;
mod rank;
mod result;
mod speed;

use std::borrow::Cow;

pub use date::{date, date_doubt, date_in, may_be_date, time};
pub use date_order::DateOrders;
pub use identity::{IdentityHeader, identify_by_tags, read_identity};
pub use komi::{fox_komi, komi};
pub use rank::{rank, split_name_and_rank};
pub use result::{chess_result, chess_winner, go_winner, is_double_forfeit};
pub use speed::{Duration, Venue, speed, speed_named, speed_of_event};

use crate::limits::shortened;

/// Sets what any format's tags and event say in the same way: the identity, and a missing speed.
pub fn complete_from_tags(game: &mut moveweave_rules::Game) {
    identify_by_tags(game);
    game.facts.speed = game.facts.speed.or_else(|| speed_of_event(game.event.as_deref()?));
}

/// A name or event, without padding. Placeholders are unknown.
pub fn text(value: &str) -> Option<String> {
    let value = shortened(value.trim_matches(|c: char| c.is_whitespace() || c == '\0'));
    if value.bytes().all(|byte| byte == b'?') {
        return None;
    }
    let is_one_line = value.bytes().fold(true, |plain, byte| plain & (byte > b'\r'));
    Some(if is_one_line { value.into() } else { value.replace(['\n', '\r'], " ") })
}

/// A rating. Its source or a provisional mark may follow it.
pub fn elo(value: &str) -> Option<u16> {
    let rating = value.parse().ok().or_else(|| {
        let value = narrow(value.trim());
        let marks = |c: char| c.is_alphabetic() || "?*(/".contains(c);
        // In `21OO` the letters are a slip, and no source.
        let before_marks = || whole_number(value.split(marks).next()?).filter(|&it| it >= 300);
        whole_number(&value).or_else(before_marks)
    })?;
    (1..10_000).contains(&rating).then_some(rating as u16)
}

/// A number as spreadsheets write it: `1510`, `1510.0`, `1,510` or `1.51E+03`.
pub fn whole_number(value: &str) -> Option<u64> {
    let value = narrow(value.trim());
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

/// Full-width letters and digits as ASCII.
pub fn narrow(text: &str) -> Cow<'_, str> {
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
