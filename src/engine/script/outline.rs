//! What a script defines and uses, in plain terms, for checks that know the frameworks.

use std::collections::{BTreeMap, BTreeSet};

use super::host::{Access, Dispatch};
use super::names;
use crate::diagnostic::{Diagnostic, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Constructor,
    Ledger,
    /// An action or a handler.
    Action,
    Helper,
}

#[derive(Default)]
pub struct Outline {
    pub definitions: Vec<Definition>,
    /// The paths that it imports as written, by the name that each gets.
    pub imports: BTreeMap<String, String>,
    /// Each use, with the index of the definition that it is in.
    pub usages: Vec<(Option<usize>, Usage)>,
    /// The keys of the maps that `create` is seen to return, in the order written.
    pub constructor_keys: Vec<(String, Place)>,
    /// Whether `create` may return keys that its text does not show.
    pub constructor_is_open: bool,
    /// Keys that a map literal gives a float.
    pub float_keys: BTreeSet<String>,
    /// Every key that a map literal or an assignment names.
    pub written_keys: BTreeSet<String>,
    /// What is wrong whatever the frameworks are.
    pub warnings: Vec<Diagnostic>,
    /// The events that its durations are seen to wait for.
    pub awaited_events: Vec<(String, Place)>,
    /// What it says to players, each with the index of the definition that it is in.
    pub wordings: Vec<(Option<usize>, Wording)>,
}

/// A text for players. A message and a line are patterns, in which each worked-out part is a gap.
pub enum Wording {
    Refusal {
        code: String,
        message: Option<String>,
    },
    Line(String),
    /// The label of an effect.
    Effect(String),
}

impl Outline {
    /// Each call of `inherited`: the definition that it is in, its place, and its number of arguments.
    pub fn inherited_calls(&self) -> impl Iterator<Item = (usize, &Place, usize)> {
        self.usages.iter().filter_map(|(_, usage)| {
            let Usage::Call {
                name,
                place,
                arguments,
            } = usage
            else {
                return None;
            };
            match names::dispatch_of(name)? {
                Dispatch::Inherited(definition) => Some((definition, place, arguments.len())),
                Dispatch::Action(_) => None,
            }
        })
    }
}

pub struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub role: Role,
    pub is_private: bool,
    pub place: Place,
    /// Names that its body binds, which may hide a parameter.
    pub rebound: BTreeSet<String>,
    /// For each of those: where its value comes from, if that is always the same path.
    pub variables: BTreeMap<String, Option<Source>>,
    /// Whether it has a float in it, so that its result may be one.
    pub has_float: bool,
    /// Whether its body has nothing in it.
    #[cfg(feature = "coverage")]
    pub is_empty: bool,
}

/// Where a variable's value comes from.
pub struct Source {
    pub path: Path,
    /// Whether the path leads to a list, and the variable has each of its entries.
    pub is_entry: bool,
}

pub enum Usage {
    /// `root.key.key`, with what happens to its last key.
    Path(Path, Access),
    /// `list[index].key`
    EntryKey {
        list: Path,
        key: String,
        place: Place,
    },
    /// A call of any function, such as `list.add`.
    Call {
        name: String,
        place: Place,
        arguments: Vec<Argument>,
    },
    /// A `/` with no float in sight, and the names of the fields that its operands read.
    Division { place: Place, fields: Vec<String> },
    /// An assignment whose new value reads the very field that it writes.
    Feedback(Path),
}

/// A variable and the literal keys after it.
#[derive(Clone)]
pub struct Path {
    pub root: String,
    pub keys: Vec<(String, Place)>,
}

impl Path {
    pub fn same_as(&self, other: &Self) -> bool {
        self.root == other.root
            && self
                .keys
                .iter()
                .map(|(key, _)| key)
                .eq(other.keys.iter().map(|(key, _)| key))
    }
}

pub enum Argument {
    Text(String, Place),
    Path(Path),
    Map(Vec<MapEntry>),
    Other,
}

/// An entry of a map literal.
pub struct MapEntry {
    pub key: String,
    pub place: Place,
    /// Its value, if that is a literal text or integer.
    pub literal: Option<String>,
}
