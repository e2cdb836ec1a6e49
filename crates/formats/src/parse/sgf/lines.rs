//! Parses the Tygem and TOM data sets, where each line is an id, a tab and a game's SGF nodes.

use super::{SgfGameReader, tree};
use crate::ParseFailure;
use crate::parse::game_start::SgfPropertyName;
use crate::parse::scan::{line_end, lines};
use crate::parse::types::{ParseSettings, RecordReceiver, RecordSpan};
use crate::skip::quoted;

pub fn starts_file(text: &[u8], _is_first_line: bool) -> bool {
    let line = &text[..line_end(text, 0).min(200)];
    first_node(line).is_some_and(|at| at > 0)
}

pub fn parse(text: &[u8], is_cut_off: bool, settings: ParseSettings, receive: RecordReceiver<'_>) {
    let read = |(offset, line): (usize, &[u8])| {
        let separators = line.iter().rev().take_while(|byte| b" \t,;".contains(byte)).count();
        let line = &line[..line.len() - separators];
        let end = offset + line.len();
        let Some(first) = first_node(line) else {
            let problem = format!("{} is not an id followed by moves", quoted(line));
            return Err(ParseFailure::malformed(offset, problem));
        };
        let mut reader = SgfGameReader::new(offset, line.len());
        let id = line[..first].trim_ascii_end();
        reader.headers.push(SgfPropertyName::read(b"GN"), id.strip_suffix(b",").unwrap_or(id));
        let walked = tree::walk(&text[..end], offset + first, &mut reader);
        let is_whole = walked.end == end && line.ends_with(b"]");
        if !is_whole || is_cut_off && end == text.len() {
            let problem = "the line is cut off, or has more than moves";
            return Err(ParseFailure::malformed(end, problem));
        }
        reader.finish(&line[first..], settings)
    };
    lines(text).for_each(|line| receive(read(line), RecordSpan::of_lines(&[line])));
}

/// Returns the offset of the first SGF node in `line`, after any id.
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
