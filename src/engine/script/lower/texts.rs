//! The standard functions on texts. Each gives `None` wherever it might differ from Rhai's own.

use super::operators::LONG_TEXT;
use crate::value::Value::{self, Integer};

pub fn short(value: &Value) -> Option<&str> {
    value.as_text().filter(|text| text.len() < LONG_TEXT)
}

pub fn words(value: &Value) -> Option<Value> {
    // Rhai splits an empty text into one empty word.
    Some(match short(value)? {
        "" => [""].into_iter().collect(),
        text => text.split_whitespace().collect(),
    })
}

pub fn split(text: &Value, separator: &Value) -> Option<Value> {
    let separator = short(separator).filter(|separator| !separator.is_empty())?;
    Some(short(text)?.split(separator).collect())
}

pub fn sub_string(text: &Value, start: &Value, length: Option<&Value>) -> Option<Value> {
    let count = |value: &Value| match *value {
        Integer(count) => usize::try_from(count).ok(),
        _ => None,
    };
    let length = length.map_or(Some(usize::MAX), count)?;
    Some(
        short(text)?
            .chars()
            .skip(count(start)?)
            .take(length)
            .collect::<String>()
            .into(),
    )
}
