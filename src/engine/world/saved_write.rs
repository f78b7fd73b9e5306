//! One write as a saved world has it.

use serde::{Deserialize, Serialize};

use super::saved_value::{decode, decode_all, dereference, encode, encode_all, reference};
use crate::engine::framework::{LEVEL, PoolRolls};
use crate::engine::state::{Change, Ending, Write, whole_world};
use crate::value::{Element, Value, Values};

#[derive(Default, Serialize, Deserialize)]
pub struct SavedWrite {
    op: String,
    /// Left out if it is the entry's own element, or the write is about none.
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
    #[serde(rename = "for", skip_serializing_if = "Option::is_none")]
    only_for: Option<Values>,
    /// A place in the fight's order, or among equal entries and effects. Left out, it is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Value>,
    /// The version of a created element's framework.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inputs: Option<Values>,
    #[serde(default, skip_serializing_if = "PoolRolls::is_empty")]
    rolls: PoolRolls,
}

impl SavedWrite {
    /// The framework and the version of the element that it creates.
    pub fn version(&self) -> Option<(&str, u64)> {
        Some((self.element.as_ref()?.split_once('/')?.0, self.version?))
    }

    pub fn new(write: &Write, actor: &Element, version_of: impl Fn(&str) -> u64) -> Self {
        let change = &write.change;
        let names_element = write.element != *actor && !change.is_of_whole_world();
        let element = names_element.then(|| reference(&write.element));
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
                label,
                bonus_type,
                only_for,
                ..
            } => Self {
                only_for: only_for.as_deref().map(encode_all),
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
            Change::CombatJoin { position, .. }
            | Change::Expire {
                number: position, ..
            } => Self {
                position: Some(*position).filter(|position| *position > 0),
                ..saved
            },
            Change::Timer { number, until, .. } => Self {
                position: Some(*number).filter(|number| *number > 0),
                until: Some(encode(until)),
                ..saved
            },
            // The key is the row's column here, so the row needs its whole name.
            Change::Pin { row, .. } | Change::Unpin { row, .. } => Self {
                row: row.as_ref().map(reference),
                ..saved
            },
            _ => saved,
        }
    }

    pub fn into_write(mut self, actor: &Element) -> Option<Write> {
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
        let position = self.position.unwrap_or(0);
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
                only_for: self
                    .only_for
                    .map(|conditions| decode_all(&conditions).into()),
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
            "combat.join" => Change::CombatJoin {
                position,
                initiative: decode(&value),
            },
            "combat.leave" => Change::CombatLeave,
            "combat.round" => Change::CombatRound {
                round: value.as_integer().filter(|round| *round > 0)?,
            },
            "combat.turn" => Change::CombatTurn,
            "combat.end" => Change::CombatEnd,
            "time" => Change::Time {
                now: value.as_integer()?,
            },
            "timer" => Change::Timer {
                key: self.key?,
                subject: decode(&value),
                number: position,
                until: Some(decode(&self.until?)).filter(is_list_of_endings)?,
            },
            "expire" => Change::Expire {
                key: self.key?,
                subject: decode(&value),
                number: position,
            },
            "pin" => Change::Pin {
                row: self.row.as_deref().map(dereference),
                key: self.key?,
                value: decode(&value),
            },
            "unpin" => Change::Unpin {
                row: self.row.as_deref().map(dereference),
                key: self.key?,
            },
            _ => return None,
        };
        let element = if change.is_of_whole_world() {
            whole_world()
        } else {
            element
        };
        Some(Write { element, change })
    }
}

fn is_list_of_endings(until: &Value) -> bool {
    until
        .as_list()
        .is_some_and(|endings| endings.len() == Ending::all_in(until).count())
}
