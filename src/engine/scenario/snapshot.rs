//! An element's fields at one moment, from which a recorded scenario takes its expectations.

use serde_json::{Map, Value as Json, json};

use crate::diagnostic::Result;
use crate::engine::world::World;
use crate::value::Element;

type Object = Map<String, Json>;

pub struct Snapshot {
    /// Its values, modifiers and lists. A row list is there as the ids of its rows.
    fields: Object,
    /// Each row list's key, with the `id` and the fields of each row.
    rows: Vec<(String, Vec<Object>)>,
}

impl Snapshot {
    pub fn of(world: &mut World, element: &Element) -> Result<Self> {
        let sheet = world.sheet(element)?;
        let mut fields = Object::new();
        for (key, value) in sheet
            .values
            .iter()
            .chain(&sheet.modifiers)
            .chain(&sheet.lists)
        {
            fields.insert(key.clone(), json!(value));
        }
        let mut rows = Vec::new();
        for (key, list) in sheet.rows_as_maps() {
            let mut objects = Vec::new();
            for row in list {
                let columns = row.into_iter().map(|(key, value)| (key, json!(value)));
                objects.push(Object::from_iter(columns));
            }
            let ids = objects.iter().filter_map(|row| row.get("id").cloned());
            fields.insert(key.clone(), ids.collect());
            rows.push((key, objects));
        }
        Ok(Self { fields, rows })
    }

    /// The fields that differ. For a new element, those are all that say something.
    pub fn fields_changed_since(&self, before: Option<&Self>) -> Object {
        changed(&self.fields, before.map(|before| &before.fields))
    }

    /// Each row list in which a row is new or has changed, with the fields of each row that differ.
    pub fn rows_changed_since(&self, before: Option<&Self>) -> Object {
        let mut lists = Object::new();
        for (key, rows) in &self.rows {
            let old_rows = before.map_or(&[][..], |before| before.rows_of(key));
            let mut changes = Vec::new();
            for row in rows {
                let old = old_rows.iter().find(|old| old.get("id") == row.get("id"));
                changes.push(changed(row, old));
            }
            if changes.iter().any(|change| !change.is_empty()) {
                lists.insert(key.clone(), json!(changes));
            }
        }
        lists
    }

    fn rows_of(&self, key: &str) -> &[Object] {
        let list = self.rows.iter().find(|(own, _)| own == key);
        list.map_or(&[], |(_, rows)| rows)
    }
}

fn changed(now: &Object, before: Option<&Object>) -> Object {
    let mut changed = now.clone();
    match before {
        Some(before) => changed.retain(|key, value| before.get(key) != Some(value)),
        None => changed.retain(|_, value| !is_blank(value)),
    }
    changed
}

pub fn is_blank(value: &Json) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(Map::is_empty)
}
