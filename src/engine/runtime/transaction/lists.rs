//! Adding to lists and row lists, and taking out of them.

use super::running::Transaction;
use crate::diagnostic::{Error, Result};
use crate::engine::framework::{PoolRolls, accept_all};
use crate::engine::runtime::read::{Standing, not_in_list};
use crate::engine::runtime::write::{Author, accept_inputs_of};
use crate::engine::state::Change;
use crate::value::{Element, Values};

impl Transaction<'_> {
    pub fn add_entry(&mut self, holder: &Element, key: &str, entry: Element) -> Result<()> {
        self.open(holder)?.1.list(key)?.require_added(key)?;
        let known = &mut self.pending.distinct;
        let reason = self.writer.reader().reason_not_to_hold(
            holder,
            key,
            &entry,
            Standing::Outside,
            known,
        )?;
        if let Some(reason) = reason {
            return Err(Error::refused(vec![reason]));
        }
        let key = key.to_owned();
        self.write(holder, Change::ListAdd { key, entry })
    }

    pub fn remove_entry(&mut self, holder: &Element, key: &str, entry: Element) -> Result<()> {
        self.open(holder)?.1.list(key)?.require_added(key)?;
        if !self.reader().has_entry(holder, key, &entry)? {
            return Err(Error::refused(vec![not_in_list(key, entry.id())]));
        }
        let key = key.to_owned();
        self.write(holder, Change::ListRemove { key, entry })
    }

    pub fn add_row(&mut self, owner: &Element, key: &str, given: &Values) -> Result<Element> {
        let list = self.open(owner)?.1.row_list(key)?;
        let (_, rows) = self.rules().framework(&list.of)?;
        self.charge_creation(rows)?;
        let columns = accept_inputs_of(Author::Rules, rows, given, &PoolRolls::new())?;
        let id = self.store().unused_id(&list.of, key);
        let row = Element::new(&list.of, &id, self.store().next_index());
        let change = Change::RowAdd {
            key: key.to_owned(),
            row: row.clone(),
            columns,
        };
        self.write(owner, change)?;
        Ok(row)
    }

    /// Changes columns for a player, so a value that is not allowed is a refusal.
    pub fn set_columns(&mut self, row: &Element, given: &Values) -> Result<()> {
        let (_, rows) = self.open(row)?;
        let mut accepted = accept_all(&rows.inputs, given, &[]);
        rows.name_columns(&mut accepted);
        let problems = &mut accepted.problems;
        problems.retain(|(column, _)| given.contains_key(column));
        for (column, value) in accepted.or_refuse()? {
            if given.contains_key(&column) {
                self.set_field(row, &column, value, Author::Rules)?;
            }
        }
        self.ask_constructor(row)
    }

    /// Refuses columns that the constructor would refuse for a new row. What it gives is dropped.
    fn ask_constructor(&mut self, row: &Element) -> Result<()> {
        let mut scratch = self.store().living(row)?.clone();
        let mut columns = Values::clone(&scratch.inputs);
        for &slot in scratch.overwritten.keys() {
            if let Some(column) = columns.get_mut(scratch.key(slot)) {
                *column = scratch.stored(slot).clone();
            }
        }
        scratch.inputs = columns.into();
        self.reader().construct(&mut scratch, false)
    }

    pub fn remove_row(&mut self, row: &Element, author: Author) -> Result<()> {
        let (owner, key) = self.reader().require_row(row)?;
        let row = self.store().living(row)?.element.clone();
        self.write_as(
            author,
            &owner,
            Change::RowRemove {
                key,
                row: row.clone(),
            },
        )?;
        self.end_all_waiting_for(&row)
    }
}
