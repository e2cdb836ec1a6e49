//! One game a line, as in the Tygem and TOM sets: an id, a tab, and nodes without parentheses.

use super::{Reading, tree};
use crate::ParseFailure;
use crate::parse::game_start::PropertyName;
use crate::parse::{ParseSettings, Parsed, RecordSpan, line_end, lines};
use crate::skip::quoted;

pub fn starts_file(text: &[u8], _is_first_line: bool) -> bool {
    let line = &text[..line_end(text, 0).min(200)];
    first_node(line).is_some_and(|at| at > 0)
}

pub fn parse(text: &[u8], is_cut_off: bool, settings: ParseSettings) -> Vec<(Parsed, RecordSpan)> {
    let read = |(offset, line): (usize, &[u8])| {
        let separators = line.iter().rev().take_while(|byte| b" \t,;".contains(byte)).count();
        let line = &line[..line.len() - separators];
        let end = offset + line.len();
        let Some(first) = first_node(line) else {
            let problem = format!("{} is not an id followed by moves", quoted(line));
            return Err(ParseFailure::malformed(offset, problem));
        };
        let mut reading = Reading::new(offset, line.len());
        let id = line[..first].trim_ascii_end();
        reading.headers.push(PropertyName::read(b"GN"), id.strip_suffix(b",").unwrap_or(id));
        let walked = tree::walk(&text[..end], offset + first, &mut reading);
        let is_whole = walked.end == end && line.ends_with(b"]");
        if !is_whole || is_cut_off && end == text.len() {
            return Err(ParseFailure::malformed(
                end,
                "the line is cut off, or has more than moves",
            ));
        }
        reading.finish(line, settings)
    };
    lines(text).map(|line| (read(line), RecordSpan::of_lines(&[line]))).collect()
}

/// Where the nodes of a line start, after any id.
fn first_node(line: &[u8]) -> Option<usize> {
    let is_id = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let id = line.iter().take_while(is_id).count();
    let gap = line[id..].iter().take_while(|byte| b" \t,".contains(byte)).count();
    let has_digit = line[..id].iter().any(u8::is_ascii_digit);
    match line[id + gap..] {
        [b';', b'B' | b'W', b'[', ..] | [b';', b'A', b'B', b'[', ..] if has_digit || id == 0 => {
            Some(id + gap)
        }
        _ => None,
    }
}
