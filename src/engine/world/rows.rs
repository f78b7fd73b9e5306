//! Rows, as a player adds, changes and removes them.

use super::play::World;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::{List, ListKind};
use crate::engine::state::Entry;
use crate::value::{Element, Value, Values, named};

impl World {
    /// Adds a row to a row list, and gives it. [`edit`](Self::edit) changes its columns.
    pub fn add_row<'a>(
        &mut self,
        owner: &Element,
        list: &str,
        columns: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Element> {
        let mut added = owner.clone();
        self.perform(owner, "row.add", None, |machine| {
            require_editable(machine.open(owner)?.1.row_list(list)?, list, &Values::new())?;
            added = machine.add_row(owner, list, &named(columns))?;
            Ok(named([("list", list.into())]))
        })?;
        Ok(added)
    }

    /// Removes a row for good.
    pub fn remove_row(&mut self, row: &Element) -> Result<&Entry> {
        let owner = self.owner_if_editable(row, &Values::new())?;
        self.perform(&owner, "row.remove", None, |machine| {
            machine
                .remove_row(row)
                .map(|()| named([("row", row.id().into())]))
        })
    }

    pub(super) fn set_columns(&mut self, row: &Element, columns: &Values) -> Result<&Entry> {
        let owner = self.owner_if_editable(row, columns)?;
        self.perform(&owner, "row.set", None, |machine| {
            machine
                .set_columns(row, columns)
                .map(|()| named([("row", row.id().into())]))
        })
    }

    fn owner_if_editable(&mut self, row: &Element, columns: &Values) -> Result<Element> {
        let machine = self.machine();
        let (owner, key) = machine.require_row(row)?;
        require_editable(machine.open(&owner)?.1.row_list(key)?, key, columns).map(|()| owner)
    }
}

fn require_editable(list: &List, key: &str, columns: &Values) -> Result<()> {
    let refusal: Diagnostic = match list
        .fixed
        .iter()
        .find(|column| columns.contains_key(*column))
    {
        _ if list.kind == (ListKind::Rows { editable: false }) => list
            .location
            .key("editable")
            .error("NOT_EDITABLE", format!("only actions change `{key}`")),
        Some(column) => list.location.key("fixed").error(
            "NOT_EDITABLE",
            format!("`{column}` stays as it was when the row was added"),
        ),
        None => return Ok(()),
    };
    Err(Error::refused(vec![refusal]))
}
