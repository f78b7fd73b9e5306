//! Changing records, and dropping from the cache what each change affects.

use std::sync::Arc;

use super::cache::{Dependency, Field};
use super::machine::Machine;
use crate::engine::state::{Build, FieldKind, Origin, Record};
use crate::value::Value;

impl Machine<'_> {
    /// Changes a record that is known not to be content.
    pub fn change(&mut self, element: usize, change: impl FnOnce(&mut Record)) {
        if let Some(record) = self.store.record_mut(element) {
            change(record);
        }
    }

    pub(super) fn replace_stored(&mut self, field: Field, value: Value) -> Value {
        let old = self.stored(field).clone();
        if old != value {
            self.cache.invalidate(Dependency::Stored(field));
            if self.store.record(field.element).shape.fields[field.slot] == FieldKind::Stored {
                self.cache.invalidate(Dependency::Value(field));
            }
        }
        self.change(field.element, |record| {
            *record.stored_mut(field.slot) = value
        });
        old
    }

    pub(super) fn change_list(&mut self, field: Field, change: impl FnOnce(&mut Vec<Value>)) {
        self.change(field.element, |record| {
            record.change_list(field.slot, change)
        });
        if let FieldKind::List(list) = self.store.record(field.element).shape.fields[field.slot]
            && self.framework_of(field.element).lists[list].effects
        {
            self.cache.invalidate(Dependency::Holdings(field.element));
        }
        self.cache.invalidate(Dependency::Value(field));
    }

    pub(super) fn replace_build(&mut self, element: usize, build: Arc<Build>) -> Arc<Build> {
        let old = self.store.record(element).build.clone();
        self.change(element, |record| record.build = build);
        self.cache.invalidate(Dependency::Holdings(element));
        old
    }

    /// A row is never edited, so it goes by its `name` as last written.
    pub(super) fn rename_row(&mut self, row: usize) {
        let record = self.store.record(row);
        if let Value::Text(name) = record.value("name").clone()
            && record.origin == Origin::Row
            && name != record.name
        {
            self.change(row, |record| record.name = name);
            self.cache.invalidate(Dependency::Name(row));
        }
    }

    pub(super) fn invalidate_pools(&mut self, element: usize) {
        for pool in 0..self.rules.frameworks[self.store.record(element).framework]
            .pools
            .len()
        {
            self.cache.invalidate(Dependency::Pool { element, pool });
        }
    }

    pub(super) fn invalidate_element(&mut self, element: usize) {
        let record = self.store.record(element);
        self.cache.invalidate(Dependency::Members(record.framework));
        for field in (0..record.shape.fields.len()).map(|slot| Field { element, slot }) {
            self.cache.invalidate(Dependency::Value(field));
            self.cache.invalidate(Dependency::Stored(field));
        }
        self.cache.invalidate(Dependency::Name(element));
        self.cache.invalidate(Dependency::Holdings(element));
        self.invalidate_pools(element);
    }
}
