//! Values as a saved world writes them. Plain JSON cannot tell an element from its id.

use std::sync::Arc;

use crate::value::{Element, Value, Values};

const ELEMENT_KEY: &str = "$element";

pub fn reference(element: &Element) -> String {
    format!("{}/{}", element.framework(), element.id())
}

/// A handle that finds its element by name.
pub fn dereference(reference: &str) -> Element {
    let (framework, id) = reference.split_once('/').unwrap_or(("", reference));
    Element::new(framework, id, usize::MAX)
}

/// An element becomes `{ "$element": "framework/id" }`, and a key that starts with `$` gets another.
pub fn encode(value: &Value) -> Value {
    match value {
        Value::Element(element) => {
            Values::from([(ELEMENT_KEY.to_owned(), reference(element).into())]).into()
        }
        Value::List(items) => items.iter().map(encode).collect::<Vec<_>>().into(),
        Value::Map(map) => Value::Map(Arc::new(encode_all(map))),
        plain => plain.clone(),
    }
}

pub fn encode_all(values: &Values) -> Values {
    let escape = |key: &String| {
        if key.starts_with('$') {
            format!("${key}")
        } else {
            key.clone()
        }
    };
    values
        .iter()
        .map(|(key, value)| (escape(key), encode(value)))
        .collect()
}

pub fn decode(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(decode).collect::<Vec<_>>().into(),
        Value::Map(map) => match map.get(ELEMENT_KEY).and_then(Value::as_text) {
            Some(reference) => dereference(reference).into(),
            None => decode_all(map).into(),
        },
        plain => plain.clone(),
    }
}

pub fn decode_all(values: &Values) -> Values {
    values
        .iter()
        .map(|(key, value)| {
            (
                key.strip_prefix('$').unwrap_or(key).to_owned(),
                decode(value),
            )
        })
        .collect()
}
