//! The values that a script passes to a primitive.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::value::{Element, Value};

/// What a script has passed to a primitive. Positions count from 0, and a value of the wrong type
/// is an error at the script's call.
#[derive(Clone, Copy, Debug)]
pub struct Arguments<'a> {
    pub(super) name: &'a str,
    pub(super) values: &'a [Value],
}

impl<'a> Arguments<'a> {
    /// The argument, whatever its type.
    pub fn value(self, position: usize) -> &'a Value {
        self.values.get(position).unwrap_or(&Value::Null)
    }

    /// What `convert` makes of the argument. `wanted` describes that for the error, as in
    /// `a ship`.
    pub fn get<T>(
        self,
        position: usize,
        wanted: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T> {
        let value = self.value(position);
        convert(value).ok_or_else(|| {
            let message = format!(
                "argument {} of `{}` must be {wanted}, not {}",
                position + 1,
                self.name,
                value.kind()
            );
            Diagnostic::error("script.arguments", message).into()
        })
    }

    /// The argument as an element.
    pub fn element(self, position: usize) -> Result<&'a Element> {
        self.get(position, "an element", Value::as_element)
    }

    /// The argument as a text.
    pub fn text(self, position: usize) -> Result<&'a str> {
        self.get(position, "a text", Value::as_text)
    }

    /// The argument as an integer.
    pub fn integer(self, position: usize) -> Result<i64> {
        self.get(position, "an integer", Value::as_integer)
    }

    /// The argument as a map.
    pub fn map(self, position: usize) -> Result<&'a BTreeMap<String, Value>> {
        self.get(position, "a map", Value::as_map)
    }

    pub(super) fn map_if_given(
        self,
        position: usize,
    ) -> Result<Option<&'a BTreeMap<String, Value>>> {
        self.has(position).then(|| self.map(position)).transpose()
    }

    pub(super) fn has(self, position: usize) -> bool {
        position < self.values.len()
    }
}
