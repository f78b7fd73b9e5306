//! What a game master does beside the rules: passing time, pinning fields and removing elements.

use super::commit::IdleRequests;
use super::elements::World;
use crate::diagnostic::Result;
use crate::engine::command::Given;
use crate::engine::runtime::Author;
use crate::engine::state::whole_world;
use crate::value::{Element, Value, Values, named};

impl World {
    pub(super) fn pass_time(&mut self, amount: i64, given: &Given) -> Result<()> {
        let arguments = named([("amount", amount.into())]);
        self.perform_plainly(
            whole_world(),
            "time.pass",
            arguments,
            given,
            |transaction| transaction.pass_time(amount),
        )
    }

    pub(super) fn pin(
        &mut self,
        element: &Element,
        values: &Values,
        idle: IdleRequests,
    ) -> Result<()> {
        let (owner, prefix) = self.owner_and_prefix(element)?;
        self.perform(
            &owner,
            "field.pin",
            &Given::default(),
            idle,
            |transaction| {
                let mut arguments = Values::new();
                for (key, value) in values {
                    let name = format!("{prefix}{key}");
                    transaction.pin(&owner, &name, value)?;
                    arguments.insert(name, value.clone());
                }
                Ok(arguments)
            },
        )
    }

    pub(super) fn unpin(
        &mut self,
        element: &Element,
        keys: &[String],
        idle: IdleRequests,
    ) -> Result<()> {
        let (owner, prefix) = self.owner_and_prefix(element)?;
        let names: Vec<String> = keys.iter().map(|key| format!("{prefix}{key}")).collect();
        self.perform(
            &owner,
            "field.unpin",
            &Given::default(),
            idle,
            |transaction| {
                for name in &names {
                    transaction.unpin(&owner, name)?;
                }
                Ok(named([(
                    "fields",
                    names.iter().map(String::as_str).collect::<Value>(),
                )]))
            },
        )
    }

    /// All that happens to a row is written under its owner, where its fields are `ROW.COLUMN`.
    fn owner_and_prefix(&mut self, element: &Element) -> Result<(Element, String)> {
        let reader = self.reader();
        Ok(match reader.owner_of(reader.open(element)?.0) {
            Some((owner, _)) => (owner, format!("{}.", element.id())),
            None => (element.clone(), String::new()),
        })
    }

    pub(super) fn remove(&mut self, id: &str, given: &Given) -> Result<()> {
        let element = self.element(Some(id))?;
        self.perform_plainly(
            element.clone(),
            "element.delete",
            Values::new(),
            given,
            |transaction| transaction.delete(&element, Author::Rules),
        )
    }
}
