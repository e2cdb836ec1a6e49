//! JSON Lines: one object a game.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::column::Column;
use super::row::{self, Cell};
use crate::Refusal;
use crate::formats::{Receiver, Settings, line_end, lines};

type Object = Map<String, Value>;

pub fn starts_file(text: &[u8], _is_first_line: bool) -> bool {
    if !text.starts_with(b"{") || !text[1..].trim_ascii_start().starts_with(b"\"") {
        return false;
    }
    let line = &text[..line_end(text, 0)];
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
        match serde_json::from_slice(line) {
            Ok(object) => read_object(&object, offset, settings, receive),
            Err(error) => {
                let cause = error.to_string().replace("line 1 ", "");
                let problem = format!("the line is not a JSON object: {cause}");
                receive(Err(Refusal::malformed(offset, problem)), None);
            }
        }
    }
}

pub fn has_moves(object: &Object) -> bool {
    object.iter().any(|(name, value)| match (Column::named(name), value) {
        (Column::Moves(name), Value::String(text)) => name.admits(text),
        (Column::Moves(_), Value::Array(moves)) => moves.iter().all(Value::is_string),
        _ => false,
    })
}

pub fn read_object(object: &Object, offset: usize, settings: Settings, receive: Receiver<'_>) {
    let mut cells = Vec::with_capacity(object.len());
    for (name, value) in object {
        add_cells(name.into(), value, &mut cells);
    }
    if cells.iter().any(|cell| matches!(cell.column, Column::Moves(_))) {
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
