//! Headers as SGF properties of the types that FF[4] gives them.

use crate::header::Duration;

/// What a property's value must be.
enum Type {
    Text,
    Number,
    Real,
    /// `TM`, a real that people write with units.
    Seconds,
    /// `1` or `2`.
    Emphasis,
    Points {
        may_be_none: bool,
    },
    /// Two points each.
    Lines,
    Labels,
    Figure,
    Application,
    /// It says something of one move, and no root may have it.
    OfMove,
    Private,
}

fn type_of(name: &str) -> Type {
    match name {
        "AN" | "BT" | "C" | "CP" | "GC" | "GN" | "N" | "ON" | "OT" | "PC" | "RO" | "RU" | "SO"
        | "US" | "WT" => Type::Text,
        "ST" | "PM" => Type::Number,
        "V" => Type::Real,
        "TM" => Type::Seconds,
        "DM" | "GB" | "GW" | "HO" | "UC" => Type::Emphasis,
        "CR" | "MA" | "SL" | "SQ" | "TR" => Type::Points { may_be_none: false },
        "DD" | "TB" | "TW" | "VW" => Type::Points { may_be_none: true },
        "AR" | "LN" => Type::Lines,
        "LB" => Type::Labels,
        "FG" => Type::Figure,
        "AP" => Type::Application,
        "BL" | "BM" | "DO" | "IT" | "KO" | "MN" | "OB" | "OW" | "TE" | "WL" => Type::OfMove,
        _ => Type::Private,
    }
}

/// A header as far as its property can hold it.
#[derive(Default)]
pub struct Conformed {
    /// Escaped. Without any, the property is left out.
    pub values: Vec<String>,
    /// Whether they say less than the header did.
    pub is_partial: bool,
}

/// `value` has a line for each of the values that a record gave. `size` is the board's.
pub fn conform(name: &str, value: &str, size: u8) -> Conformed {
    let is_point = |text: &str| {
        text.len() == 2 && text.bytes().all(|line| (b'a'..b'a' + size).contains(&line))
    };
    let is_pair =
        |text: &str| text.split_once(':').is_some_and(|(a, b)| is_point(a) && is_point(b));
    let first = value.lines().next().unwrap_or("").trim();
    let only = |written: Option<String>| Conformed {
        is_partial: written.is_none() && !first.is_empty() || value.trim().contains('\n'),
        values: written.into_iter().collect(),
    };
    let each = |write: &dyn Fn(&str) -> Option<String>| {
        let values: Vec<_> = value.lines().filter_map(write).collect();
        Conformed { is_partial: values.len() < value.lines().count(), values }
    };
    match type_of(name) {
        Type::OfMove => Conformed::default(),
        Type::Number => only(first.parse::<i32>().ok().map(|_| first.into())),
        Type::Real => only(is_real(first).then(|| first.into())),
        Type::Seconds if is_real(first) || first.is_empty() => {
            only(is_real(first).then(|| first.into()))
        }
        Type::Seconds => Conformed { is_partial: true, ..only(seconds(first)) },
        Type::Emphasis => only(matches!(first, "1" | "2").then(|| first.into())),
        Type::Points { may_be_none: true } | Type::Figure if value.trim().is_empty() => {
            only(Some(String::new()))
        }
        Type::Points { .. } => each(&|text| {
            (is_point(text) || is_rectangle(text) && is_pair(text)).then(|| text.into())
        }),
        Type::Lines => each(&|text| is_pair(text).then(|| text.into())),
        Type::Labels => {
            each(&|text| text.split_once(':').filter(|(point, _)| is_point(point)).map(composed))
        }
        Type::Figure => only(
            first.split_once(':').filter(|(flags, _)| flags.parse::<i32>().is_ok()).map(composed),
        ),
        Type::Application => only(Some(application(first))),
        // Lines with spaces are prose, and others more likely a list.
        Type::Private if value.contains('\n') && !value.contains(' ') => {
            Conformed { values: value.split('\n').map(escaped).collect(), is_partial: false }
        }
        Type::Text | Type::Private => Conformed { values: vec![escaped(value)], is_partial: false },
    }
}

fn is_real(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    unsigned
        .splitn(2, '.')
        .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The first corner is the top left.
fn is_rectangle(text: &str) -> bool {
    matches!(text.as_bytes(), [left, top, b':', right, bottom] if left <= right && top <= bottom)
}

/// Of a time such as `3h` or `1h 30m`.
fn seconds(mut text: &str) -> Option<String> {
    let mut total = 0.0;
    while !text.trim().is_empty() {
        let (duration, rest) = Duration::read(text)?;
        total += duration.number * duration.unit?;
        text = rest;
    }
    total.is_finite().then(|| total.to_string())
}

/// A name and a version. The reader has kept the escape of a colon that does not part them.
fn application(text: &str) -> String {
    let parts = text.match_indices(':').map(|(at, _)| at).find(|&at| !text[..at].ends_with('\\'));
    let (name, version) = parts.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    // A final backslash would be read back as the escape of the colon.
    composed((name.replace("\\:", ":").trim_end_matches('\\'), &version.replace("\\:", ":")))
}

fn composed((first, second): (&str, &str)) -> String {
    [first, second].map(|part| escaped(part).replace(':', "\\:")).join(":")
}

/// Control characters become spaces, but for line breaks.
pub fn printable(value: &str) -> impl Iterator<Item = char> {
    value.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c })
}

pub fn escaped(value: &str) -> String {
    // Tolerant readers judge a bracket by what is near it, so near one nothing may look like SGF.
    let special = if value.contains(['[', ']']) { "\\[]()" } else { "\\" };
    printable(value)
        .flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}
