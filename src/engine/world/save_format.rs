//! The file format of a saved world. Every later release must be able to read it.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::saved_value::{decode, decode_all, dereference, encode, encode_all, reference};
use super::saved_write::SavedWrite;
use crate::diagnostic::Diagnostic;
use crate::dice::Roll;
use crate::engine::framework::PoolRolls;
use crate::engine::runtime::Birth;
use crate::engine::state::{Answer, Change, Course, Entry, HandlerCall, Request};
use crate::json::JsonLocation;
use crate::value::{Value, Values};

/// The newest format. A world is saved in the oldest that can hold it, so that older programs read all
/// that they can.
pub const FORMAT: u64 = FORMAT_WITH_PLAY;
const FORMAT_WITH_PATCHES: u64 = 2;
pub const FORMAT_WITH_LAYERS: u64 = 3;
pub const FORMAT_WITH_PLAY: u64 = 4;

pub fn format_for(entry: &Entry) -> u64 {
    if entry.course.is_some() || entry.rolls.iter().any(needs_play) {
        return FORMAT_WITH_PLAY;
    }
    let of_writes = entry.writes.iter().map(|write| match write.change {
        Change::Set { .. }
        | Change::ListAdd { .. }
        | Change::ListRemove { .. }
        | Change::EffectAdd { only_for: None, .. }
        | Change::EffectRemove { .. }
        | Change::Delete
        | Change::RowAdd { .. }
        | Change::RowSet { .. }
        | Change::RowRemove { .. }
        | Change::LevelSet { .. }
        | Change::LevelCut { .. }
        | Change::Pick { .. } => 1,
        Change::Create { ref rolls, .. } if !rolls.values().flatten().any(needs_play) => 1,
        Change::Patch { .. } | Change::PluginSet { .. } => FORMAT_WITH_PATCHES,
        _ => FORMAT_WITH_PLAY,
    });
    of_writes.max().unwrap_or(1)
}

fn needs_play(roll: &Roll) -> bool {
    roll.typed || roll.label.is_some() || !roll.thrown.is_empty()
}

/// The file without what its lists hold, which is read one item at a time.
#[derive(Deserialize)]
pub struct SavedWorld {
    #[serde(rename = "format")]
    _format: u64,
    pub seed: u64,
    /// The versions of the frameworks, where they are not 1.
    #[serde(default)]
    pub versions: BTreeMap<String, u64>,
    /// By the name of each layer that it was made with: the versions of its extensions.
    #[serde(default)]
    pub layers: BTreeMap<String, IgnoredAny>,
    /// Each a [`SavedElement`].
    pub elements: Vec<IgnoredAny>,
    /// Each a [`SavedEntry`].
    pub journal: Vec<IgnoredAny>,
    /// The entries that an earlier journal has been folded into.
    #[serde(default)]
    pub start: Vec<IgnoredAny>,
    /// How far the dice had come by then.
    #[serde(default)]
    pub dice: u64,
    /// By framework, how many deleted elements were left out then.
    #[serde(default)]
    pub forgotten: BTreeMap<String, u32>,
    /// The entries that `redo` can bring back, the next one last.
    #[serde(default, rename = "undone")]
    _undone: Vec<IgnoredAny>,
    /// The same for elements.
    #[serde(default, rename = "undoneElements")]
    _undone_elements: Vec<IgnoredAny>,
    /// Each element's fields when the file was written. Only previews of rule changes read them.
    #[serde(rename = "lastSeen")]
    pub last_seen: Option<BTreeMap<String, IgnoredAny>>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedElement {
    pub framework: String,
    pub version: u64,
    pub id: String,
    pub inputs: Values,
    #[serde(default, skip_serializing_if = "PoolRolls::is_empty")]
    pub rolls: PoolRolls,
    /// How many entries of `start` and `journal` came before it, if any did.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SavedEntry {
    element: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    arguments: Values,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<Values>,
    writes: Vec<SavedWrite>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rolls: Vec<Roll>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    said: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    handlers: Vec<SavedHandlerCall>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    answers: Vec<SavedAnswer>,
    #[serde(
        default,
        rename = "keepsDice",
        skip_serializing_if = "std::ops::Not::not"
    )]
    keeps_dice: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedHandlerCall {
    event: String,
    holder: String,
    owner: String,
    function: String,
    /// How many of the entry's writes came before it.
    #[serde(default)]
    after: usize,
}

#[derive(Serialize, Deserialize)]
struct SavedAnswer {
    id: String,
    element: String,
    value: Value,
}

impl SavedElement {
    pub fn new(birth: Birth, position: usize, version: u64) -> Self {
        let Birth {
            framework,
            id,
            inputs,
            rolls,
        } = birth;
        let after = Some(position).filter(|position| *position > 0);
        Self {
            framework,
            version,
            id,
            inputs,
            rolls,
            after,
        }
    }

    pub fn format(&self) -> u64 {
        if self.after.is_some() || self.rolls.values().flatten().any(needs_play) {
            FORMAT_WITH_PLAY
        } else {
            1
        }
    }

    /// It also gives the number of entries before it.
    pub fn into_birth(self) -> (usize, Birth) {
        let Self {
            framework,
            id,
            inputs,
            rolls,
            after,
            ..
        } = self;
        (
            after.unwrap_or(0),
            Birth {
                framework,
                id,
                inputs,
                rolls,
            },
        )
    }
}

impl SavedEntry {
    pub fn new(entry: &Entry, version_of: impl Fn(&str) -> u64) -> Self {
        let writes = entry
            .writes
            .iter()
            .map(|write| SavedWrite::new(write, &entry.element, &version_of))
            .collect();
        let handlers = entry.handlers().iter().map(|call| SavedHandlerCall {
            event: call.event.clone(),
            holder: reference(&call.holder),
            owner: reference(&call.owner),
            function: call.function.clone(),
            after: call.after,
        });
        let answers = entry.answers().iter().map(|answer| SavedAnswer {
            id: answer.id.clone(),
            element: reference(&answer.element),
            value: encode(&answer.value),
        });
        let saved = Self {
            element: reference(&entry.element),
            writes,
            rolls: entry.rolls.clone(),
            said: entry.said.clone(),
            handlers: handlers.collect(),
            answers: answers.collect(),
            keeps_dice: !entry.uses_dice(),
            ..Self::default()
        };
        match &entry.request {
            Request::Action { id, arguments } => Self {
                action: Some(id.clone()),
                arguments: encode_all(arguments),
                ..saved
            },
            Request::Edit { inputs } => Self {
                edit: Some(inputs.clone()),
                ..saved
            },
        }
    }

    /// The framework and the version of each element that the entry creates.
    pub fn versions(&self) -> impl Iterator<Item = (&str, u64)> {
        self.writes.iter().filter_map(SavedWrite::version)
    }

    pub fn into_entry(self, location: &JsonLocation) -> Result<Entry, Diagnostic> {
        let element = dereference(&self.element);
        let request = match (self.action, self.edit) {
            (Some(id), None) => Request::Action {
                id,
                arguments: decode_all(&self.arguments).into(),
            },
            (None, Some(inputs)) => Request::Edit { inputs },
            _ => {
                return Err(
                    location.error("save.damaged", "an entry has either `action` or `edit`")
                );
            }
        };
        let writes = self.writes.into_iter().enumerate().map(|(index, write)| {
            let damaged = || {
                location.key("writes").index(index).error(
                    "save.damaged",
                    "this write has an unknown `op`, or lacks a part",
                )
            };
            write.into_write(&element).ok_or_else(damaged)
        });
        let handlers = self.handlers.into_iter().map(|call| HandlerCall {
            event: call.event,
            holder: dereference(&call.holder),
            owner: dereference(&call.owner),
            function: call.function,
            after: call.after,
        });
        let answers = self.answers.into_iter().map(|answer| Answer {
            id: answer.id,
            element: dereference(&answer.element),
            value: decode(&answer.value),
        });
        let course = Course {
            handlers: handlers.collect(),
            answers: answers.collect(),
            keeps_dice: self.keeps_dice,
        };
        Ok(Entry {
            course: course.into_box(),
            writes: writes.collect::<Result<_, _>>()?,
            rolls: self.rolls,
            said: self.said,
            element,
            request,
        })
    }
}
