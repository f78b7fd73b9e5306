//! Rows: elements that belong to a row list of their owner.

use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::{OWNER, accept_all};
use crate::engine::script::Access;
use crate::engine::state::Change;
use crate::value::{Element, Value, Values};

impl<'a> Machine<'a> {
    /// The owner and the key of the list, if the element at an index is a row.
    pub fn owner_of(&self, row: usize) -> Option<(Element, &'a str)> {
        let (_, key) = self.framework_of(row).row_of.as_ref()?;
        Some((
            self.store.record(row).value(OWNER).as_element()?.clone(),
            key,
        ))
    }

    pub fn require_row(&self, row: &Element) -> Result<(Element, &'a str), Diagnostic> {
        let no_row = || Diagnostic::error("script.arguments", format!("`{}` is no row", row.id()));
        self.owner_of(self.open(row)?.0).ok_or_else(no_row)
    }

    pub fn add_row(&mut self, owner: &Element, key: &str, given: &Values) -> Result<Element> {
        let list = self.open(owner)?.1.row_list(key)?;
        let (_, rows) = self.rules.framework(&list.of)?;
        self.charge_creation(rows)?;
        let columns = self.accept(rows, given, &Default::default())?;
        let row = Element::new(
            &list.of,
            &self.store.unused_id(&list.of, key),
            self.store.next_index(),
        );
        self.write(
            owner,
            Change::RowAdd {
                key: key.to_owned(),
                row: row.clone(),
                columns,
            },
        )?;
        Ok(row)
    }

    /// Changes columns for a player, so a value that is not allowed is a refusal.
    pub fn set_columns(&mut self, row: &Element, given: &Values) -> Result<()> {
        let rows = self.open(row)?.1;
        let mut accepted = accept_all(&rows.inputs, given, &[]);
        rows.name_columns(&mut accepted);
        accepted
            .problems
            .retain(|(column, _)| given.contains_key(column));
        let mut columns = accepted
            .or_refuse()?
            .into_iter()
            .filter(|(column, _)| given.contains_key(column));
        columns.try_for_each(|(column, value)| self.set_field(row, &column, value, Access::Assign))
    }

    pub fn remove_row(&mut self, row: &Element) -> Result<()> {
        let (owner, key) = self.require_row(row)?;
        self.write(
            &owner,
            Change::RowRemove {
                key: key.to_owned(),
                row: row.clone(),
            },
        )
    }

    /// The row with an id, among those of an owner.
    pub fn row_named(&self, owner: &Element, id: &str) -> Result<Element> {
        let (index, framework) = self.open(owner)?;
        let lists = framework.lists.iter().filter(|(_, list)| list.is_rows());
        let rows = lists
            .flat_map(|(key, _)| self.store.record(index).value(key).items())
            .filter_map(Value::as_element);
        rows.clone()
            .find(|row| row.id() == id)
            .cloned()
            .ok_or_else(|| {
                let refusal =
                    Diagnostic::error("NOT_IN_LIST", format!("`{}` has no row `{id}`", owner.id()));
                Error::refused(vec![refusal.suggest(id, rows.map(Element::id))])
            })
    }

    pub(super) fn find_row(
        &mut self,
        owner: &Element,
        key: &str,
        column: &str,
        wanted: &Value,
    ) -> Result<Value> {
        self.open(owner)?.1.row_list(key)?;
        for row in self
            .read(owner, key)?
            .items()
            .iter()
            .filter_map(Value::as_element)
        {
            if self.read(row, column)?.same_as(wanted) {
                return Ok(row.clone().into());
            }
        }
        Ok(Value::Null)
    }

    /// Holds a row that is new, or whose `column` has changed, against the rules of its list and its pools.
    pub(super) fn judge_row(&mut self, row: &Element, column: Option<&str>) -> Result<()> {
        let Ok((owner, key)) = self.require_row(row) else {
            return Ok(());
        };
        let rows = self.read(&owner, key)?;
        self.meter.charge(rows.items().len() / 4)?;
        let others: Vec<&Element> = rows
            .items()
            .iter()
            .filter_map(Value::as_element)
            .filter(|other| *other != row)
            .collect();
        let reason = match self.reason_not_to_hold(&owner, key, row, &others, column.is_none())? {
            None => self.outside_pool(owner.index(), key, self.open(row)?.0, column)?,
            reason => reason,
        };
        reason.map_or(Ok(()), |reason| Err(Error::refused(vec![reason])))
    }
}
