//! The one way to take changes back. Refusals, trials, `undo` and looks at earlier levels all use it.

use std::collections::BTreeMap;

use super::writer::Writer;
use crate::engine::runtime::cache::{Dependency, Field};
use crate::engine::runtime::state::Undo;
use crate::engine::state::{EarlierBuild, Origin};
use crate::value::{Element, Value};

/// A moment that a writer can go back to.
#[derive(Clone, Copy, Default)]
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

    /// The same for an entry of the journal. Elements that were added from outside since then stay.
    pub fn undo_to(&mut self, savepoint: Savepoint) {
        let mut added = Vec::new();
        for undo in &self.state.undo[savepoint.0..] {
            if let Undo::Create(index) = undo
                && self.store().record(*index).origin == Origin::Added
            {
                added.push(self.store().record(*index).clone());
            }
        }
        self.roll_back_to(savepoint);
        for mut record in added {
            let index = self.store().next_index();
            record.element = Element::new(record.element.framework(), record.element.id(), index);
            self.push_record(record);
        }
    }

    /// Takes back the last change, if it has added an element.
    pub fn take_back_addition(&mut self) {
        if let Some(undo) = self
            .state
            .undo
            .pop_if(|undo| matches!(undo, Undo::Create(_)))
        {
            self.take_back(undo);
        }
    }

    /// Keeps the changes since the savepoint. They can still be taken back, and what that needs
    /// is made small, since it stays for as long as the journal does.
    pub fn release(&mut self, savepoint: Savepoint) {
        let mut later_builds = BTreeMap::new();
        for undo in self.state.undo[savepoint.0..].iter_mut().rev() {
            if let Undo::Build { element, old } = undo {
                let element = *element;
                let later = later_builds.insert(element, old.clone());
                let later = later
                    .as_ref()
                    .unwrap_or(&self.state.store.record(element).build);
                *undo = Undo::BuildParts {
                    element,
                    old: Box::new(EarlierBuild::of(old, later)),
                };
            }
        }
    }

    /// By index: the elements that were made, edited or given values since the savepoint.
    pub fn changed_since(&self, savepoint: Savepoint) -> BTreeMap<usize, EarlierValues> {
        let mut changed = BTreeMap::<usize, EarlierValues>::new();
        for undo in self.state.undo[savepoint.0..].iter().rev() {
            match undo {
                Undo::Set { field, old, .. } => {
                    let earlier = changed.entry(field.element).or_default();
                    let now = self.store().record(field.element).stored(field.slot);
                    old.restore(earlier.entry(field.slot).or_insert_with(|| now.clone()));
                }
                Undo::Create(element) => {
                    changed.entry(*element).or_default();
                }
                Undo::Edit(old) => {
                    let record = self.store().record(old.element.index());
                    let earlier = changed.entry(old.element.index()).or_default();
                    for slot in 0..record.stored.len() {
                        if old.stored(slot) != record.stored(slot) {
                            earlier.insert(slot, old.stored(slot).clone());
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
                self.change_stored(field, |value| old.restore(value));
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
            Undo::EffectExpire {
                element,
                position,
                old,
            } => self.put_effect_back(element, position, *old),
            Undo::Pin { element, key, old } => {
                _ = self.replace_pin(element, &key, old.map(|old| *old))
            }
            Undo::Timer { id, old } => _ = self.state.play.timers.replace(id, old.map(|old| *old)),
            Undo::Time(old) => _ = self.replace_time(old),
            Undo::Fight(old) => {
                self.state.play.fight = old.map(|old| *old);
                self.invalidate_fight();
            }
            Undo::FightPart(earlier) => {
                if let Some(fight) = &mut self.state.play.fight {
                    fight.restore(*earlier);
                }
                self.invalidate_fight();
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
            Undo::BuildParts { element, old } => {
                let build = old.restored(&self.store().record(element).build);
                self.replace_build(element, build.into());
            }
            Undo::PluginState { plugin, key, old } => {
                self.change_plugin_state(&plugin, &key, |value| old.restore(value));
            }
        }
    }
}
