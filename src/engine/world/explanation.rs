//! The tree that says why a value is what it is.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::diagnostic::Place;
use crate::engine::language::{Locale, Purpose};
use crate::platform::stack;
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
    /// `rule`, `input`, `constructor`, `write`, `list`, `entry`, `modifier`, `contribution`, `pin`, `pool`,
    /// `elements`, `build`, `grant`, `catalogue`, `play`, `plugin`, `unset`, or `repeat` for a field that
    /// the tree has already explained.
    pub kind: &'static str,
    /// For a contribution: `applied`, `suppressed`, `inactive` or `conditional`.
    pub status: Option<&'static str>,
    /// Both in words, with any clamping.
    pub reason: String,
    /// For what ends by itself: what is left, as in `until Ilse's next turn ends`.
    pub until: Option<String>,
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
            until: None,
            place: None,
            parts: Vec::new(),
        }
    }

    /// The names of fields stay, since they are what the rules' own lines say.
    pub(super) fn translate(&mut self, locale: &Locale) {
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            if let Some(reason) = locale.sentence(&Purpose::Explanation, &node.reason) {
                node.reason = reason;
            }
            pending.extend(&mut node.parts);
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
            if let Some(until) = &node.until {
                write!(f, ", {until}")?;
            }
            if let Some(place) = &node.place {
                write!(f, ", {}:{}", place.layer_and_file(), place.line())?;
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

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ExplanationJson<'a> {
    name: &'a str,
    value: &'a Value,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'a str>,
    reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    parts: &'a [Explanation],
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = ExplanationJson {
            name: &self.name,
            value: &self.value,
            kind: self.kind,
            status: self.status,
            reason: &self.reason,
            until: self.until.as_deref(),
            layer: self.place.as_ref().and_then(Place::layer_name),
            file: self.place.as_ref().map(Place::file),
            line: self.place.as_ref().map(Place::line),
            parts: &self.parts,
        };
        stack::with_room(64 << 10, 1 << 20, || json.serialize(serializer))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Explanation {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Explanation".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        ExplanationJson::json_schema(generator)
    }
}
