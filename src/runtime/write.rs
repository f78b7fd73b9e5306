//! Applying writes to the store, dropping what they affect, and taking them back.

use super::cache::{Dependency, Field};
use super::machine::Machine;
use super::transaction::Undo;
use crate::diagnostic::{Diagnostic, Result};
use crate::framework::InputType;
use crate::script::Access;
use crate::state::{Change, Effect, FieldKind, Record, Write};
use crate::value::{Element, Value};

/// What a write costs in operations, so that the budget also bounds the journal.
const WRITE_COST: usize = 10;

impl Machine<'_> {
    /// Stores a value for a script, within the field's type, range and options.
    pub(super) fn set_field(&mut self, element: &Element, key: &str, value: Value, access: Access) -> Result<()> {
        if access == Access::Mutate && self.read(element, key)? == value {
            return Ok(());
        }
        self.require_action(&format!("set `{key}`"))?;
        let (field, kind) = self.locate(element, key)?;
        if access != Access::Assign && matches!(kind, FieldKind::Derived(_)) {
            return Err(derived_update(key).into());
        }
        let value = self.typed(field, kind, value)?;
        let record = self.store.record(field.element);
        let input = self.rules.frameworks[record.framework].inputs.get_index(field.slot).map(|(_, input)| input);
        if let Some(input) = input.filter(|input| InputType::of(record.initial(field.slot)) == Some(input.value_type)) {
            input.accept(key, &value).map_err(|finding| finding.see("declared here", input.spot.place()))?;
        }
        self.write(element, Change::Set { key: key.to_owned(), value })
    }

    /// A field keeps the type that it started with. One that started with nothing takes any.
    fn typed(&self, field: Field, kind: FieldKind, value: Value) -> Result<Value, Diagnostic> {
        let record = self.store.record(field.element);
        let (key, initial) = (record.key(field.slot), record.initial(field.slot));
        kind.require_value(key)?;
        let typed = match (InputType::of(initial), initial, &value) {
            (Some(plain), ..) => plain.convert(&value),
            (_, Value::Null, _) | (_, Value::Element(_), Value::Null) => return Ok(value),
            _ => (initial.kind() == value.kind()).then(|| value.clone()),
        };
        typed.ok_or_else(|| {
            Diagnostic::error("input.type", format!("`{key}` holds {}, not {}", initial.kind(), value.kind()))
        })
    }

    /// Applies a write and adds it to the transaction.
    pub fn write(&mut self, element: &Element, change: Change) -> Result<()> {
        self.meter.charge(WRITE_COST)?;
        let write = Write { element: element.clone(), change };
        self.extension.filter(|_| !self.is_trusted).map_or(Ok(()), |extension| extension.permit(&write))?;
        let undo = self.apply(&write)?;
        self.transaction.undo.push(undo);
        self.transaction.writes.push(write);
        Ok(())
    }

    /// Applies a write from the journal. The rules that allowed it are not asked again.
    pub fn apply_recorded(&mut self, write: &Write) -> Result<()> {
        self.apply(write).map(drop)
    }

    fn apply(&mut self, Write { element, change }: &Write) -> Result<Undo> {
        let index = match change {
            Change::Create { .. } => self.store.next_index(),
            _ => self.store.changeable(element)?.element.index(),
        };
        Ok(match change {
            Change::Set { key, value } => {
                let (field, kind) = self.locate(element, key)?;
                let value = self.typed(field, kind, value.clone())?;
                let old = self.replace_stored(field, value);
                let was_first_write = !self.store.record(index).overwritten.contains_key(&field.slot);
                self.change(index, |record| _ = record.overwritten.entry(field.slot).or_insert_with(|| old.clone()));
                Undo::Set { field, old, was_first_write }
            }
            Change::ListAdd { key, entry } => {
                let (field, entry) = self.locate_entry(element, key, entry)?;
                self.change_list(field, |entries| entries.push(entry));
                Undo::ListAdd(field)
            }
            Change::ListRemove { key, entry: named } => {
                let (field, entry) = self.locate_entry(element, key, named)?;
                let position = self.stored(field).items().iter().position(|held| *held == entry);
                let absent =
                    || Diagnostic::error("reference.element", format!("`{key}` does not hold `{}`", named.id()));
                let position = position.ok_or_else(absent)?;
                self.change_list(field, |entries| drop(entries.remove(position)));
                Undo::ListRemove { field, position, entry }
            }
            Change::EffectAdd { key, amount, label } => {
                let (field, _) = self.locate_modifier(element, key)?;
                self.change(index, |record| {
                    record.effects.push(Effect { slot: field.slot, amount: *amount, label: label.clone() })
                });
                self.cache.invalidate(Dependency::Value(field));
                Undo::EffectAdd(field)
            }
            Change::EffectRemove { label } => {
                let old = self.store.record(index).effects.clone();
                self.meter.charge(old.len())?;
                self.change(index, |record| record.effects.retain(|effect| effect.label != *label));
                for effect in old.iter().filter(|effect| effect.label == *label) {
                    self.cache.invalidate(Dependency::Value(Field { element: index, slot: effect.slot }));
                }
                Undo::EffectRemove { element: index, old }
            }
            Change::Create { inputs, rolls } => {
                self.create_as_written(element, inputs, rolls)?;
                Undo::Create(index)
            }
            Change::Delete => {
                self.change(index, |record| record.deleted = true);
                self.invalidate_element(index);
                Undo::Delete(index)
            }
        })
    }

    fn locate_entry(&self, holder: &Element, key: &str, entry: &Element) -> Result<(Field, Value), Diagnostic> {
        let list = self.rules.frameworks[self.store.living(holder)?.framework].list(key)?;
        if entry.framework() != list.of {
            return Err(Diagnostic::error(
                "reference.element",
                format!("`{key}` holds elements of `{}`, not of `{}`", list.of, entry.framework()),
            ));
        }
        Ok((self.locate(holder, key)?.0, self.store.living(entry)?.element.clone().into()))
    }

    /// Takes back every write of the transaction.
    pub(super) fn roll_back(&mut self) {
        while let Some(undo) = self.transaction.undo.pop() {
            match undo {
                Undo::Set { field, old, was_first_write } => {
                    self.replace_stored(field, old);
                    if was_first_write {
                        self.change(field.element, |record| drop(record.overwritten.remove(&field.slot)));
                    }
                }
                Undo::ListAdd(field) => self.change_list(field, |entries| drop(entries.pop())),
                Undo::ListRemove { field, position, entry } => {
                    self.change_list(field, |entries| entries.insert(position, entry))
                }
                Undo::EffectAdd(field) => {
                    self.change(field.element, |record| drop(record.effects.pop()));
                    self.cache.invalidate(Dependency::Value(field));
                }
                Undo::EffectRemove { element, old } => {
                    old.iter().for_each(|effect| {
                        self.cache.invalidate(Dependency::Value(Field { element, slot: effect.slot }))
                    });
                    self.change(element, |record| record.effects = old);
                }
                Undo::Create(element) => {
                    self.invalidate_element(element);
                    self.store.pop();
                }
                Undo::Delete(element) => {
                    self.change(element, |record| record.deleted = false);
                    self.invalidate_element(element);
                }
            }
        }
    }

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
        self.change(field.element, |record| *record.stored_mut(field.slot) = value);
        old
    }

    fn change_list(&mut self, field: Field, change: impl FnOnce(&mut Vec<Value>)) {
        self.change(field.element, |record| record.change_list(field.slot, change));
        self.cache.invalidate(Dependency::Value(field));
    }

    pub(super) fn invalidate_pools(&mut self, element: usize) {
        for pool in 0..self.rules.frameworks[self.store.record(element).framework].pools.len() {
            self.cache.invalidate(Dependency::Pool { element, pool });
        }
    }

    fn invalidate_element(&mut self, element: usize) {
        let record = self.store.record(element);
        self.cache.invalidate(Dependency::Members(record.framework));
        for field in (0..record.shape.fields.len()).map(|slot| Field { element, slot }) {
            self.cache.invalidate(Dependency::Value(field));
            self.cache.invalidate(Dependency::Stored(field));
        }
        self.cache.invalidate(Dependency::Name(element));
        self.invalidate_pools(element);
    }
}

/// The finding for `self.might += 1` where `might` is derived.
pub fn derived_update(key: &str) -> Diagnostic {
    let message = format!("`{key}` is derived, so changing it in place would store its bonuses too");
    let finding = Diagnostic::error("field.derived", message);
    finding.hint(format!("start from the stored value: `self.{key} = element.stored(self, \"{key}\") + ...`"))
}
