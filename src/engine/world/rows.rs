//! Rows, as a player adds, changes and removes them.

use super::commit::IdleRequests;
use super::elements::World;
use crate::diagnostic::{Error, Result};
use crate::engine::command::Given;
use crate::engine::framework::{List, ListKind};
use crate::engine::runtime::Author;
use crate::value::{Element, Values, named};

impl World {
    pub(super) fn append_row(
        &mut self,
        owner: &Element,
        key: &str,
        columns: &Values,
    ) -> Result<Element> {
        let mut added = owner.clone();
        self.perform(
            owner,
            "row.add",
            &Given::default(),
            IdleRequests::Recorded,
            |transaction| {
                let list = transaction.open(owner)?.1.row_list(key)?;
                require_editable(list, key, &Values::new())?;
                added = transaction.add_row(owner, key, columns)?;
                Ok(named([("list", key.into())]))
            },
        )?;
        Ok(added)
    }

    pub(super) fn change_row(
        &mut self,
        row: &Element,
        columns: &Values,
        idle: IdleRequests,
    ) -> Result<()> {
        let owner = self.owner_if_editable(row, columns)?;
        self.perform(&owner, "row.set", &Given::default(), idle, |transaction| {
            transaction.set_columns(row, columns)?;
            Ok(named([("row", row.id().into())]))
        })
    }

    pub(super) fn delete_row(&mut self, row: &Element, given: &Given) -> Result<()> {
        let owner = self.owner_if_editable(row, &Values::new())?;
        self.perform(
            &owner,
            "row.remove",
            given,
            IdleRequests::Recorded,
            |transaction| {
                transaction.remove_row(row, Author::Rules)?;
                Ok(named([("row", row.id().into())]))
            },
        )
    }

    fn owner_if_editable(&mut self, row: &Element, columns: &Values) -> Result<Element> {
        let reader = self.reader();
        let (owner, key) = reader.require_row(row)?;
        require_editable(reader.open(&owner)?.1.row_list(&key)?, &key, columns)?;
        Ok(owner)
    }
}

fn require_editable(list: &List, key: &str, columns: &Values) -> Result<()> {
    let refusal = |declaration: &str, message: String| {
        let reason = list
            .location
            .key(declaration)
            .error("NOT_EDITABLE", message);
        Err(Error::refused(vec![reason]))
    };
    if list.kind == (ListKind::Rows { editable: false }) {
        return refusal("editable", format!("only actions change `{key}`"));
    }
    match list
        .fixed
        .iter()
        .find(|column| columns.contains_key(*column))
    {
        Some(column) => refusal(
            "fixed",
            format!("`{column}` stays as it was when the row was added"),
        ),
        None => Ok(()),
    }
}
