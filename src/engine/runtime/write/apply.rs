//! Applying each kind of write to the store.

use std::sync::Arc;

use super::effects::read_conditions;
use super::elements::Birth;
use super::writer::{Author, Writer};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{OWNER, PoolRolls, accept_all};
use crate::engine::runtime::cache::Field;
use crate::engine::runtime::state::Undo;
use crate::engine::state::patch::Earlier;
use crate::engine::state::{Build, Change, DirectEffect, Origin, Write};
use crate::value::{Element, Value, Values};

impl Writer<'_> {
    /// Applies a write that fits the world's shape. Whether the rules allow it is not asked here.
    pub fn apply(&mut self, write: &Write, author: Author) -> Result<()> {
        let element = &write.element;

        let index = match &write.change {
            Change::Create { .. } | Change::PluginSet { .. } | Change::Patch { .. } => {
                self.store().next_index()
            }
            change if change.is_of_whole_world() => self.store().next_index(),
            _ => self.store().changeable(element)?.element.index(),
        };
        match &write.change {
            Change::Set { key, value } => self.set(element, key, value)?,
            Change::ListAdd { key, entry } => {
                self.framework_of(index).list(key)?.require_added(key)?;
                let (field, entry) = self.locate_entry(element, key, entry)?;
                self.append_entry(field, entry);
            }
            Change::ListRemove { key, entry } => {
                self.framework_of(index).list(key)?.require_added(key)?;
                self.remove_entry(element, key, entry, 0)?;
            }
            Change::EffectAdd {
                key,
                amount,
                label,
                bonus_type,
                only_for,
            } => {
                let (field, modifier) = self.reader().locate_modifier(element, key)?;
                let effect = DirectEffect {
                    slot: field.slot,
                    amount: *amount,
                    label: label.clone(),
                    bonus_type: bonus_type.clone(),
                    only_for: only_for.as_deref().map(read_conditions).transpose()?,
                };
                self.add_effect(field, modifier, effect)?;
            }
            Change::EffectRemove { label } => self.remove_effects(index, label)?,
            Change::Create { inputs, rolls } => {
                let birth = Birth {
                    framework: element.framework().to_owned(),
                    id: element.id().to_owned(),
                    inputs: inputs.clone(),
                    rolls: rolls.clone(),
                };
                self.create(birth, Origin::Created, author)?;
            }
            Change::Delete => self.delete(index)?,
            Change::RowAdd { key, row, columns } => {
                self.add_row(element, key, row, columns, author)?;
            }
            Change::RowSet {
                key,
                row,
                column,
                value,
            } => {
                let row_index = self.require_own_row(element, key, row)?;
                self.set(row, column, value)?;
                self.rename_row(row_index);
            }
            Change::RowRemove { key, row } => {
                let row_index = self.require_own_row(element, key, row)?;
                self.remove_entry(element, key, row, 0)?;
                self.delete(row_index)?;
            }
            Change::LevelSet { .. } | Change::LevelCut { .. } | Change::Pick { .. } => {
                let build = self.changed_build(index, &write.change)?;
                self.set_build(index, Arc::new(build));
            }
            Change::PluginSet { key, value } => {
                let old = self.replace_plugin_state(element.id(), key, value.clone());
                self.note_plugin_write(element, key, Earlier::of(old, value));
            }
            Change::Patch { change } => self.apply_patch(element, change)?,
            Change::CombatJoin {
                position,
                initiative,
            } => self.join_fight(index, *position, initiative)?,
            Change::CombatLeave => self.leave_fight(index)?,
            Change::CombatRound { round } => self.begin_round(*round)?,
            Change::CombatTurn => self.begin_turn(index)?,
            Change::CombatEnd => self.end_fight(),
            Change::Time { now } => self.set_time(*now),
            Change::Timer {
                key,
                subject,
                number,
                until,
            } => self.set_timer(element, key, subject, *number, until)?,
            Change::Expire {
                key,
                subject,
                number,
            } => self.expire(element, key, subject, *number)?,
            Change::Pin { row, key, value } => {
                self.set_pin(row.as_ref().unwrap_or(element), key, Some(value))?
            }
            Change::Unpin { row, key } => {
                self.set_pin(row.as_ref().unwrap_or(element), key, None)?
            }
        }
        Ok(())
    }

    pub(super) fn note_plugin_write(&mut self, plugin: &Element, key: &str, old: Earlier) {
        self.state.undo.push(Undo::PluginState {
            plugin: plugin.id().into(),
            key: key.into(),
            old: Box::new(old),
        });
    }

    fn set(&mut self, element: &Element, key: &str, value: &Value) -> Result<()> {
        let reader = self.reader();
        let (field, kind) = reader.locate(element, key)?;
        let value = reader.typed(field, kind, value.clone())?;
        drop(reader);
        self.store_value(field, value);
        Ok(())
    }

    /// The value has the type of the field, which can change.
    pub fn store_value(&mut self, field: Field, value: Value) {
        let old = self.replace_stored(field, value.clone());
        let mut was_first_write = false;
        if let Some(record) = self.record_mut(field.element)
            && !record.overwritten.contains_key(&field.slot)
        {
            record.overwritten.insert(field.slot, old.clone());
            was_first_write = true;
        }
        self.state.undo.push(Undo::Set {
            field,
            old: Earlier::of(old, &value),
            was_first_write,
        });
    }

    fn append_entry(&mut self, list: Field, entry: Value) {
        self.change_list(list, |entries| entries.push(entry));
        self.state.undo.push(Undo::ListAdd(list));
    }

    /// `number` is how many of the same entry come before it.
    pub(super) fn remove_entry(
        &mut self,
        holder: &Element,
        key: &str,
        named: &Element,
        number: usize,
    ) -> Result<()> {
        let (field, entry) = self.locate_entry(holder, key, named)?;
        let Some(position) = self
            .store()
            .record(field.element)
            .positions_of(field.slot, &entry)
            .nth(number)
        else {
            return Err(not_held(key, named).into());
        };
        self.change_list(field, |entries| {
            entries.remove(position);
        });
        self.drop_timer(field.element, key, &entry, number);
        self.state.undo.push(Undo::ListRemove {
            field,
            position,
            entry,
        });
        Ok(())
    }

    /// The list's field, and this world's own handle to the entry.
    fn locate_entry(
        &mut self,
        holder: &Element,
        key: &str,
        entry: &Element,
    ) -> Result<(Field, Value), Diagnostic> {
        let wanted = &self.open(holder)?.1.list(key)?.of;
        let found = entry.framework();
        if found != wanted {
            let message = format!("`{key}` holds elements of `{wanted}`, not of `{found}`");
            return Err(Diagnostic::error("reference.element", message));
        }
        let (field, _) = self.reader().locate(holder, key)?;
        Ok((field, self.store().living(entry)?.element.clone().into()))
    }

    fn delete(&mut self, element: usize) -> Result<()> {
        // The rules let it leave first, but a file may have been edited.
        if self
            .state
            .play
            .fight
            .as_ref()
            .is_some_and(|fight| fight.has(element))
        {
            self.leave_fight(element)?;
        }
        self.drop_timers_where(element, |_| true);
        self.set_deleted(element, true);
        self.state.undo.push(Undo::Delete(element));
        Ok(())
    }

    fn add_row(
        &mut self,
        owner: &Element,
        key: &str,
        row: &Element,
        columns: &Values,
        author: Author,
    ) -> Result<()> {
        let (list, _) = self.reader().locate(owner, key)?;
        let birth = Birth {
            framework: self.framework_of(list.element).row_list(key)?.of.clone(),
            id: row.id().to_owned(),
            inputs: columns.clone(),
            rolls: PoolRolls::new(),
        };
        let row = self.create(birth, Origin::Row, author)?;
        let owner = self.store().record(list.element).element.clone();
        let (owner_field, _) = self.reader().locate(&row, OWNER)?;
        if let Some(record) = self.record_mut(row.index()) {
            *record.stored_mut(owner_field.slot) = owner.into();
        }
        self.append_entry(list, row.into());
        Ok(())
    }

    /// Gives the row's index.
    pub(super) fn require_own_row(
        &mut self,
        owner: &Element,
        key: &str,
        row: &Element,
    ) -> Result<usize, Diagnostic> {
        self.open(owner)?.1.row_list(key)?;
        let (index, _) = self.open(row)?;
        match self.reader().owner_of(index) {
            Some((own, list)) if own == *owner && list == key => Ok(index),
            _ => Err(not_held(key, row)),
        }
    }

    pub fn set_build(&mut self, element: usize, build: Arc<Build>) {
        let old = self.replace_build(element, build);
        self.state.undo.push(Undo::Build { element, old });
    }

    fn changed_build(&mut self, element: usize, change: &Change) -> Result<Build> {
        let mut build = Build::clone(&self.store().record(element).build);
        let size = build.steps.len() + build.picks.len();
        self.meter().charge(size / 4)?;
        match change {
            Change::LevelSet { level, step } if (1..=build.steps.len() + 1).contains(level) => {
                let step = self
                    .rules
                    .steps
                    .shared(self.complete_step(element, step)?, *level);
                match build.steps.get_mut(level - 1) {
                    Some(existing) => *existing = step,
                    None => build.steps.push(step),
                }
            }
            Change::LevelCut { level } => build.steps.truncate(*level),
            Change::Pick { path, picks } => {
                let reader = self.reader();
                let presets = picks
                    .iter()
                    .map(|pick| reader.preset(pick.framework(), &pick.clone().into()));
                build.set_picks(path, presets.collect::<Result<_, _>>()?);
            }
            _ => {
                let message = "this level does not follow on those before it";
                return Err(Diagnostic::error("save.damaged", message).into());
            }
        }
        Ok(build)
    }

    /// A step's decisions with their defaults, and with this world's own handle to its class.
    fn complete_step(&mut self, element: usize, step: &Values) -> Result<Values> {
        let levels = self.framework_of(element).levels()?;
        let mut accepted = accept_all(&levels.decisions.parameters, step, &[]);
        // An unknown key is the class, or something that the rules have added.
        let problems = &mut accepted.problems;
        problems.retain(|(_, problem)| matches!(&*problem.code, "input.missing" | "input.type"));
        let mut step = step.clone();
        step.extend(accepted.or_refuse()?);
        if let Some((key, framework)) = levels.class() {
            let named = step.get(key).unwrap_or(&Value::Null);
            let class = self.reader().preset(framework, named)?;
            step.insert(key.to_owned(), class.into());
        }
        Ok(step)
    }
}

fn not_held(key: &str, entry: &Element) -> Diagnostic {
    let message = format!("`{key}` does not hold `{}`", entry.id());
    Diagnostic::error("reference.element", message)
}
