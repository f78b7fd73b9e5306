//! The entries that record what was asked for, and what came of it.

use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::store::Store;
use super::write::{Change, Write};
use crate::dice::Roll;
use crate::value::{Element, Value, Values};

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
        arguments: Arc<Values>,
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
        Self {
            element,
            request,
            writes: Vec::new(),
            rolls: Vec::new(),
            said: Vec::new(),
        }
    }
}

/// So many entries back, an equal map is looked for.
const LOOK_BACK: usize = 8;

/// Adds an entry that shares what it can with the store and the latest entries, since a journal is most of a world's memory.
pub fn append<'a>(journal: &'a mut Vec<Entry>, mut entry: Entry, store: &Store) -> &'a Entry {
    let own = |element: &mut Element| {
        store
            .resolve(element)
            .into_iter()
            .for_each(|record| *element = record.element.clone())
    };
    let mut earlier =
        journal
            .iter()
            .rev()
            .take(LOOK_BACK)
            .filter_map(|earlier| match &earlier.request {
                Request::Action { arguments, .. } => Some(arguments),
                Request::Edit { .. } => None,
            });
    own(&mut entry.element);
    let mut decisions = None;
    if let Request::Action { arguments, .. } = &mut entry.request {
        // `0.0` equals `-0.0`, so floats are left alone.
        let is_same = |other: &&Arc<Values>| {
            *other == arguments
                && !other
                    .values()
                    .any(|value| matches!(value, Value::Number(_)))
        };
        *arguments = earlier.find(is_same).unwrap_or(arguments).clone();
        decisions = Some(&*arguments);
    }
    for Write { element, change } in &mut entry.writes {
        own(element);
        match change {
            Change::ListAdd { entry, .. } | Change::ListRemove { entry, .. } => own(entry),
            Change::Pick { picks, .. } => picks.iter_mut().for_each(own),
            Change::LevelSet { step, .. } => {
                *step = decisions
                    .filter(|decisions| *decisions == step)
                    .unwrap_or(step)
                    .clone()
            }
            _ => {}
        }
    }
    entry.writes.shrink_to_fit();
    if journal.len() == journal.capacity() {
        journal.reserve_exact(2 + journal.len() / 4);
    }
    journal.push_mut(entry)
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
        let writes = self
            .writes
            .iter()
            .map(|write| indexmap::IndexMap::<_, _>::from_iter(write.outline(&self.element)));
        map.serialize_entry("writes", &writes.collect::<Vec<_>>())?;
        map.serialize_entry("rolls", &self.rolls)?;
        map.serialize_entry("said", &self.said)?;
        map.end()
    }
}
