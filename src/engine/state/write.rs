//! Writes: the smallest changes to a world.

use std::fmt;
use std::sync::Arc;

use super::build::numbered;
use super::patch;
use crate::engine::framework::PoolRolls;
use crate::value::{Element, Value, Values, as_typed};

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
        /// Its type, for a typed modifier.
        bonus_type: Option<String>,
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
    /// Appends a row to a row list.
    #[non_exhaustive]
    RowAdd {
        /// The row list.
        key: String,
        /// The new row.
        row: Element,
        /// Its columns, defaults included.
        columns: Values,
    },
    /// Stores a value in a row.
    #[non_exhaustive]
    RowSet {
        /// The row list.
        key: String,
        /// The row.
        row: Element,
        /// The column.
        column: String,
        /// Its new stored value.
        value: Value,
    },
    /// Removes a row for good.
    #[non_exhaustive]
    RowRemove {
        /// The row list.
        key: String,
        /// The row.
        row: Element,
    },
    /// Replaces a step of the build, or adds one after the last.
    #[non_exhaustive]
    LevelSet {
        /// Its number, counted from 1.
        level: usize,
        /// Its decisions.
        step: Arc<Values>,
    },
    /// Drops the later steps of the build.
    #[non_exhaustive]
    LevelCut {
        /// How many are kept.
        level: usize,
    },
    /// Gives a slot all its picks.
    #[non_exhaustive]
    Pick {
        /// The slot's path.
        path: String,
        /// The presets.
        picks: Vec<Element>,
    },
    /// Stores a value in a plugin's state. The write's element has the plugin's name as its id.
    #[non_exhaustive]
    PluginSet {
        /// The key.
        key: String,
        /// Its new value; nothing removes the key.
        value: Value,
    },
    /// Stores a long value, of which it has only what differs from the one written before. The
    /// newest entry of a live world always has whole values.
    #[non_exhaustive]
    Patch {
        /// A `Set`, a `RowSet` or a `PluginSet`, with the patch as its value.
        change: Box<Change>,
    },
}

impl Change {
    /// The field, the column or the key under which it stores, and the value or the patch.
    pub(in crate::engine) fn stored(&self) -> Option<(&str, &Value)> {
        match self {
            Self::Set { key, value }
            | Self::PluginSet { key, value }
            | Self::RowSet {
                column: key, value, ..
            } => Some((key, value)),
            Self::Patch { change } => change.stored(),
            _ => None,
        }
    }

    pub(in crate::engine) fn with_stored_value(&self, new: Value) -> Self {
        let mut change = self.clone();
        if let Self::Set { value, .. }
        | Self::PluginSet { value, .. }
        | Self::RowSet { value, .. } = &mut change
        {
            *value = new;
        }
        change
    }

    /// The same change as a patch on the value written before, if that is much shorter.
    pub(in crate::engine) fn as_patch_on(&self, earlier: &Value) -> Option<Self> {
        if matches!(self, Self::Patch { .. }) {
            return None;
        }
        let patch = patch::between(earlier, self.stored()?.1)?;
        Some(Self::Patch {
            change: Box::new(self.with_stored_value(patch)),
        })
    }

    pub(in crate::engine) fn pick(path: &str, picks: Vec<Element>) -> Self {
        let path = path.to_owned();
        Self::Pick { path, picks }
    }

    /// The field, or the slot's path, if it is about one.
    pub(in crate::engine) fn key(&self) -> Option<&str> {
        match self {
            Self::Set { key, .. }
            | Self::PluginSet { key, .. }
            | Self::ListAdd { key, .. }
            | Self::ListRemove { key, .. }
            | Self::EffectAdd { key, .. }
            | Self::RowAdd { key, .. }
            | Self::RowSet { key, .. }
            | Self::RowRemove { key, .. }
            | Self::Pick { path: key, .. } => Some(key),
            Self::Patch { change } => change.key(),
            Self::EffectRemove { .. }
            | Self::Create { .. }
            | Self::Delete
            | Self::LevelSet { .. }
            | Self::LevelCut { .. } => None,
        }
    }

    /// What it writes, if that is one value.
    pub(in crate::engine) fn value(&self) -> Option<Value> {
        Some(match self {
            Self::Set { value, .. } | Self::PluginSet { value, .. } => value.clone(),
            Self::ListAdd { entry, .. } | Self::ListRemove { entry, .. } => entry.clone().into(),
            Self::EffectAdd { amount, .. } => (*amount).into(),
            Self::RowAdd { columns, .. } => columns.clone().into(),
            Self::RowSet { column, value, .. } => Value::map([(column.as_str(), value.clone())]),
            Self::LevelSet { level, step } => numbered(step, *level),
            Self::LevelCut { level } => (*level as i64).into(),
            Self::Patch { change } => change.value()?,
            Self::Pick { picks, .. } => picks.iter().cloned().collect(),
            Self::EffectRemove { .. }
            | Self::Create { .. }
            | Self::Delete
            | Self::RowRemove { .. } => return None,
        })
    }

    pub(in crate::engine) fn row(&self) -> Option<&Element> {
        match self {
            Self::RowAdd { row, .. } | Self::RowSet { row, .. } | Self::RowRemove { row, .. } => {
                Some(row)
            }
            Self::Patch { change } => change.row(),
            _ => None,
        }
    }

    pub(in crate::engine) fn changes_build(&self) -> bool {
        matches!(
            self,
            Self::LevelSet { .. } | Self::LevelCut { .. } | Self::Pick { .. }
        )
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
            Self::RowAdd { .. } => "row.add",
            Self::RowSet { .. } => "row.set",
            Self::RowRemove { .. } => "row.remove",
            Self::LevelSet { .. } => "level.set",
            Self::LevelCut { .. } => "level.cut",
            Self::Pick { .. } => "choice.pick",
            Self::PluginSet { .. } => "plugin.set",
            Self::Patch { .. } => "patch",
        }
    }
}

impl Write {
    /// The write as a scenario expects it of an action of `actor`.
    pub(in crate::engine) fn outline(&self, actor: &Element) -> Vec<(&'static str, Value)> {
        let mut parts = vec![("op", self.change.op().into())];
        let (key, value) = match &self.change {
            Change::Create { .. } | Change::Delete => (
                Some(self.element.framework()),
                Some(self.element.clone().into()),
            ),
            change => (change.key(), change.value()),
        };
        if self.element != *actor && !matches!(self.change, Change::Create { .. } | Change::Delete)
        {
            parts.push(("element", self.element.clone().into()));
        }
        if let Some(key) = key {
            parts.push(("key", key.into()));
        }
        if let Some(row) = self.change.row() {
            parts.push(("row", row.clone().into()));
        }
        if let Some(value) = value {
            parts.push(("value", value));
        }
        if let Change::EffectAdd { label, .. } | Change::EffectRemove { label } = &self.change {
            parts.push(("label", label.as_str().into()));
        }
        if let Change::EffectAdd {
            bonus_type: Some(bonus_type),
            ..
        } = &self.change
        {
            parts.push(("type", bonus_type.as_str().into()));
        }
        parts
    }

    /// Whether it may change what a field of an element reads as.
    pub(in crate::engine) fn affects(&self, element: &Element, field: &str) -> bool {
        match &self.change {
            change if let Some((key, _)) = change.stored() => {
                key == field && change.row().unwrap_or(&self.element) == element
            }
            Change::RowRemove { row, .. } if row == element => true,
            change => {
                self.element == *element
                    && (change.key() == Some(field)
                        || change.changes_build()
                        || *change == Change::Delete)
            }
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { key, value } | Self::PluginSet { key, value } => {
                write!(f, "{key} = {}", value.quoted())
            }
            Self::ListAdd { key, entry } => write!(f, "{key} gains {}", entry.id()),
            Self::ListRemove { key, entry } => write!(f, "{key} loses {}", entry.id()),
            Self::EffectAdd {
                key, amount, label, ..
            } => write!(f, "{key} {amount:+} from {label}"),
            Self::EffectRemove { label } => write!(f, "{label} ends"),
            Self::Create { .. } => write!(f, "is created"),
            Self::Delete => write!(f, "is deleted"),
            Self::RowAdd { key, row, columns } => {
                write!(f, "{key} gains {}:{}", row.id(), as_typed(columns))
            }
            Self::RowSet {
                row, column, value, ..
            } => write!(f, "{}.{column} = {}", row.id(), value.quoted()),
            Self::RowRemove { key, row } => write!(f, "{key} loses {}", row.id()),
            Self::LevelSet { level, step } => write!(f, "level {level}:{}", as_typed(step)),
            Self::Patch { change } => {
                let (key, patch) = change.stored().unwrap_or(("", &Value::Null));
                let row = change
                    .row()
                    .map(|row| format!("{}.", row.id()))
                    .unwrap_or_default();
                write!(f, "{row}{key} {}", patch::in_words(patch))
            }
            Self::LevelCut { level } => write!(f, "back to level {level}"),
            Self::Pick { path, picks } if picks.is_empty() => {
                write!(f, "{path} is no longer picked")
            }
            Self::Pick { path, picks } => {
                write!(
                    f,
                    "{path}: {}",
                    picks.iter().map(Element::id).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}
