//! A saved world's data, before any rule has looked at it.

use std::collections::BTreeMap;

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::engine::framework::Versions;
use crate::engine::runtime::Birth;
use crate::engine::state::{Change, Ending, Entry, Request, Write};
use crate::value::{Element, Value, Values};

#[derive(Clone, Default)]
pub struct History {
    pub seed: u64,
    pub versions: Versions,
    pub births: Vec<Birth>,
    /// For each birth, how many entries came before it. It is 0 for one that is left out.
    pub birth_positions: Vec<usize>,
    /// The entries of the starting point come first.
    pub journal: Vec<Entry>,
    pub start: StartingPoint,
    pub undone: Undone,
    /// By `framework/id`: an element's fields when it was saved.
    pub last_seen: BTreeMap<String, Values>,
    /// What reading the file had to say.
    pub notes: Vec<Diagnostic>,
}

/// What is left of a journal that has been compacted.
#[derive(Clone, Default)]
pub struct StartingPoint {
    /// The number of its entries.
    pub length: usize,
    pub dice_position: u64,
    /// By framework, the number of deleted elements that it leaves out.
    pub forgotten: BTreeMap<String, usize>,
}

/// What `redo` can bring back. In each list that comes from the end.
#[derive(Clone, Default)]
pub struct Undone {
    pub entries: Vec<Entry>,
    /// Each with the number of entries before it.
    pub births: Vec<(usize, Birth)>,
}

impl History {
    /// Changes each write, and drops those for which `keep` says so.
    pub fn retain_writes(&mut self, mut keep: impl FnMut(&mut Write) -> bool) {
        for entry in &mut self.journal {
            entry.writes.retain_mut(&mut keep);
        }
    }

    /// Replaces elements wherever the journal names them. An element for which `rename` gives
    /// nothing leaves all lists and picks.
    pub fn rename_elements(&mut self, rename: impl Fn(&Element) -> Option<Element>) {
        for entry in &mut self.journal {
            let Request::Action { arguments, .. } = &mut entry.request else {
                continue;
            };
            // An argument only tells what was asked for, so one that is gone keeps its old name.
            for value in Arc::make_mut(arguments).values_mut() {
                if let Some(new) = value.as_element().and_then(&rename) {
                    *value = new.into();
                }
            }
        }
        self.retain_writes(|write| rename_in(&mut write.change, &rename));
    }

    /// Visits each input or column that is given or written, with its framework's id and its key.
    pub fn for_each_value(&mut self, mut visit: impl FnMut(&str, &str, &mut Value)) {
        for birth in &mut self.births {
            for (key, value) in &mut birth.inputs {
                visit(&birth.framework, key, value);
            }
        }
        for entry in &mut self.journal {
            for_each_value_in(entry, &mut visit);
        }
    }
}

/// As [`History::for_each_value`], for one entry.
pub fn for_each_value_in(entry: &mut Entry, mut visit: impl FnMut(&str, &str, &mut Value)) {
    if let Request::Edit { inputs } = &mut entry.request {
        for (key, value) in inputs {
            visit(entry.element.framework(), key, value);
        }
    }
    for Write { element, change } in &mut entry.writes {
        let (subject, values) = match change {
            Change::Set { key, value } => {
                visit(element.framework(), key, value);
                continue;
            }
            Change::RowSet {
                row, column, value, ..
            } => {
                visit(row.framework(), column, value);
                continue;
            }
            Change::Create { inputs, .. } => (element, inputs),
            Change::RowAdd { row, columns, .. } => (row, columns),
            _ => continue,
        };
        for (key, value) in values {
            visit(subject.framework(), key, value);
        }
    }
}

/// Says whether the change stays.
fn rename_in(change: &mut Change, rename: &impl Fn(&Element) -> Option<Element>) -> bool {
    let replace = |element: &mut Element| {
        let Some(new) = rename(element) else {
            return false;
        };
        *element = new;
        true
    };
    match change {
        Change::ListAdd { entry, .. } | Change::ListRemove { entry, .. } => return replace(entry),
        Change::Pin { row, value, .. } => {
            *value = renamed(value, rename);
            return row.as_mut().is_none_or(replace);
        }
        Change::EffectAdd {
            only_for: Some(conditions),
            ..
        } => {
            for condition in Arc::make_mut(conditions).values_mut() {
                *condition = renamed(condition, rename);
            }
        }
        Change::Unpin { row, .. } => return row.as_mut().is_none_or(replace),
        Change::Timer { subject, until, .. } => {
            *until = Ending::all_in(&renamed(until, rename))
                .map(|ending| ending.to_value())
                .collect();
            *subject = renamed(subject, rename);
            return *subject != Value::Null;
        }
        Change::Expire { subject, .. } => {
            *subject = renamed(subject, rename);
            return *subject != Value::Null;
        }
        Change::Patch { change } => return rename_in(change, rename),
        Change::Pick { picks, .. } => picks.retain_mut(replace),
        Change::LevelSet { step, .. } => {
            for value in Arc::make_mut(step).values_mut() {
                *value = renamed(value, rename);
            }
        }
        Change::Set { value, .. } | Change::PluginSet { value, .. } => {
            *value = renamed(value, rename)
        }
        Change::RowSet { row, value, .. } => {
            replace(row);
            *value = renamed(value, rename);
        }
        Change::RowAdd { row, .. } | Change::RowRemove { row, .. } => {
            replace(row);
        }
        _ => {}
    }
    true
}

fn renamed(value: &Value, rename: &impl Fn(&Element) -> Option<Element>) -> Value {
    match value {
        Value::Element(element) => rename(element).map_or(Value::Null, Value::from),
        Value::List(items) => items.iter().map(|item| renamed(item, rename)).collect(),
        Value::Map(map) => Value::map(
            map.iter()
                .map(|(key, value)| (key.as_str(), renamed(value, rename))),
        ),
        plain => plain.clone(),
    }
}
