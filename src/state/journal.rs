//! Writes, and the entries that record them.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::dice::Roll;
use crate::framework::PoolRolls;
use crate::value::{Element, Value, Values};

/// One change to one element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Write {
    /// The element that changes.
    pub element: Element,
    /// How it changes.
    pub change: Change,
}

/// What a [`Write`] does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Stores a value.
    #[non_exhaustive]
    Set {
        /// The field.
        key: String,
        /// Its new stored value.
        value: Value,
    },
    /// Appends an entry to a list.
    #[non_exhaustive]
    ListAdd {
        /// The list.
        key: String,
        /// The new entry.
        entry: Element,
    },
    /// Takes the first such entry out of a list.
    #[non_exhaustive]
    ListRemove {
        /// The list.
        key: String,
        /// The entry.
        entry: Element,
    },
    /// Adds an effect that no list entry carries.
    #[non_exhaustive]
    EffectAdd {
        /// The modifier.
        key: String,
        /// What it contributes.
        amount: i64,
        /// The name to remove it by.
        label: String,
    },
    /// Removes all such effects with a label.
    #[non_exhaustive]
    EffectRemove {
        /// Their label.
        label: String,
    },
    /// Brings the element into the world.
    #[non_exhaustive]
    Create {
        /// Its inputs.
        inputs: Values,
        /// The rolls of its pools.
        rolls: PoolRolls,
    },
    /// Takes the element out of the world.
    Delete,
}

impl Change {
    /// The one field that it changes, if it is about one.
    pub(crate) fn field(&self) -> Option<&str> {
        match self {
            Self::Set { key, .. }
            | Self::ListAdd { key, .. }
            | Self::ListRemove { key, .. }
            | Self::EffectAdd { key, .. } => Some(key),
            Self::EffectRemove { .. } | Self::Create { .. } | Self::Delete => None,
        }
    }

    /// The name that scenarios and saved worlds use, such as `list.add`.
    pub fn op(&self) -> &'static str {
        match self {
            Self::Set { .. } => "set",
            Self::ListAdd { .. } => "list.add",
            Self::ListRemove { .. } => "list.remove",
            Self::EffectAdd { .. } => "effect.add",
            Self::EffectRemove { .. } => "effect.remove",
            Self::Create { .. } => "create",
            Self::Delete => "delete",
        }
    }
}

impl Write {
    /// The write as a scenario expects it of an action of `actor`.
    pub(crate) fn outline(&self, actor: &Element) -> Vec<(&'static str, Value)> {
        let mut parts = vec![("op", self.change.op().into())];
        let (key, value) = match &self.change {
            Change::Set { key, value } => (Some(key.as_str()), Some(value.clone())),
            Change::ListAdd { key, entry } | Change::ListRemove { key, entry } => {
                (Some(key.as_str()), Some(entry.clone().into()))
            }
            Change::EffectAdd { key, amount, .. } => (Some(key.as_str()), Some((*amount).into())),
            Change::EffectRemove { .. } => (None, None),
            Change::Create { .. } | Change::Delete => {
                (Some(self.element.framework()), Some(self.element.clone().into()))
            }
        };
        if self.element != *actor && !matches!(self.change, Change::Create { .. } | Change::Delete) {
            parts.push(("element", self.element.clone().into()));
        }
        parts.extend(key.map(|key| ("key", key.into())));
        parts.extend(value.map(|value| ("value", value)));
        if let Change::EffectAdd { label, .. } | Change::EffectRemove { label } = &self.change {
            parts.push(("label", label.as_str().into()));
        }
        parts
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { key, value } => write!(f, "{key} = {}", value.quoted()),
            Self::ListAdd { key, entry } => write!(f, "{key} gains {}", entry.id()),
            Self::ListRemove { key, entry } => write!(f, "{key} loses {}", entry.id()),
            Self::EffectAdd { key, amount, label } => write!(f, "{key} {amount:+} from {label}"),
            Self::EffectRemove { label } => write!(f, "{label} ends"),
            Self::Create { .. } => write!(f, "is created"),
            Self::Delete => write!(f, "is deleted"),
        }
    }
}

/// What was asked of an element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// One of its framework's actions.
    #[non_exhaustive]
    Action {
        /// The action's id.
        id: String,
        /// Its parameters and choices, defaults included.
        arguments: Values,
    },
    /// A change of its inputs.
    #[non_exhaustive]
    Edit {
        /// The inputs that were given anew.
        inputs: Values,
    },
}

impl Request {
    /// The action's id, or `edit`.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Action { id, .. } => id,
            Self::Edit { .. } => "edit",
        }
    }
}

/// One action or edit in a world's journal. It serialises to the form that `--format json` prints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The element that acted or was edited.
    pub element: Element,
    /// What was asked of it.
    pub request: Request,
    /// What changed, in order.
    pub writes: Vec<Write>,
    /// What was rolled, in order.
    pub rolls: Vec<Roll>,
    /// The lines that the rules said, in order.
    pub said: Vec<String>,
}

impl Entry {
    pub(crate) fn new(element: Element, request: Request) -> Self {
        Self { element, request, writes: Vec::new(), rolls: Vec::new(), said: Vec::new() }
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("element", self.element.id())?;
        match &self.request {
            Request::Action { id, arguments } => {
                map.serialize_entry("action", id)?;
                map.serialize_entry("arguments", arguments)?;
            }
            Request::Edit { inputs } => map.serialize_entry("edit", inputs)?,
        }
        let writes =
            self.writes.iter().map(|write| indexmap::IndexMap::<_, _>::from_iter(write.outline(&self.element)));
        map.serialize_entry("writes", &writes.collect::<Vec<_>>())?;
        map.serialize_entry("rolls", &self.rolls)?;
        map.serialize_entry("said", &self.said)?;
        map.end()
    }
}
