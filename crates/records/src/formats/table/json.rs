//! JSON Lines: one object a game.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::column::Column;
use super::row::{self, Cell};
use crate::formats::{Place, Receiver, RowReceiver, Settings, line_end, lines};
use crate::{Refusal, SkipReason};

/// Parsed, a value takes many times the memory of its text.
const MAX_VALUES: usize = 500_000;

type Object = Map<String, Value>;

pub fn starts_file(text: &[u8], _is_first_line: bool) -> bool {
    // Most files are of another format, and their first line can be long.
    if !matches!(text, [b'{', ..] | [b'[', b'{', ..]) {
        return false;
    }
    let line = without_array_marks(&text[..line_end(text, 0)]);
    if !line.get(1..).is_some_and(|inside| inside.trim_ascii_start().starts_with(b"\"")) {
        return false;
    }
    match serde_json::from_slice(line) {
        Ok(object) => has_moves(&object),
        // The line may be damaged, or longer than what is looked at.
        Err(_) => [&b"\"moves\":"[..], b"\"movetext\":"]
            .iter()
            .any(|key| memchr::memmem::find(line, key).is_some()),
    }
}

pub fn read(text: &[u8], settings: Settings, receive: Receiver<'_>) {
    for (offset, line) in lines(text) {
        let span = offset..offset + line.len();
        let receive = &mut |parsed, origin| receive(parsed, Place::row(span.clone(), origin));
        let line = without_array_marks(line);
        if line.is_empty() {
            continue;
        }
        match parse(line, offset) {
            Ok(object) => read_object(&object, offset, settings, receive),
            Err(refusal) => receive(Err(refusal), None),
        }
    }
}

/// An array with one object a line differs from JSON Lines only by these.
fn without_array_marks(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix(b"[").unwrap_or(line);
    line.strip_suffix(b",").or(line.strip_suffix(b"]")).unwrap_or(line)
}

fn parse(line: &[u8], offset: usize) -> Result<Object, Refusal> {
    if line.len() > MAX_VALUES && memchr::memchr_iter(b',', line).nth(MAX_VALUES).is_some() {
        let detail = format!("more than {MAX_VALUES} values; write one game a line");
        return Err(Refusal::new(SkipReason::TooLarge, offset, detail));
    }
    serde_json::from_slice(line).map_err(|error| {
        let cause = error.to_string().replace("line 1 ", "");
        Refusal::malformed(
            offset,
            format!("the line is not one JSON object ({cause}); write one game a line"),
        )
    })
}

pub fn has_moves(object: &Object) -> bool {
    object.iter().any(|(name, value)| match (Column::named(name), value) {
        (Column::Moves(name), Value::String(text)) => name.admits(text),
        (Column::Moves(_), Value::Array(moves)) => moves.iter().all(Value::is_string),
        _ => false,
    })
}

pub fn read_object(object: &Object, offset: usize, settings: Settings, receive: RowReceiver<'_>) {
    let mut cells = Vec::with_capacity(object.len());
    for (name, value) in object {
        add_cells(name.into(), value, &mut cells);
    }
    if cells.iter().any(|cell| cell.column.is_moves()) {
        row::read(cells, offset, settings, receive);
    } else {
        receive(Err(Refusal::malformed(offset, "the object has no 'moves' or 'movetext'")), None);
    }
}

/// The fields of an inner object become columns such as `players.white.rating`.
fn add_cells<'a>(name: Cow<'a, str>, value: &'a Value, cells: &mut Vec<Cell<'a>>) {
    let column = Column::named(&name);
    let text = match (value, column) {
        (Value::Null, _) => "".into(),
        (Value::String(text), _) => text.into(),
        (Value::Array(items), Column::Moves(_) | Column::Setup(_)) => {
            // What is no text is passed on as a word that no game has, and not left out.
            items
                .iter()
                .map(|item| item.as_str().unwrap_or("unreadable"))
                .collect::<Vec<_>>()
                .join(" ")
                .into()
        }
        (Value::Object(fields), _) if !matches!(column, Column::Tags | Column::Moves(_)) => {
            let name = crate::limits::shortened(&name);
            for (field, value) in fields {
                add_cells(format!("{name}.{field}").into(), value, cells);
            }
            return;
        }
        (other, _) => other.to_string().into(),
    };
    cells.push(Cell { name, column, text });
}
