//! The one way to take changes back. Refusals, trials, edits and looks at earlier levels all use it.

use std::collections::BTreeMap;

use super::writer::Writer;
use crate::engine::runtime::cache::{Dependency, Field};
use crate::engine::runtime::state::Undo;
use crate::value::Value;

/// A moment that a writer can go back to.
#[derive(Clone, Copy)]
pub struct Savepoint(usize);

/// By slot: the stored values that an element had at a savepoint, where they have been written since.
pub type EarlierValues = BTreeMap<usize, Value>;

impl Writer<'_> {
    pub fn savepoint(&self) -> Savepoint {
        Savepoint(self.state.undo.len())
    }

    /// Takes back every change since the savepoint.
    pub fn roll_back_to(&mut self, savepoint: Savepoint) {
        while self.state.undo.len() > savepoint.0
            && let Some(undo) = self.state.undo.pop()
        {
            self.take_back(undo);
        }
    }

    /// Keeps the changes since the savepoint. An earlier savepoint can still take them back.
    pub fn release(&mut self, savepoint: Savepoint) {
        if savepoint.0 == 0 {
            self.state.undo = Vec::new();
        }
    }

    /// By index: the elements that were made, edited or given values since the savepoint.
    pub fn changed_since(&self, savepoint: Savepoint) -> BTreeMap<usize, EarlierValues> {
        let mut changed = BTreeMap::<usize, EarlierValues>::new();
        for undo in &self.state.undo[savepoint.0..] {
            match undo {
                Undo::Set { field, old, .. } => {
                    let earlier = changed.entry(field.element).or_default();
                    earlier.entry(field.slot).or_insert_with(|| old.clone());
                }
                Undo::Create(element) => {
                    changed.entry(*element).or_default();
                }
                Undo::Edit(old) => {
                    let record = self.store().record(old.element.index());
                    let earlier = changed.entry(old.element.index()).or_default();
                    for slot in 0..record.stored.len() {
                        if old.stored(slot) != record.stored(slot) {
                            earlier.entry(slot).or_insert(old.stored(slot).clone());
                        }
                    }
                }
                _ => {}
            }
        }
        changed
    }

    fn take_back(&mut self, undo: Undo) {
        match undo {
            Undo::Set {
                field,
                old,
                was_first_write,
            } => {
                self.replace_stored(field, old);
                self.rename_row(field.element);
                if was_first_write && let Some(record) = self.record_mut(field.element) {
                    record.overwritten.remove(&field.slot);
                }
            }
            Undo::ListAdd(field) => self.change_list(field, |entries| {
                entries.pop();
            }),
            Undo::ListRemove {
                field,
                position,
                entry,
            } => self.change_list(field, |entries| entries.insert(position, entry)),
            Undo::EffectAdd(field) => {
                if let Some(record) = self.record_mut(field.element) {
                    record.effects.pop();
                }
                self.invalidate(Dependency::Value(field));
            }
            Undo::EffectRemove { element, old } => {
                for effect in &old {
                    let slot = effect.slot;
                    self.invalidate(Dependency::Value(Field { element, slot }));
                }
                if let Some(record) = self.record_mut(element) {
                    record.effects = old;
                }
            }
            Undo::Create(element) => {
                self.invalidate_element(element);
                self.state.store.pop();
            }
            Undo::Delete(element) => self.set_deleted(element, false),
            Undo::Edit(old) => {
                let element = old.element.index();
                self.invalidate_element(element);
                if let Some(record) = self.record_mut(element) {
                    *record = *old;
                }
            }
            Undo::Build { element, old } => {
                self.replace_build(element, old);
            }
            Undo::PluginState { plugin, key, old } => {
                self.replace_plugin_state(&plugin, &key, old);
            }
        }
    }
}
