//! The tree that says why a value is what it is.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::diagnostic::Place;
use crate::value::Value;

/// A value, where it comes from, and the same for each value that went into it. It displays as a
/// tree, and serialises to the form that `explain` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The field, or what contributes to a modifier.
    pub name: String,
    /// Its value.
    pub value: Value,
    /// `rule`, `input`, `constructor`, `write`, `list`, `modifier`, `contribution`, `pool`,
    /// `elements`, `build`, `grant`, `catalogue`, `unset`, or `repeat` for a field that the tree has already explained.
    pub kind: &'static str,
    /// For a contribution: `applied`, `suppressed` or `inactive`.
    pub status: Option<&'static str>,
    /// Both in words, with any clamping.
    pub reason: String,
    /// The rule or the declaration.
    pub place: Option<Place>,
    /// What the rule read, or what the modifier is made of.
    pub parts: Vec<Explanation>,
}

impl Explanation {
    pub(super) fn new(
        name: String,
        value: Value,
        kind: &'static str,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            name,
            value,
            kind,
            status: None,
            reason: reason.into(),
            place: None,
            parts: Vec::new(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A chain of rules may be thousands deep, so this does not recurse.
        let mut pending = vec![(self, String::new(), ("", ""))];
        while let Some((node, indent, (branch, stem))) = pending.pop() {
            write!(
                f,
                "{indent}{branch}{} = {}  ({}",
                node.name,
                node.value.quoted(),
                node.reason
            )?;
            if let Some(place) = &node.place {
                write!(f, ", {}:{}", place.file(), place.line())?;
            }
            writeln!(f, ")")?;
            for (index, part) in node.parts.iter().rev().enumerate() {
                pending.push((
                    part,
                    format!("{indent}{stem}"),
                    if index == 0 {
                        ("└─ ", "   ")
                    } else {
                        ("├─ ", "│  ")
                    },
                ));
            }
        }
        Ok(())
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("value", &self.value)?;
        map.serialize_entry("kind", self.kind)?;
        if let Some(status) = self.status {
            map.serialize_entry("status", status)?;
        }
        map.serialize_entry("reason", &self.reason)?;
        if let Some(place) = &self.place {
            map.serialize_entry("file", place.file())?;
            map.serialize_entry("line", &place.line())?;
        }
        stacker::maybe_grow(64 << 10, 1 << 20, || {
            map.serialize_entry("parts", &self.parts)
        })?;
        map.end()
    }
}
