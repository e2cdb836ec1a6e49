//! Converts headers to SGF properties of the types that `FF[4]` gives them.

use self::SgfPropertyType::*;
use crate::header::WrittenDuration;
use crate::notes::sgf_escapes::escaped;

enum SgfPropertyType {
    Text,
    Number,
    Real,
    /// The time limit `TM`, a real number that people often write with units.
    Seconds,
    /// A degree of emphasis, which is `1` or `2`.
    Emphasis,
    Points,
    PointsOrNone,
    /// A list of lines or arrows, each of which joins two points.
    Lines,
    Labels,
    Figure,
    Application,
    /// A property that describes one move, and so is not allowed in the root node.
    MoveOnly,
    Private,
}

fn type_of(name: &str) -> SgfPropertyType {
    match name {
        "AN" | "BT" | "C" | "CP" | "GC" | "GN" | "N" | "ON" | "OT" | "PC" | "RO" | "RU" | "SO"
        | "US" | "WT" => Text,
        "ST" | "PM" => Number,
        "V" => Real,
        "TM" => Seconds,
        "DM" | "GB" | "GW" | "HO" | "UC" => Emphasis,
        "CR" | "MA" | "SL" | "SQ" | "TR" => Points,
        "DD" | "TB" | "TW" | "VW" => PointsOrNone,
        "AR" | "LN" => Lines,
        "LB" => Labels,
        "FG" => Figure,
        "AP" => Application,
        "BL" | "BM" | "DO" | "IT" | "KO" | "MN" | "OB" | "OW" | "TE" | "WL" => MoveOnly,
        _ => Private,
    }
}

/// The part of a header that its SGF property can hold.
#[derive(Default)]
pub struct HeaderAsSgfValues {
    /// The escaped values. If there are none, the property is left out.
    pub values: Vec<String>,
    /// Whether the values lose some of the header's information.
    pub is_partial: bool,
}

/// Fits a header, which has one line per value, to the SGF property `name` on a board of `size`.
pub fn fit_to_property(name: &str, value: &str, size: u8) -> HeaderAsSgfValues {
    let is_point = |text: &str| {
        text.len() == 2 && text.bytes().all(|line| (b'a'..b'a' + size).contains(&line))
    };
    let is_pair =
        |text: &str| text.split_once(':').is_some_and(|(a, b)| is_point(a) && is_point(b));
    let first = value.lines().next().unwrap_or("").trim();
    let only = |written: Option<String>| HeaderAsSgfValues {
        is_partial: written.is_none() && !first.is_empty() || value.trim().contains('\n'),
        values: written.into_iter().collect(),
    };
    let each = |write: &dyn Fn(&str) -> Option<String>| {
        let values: Vec<_> = value.lines().filter_map(write).collect();
        HeaderAsSgfValues { is_partial: values.len() < value.lines().count(), values }
    };
    match type_of(name) {
        MoveOnly => HeaderAsSgfValues::default(),
        Number => only(first.parse::<i32>().ok().map(|_| first.into())),
        Seconds if !is_real(first) && !first.is_empty() => {
            HeaderAsSgfValues { is_partial: true, ..only(seconds(first)) }
        }
        Real | Seconds => only(is_real(first).then(|| first.into())),
        Emphasis => only(matches!(first, "1" | "2").then(|| first.into())),
        PointsOrNone | Figure if value.trim().is_empty() => only(Some(String::new())),
        Points | PointsOrNone => each(&|text| {
            (is_point(text) || is_rectangle(text) && is_pair(text)).then(|| text.into())
        }),
        Lines => each(&|text| is_pair(text).then(|| text.into())),
        Labels => {
            each(&|text| text.split_once(':').filter(|(point, _)| is_point(point)).map(composed))
        }
        Figure => only(
            first.split_once(':').filter(|(flags, _)| flags.parse::<i32>().is_ok()).map(composed),
        ),
        Application => only(Some(application(first))),
        // A value with spaces is prose. Several lines without spaces are more likely a list.
        Private if value.contains('\n') && !value.contains(' ') => HeaderAsSgfValues {
            values: value.split('\n').map(escaped).collect(),
            is_partial: false,
        },
        Text | Private => HeaderAsSgfValues { values: vec![escaped(value)], is_partial: false },
    }
}

fn is_real(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    unsigned.splitn(2, '.').all(is_digits)
}

/// Returns whether `text` is a rectangle such as `aa:gg`, with its top left corner first.
fn is_rectangle(text: &str) -> bool {
    matches!(text.as_bytes(), [left, top, b':', right, bottom] if left <= right && top <= bottom)
}

/// Converts a time such as `3h` or `1h 30m` to seconds.
fn seconds(mut text: &str) -> Option<String> {
    let mut total = 0.0;
    while !text.trim().is_empty() {
        let (duration, rest) = WrittenDuration::read(text)?;
        total += duration.number * duration.unit?;
        text = rest;
    }
    total.is_finite().then(|| total.to_string())
}

/// Returns the `name:version` value of `AP`. In `text`, any other colons are still escaped.
fn application(text: &str) -> String {
    let parts = text.match_indices(':').map(|(at, _)| at).find(|&at| !text[..at].ends_with('\\'));
    let (name, version) = parts.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    // A final backslash would be read back as the escape of the colon.
    composed((name.replace("\\:", ":").trim_end_matches('\\'), &version.replace("\\:", ":")))
}

fn composed((first, second): (&str, &str)) -> String {
    [first, second].map(|part| escaped(part).replace(':', "\\:")).join(":")
}
