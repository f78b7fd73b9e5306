//! What the walk over a script's syntax tree finds out, for the checks, the bindings and lowering.

use std::collections::{BTreeMap, BTreeSet};

use rhai::Position;

use super::host::Access;
use super::observe::Probe;
use super::outline::Outline;
use crate::diagnostic::Place;

/// Stands for the key in `element[key]`, which only the run knows.
pub const INDEXED: &str = "[]";

/// A function or variable that the script names.
pub struct Reference {
    pub modules: Vec<String>,
    pub name: String,
    pub place: Place,
    pub form: Form,
}

pub enum Form {
    Call { arity: usize },
    Method { arity: usize },
    Variable,
}

pub struct Import {
    /// `None` if the path is computed.
    pub path: Option<String>,
    pub alias: String,
    pub place: Place,
}

#[derive(Default)]
pub struct Facts {
    pub outline: Outline,
    pub references: Vec<Reference>,
    pub imports: Vec<Import>,
    /// Each property in the text, with its position and what happens to it.
    pub properties: Vec<(String, Position, Access)>,
    /// The places that coverage counts.
    pub probes: BTreeMap<Position, Probe>,
    /// Variables that are given a new value.
    pub reassigned: BTreeSet<String>,
    /// Variables of which a part is assigned, as in `map.key = 1`.
    pub assigned_into: BTreeSet<String>,
}
