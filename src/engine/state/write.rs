//! Writes: the smallest changes to a world.

use std::sync::Arc;

use super::build::numbered;
use super::patch;
use crate::engine::framework::PoolRolls;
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
        /// Its type, for a typed modifier.
        bonus_type: Option<String>,
        /// The conditions on the context of a roll, if it counts only there.
        only_for: Option<Arc<Values>>,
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
    /// Gives the element a place in the fight. The first to join begins it.
    #[non_exhaustive]
    CombatJoin {
        /// Its place in the order, counted from 0.
        position: usize,
        /// What later newcomers are compared with.
        initiative: Value,
    },
    /// Takes the element out of the fight.
    CombatLeave,
    /// Begins a round. Like the fight's end and the clock, it is about no element, and the write
    /// has one with the id `world`.
    #[non_exhaustive]
    CombatRound {
        /// Its number, counted from 1.
        round: i64,
    },
    /// Begins the element's turn.
    CombatTurn,
    /// Ends the fight.
    CombatEnd,
    /// Moves the clock on.
    #[non_exhaustive]
    Time {
        /// What it shows from then on.
        now: i64,
    },
    /// Says when an effect, a list entry or a row ends, or what is left of that.
    #[non_exhaustive]
    Timer {
        /// The modifier or the list.
        key: String,
        /// The effect's label, or the entry or row.
        subject: Value,
        /// How many of the same come before it there.
        number: usize,
        /// A list of maps, each with `at`, or with `event`, `of`, and maybe `count` and `next`.
        until: Value,
    },
    /// Removes one effect or list entry whose time is up.
    #[non_exhaustive]
    Expire {
        /// The modifier or the list.
        key: String,
        /// The effect's label, or the entry.
        subject: Value,
        /// How many of the same come before it there.
        number: usize,
    },
    /// Puts a value in place of a derived field or a modifier.
    #[non_exhaustive]
    Pin {
        /// The element's row that has the field, if it is not its own.
        row: Option<Element>,
        /// The field.
        key: String,
        /// What it reads as.
        value: Value,
    },
    /// Leaves such a field to its rule again.
    #[non_exhaustive]
    Unpin {
        /// The element's row that has the field, if it is not its own.
        row: Option<Element>,
        /// The field.
        key: String,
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
            | Self::Timer { key, .. }
            | Self::Expire { key, .. }
            | Self::Pin { key, .. }
            | Self::Unpin { key, .. }
            | Self::Pick { path: key, .. } => Some(key),
            Self::Patch { change } => change.key(),
            Self::EffectRemove { .. }
            | Self::Create { .. }
            | Self::Delete
            | Self::LevelSet { .. }
            | Self::LevelCut { .. }
            | Self::CombatJoin { .. }
            | Self::CombatLeave
            | Self::CombatRound { .. }
            | Self::CombatTurn
            | Self::CombatEnd
            | Self::Time { .. } => None,
        }
    }

    /// What it writes, if that is one value.
    pub(in crate::engine) fn value(&self) -> Option<Value> {
        Some(match self {
            Self::Set { value, .. } | Self::PluginSet { value, .. } | Self::Pin { value, .. } => {
                value.clone()
            }
            Self::Timer { subject, .. } | Self::Expire { subject, .. } => subject.clone(),
            Self::CombatJoin { initiative, .. } => initiative.clone(),
            Self::CombatRound { round } => (*round).into(),
            Self::Time { now } => (*now).into(),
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
            | Self::RowRemove { .. }
            | Self::CombatLeave
            | Self::CombatTurn
            | Self::CombatEnd
            | Self::Unpin { .. } => return None,
        })
    }

    pub(in crate::engine) fn row(&self) -> Option<&Element> {
        match self {
            Self::RowAdd { row, .. } | Self::RowSet { row, .. } | Self::RowRemove { row, .. } => {
                Some(row)
            }
            Self::Patch { change } => change.row(),
            Self::Pin { row, .. } | Self::Unpin { row, .. } => row.as_ref(),
            _ => None,
        }
    }

    pub(in crate::engine) fn changes_build(&self) -> bool {
        matches!(
            self,
            Self::LevelSet { .. } | Self::LevelCut { .. } | Self::Pick { .. }
        )
    }

    /// Whether it is about the world as a whole.
    pub(in crate::engine) fn is_of_whole_world(&self) -> bool {
        matches!(
            self,
            Self::CombatRound { .. } | Self::CombatEnd | Self::Time { .. }
        )
    }

    /// Whether it may take an entry out of a list.
    pub(in crate::engine) fn removes_entry(&self) -> bool {
        matches!(
            self,
            Self::ListRemove { .. } | Self::RowRemove { .. } | Self::Expire { .. }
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
            Self::CombatJoin { .. } => "combat.join",
            Self::CombatLeave => "combat.leave",
            Self::CombatRound { .. } => "combat.round",
            Self::CombatTurn => "combat.turn",
            Self::CombatEnd => "combat.end",
            Self::Time { .. } => "time",
            Self::Timer { .. } => "timer",
            Self::Expire { .. } => "expire",
            Self::Pin { .. } => "pin",
            Self::Unpin { .. } => "unpin",
        }
    }
}
