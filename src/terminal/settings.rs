//! From `--set key=value` to typed values.

use std::hash::{BuildHasher, RandomState};

use indexmap::IndexMap;

use super::arguments::Setting;
use crate::diagnostic::Diagnostic;
use crate::engine::framework::{Input, InputType};
use crate::engine::world::Plan;
use crate::value::Value;

/// Reads each value as its input's type. What does not fit stays text, for the engine to refuse.
pub fn typed<'a>(
    settings: impl IntoIterator<Item = &'a Setting>,
    inputs: &IndexMap<String, Input>,
) -> Result<IndexMap<&'a str, Value>, Diagnostic> {
    let mut values = IndexMap::new();
    for (key, text) in settings {
        if values
            .insert(
                key.as_str(),
                parse(
                    text,
                    inputs
                        .get(key)
                        .map_or(InputType::Text, |input| input.value_type),
                ),
            )
            .is_some()
        {
            return Err(Diagnostic::error(
                "input.repeated",
                format!("`{key}` is given twice"),
            ));
        }
    }
    Ok(values)
}

pub fn parse(text: &str, wanted: InputType) -> Value {
    let value = match wanted {
        InputType::Text => None,
        InputType::Integer | InputType::Number => number(text.trim()),
        InputType::Boolean => boolean(text.trim()),
    };
    value.unwrap_or_else(|| text.into())
}

/// Adds `slot=id,id` settings to a plan. The same slot may be given several times.
pub fn with_picks(plan: Plan, settings: &[Setting]) -> Plan {
    let mut picks = IndexMap::<&str, Vec<&str>>::new();
    for (slot, ids) in settings {
        picks
            .entry(slot)
            .or_default()
            .extend(ids.split(',').map(str::trim).filter(|id| !id.is_empty()));
    }
    picks
        .into_iter()
        .fold(plan, |plan, (slot, ids)| plan.pick(slot, ids))
}

fn number(text: &str) -> Option<Value> {
    text.parse().map(Value::Integer).ok().or_else(|| {
        text.parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Value::Number)
    })
}

fn boolean(text: &str) -> Option<Value> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" => Some(true.into()),
        "false" | "no" | "n" => Some(false.into()),
        _ => None,
    }
}

/// The given seed, or a random one that any JSON reader keeps exact.
pub fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| RandomState::new().hash_one(()) >> 11)
}
