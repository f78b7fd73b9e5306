//! What lets a program with a world of its own kind, such as a PHost game, keep it valid.

use std::any::Any;
use std::collections::BTreeMap;

use crate::diagnostic::Diagnostic;
use crate::engine::state::{Record, Write};
use crate::value::Value;

/// A living element that a transaction has stored values in.
pub struct Changed<'a> {
    pub record: &'a Record,
    /// By field: its stored value before the transaction.
    pub before: BTreeMap<&'a str, &'a Value>,
}

pub trait Extension: Any + Send + Sync {
    /// Judges a write that a script asks for. Those of the extension's own primitives are not judged.
    fn permit(&self, write: &Write) -> Result<(), Diagnostic>;

    /// Judges what a transaction has made of an element, before it is committed.
    fn verify(&self, changed: &Changed<'_>) -> Result<(), Diagnostic>;
}
