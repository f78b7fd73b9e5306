//! The entries that record what was asked for, and what came of it.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::write::Write;
use crate::dice::Roll;
use crate::value::{Element, Values};

/// What was asked of an element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// One of its framework's actions, or one of the engine's own, such as `level.add` or `row.set`.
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
