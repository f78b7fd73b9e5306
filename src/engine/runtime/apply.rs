//! Applying each kind of write to the store, and taking it back.

use std::sync::Arc;

use super::cache::{Dependency, Field};
use super::lifecycle::Birth;
use super::machine::Machine;
use super::transaction::Undo;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{OWNER, PoolRolls, accept_all};
use crate::engine::state::{Build, Change, DirectEffect, Origin, Write};
use crate::value::{Element, Value, Values};

impl Machine<'_> {
    /// Applies a write from the journal. The rules that allowed it are not asked again.
    pub fn apply_recorded(&mut self, write: &Write) -> Result<()> {
        self.apply(write).map(drop)
    }

    pub(super) fn apply(&mut self, Write { element, change }: &Write) -> Result<Undo> {
        let index = match change {
            Change::Create { .. } => self.store.next_index(),
            _ => self.store.changeable(element)?.element.index(),
        };
        Ok(match change {
            Change::Set { key, value } => self.apply_set(element, key, value)?,
            Change::ListAdd { key, entry } => {
                self.framework_of(index).list(key)?.require_added(key)?;
                let (field, entry) = self.locate_entry(element, key, entry)?;
                self.change_list(field, |entries| entries.push(entry));
                Undo::ListAdd(field)
            }
            Change::ListRemove { key, entry } => {
                self.framework_of(index).list(key)?.require_added(key)?;
                self.apply_removal(element, key, entry)?
            }
            Change::EffectAdd {
                key,
                amount,
                label,
                bonus_type,
            } => {
                let (field, modifier) = self.locate_modifier(element, key)?;
                bonus_type.iter().try_for_each(|bonus_type| {
                    self.modifier(field, modifier).check_type(bonus_type)
                })?;
                self.change(index, |record| {
                    record.effects.push(DirectEffect {
                        slot: field.slot,
                        amount: *amount,
                        label: label.clone(),
                        bonus_type: bonus_type.clone(),
                    })
                });
                self.cache.invalidate(Dependency::Value(field));
                Undo::EffectAdd(field)
            }
            Change::EffectRemove { label } => {
                let old = self.store.record(index).effects.clone();
                self.meter.charge(old.len())?;
                self.change(index, |record| {
                    record.effects.retain(|effect| effect.label != *label)
                });
                for effect in old.iter().filter(|effect| effect.label == *label) {
                    self.cache.invalidate(Dependency::Value(Field {
                        element: index,
                        slot: effect.slot,
                    }));
                }
                Undo::EffectRemove {
                    element: index,
                    old,
                }
            }
            Change::Create { inputs, rolls } => {
                self.create_as_written(element, inputs, rolls)?;
                Undo::Create(index)
            }
            Change::Delete => self.apply_deletion(index),
            Change::RowAdd { key, row, columns } => self.apply_row(element, key, row, columns)?,
            Change::RowSet {
                key,
                row,
                column,
                value,
            } => {
                self.require_own_row(element, key, row)?;
                let undo = self.apply_set(row, column, value)?;
                self.rename_row(self.open(row)?.0);
                undo
            }
            Change::RowRemove { key, row } => {
                let row_index = self.require_own_row(element, key, row)?;
                let removal = self.apply_removal(element, key, row)?;
                Undo::Both(Box::new([self.apply_deletion(row_index), removal]))
            }
            Change::LevelSet { .. } | Change::LevelCut { .. } | Change::Pick { .. } => {
                self.apply_to_build(index, change)?
            }
        })
    }

    fn apply_set(&mut self, element: &Element, key: &str, value: &Value) -> Result<Undo> {
        let (field, kind) = self.locate(element, key)?;
        let value = self.typed(field, kind, value.clone())?;
        let old = self.replace_stored(field, value);
        let was_first_write = !self
            .store
            .record(field.element)
            .overwritten
            .contains_key(&field.slot);
        self.change(field.element, |record| {
            _ = record
                .overwritten
                .entry(field.slot)
                .or_insert_with(|| old.clone())
        });
        Ok(Undo::Set {
            field,
            old,
            was_first_write,
        })
    }

    fn apply_removal(&mut self, holder: &Element, key: &str, named: &Element) -> Result<Undo> {
        let (field, entry) = self.locate_entry(holder, key, named)?;
        let position = self
            .stored(field)
            .items()
            .iter()
            .position(|held| *held == entry);
        let absent = || {
            Diagnostic::error(
                "reference.element",
                format!("`{key}` does not hold `{}`", named.id()),
            )
        };
        let position = position.ok_or_else(absent)?;
        self.change_list(field, |entries| drop(entries.remove(position)));
        Ok(Undo::ListRemove {
            field,
            position,
            entry,
        })
    }

    fn apply_deletion(&mut self, element: usize) -> Undo {
        self.change(element, |record| record.deleted = true);
        self.invalidate_element(element);
        Undo::Delete(element)
    }

    fn apply_row(
        &mut self,
        owner: &Element,
        key: &str,
        row: &Element,
        columns: &Values,
    ) -> Result<Undo> {
        let (field, _) = self.locate(owner, key)?;
        let framework = self.framework_of(field.element).row_list(key)?.of.clone();
        let birth = Birth {
            framework,
            id: row.id().to_owned(),
            inputs: columns.clone(),
            rolls: PoolRolls::new(),
        };
        let row = self.create(birth, Origin::Row)?;
        let (owner, (owner_field, _)) = (
            self.store.record(field.element).element.clone(),
            self.locate(&row, OWNER)?,
        );
        self.change(row.index(), |record| {
            *record.stored_mut(owner_field.slot) = owner.into()
        });
        self.change_list(field, |rows| rows.push(row.clone().into()));
        Ok(Undo::Both(Box::new([
            Undo::ListAdd(field),
            Undo::Create(row.index()),
        ])))
    }

    /// The row's index.
    fn require_own_row(
        &self,
        owner: &Element,
        key: &str,
        row: &Element,
    ) -> Result<usize, Diagnostic> {
        self.open(owner)?.1.row_list(key)?;
        let index = self.open(row)?.0;
        let foreign = || {
            Diagnostic::error(
                "reference.element",
                format!("`{key}` does not hold `{}`", row.id()),
            )
        };
        self.owner_of(index)
            .filter(|(own, list)| own == owner && *list == key)
            .map(|_| index)
            .ok_or_else(foreign)
    }

    fn apply_to_build(&mut self, element: usize, change: &Change) -> Result<Undo> {
        let mut build = Build::clone(&self.store.record(element).build);
        self.meter
            .charge((build.steps.len() + build.picks.len()) / 4)?;
        let preset = |named: &Element| self.preset(named.framework(), &named.clone().into());
        match change {
            Change::LevelSet { level, step } if (1..=build.steps.len() + 1).contains(level) => {
                let levels = self.framework_of(element).levels()?;
                let mut step = Values::clone(step);
                let mut accepted = accept_all(&levels.decisions.parameters, &step, &[]);
                // Other keys are the class, and what the rules have added.
                accepted.problems.retain(|(_, problem)| {
                    ["input.missing", "input.type"].contains(&problem.code.as_str())
                });
                step.extend(accepted.or_refuse()?);
                if let Some((key, of)) = levels.class() {
                    step.insert(
                        key.to_owned(),
                        self.preset(of, step.get(key).unwrap_or(&Value::Null))?
                            .into(),
                    );
                }
                build.steps.splice(
                    level - 1..build.steps.len().min(*level),
                    [self.rules.steps.shared(step, *level)],
                );
            }
            Change::LevelCut { level } => build.steps.truncate(*level),
            Change::Pick { path, picks } => {
                build.set_picks(path, picks.iter().map(preset).collect::<Result<_, _>>()?)
            }
            _ => {
                return Err(Diagnostic::error(
                    "save.damaged",
                    "this level does not follow on those before it",
                )
                .into());
            }
        }
        Ok(Undo::Build {
            element,
            old: self.replace_build(element, Arc::new(build)),
        })
    }

    fn locate_entry(
        &self,
        holder: &Element,
        key: &str,
        entry: &Element,
    ) -> Result<(Field, Value), Diagnostic> {
        let list = self.rules.frameworks[self.store.living(holder)?.framework].list(key)?;
        if entry.framework() != list.of {
            return Err(Diagnostic::error(
                "reference.element",
                format!(
                    "`{key}` holds elements of `{}`, not of `{}`",
                    list.of,
                    entry.framework()
                ),
            ));
        }
        Ok((
            self.locate(holder, key)?.0,
            self.store.living(entry)?.element.clone().into(),
        ))
    }

    /// Takes back every write of the transaction.
    pub(super) fn roll_back(&mut self) {
        while let Some(undo) = self.transaction.undo.pop() {
            self.take_back(undo);
        }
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
                if was_first_write {
                    self.change(field.element, |record| {
                        drop(record.overwritten.remove(&field.slot))
                    });
                }
            }
            Undo::ListAdd(field) => self.change_list(field, |entries| drop(entries.pop())),
            Undo::ListRemove {
                field,
                position,
                entry,
            } => self.change_list(field, |entries| entries.insert(position, entry)),
            Undo::EffectAdd(field) => {
                self.change(field.element, |record| drop(record.effects.pop()));
                self.cache.invalidate(Dependency::Value(field));
            }
            Undo::EffectRemove { element, old } => {
                old.iter().for_each(|effect| {
                    self.cache.invalidate(Dependency::Value(Field {
                        element,
                        slot: effect.slot,
                    }))
                });
                self.change(element, |record| record.effects = old);
            }
            Undo::Create(element) => self.unmake(element),
            Undo::Build { element, old } => drop(self.replace_build(element, old)),
            Undo::Both(both) => both.into_iter().for_each(|undo| self.take_back(undo)),
            Undo::Delete(element) => {
                self.change(element, |record| record.deleted = false);
                self.invalidate_element(element);
            }
        }
    }

    /// Takes back the making of the latest element.
    pub(super) fn unmake(&mut self, element: usize) {
        self.invalidate_element(element);
        self.store.pop();
    }
}
