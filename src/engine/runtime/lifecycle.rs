//! Making, editing, finding and deleting elements.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cache::{Dependency, Field};
use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::{Dice, Roll};
use crate::engine::framework::{Framework, Pool, PoolRolls, accept_inputs};
use crate::engine::state::{Change, FieldKind, Origin, Record};
use crate::value::{Element, Value, Values};

/// What making an element costs in operations, beside its constructor.
const CREATION_COST: usize = 50;

pub const MIGRATION_PARAMETERS: [&str; 1] = ["old"];

/// All that is needed to make an element again.
#[derive(Clone, Debug)]
pub struct Birth {
    pub framework: String,
    pub id: String,
    pub inputs: Values,
    pub rolls: PoolRolls,
}

/// One roll for each of a pool's inputs.
pub fn roll_pool(
    pool: &Pool,
    dice: &Dice,
    mut roll: impl FnMut(&Dice) -> Result<Roll>,
) -> Result<Vec<Roll>> {
    pool.inputs.iter().map(|_| roll(dice)).collect()
}

/// Fills each rolled pool whose values are all left out, in order, rolling it if need be.
pub fn settle_rolls(
    framework: &Framework,
    inputs: &mut Values,
    rolls: &mut PoolRolls,
    mut roll: impl FnMut(&Pool, &Dice) -> Result<Vec<Roll>>,
) -> Result<()> {
    for (id, pool) in &framework.pools {
        let Some(dice) = pool.chosen_dice(&framework.inputs, inputs) else {
            continue;
        };
        if pool.inputs.iter().all(|key| !inputs.contains_key(key)) {
            let rolled = rolls.remove(id).map_or_else(|| roll(pool, &dice), Ok)?;
            inputs.extend(
                pool.inputs
                    .iter()
                    .cloned()
                    .zip(rolled.iter().map(|roll| roll.total.into())),
            );
            rolls.insert(id.clone(), rolled);
        }
    }
    Ok(())
}

impl Machine<'_> {
    pub(super) fn accept(
        &self,
        framework: &Framework,
        given: &Values,
        rolls: &PoolRolls,
    ) -> Result<Values> {
        let mut accepted = accept_inputs(framework, given, rolls);
        let is_structural = |code: &str| {
            [
                "input.missing",
                "input.unknown",
                "input.type",
                "method.missing",
            ]
            .contains(&code)
        };
        accepted.problems.retain(|(_, problem)| {
            !(self.is_replaying || self.is_trusted) || is_structural(&problem.code)
        });
        framework.name_columns(&mut accepted);
        accepted.or_refuse()
    }

    pub fn create(&mut self, birth: Birth, origin: Origin) -> Result<Element> {
        let (index, framework) = self.rules.framework(&birth.framework)?;
        if let Some((owner, key)) = framework.row_of.as_ref().filter(|_| origin != Origin::Row) {
            let message =
                format!("a row is not made on its own, but added to `{key}` of a `{owner}`");
            return Err(Diagnostic::error("field.kind", message).into());
        }
        // Only an extension gives out the id of a deleted element again.
        if self
            .store
            .find(&birth.framework, &birth.id)
            .is_some_and(|other| !other.deleted || !self.is_trusted)
        {
            let message = format!(
                "there already is a `{}` with the id `{}`",
                birth.framework, birth.id
            );
            return Err(Diagnostic::error("id.repeated", message).into());
        }
        let inputs = Arc::new(self.accept(framework, &birth.inputs, &birth.rolls)?);
        let element = Element::new(&birth.framework, &birth.id, self.store.next_index());
        let mut record = Record {
            name: name_of(&element, &inputs),
            element: element.clone(),
            framework: index,
            origin,
            shape: self.rules.blueprints[index].shape.clone(),
            inputs,
            rolls: birth.rolls,
            stored: Vec::new(),
            overwritten: BTreeMap::new(),
            effects: Vec::new(),
            build: Arc::default(),
            deleted: false,
        };
        self.construct(&mut record)?;
        self.store.push(record);
        self.cache.invalidate(Dependency::Members(index));
        // A preset's budget may come from presets that are made after it.
        if origin != Origin::Content && !self.is_replaying {
            self.check_new_pools(&element)
                .inspect_err(|_| self.unmake(element.index()))?;
        }
        Ok(element)
    }

    /// Gives a record its starting values, from its inputs and the constructor.
    fn construct(&mut self, record: &mut Record) -> Result<()> {
        let rules = self.rules;
        let (framework, blueprint) = (
            &rules.frameworks[record.framework],
            &rules.blueprints[record.framework],
        );
        record.stored = framework
            .inputs
            .keys()
            .map(|key| record.inputs.get(key).cloned().unwrap_or_default())
            .collect();
        for (key, _) in framework
            .lists
            .iter()
            .filter(|(_, list)| !list.is_derived())
        {
            let (slot, _) = record.field(key)?;
            *record.stored_mut(slot) = Vec::new().into();
        }
        let Some((script, function)) = blueprint.constructor else {
            return Ok(());
        };
        self.constructing = Some(record.origin);
        let result =
            rules
                .scripts
                .evaluate(self, script, function, &[Value::Map(record.inputs.clone())]);
        self.constructing = None;
        let place = &rules.scripts.outline(script).definitions[function].place;
        let values = match result? {
            Value::Map(values) => values,
            Value::Null => Arc::default(),
            other => {
                let message = format!(
                    "`create` must give a map such as `#{{ hp: 10 }}`, not {}",
                    other.kind()
                );
                return Err(Diagnostic::error("script.value", message)
                    .at(place.clone())
                    .into());
            }
        };
        for (key, value) in values.iter() {
            let (slot, kind) = record.slot_for(key);
            kind.require_value(key)
                .map_err(|finding| finding.at(place.clone()))?;
            *record.stored_mut(slot) = value.clone();
        }
        Ok(())
    }

    /// Runs a migration's function, which like a constructor is pure and sees only presets.
    pub fn migrate(&mut self, framework: usize, name: &str, old: Values) -> Result<Values> {
        let rules = self.rules;
        let (script, function) = rules.helper(framework, name, &MIGRATION_PARAMETERS)?;
        self.constructing = Some(Origin::Added);
        let result = rules
            .scripts
            .evaluate(self, script, function, &[old.into()]);
        self.constructing = None;
        match result? {
            Value::Map(new) => Ok(Arc::unwrap_or_clone(new)),
            other => {
                let finding = Diagnostic::error(
                    "script.value",
                    format!("`{name}` must give the new map, not {}", other.kind()),
                );
                Err(finding
                    .at(rules.definition((script, function)).place.clone())
                    .into())
            }
        }
    }

    pub(super) fn create_as_written(
        &mut self,
        element: &Element,
        inputs: &Values,
        rolls: &PoolRolls,
    ) -> Result<Element> {
        let birth = Birth {
            framework: element.framework().to_owned(),
            id: element.id().to_owned(),
            inputs: inputs.clone(),
            rolls: rolls.clone(),
        };
        self.create(birth, Origin::Created)
    }

    pub(super) fn charge_creation(&mut self, framework: &Framework) -> Result<()> {
        self.meter.charge(CREATION_COST + framework.inputs.len())
    }

    pub(super) fn create_for_script(
        &mut self,
        framework: &str,
        mut inputs: Values,
    ) -> Result<Element> {
        let (_, declared) = self.rules.framework(framework)?;
        self.charge_creation(declared)?;
        let mut rolls = PoolRolls::new();
        settle_rolls(declared, &mut inputs, &mut rolls, |pool, dice| {
            roll_pool(pool, dice, |dice| self.transaction.roll(dice))
        })?;
        let inputs = self.accept(declared, &inputs, &rolls)?;
        let element = Element::new(
            framework,
            &self.store.unused_id(framework, framework),
            self.store.next_index(),
        );
        self.write(&element, Change::Create { inputs, rolls })?;
        Ok(element)
    }

    /// Changes inputs and runs the constructor again. Writes stay, and a warning names each one
    /// that hides a change.
    pub fn edit(&mut self, element: &Element, changes: &Values) -> Result<Vec<Diagnostic>> {
        let mut edited = self.store.changeable(element)?.clone();
        let index = edited.element.index();
        let given = edited
            .inputs
            .iter()
            .chain(changes)
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        edited.inputs = Arc::new(self.accept(
            &self.rules.frameworks[edited.framework],
            &given,
            &edited.rolls,
        )?);
        self.construct(&mut edited)?;

        let name = name_of(element, &edited.inputs);
        if name != edited.name {
            self.cache.invalidate(Dependency::Name(index));
        }
        self.change(index, |record| {
            (record.name, record.inputs, record.shape) =
                (name, edited.inputs.clone(), edited.shape.clone())
        });
        self.invalidate_pools(index);
        let mut warnings = Vec::new();
        for (slot, (key, _)) in edited
            .shape
            .fields
            .iter()
            .enumerate()
            .filter(|(_, (_, kind))| kind.is_value())
        {
            let (field, initial) = (
                Field {
                    element: index,
                    slot,
                },
                edited.stored(slot).clone(),
            );
            match self.store.record(index).overwritten.get(&slot) {
                None => drop(self.replace_stored(field, initial)),
                Some(old) => {
                    if (*old != initial || changes.contains_key(key))
                        && *self.stored(field) != initial
                    {
                        let (written, initial) = (self.stored(field).quoted(), initial.quoted());
                        let message = format!(
                            "`{key}` stays {written}, which an action wrote; the edit would make it {initial}"
                        );
                        warnings.push(Diagnostic::warning("edit.hidden", message));
                    }
                    self.change(index, |record| {
                        drop(record.overwritten.insert(slot, initial))
                    });
                }
            }
        }
        Ok(warnings)
    }

    /// Deletes an element, after its rows and after taking it out of every list.
    pub fn delete(&mut self, element: &Element) -> Result<()> {
        let entry = self.store.changeable(element)?.element.clone();
        if self.owner_of(entry.index()).is_some() {
            return self.remove_row(&entry);
        }
        for (key, _) in self
            .framework_of(entry.index())
            .lists
            .iter()
            .filter(|(_, list)| list.is_rows())
        {
            self.read(&entry, key)?
                .items()
                .iter()
                .rev()
                .filter_map(Value::as_element)
                .try_for_each(|row| self.remove_row(row))?;
        }
        let holds_it = |framework: &&Framework| {
            framework
                .lists
                .values()
                .any(|list| list.of == entry.framework())
        };
        let mut removals = Vec::new();
        for holder in self
            .rules
            .frameworks
            .values()
            .filter(holds_it)
            .flat_map(|framework| self.store.all(&framework.id))
        {
            for (slot, (key, _)) in holder
                .shape
                .fields
                .iter()
                .enumerate()
                .filter(|(_, (_, kind))| matches!(kind, FieldKind::List(_)))
            {
                let entries = holder.stored(slot).items();
                self.meter.charge(1 + entries.len() / 16)?;
                let copies = entries
                    .iter()
                    .filter(|held| held.as_element() == Some(&entry));
                removals.extend(copies.map(|_| (holder.element.clone(), key.clone())));
            }
        }
        for (holder, key) in removals {
            self.write(
                &holder,
                Change::ListRemove {
                    key,
                    entry: entry.clone(),
                },
            )?;
        }
        self.write(&entry, Change::Delete)
    }

    pub fn find(&mut self, framework: &str, id: &str) -> Result<Option<Element>, Error> {
        let is_visible = self.visible(self.rules.framework(framework)?.0)?;
        Ok(self
            .store
            .find(framework, id)
            .filter(is_visible)
            .map(|record| record.element.clone()))
    }

    pub(super) fn all(&mut self, framework: &str) -> Result<Value> {
        let is_visible = self.visible(self.rules.framework(framework)?.0)?;
        let elements = self
            .store
            .all(framework)
            .into_iter()
            .filter(is_visible)
            .map(|record| record.element.clone().into());
        Ok(elements.collect::<Vec<_>>().into())
    }

    pub(super) fn unknown_element(&self, framework: &str, id: &str) -> Diagnostic {
        let finding = Diagnostic::error(
            "reference.element",
            format!("there is no {framework} `{id}`"),
        );
        finding.suggest(
            id,
            self.store
                .all(framework)
                .into_iter()
                .map(|record| record.element.id()),
        )
    }
}

fn name_of(element: &Element, inputs: &Values) -> Arc<str> {
    inputs
        .get("name")
        .and_then(Value::as_text)
        .unwrap_or(element.id())
        .into()
}
