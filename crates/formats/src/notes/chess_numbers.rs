//! Reads clocks and evaluations from the comment on a chess move, and writes them as Lichess does.

use moveweave_rules::Color;
use moveweave_rules::notes::MoveMeasure::{self, Clock, Elapsed, EvalCp, EvalMate};
use moveweave_rules::notes::{CommentPart, comment_parts};

type NumberReceiver<'a> = &'a mut dyn FnMut(MoveMeasure, f64);

/// Gives `add` the numbers in a comment on a move by `mover`.
pub fn read(comment: &str, mover: Color, add: NumberReceiver<'_>) {
    for part in comment_parts(comment) {
        let number = match part {
            CommentPart::Command { name: "clk", argument } => {
                seconds(argument).map(|it| (Clock, it))
            }
            CommentPart::Command { name: "emt", argument } => {
                seconds(argument).map(|it| (Elapsed, it))
            }
            CommentPart::Command { name: "eval", argument } => eval_command(argument),
            CommentPart::Command { .. } => None,
            CommentPart::Prose(text) if text.contains("wv=") || text.contains(", mt=") => {
                read_tcec(text, add);
                None
            }
            CommentPart::Prose(text) => {
                read_cutechess(text, mover, add);
                None
            }
        };
        number.into_iter().for_each(|(measure, value)| add(measure, value));
    }
}

/// Parses a number of digits, with any sign and fraction. Rust would also take `inf` and `1e3`.
fn decimal(text: &str) -> Option<f64> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
    text.parse().ok().filter(|_| is_plain)
}

/// Parses a time such as `1:30:00`, `0:09:58.7` or `4.2`.
fn seconds(text: &str) -> Option<f64> {
    let mut parts = text.split(':').map(|part| decimal(part).filter(|_| !part.starts_with('-')));
    parts.try_fold(0.0, |total, part| Some(60.0 * total + part?))
}

/// Parses `0.35`, `#-4` or `-#4`, with any depth after a comma. A whole number with a depth, as
/// ChessBase writes it, is in centipawns.
pub fn eval_command(argument: &str) -> Option<(MoveMeasure, f64)> {
    let (score, depth) = argument.split_once(',').unzip();
    let score = score.unwrap_or(argument).trim();
    if let Some((sign, moves)) = score.split_once('#') {
        return Some((EvalMate, decimal(&[sign, moves].concat())?));
    }
    let is_in_centipawns = depth.is_some() && !score.contains('.');
    let centipawns = decimal(score)? * if is_in_centipawns { 1.0 } else { 100.0 };
    // ChessBase's scores near 32,767 stand for a mate, in a way that is not published.
    (!is_in_centipawns || centipawns.abs() < 30_000.0).then_some((EvalCp, centipawns))
}

/// Parses an engine's score in pawns, or a mate such as `-M6`. Engine matches count a mate in plies
/// from before the move, so `M1` is the mating move itself, which has no evaluation.
fn engine_score(text: &str) -> Option<(MoveMeasure, f64)> {
    let Some((sign, plies)) = text.split_once('M') else {
        return Some((EvalCp, 100.0 * decimal(text)?));
    };
    let moves = f64::from(plies.parse::<u16>().ok().filter(|&plies| plies > 1)? / 2);
    match sign {
        "" | "+" => Some((EvalMate, moves)),
        "-" => Some((EvalMate, -moves)),
        _ => None,
    }
}

/// Reads a comment such as `d=16, mt=161000, tl=7049000, wv=1.08,`. The score is White's, and the
/// times are in milliseconds or, in early seasons, on a clock.
fn read_tcec(text: &str, add: NumberReceiver<'_>) {
    let time = |value: &str| Some(seconds(value)? / if value.contains(':') { 1.0 } else { 1e3 });
    for (key, value) in text.split(',').filter_map(|field| field.trim().split_once('=')) {
        let number = match key {
            "tl" => time(value).map(|left| (Clock, left)),
            "mt" => time(value).map(|spent| (Elapsed, spent)),
            "wv" => engine_score(value),
            _ => None,
        };
        number.into_iter().for_each(|(measure, value)| add(measure, value));
    }
}

/// Reads a comment such as `+1.91/30 7.7s`, whose score is the mover's. fastchess may add the time
/// left as `tl=52.3s`, and the last comment says how the game ended.
fn read_cutechess(text: &str, mover: Color, add: NumberReceiver<'_>) {
    let duration = |word: &str| decimal(word.strip_suffix('s')?);
    let mut fields = text.split(',').map(str::trim);
    let first = fields.next().unwrap_or_default();
    let Some((score, time)) = first.split_once(char::is_whitespace) else {
        // A move without a search has only its time.
        return duration(first)
            .filter(|_| first.contains('.'))
            .into_iter()
            .for_each(|it| add(Elapsed, it));
    };
    let score = score.split_once('/').filter(|(_, depth)| depth.parse::<u16>().is_ok());
    let (Some((score, _)), Some(spent)) = (score, duration(time.trim())) else { return };

    if let Some((measure, value)) = engine_score(score) {
        add(measure, if mover == Color::White { value } else { -value });
    }
    add(Elapsed, spent);
    if let Some(left) = fields.find_map(|field| duration(field.strip_prefix("tl=")?)) {
        add(Clock, left);
    }
}

/// Returns the comment that states a move's numbers, if it has any.
pub fn comment(value: impl Fn(MoveMeasure) -> Option<f64>) -> Option<String> {
    let mate = value(EvalMate).map(|moves| format!("[%eval #{moves}]"));
    let pawns = value(EvalCp).map(|centipawns| format!("[%eval {:?}]", centipawns / 100.0));
    let times = [("clk", Clock), ("emt", Elapsed)].map(|(name, measure)| {
        value(measure).map(|seconds| format!("[%{name} {}]", clock_text(seconds)))
    });
    [mate, pawns].into_iter().chain(times).flatten().reduce(|all, next| all + " " + &next)
}

fn clock_text(seconds: f64) -> String {
    let milliseconds = (seconds * 1e3).round() as u64;
    let whole = milliseconds / 1000;
    let clock = format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
    match milliseconds % 1000 {
        0 => clock,
        fraction => format!("{clock}.{fraction:03}").trim_end_matches('0').into(),
    }
}

/// Returns the milliseconds of a comment that is exactly what [`comment`] writes for a clock of
/// under ten hours, to a tenth of a second. Nearly all comments in games from a server are.
#[inline(always)]
pub fn standard_clock(comment: &[u8]) -> Option<i64> {
    let comment = comment.strip_prefix(b" ").unwrap_or(comment);
    let comment = comment.strip_suffix(b" ").unwrap_or(comment);
    let (clock, fraction) = comment.strip_prefix(b"[%clk ")?.split_first_chunk()?;
    let digit = |byte: u8| i64::from(byte - b'0');

    let &[
        h @ b'0'..=b'9',
        b':',
        m1 @ b'0'..=b'5',
        m0 @ b'0'..=b'9',
        b':',
        s1 @ b'0'..=b'5',
        s0 @ b'0'..=b'9',
    ] = clock
    else {
        return None;
    };
    let tenths = match *fraction {
        [b']'] => 0,
        [b'.', tenths @ b'1'..=b'9', b']'] => digit(tenths),
        _ => return None,
    };
    let minutes = 60 * digit(h) + 10 * digit(m1) + digit(m0);
    Some(1000 * (60 * minutes + 10 * digit(s1) + digit(s0)) + 100 * tenths)
}
