//! From `--set key=value` to typed values.

use std::hash::{BuildHasher, RandomState};

use indexmap::IndexMap;

use super::arguments::Setting;
use crate::diagnostic::Diagnostic;
use crate::framework::{Input, InputType};
use crate::value::Value;

/// Reads each value as its input's type. What does not fit stays text, for the engine to refuse.
pub fn typed<'a>(
    settings: impl IntoIterator<Item = &'a Setting>,
    inputs: &IndexMap<String, Input>,
) -> Result<IndexMap<&'a str, Value>, Diagnostic> {
    let mut values = IndexMap::new();
    for (key, text) in settings {
        let value = match inputs.get(key).map_or(InputType::Text, |input| input.value_type) {
            InputType::Text => None,
            InputType::Integer | InputType::Number => number(text.trim()),
            InputType::Boolean => boolean(text.trim()),
        };
        if values.insert(key.as_str(), value.unwrap_or_else(|| text.as_str().into())).is_some() {
            return Err(Diagnostic::error("input.repeated", format!("`{key}` is given twice")));
        }
    }
    Ok(values)
}

fn number(text: &str) -> Option<Value> {
    text.parse()
        .map(Value::Integer)
        .ok()
        .or_else(|| text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number))
}

fn boolean(text: &str) -> Option<Value> {
    match text.to_lowercase().as_str() {
        "true" | "yes" => Some(true.into()),
        "false" | "no" => Some(false.into()),
        _ => None,
    }
}

/// The given seed, or a random one that any JSON reader keeps exact.
pub fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| RandomState::new().hash_one(()) >> 11)
}
