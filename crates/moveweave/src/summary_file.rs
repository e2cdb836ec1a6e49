//! The basics of `summary.json`, which both the writers and the readers of result folders need.

use serde::Serialize;
use serde_json::{Map, Value};

/// The version of the layout of result folders.
pub(crate) const FORMAT_VERSION: u64 = 1;

pub(crate) fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

pub(crate) fn object(value: &impl Serialize) -> Map<String, Value> {
    if let Value::Object(map) = json(value) { map } else { Map::new() }
}

/// Returns whether the result folder with this summary holds games.
pub(crate) fn holds_games(summary: &Value) -> bool {
    summary["command"] == "clean"
}
