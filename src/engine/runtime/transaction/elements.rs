//! Making, editing and deleting elements in a transaction.

use super::dice::{fill_rolled_pools, roll_pool};
use super::running::Transaction;
use super::validate::refuse_any;
use crate::diagnostic::{Diagnostic, Result};
use crate::dice::{Dice, Roll};
use crate::engine::framework::{Framework, PoolRolls};
use crate::engine::runtime::write::{Author, Birth, accept_inputs_of};
use crate::engine::state::{Change, FieldKind, Origin};
use crate::value::{Element, Values};

/// What making an element costs in operations, beside its constructor.
const CREATION_COST: usize = 50;

impl Transaction<'_> {
    /// Adds an element from outside. It is no write, since a world lists such elements beside its
    /// journal.
    pub fn add_element(&mut self, birth: Birth) -> Result<Element> {
        self.writer.create(birth, Origin::Added, Author::Rules)
    }

    /// Makes an element for a script, and rolls the pools whose inputs it leaves out.
    pub fn create(&mut self, framework: &str, mut inputs: Values) -> Result<Element> {
        let (_, declared) = self.rules().framework(framework)?;
        self.charge_creation(declared)?;
        let mut rolls = PoolRolls::new();
        fill_rolled_pools(declared, &mut inputs, &mut rolls, |pool, dice| {
            roll_pool(pool, || self.roll_for_pool(dice))
        })?;
        let inputs = accept_inputs_of(Author::Rules, declared, &inputs, &rolls)?;
        let id = self.store().unused_id(framework, framework);
        let element = Element::new(framework, &id, self.store().next_index());
        self.write(&element, Change::Create { inputs, rolls })?;
        Ok(element)
    }

    /// An input gets only the total.
    fn roll_for_pool(&mut self, dice: &Dice) -> Result<Roll> {
        self.roll_total(dice)?;
        Ok(self.done.rolls[self.done.rolls.len() - 1].clone())
    }

    pub(super) fn charge_creation(&mut self, framework: &Framework) -> Result<()> {
        self.charge(CREATION_COST + framework.inputs.len())
    }

    /// Changes inputs, and gives a warning for each write that hides a change. It is refused if a
    /// budget from a field, a step or a pick no longer fits.
    pub fn edit(&mut self, element: &Element, changes: &Values) -> Result<Vec<Diagnostic>> {
        let element = &self.store().changeable(element)?.element.clone();
        let index = element.index();
        // An edit may be what mends a rule that fails now, so these two pass over errors.
        let pools = &self.writer.framework_of(index).pools;
        let mut remaining = Vec::new();
        let computed_pools = self.reader().computed_pools(index);
        for pool in computed_pools {
            let points = self.reader().points(element, &pools.keys()[pool]);
            remaining.push((pool, points.map_or(0, |points| points.remaining())));
        }
        let old_problems = self.judge().problems(index, 0).unwrap_or_default();

        let warnings = self.writer.edit(element, changes, Author::Rules)?;
        for (pool, remained) in remaining {
            self.reader().check_points(element, pool, remained)?;
        }
        let mut problems = self.judge().problems(index, 0)?;
        problems.retain(|problem| !problem.is_among(&old_problems));
        refuse_any(problems)?;
        Ok(warnings)
    }

    /// Deletes an element. It leaves the fight first, and what waits for its events ends afterwards.
    pub fn delete(&mut self, element: &Element, author: Author) -> Result<()> {
        let element = &self.store().changeable(element)?.element.clone();
        if self.writer.framework_of(element.index()).row_of.is_some() {
            return self.remove_row(element, author);
        }
        self.changing_turns(|this| {
            this.give_up_seat(element)?;
            // A handler for the end of its turn may have deleted it already.
            if this.store().living_at(element.index()).is_none() {
                return Ok(());
            }
            for deleted in this.delete_with_rows(element, author)? {
                this.end_all_waiting_for(&deleted)?;
            }
            Ok(())
        })
    }

    /// Also takes it out of every list. Gives all that is gone.
    fn delete_with_rows(&mut self, element: &Element, author: Author) -> Result<Vec<Element>> {
        let mut deleted = vec![element.clone()];
        let lists = &self.writer.framework_of(element.index()).lists;
        for (key, _) in lists.iter().filter(|(_, list)| list.is_rows()) {
            let rows = self.reader().read(element, key)?;
            for row in rows.elements().rev() {
                let change = Change::RowRemove {
                    key: key.clone(),
                    row: row.clone(),
                };
                self.write_as(author, element, change)?;
                deleted.push(row.clone());
            }
        }
        for (holder, key) in self.lists_holding(element)? {
            let entry = element.clone();
            self.write_as(author, &holder, Change::ListRemove { key, entry })?;
        }
        self.write_as(author, element, Change::Delete)?;
        Ok(deleted)
    }

    /// The holder and the key of a list, once for each time that it has the element.
    fn lists_holding(&mut self, entry: &Element) -> Result<Vec<(Element, String)>> {
        let mut reader = self.reader();
        let mut found = Vec::new();
        for framework in reader.rules.frameworks.values() {
            let mut lists = framework.lists.values();
            if lists.all(|list| list.of != entry.framework()) {
                continue;
            }
            for holder in reader.store.all(&framework.id) {
                for (slot, (key, kind)) in holder.shape.fields.iter().enumerate() {
                    if !matches!(kind, FieldKind::List(_)) {
                        continue;
                    }
                    let entries = holder.stored(slot);
                    reader.charge(1 + entries.items().len() / 16)?;
                    for _ in entries.elements().filter(|held| *held == entry) {
                        found.push((holder.element.clone(), key.clone()));
                    }
                }
            }
        }
        Ok(found)
    }
}
