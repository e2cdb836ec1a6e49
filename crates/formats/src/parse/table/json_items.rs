//! Finds the objects that represent games in a JSON text, without parsing it.
//!
//! The objects may stand one a line, in a list, or in a list within an object, as in Chess.com's
//! `{"games": [...]}`. Any text that starts at a game can be split by itself, so a large file
//! streams, and one damaged line costs one game.

use std::ops::Range;

use memchr::memchr3;
use serde_json::{Map, Value};

use super::column::MovesColumnChoice;
use crate::parse::scan::{BOM, is_blank, line_end, skip_blanks};

pub type JsonObject = Map<String, Value>;

/// The keys under which servers and programs put a list of games.
const LIST_KEYS: [&[u8]; 4] = [b"games", b"results", b"data", b"records"];

/// An iterator over the byte ranges of the game objects in JSON, and of any lines outside them.
pub struct JsonGameRanges<'a> {
    text: &'a [u8],
    choice: &'a MovesColumnChoice,
    at: usize,
}

impl<'a> JsonGameRanges<'a> {
    pub fn new(text: &'a [u8], choice: &'a MovesColumnChoice) -> Self {
        Self { text, choice, at: 0 }
    }

    fn names_moves(&self, key: Range<usize>) -> bool {
        self.choice.column(&String::from_utf8_lossy(&self.text[key])).is_moves()
    }

    /// Skips a key and value of the object around a list of games, and returns the next offset.
    fn after_pair(&self) -> Option<usize> {
        let text = self.text;
        let key = self.at + 1..string_end(text, self.at).ok()?;
        let value = value_after(text, key.end).filter(|_| !self.names_moves(key.clone()))?;
        Some(match text.get(value)? {
            _ if opens_list_of_games(text, key, value) => value,
            b'{' | b'[' => scan_value(text, value).end,
            b'"' => string_end(text, value).ok()? + 1,
            _ => value + text[value..].iter().take_while(|byte| !b",}\n".contains(byte)).count(),
        })
    }
}

impl Iterator for JsonGameRanges<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let start = self.at;
            self.at = match *self.text.get(start)? {
                byte if is_blank(byte) || b"[],}".contains(&byte) => start + 1,
                _ if self.text[start..].starts_with(BOM) => start + BOM.len(),
                b'"' if let Some(next) = self.after_pair() => next,
                b'{' => match scan_value(self.text, start) {
                    JsonValueOutline { list: Some(list), keys, .. }
                        if !keys.iter().any(|key| self.names_moves(key.clone())) =>
                    {
                        list
                    }
                    JsonValueOutline { end, .. } => {
                        self.at = end;
                        return Some(start..start + self.text[start..end].trim_ascii_end().len());
                    }
                },
                _ => {
                    self.at = line_end(self.text, start);
                    return Some(start..self.at);
                }
            };
        }
    }
}

struct JsonValueOutline {
    /// The offset at which the value ends, or at which reading can resume if it is damaged.
    end: usize,
    /// The byte ranges of the object's top-level keys.
    keys: Vec<Range<usize>>,
    /// The offset of the object's list of games, if it has one.
    list: Option<usize>,
}

fn scan_value(text: &[u8], start: usize) -> JsonValueOutline {
    let mut scanned = JsonValueOutline { end: text.len(), keys: Vec::new(), list: None };
    // An unindented brace opens the next game, except where no line is indented.
    let is_unindented = matches!(text[start + 1..], [b'\n', b'"', ..] | [b'\r', b'\n', b'"', ..]);
    let mut depth = 0usize;
    let mut at = start;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            b'\n' | b'\r'
                if !is_unindented && matches!(text[at + 1..], [b'{', ..] | [b'[', b'{', ..]) =>
            {
                return JsonValueOutline { end: at, ..scanned };
            }
            b'"' => {
                let key = match string_end(text, at) {
                    Ok(close) => at + 1..close,
                    Err(end) => return JsonValueOutline { end, ..scanned },
                };
                at = key.end;
                if let Some(value) = value_after(text, key.end).filter(|_| depth == 1) {
                    let is_list = opens_list_of_games(text, key.clone(), value);
                    scanned.list = scanned.list.or(is_list.then_some(value));
                    scanned.keys.push(key);
                }
            }
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return JsonValueOutline { end: at, ..scanned };
        }
    }
    scanned
}

/// Returns the closing quote of the string that opens at `open`, or else the end of its line.
pub fn string_end(text: &[u8], open: usize) -> Result<usize, usize> {
    let mut at = open + 1;
    while let Some(length) = text.get(at..).and_then(|rest| memchr3(b'"', b'\\', b'\n', rest)) {
        at += length;
        match text[at..] {
            [b'"', ..] => return Ok(at),
            [b'\n', ..] | [_, b'\n', ..] => return Err(at),
            _ => at += 2,
        }
    }
    Err(text.len())
}

/// Returns where the value starts, if the string that closes at `quote` is a key.
pub fn value_after(text: &[u8], quote: usize) -> Option<usize> {
    let colon = skip_blanks(text, quote + 1);
    (text.get(colon) == Some(&b':')).then(|| skip_blanks(text, colon + 1))
}

fn opens_list_of_games(text: &[u8], key: Range<usize>, value: usize) -> bool {
    LIST_KEYS.contains(&&text[key])
        && text.get(value) == Some(&b'[')
        && matches!(text.get(skip_blanks(text, value + 1)), Some(b'{' | b']'))
}
