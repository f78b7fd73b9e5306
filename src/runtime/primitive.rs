//! A function that scripts call, and its arguments.

use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{Element, Value, Values};

pub struct Primitive {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// Whether only an action may call it.
    pub is_impure: bool,
    pub run: Run,
}

type Run = fn(&mut Machine<'_>, Arguments<'_>) -> Result<Value>;

/// What an argument names, so that a literal one can be checked before anything runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    Subject,
    Key,
    /// A field that a value can be stored under.
    WrittenKey,
    List,
    Pool,
    Modifier,
    Framework,
    /// The inputs of the framework that an earlier argument names.
    Inputs,
    /// An element of the list that an earlier argument names, or its id.
    Entry,
    Notation,
    Template,
    /// An element or a map that gives a template its values.
    Supplier,
    Other,
}

pub const fn pure(name: &'static str, parameters: &'static [Parameter], run: Run) -> Primitive {
    Primitive { name, parameters, is_impure: false, run }
}

pub const fn effectful(name: &'static str, parameters: &'static [Parameter], run: Run) -> Primitive {
    Primitive { name, parameters, is_impure: true, run }
}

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
            let message = format!("argument {} of `{}` must be {wanted}, not {}", index + 1, self.name, value.kind());
            Diagnostic::error("script.arguments", message)
        })
    }

    pub fn element(self, index: usize) -> Result<&'a Element, Diagnostic> {
        self.get(index, "an element", Value::as_element)
    }

    pub fn text(self, index: usize) -> Result<&'a str, Diagnostic> {
        self.get(index, "a text", Value::as_text)
    }

    pub fn map(self, index: usize) -> Result<&'a Values, Diagnostic> {
        self.get(index, "a map", |value| if let Value::Map(map) = value { Some(&**map) } else { None })
    }
}
