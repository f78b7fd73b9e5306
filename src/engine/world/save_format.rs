//! The file format of a saved world. Every later release must be able to read it.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::saved_value::{decode, decode_all, dereference, encode, encode_all, reference};
use crate::diagnostic::Diagnostic;
use crate::dice::Roll;
use crate::engine::framework::{LEVEL, PoolRolls};
use crate::engine::state::{Change, Entry, Request, Write};
use crate::json::JsonLocation;
use crate::value::{Element, Value, Values};

/// The newest format. Format 2 adds patches and the write `plugin.set`, and format 3 adds `layers`.
pub const FORMAT: u64 = 3;
pub const FORMAT_WITH_LAYERS: u64 = 3;

/// The oldest format that can hold some writes, so that older programs read all that they can.
pub fn format_for(writes: &[Write]) -> u64 {
    let is_new = |write: &Write| {
        matches!(
            write.change,
            Change::Patch { .. } | Change::PluginSet { .. }
        )
    };
    if writes.iter().any(is_new) { 2 } else { 1 }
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
}

#[derive(Default, Serialize, Deserialize)]
struct SavedWrite {
    op: String,
    /// Left out if it is the entry's own element.
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    /// In place of `value`.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    bonus_type: Option<String>,
    /// The version of a created element's framework.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inputs: Option<Values>,
    #[serde(default, skip_serializing_if = "PoolRolls::is_empty")]
    rolls: PoolRolls,
}

impl SavedEntry {
    pub fn new(entry: &Entry, version_of: impl Fn(&str) -> u64) -> Self {
        let writes = entry
            .writes
            .iter()
            .map(|write| SavedWrite::new(write, &entry.element, &version_of))
            .collect();
        let saved = Self {
            element: reference(&entry.element),
            writes,
            rolls: entry.rolls.clone(),
            said: entry.said.clone(),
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
        self.writes
            .iter()
            .filter_map(|write| Some((write.element.as_ref()?.split_once('/')?.0, write.version?)))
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
        Ok(Entry {
            writes: writes.collect::<Result<_, _>>()?,
            rolls: self.rolls,
            said: self.said,
            element,
            request,
        })
    }
}

impl SavedWrite {
    fn new(write: &Write, actor: &Element, version_of: impl Fn(&str) -> u64) -> Self {
        let element = (write.element != *actor).then(|| reference(&write.element));
        let change = &write.change;
        if let Change::Patch { change } = change {
            let whole = Write {
                element: write.element.clone(),
                change: Change::clone(change),
            };
            let saved = Self::new(&whole, actor, version_of);
            return Self {
                patch: saved.value,
                value: None,
                ..saved
            };
        }
        let saved = Self {
            op: change.op().to_owned(),
            element,
            key: change.key().map(str::to_owned),
            row: change.row().map(|row| row.id().to_owned()),
            value: change.value().as_ref().map(encode),
            ..Self::default()
        };
        match change {
            Change::ListAdd { entry, .. } | Change::ListRemove { entry, .. } => Self {
                value: Some(reference(entry).into()),
                ..saved
            },
            Change::Pick { picks, .. } => Self {
                value: Some(picks.iter().map(reference).collect()),
                ..saved
            },
            Change::EffectAdd {
                label, bonus_type, ..
            } => Self {
                label: Some(label.clone()),
                bonus_type: bonus_type.clone(),
                ..saved
            },
            Change::EffectRemove { label } => Self {
                label: Some(label.clone()),
                ..saved
            },
            Change::Create { inputs, rolls } => Self {
                version: Some(version_of(write.element.framework())),
                inputs: Some(inputs.clone()),
                rolls: rolls.clone(),
                ..saved
            },
            _ => saved,
        }
    }

    fn into_write(mut self, actor: &Element) -> Option<Write> {
        if let Some(patch) = self.patch.take() {
            let Write { element, change } = Self {
                value: Some(patch),
                ..self
            }
            .into_write(actor)?;
            change.stored()?;
            return Some(Write {
                element,
                change: Change::Patch {
                    change: Box::new(change),
                },
            });
        }
        let value = self.value.unwrap_or_default();
        let element = self
            .element
            .map_or_else(|| actor.clone(), |element| dereference(&element));
        let row = || {
            Some(dereference(&format!(
                "{}.{}/{}",
                element.framework(),
                self.key.as_ref()?,
                self.row.as_ref()?
            )))
        };
        let map = || value.as_map().map(decode_all);
        let number = |value: &Value| usize::try_from(value.as_integer()?).ok();
        let change = match self.op.as_str() {
            "set" => Change::Set {
                key: self.key?,
                value: decode(&value),
            },
            "plugin.set" => Change::PluginSet {
                key: self.key?,
                value: decode(&value),
            },
            "list.add" => Change::ListAdd {
                key: self.key?,
                entry: dereference(value.as_text()?),
            },
            "list.remove" => Change::ListRemove {
                key: self.key?,
                entry: dereference(value.as_text()?),
            },
            "effect.add" => Change::EffectAdd {
                key: self.key?,
                amount: value.as_integer()?,
                label: self.label?,
                bonus_type: self.bonus_type,
            },
            "effect.remove" => Change::EffectRemove { label: self.label? },
            "create" => Change::Create {
                inputs: self.inputs?,
                rolls: self.rolls,
            },
            "delete" => Change::Delete,
            "row.add" => Change::RowAdd {
                row: row()?,
                key: self.key?,
                columns: map()?,
            },
            "row.set" => {
                let (column, value) = map().filter(|map| map.len() == 1)?.pop_first()?;
                Change::RowSet {
                    row: row()?,
                    key: self.key?,
                    column,
                    value,
                }
            }
            "row.remove" => Change::RowRemove {
                row: row()?,
                key: self.key?,
            },
            "level.set" => {
                let mut step = map()?;
                Change::LevelSet {
                    level: number(&step.remove(LEVEL)?)?,
                    step: step.into(),
                }
            }
            "level.cut" => Change::LevelCut {
                level: number(&value)?,
            },
            "choice.pick" if matches!(value, Value::List(_)) => {
                let picks = value
                    .items()
                    .iter()
                    .map(|pick| pick.as_text().map(dereference));
                Change::Pick {
                    path: self.key?,
                    picks: picks.collect::<Option<_>>()?,
                }
            }
            _ => return None,
        };
        Some(Write { element, change })
    }
}
