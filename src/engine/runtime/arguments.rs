//! The values that a script passes to a primitive.

use crate::diagnostic::Diagnostic;
use crate::value::{Element, Value, Values};

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub name: &'a str,
    pub values: &'a [Value],
}

impl<'a> Arguments<'a> {
    pub fn get<T>(
        self,
        index: usize,
        wanted: &str,
        pick: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let value = &self.values[index];
        pick(value).ok_or_else(|| {
            let message = format!(
                "argument {} of `{}` must be {wanted}, not {}",
                index + 1,
                self.name,
                value.kind()
            );
            Diagnostic::error("script.arguments", message)
        })
    }

    pub fn element(self, index: usize) -> Result<&'a Element, Diagnostic> {
        self.get(index, "an element", Value::as_element)
    }

    pub fn text(self, index: usize) -> Result<&'a str, Diagnostic> {
        self.get(index, "a text", Value::as_text)
    }

    pub fn integer(self, index: usize) -> Result<i64, Diagnostic> {
        self.get(index, "an integer", Value::as_integer)
    }

    pub fn map(self, index: usize) -> Result<&'a Values, Diagnostic> {
        self.get(index, "a map", |value| {
            if let Value::Map(map) = value {
                Some(&**map)
            } else {
                None
            }
        })
    }
}
