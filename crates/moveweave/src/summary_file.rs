//! Helpers for `summary.json` that both the writers and the readers of result folders need.

use serde::Serialize;
use serde_json::{Map, Value};

/// The version of the layout of result folders.
pub(crate) const FORMAT_VERSION: u64 = 1;

pub(crate) type JsonMap = Map<String, Value>;

pub(crate) fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

pub(crate) fn object(value: &impl Serialize) -> JsonMap {
    if let Value::Object(map) = json(value) { map } else { Map::new() }
}

pub(crate) fn is_set(option: &Value) -> bool {
    !option.is_null() && *option != false
}

pub(crate) fn texts_of(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
