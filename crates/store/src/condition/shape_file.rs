//! Resolves `shape=@FILE`. Parsing a condition never opens a file, so a browser cannot read one.

use std::fs::File;
use std::io::Read;

use moveweave_formats::limits::MAX_GAME_BYTES;
use moveweave_formats::parse::{RecordFormat, marked_area};
use moveweave_rules::Color;
use moveweave_rules::go::{self, GoPointState};

use crate::condition::search::split_plies;
use crate::search::go::{GoShape, GoShapeCell};

/// Returns the condition with the rows of each shape file in place of the file's name.
pub fn with_shape_files(condition: &str) -> Result<String, String> {
    let Some((key, values)) = condition.split_once('=') else { return Ok(condition.into()) };
    if !key.trim_end_matches('!').trim().eq_ignore_ascii_case("shape") {
        return Ok(condition.into());
    }

    let mut resolved = Vec::new();
    for value in values.split('|') {
        let Some(name) = value.trim().strip_prefix('@') else {
            resolved.push(value.to_string());
            continue;
        };
        let (path, plies) = split_plies(name);
        let shape = read(path).map_err(|problem| format!("{path}: {problem}"))?;
        resolved.push(plies.map_or(shape.to_string(), |plies| format!("{shape}:{plies}")));
    }
    Ok(format!("{key}={}", resolved.join("|")))
}

fn read(path: &str) -> Result<GoShape, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_GAME_BYTES as u64).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;

    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    match RecordFormat::detect(text.as_bytes()) {
        Some(RecordFormat::Sgf) => marked_area(text.as_bytes()).map(|(board, area)| {
            GoShape::of_area(area, board.size(), |x, y| match board.cell(go::point(x, y)) {
                GoPointState::Black => GoShapeCell::Stone(Color::Black),
                GoPointState::White => GoShapeCell::Stone(Color::White),
                GoPointState::Empty | GoPointState::Off => GoShapeCell::Empty,
            })
        }),
        _ => text.parse(),
    }
}
