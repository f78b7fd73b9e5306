//! The smallest changes to records. Each drops from the cache what it makes stale.

use std::sync::Arc;

use super::writer::Writer;
use crate::engine::runtime::cache::{Dependency, Field};
use crate::engine::state::{Build, FieldKind, Origin, Record};
use crate::value::Value;

impl Writer<'_> {
    /// `None` for a preset, which never changes.
    pub(super) fn record_mut(&mut self, element: usize) -> Option<&mut Record> {
        self.state.store.record_mut(element)
    }

    pub(super) fn invalidate(&mut self, changed: Dependency) {
        self.state.cache.invalidate(changed);
    }

    /// Gives the old value.
    pub(super) fn replace_stored(&mut self, field: Field, value: Value) -> Value {
        let record = self.store().record(field.element);
        if *record.stored(field.slot) != value {
            // A derived field that reads its stored value depends on that by itself.
            if record.shape.fields[field.slot] == FieldKind::Stored {
                self.invalidate(Dependency::Value(field));
            }
            self.invalidate(Dependency::Stored(field));
        }
        match self.record_mut(field.element) {
            Some(record) => std::mem::replace(record.stored_mut(field.slot), value),
            None => self
                .store()
                .record(field.element)
                .stored(field.slot)
                .clone(),
        }
    }

    /// Changes a stored value in place, which takes no copy of a long one.
    pub(super) fn change_stored<T>(
        &mut self,
        field: Field,
        change: impl FnOnce(&mut Value) -> T,
    ) -> T {
        let mut value = self.replace_stored(field, Value::Null);
        let result = change(&mut value);
        self.replace_stored(field, value);
        result
    }

    pub(super) fn change_list(&mut self, field: Field, change: impl FnOnce(&mut Vec<Value>)) {
        if let Some(record) = self.record_mut(field.element) {
            record.change_list(field.slot, change);
        }
        if let FieldKind::List(list) = self.store().record(field.element).shape.fields[field.slot]
            && self.framework_of(field.element).lists[list].effects
        {
            self.invalidate(Dependency::Holdings(field.element));
        }
        self.invalidate(Dependency::Value(field));
    }

    /// Gives the old build.
    pub(super) fn replace_build(&mut self, element: usize, build: Arc<Build>) -> Arc<Build> {
        let old = self.store().record(element).build.clone();
        if let Some(record) = self.record_mut(element) {
            record.build = build;
        }
        self.invalidate(Dependency::Holdings(element));
        old
    }

    /// Gives the old value. Storing nothing removes the key.
    pub(super) fn replace_plugin_state(&mut self, plugin: &str, key: &str, value: Value) -> Value {
        if let Some(index) = self.rules.plugin_index(plugin) {
            self.invalidate(Dependency::PluginState(index));
        }
        let state = self.state.plugin_states.entry(plugin.to_owned());
        let old = match value {
            Value::Null => state.or_default().remove(key),
            value => state.or_default().insert(key.to_owned(), value),
        };
        old.unwrap_or_default()
    }

    /// The same in place.
    pub(super) fn change_plugin_state<T>(
        &mut self,
        plugin: &str,
        key: &str,
        change: impl FnOnce(&mut Value) -> T,
    ) -> T {
        let mut value = self.replace_plugin_state(plugin, key, Value::Null);
        let result = change(&mut value);
        self.replace_plugin_state(plugin, key, value);
        result
    }

    pub(super) fn set_deleted(&mut self, element: usize, is_deleted: bool) {
        if let Some(record) = self.record_mut(element) {
            record.deleted = is_deleted;
        }
        self.invalidate_element(element);
    }

    pub fn rename(&mut self, element: usize, name: Arc<str>) {
        if let Some(record) = self.record_mut(element)
            && record.name != name
        {
            record.name = name;
            self.invalidate(Dependency::Name(element));
        }
    }

    /// A row is never edited, so it goes by its `name` as last written.
    pub(super) fn rename_row(&mut self, row: usize) {
        let record = self.store().record(row);
        if record.origin == Origin::Row
            && let Value::Text(name) = record.value("name")
        {
            self.rename(row, name.clone());
        }
    }

    pub(super) fn invalidate_pools(&mut self, element: usize) {
        for pool in 0..self.framework_of(element).pools.len() {
            self.invalidate(Dependency::Pool { element, pool });
        }
    }

    pub(super) fn invalidate_element(&mut self, element: usize) {
        let record = self.store().record(element);
        let slots = record.shape.fields.len();
        self.invalidate(Dependency::Members(record.framework));
        for slot in 0..slots {
            let field = Field { element, slot };
            self.invalidate(Dependency::Value(field));
            self.invalidate(Dependency::Stored(field));
        }
        self.invalidate(Dependency::Name(element));
        self.invalidate(Dependency::Holdings(element));
        self.invalidate_pools(element);
    }
}
