//! A saved world's data, before any rule has looked at it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::runtime::Birth;
use crate::engine::state::{Change, Entry, Request, Write};
use crate::value::{Element, Value, Values};

#[derive(Clone, Default)]
pub struct History {
    pub seed: u64,
    /// By framework; 1 for one that is left out.
    pub versions: BTreeMap<String, u64>,
    pub births: Vec<Birth>,
    pub journal: Vec<Entry>,
    /// By `framework/id`: an element's fields when it was saved.
    pub last_seen: Option<BTreeMap<String, Values>>,
}

impl History {
    /// Changes each write, and drops those for which `keep` says so.
    pub fn retain_writes(&mut self, mut keep: impl FnMut(&mut Write) -> bool) {
        self.journal
            .iter_mut()
            .for_each(|entry| entry.writes.retain_mut(&mut keep));
    }

    /// Replaces elements wherever the journal names them. What `rename` gives nothing for leaves lists and picks.
    pub fn rename_elements(&mut self, rename: impl Fn(&Element) -> Option<Element>) {
        let replace = |element: &mut Element| rename(element).map(|new| *element = new).is_some();
        let in_all = |values: &mut Values| {
            values
                .values_mut()
                .for_each(|value| *value = renamed(value, &rename))
        };
        for entry in &mut self.journal {
            if let Request::Action { arguments, .. } = &mut entry.request {
                Arc::make_mut(arguments)
                    .values_mut()
                    .filter(|value| value.as_element().is_some_and(|old| rename(old).is_some()))
                    .for_each(|value| *value = renamed(value, &rename));
            }
        }
        self.retain_writes(|write| {
            match &mut write.change {
                Change::ListAdd { entry, .. } | Change::ListRemove { entry, .. } => {
                    return replace(entry);
                }
                Change::Pick { picks, .. } => picks.retain_mut(replace),
                Change::LevelSet { step, .. } => in_all(Arc::make_mut(step)),
                Change::Set { value, .. } => *value = renamed(value, &rename),
                Change::RowSet { row, value, .. } => {
                    replace(row);
                    *value = renamed(value, &rename);
                }
                Change::RowAdd { row, .. } | Change::RowRemove { row, .. } => _ = replace(row),
                _ => {}
            }
            true
        });
    }

    /// Visits each input or column that is given or written, with its framework's id and its key.
    pub fn for_each_value(&mut self, mut visit: impl FnMut(&str, &str, &mut Value)) {
        for birth in &mut self.births {
            birth
                .inputs
                .iter_mut()
                .for_each(|(key, value)| visit(&birth.framework, key, value));
        }
        for Entry {
            element,
            request,
            writes,
            ..
        } in &mut self.journal
        {
            if let Request::Edit { inputs } = request {
                inputs
                    .iter_mut()
                    .for_each(|(key, value)| visit(element.framework(), key, value));
            }
            for Write { element, change } in writes {
                match change {
                    Change::Set { key, value } => visit(element.framework(), key, value),
                    Change::RowSet {
                        row, column, value, ..
                    } => visit(row.framework(), column, value),
                    Change::Create { inputs, .. } => inputs
                        .iter_mut()
                        .for_each(|(key, value)| visit(element.framework(), key, value)),
                    Change::RowAdd { row, columns, .. } => columns
                        .iter_mut()
                        .for_each(|(key, value)| visit(row.framework(), key, value)),
                    _ => {}
                }
            }
        }
    }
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
