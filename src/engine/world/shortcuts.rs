//! A method for each of the commonest commands. Each gives just its own result, and where `execute` would drop a
//! change that writes nothing, these give it an entry.

use super::commit::IdleRequests;
use super::elements::World;
use super::execute::Receipt;
use crate::diagnostic::{Diagnostic, Result};
use crate::dice::Roll;
use crate::engine::command::{Command, Order, Plan, Target};
use crate::engine::state::Entry;
use crate::value::{Element, Value};

impl World {
    /// Adds an element. A refusal has every problem with the inputs.
    ///
    /// A pool with the `roll` method is rolled here and assigned in order, if its inputs are left
    /// out. To let a player assign them, call [`roll_pool`](Self::roll_pool) first.
    pub fn create<'a>(
        &mut self,
        framework: &str,
        inputs: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Element> {
        expected(self.receipt(&Command::create(framework, inputs))?.created)
    }

    /// Rolls, or rolls again, a pool for the next element of a framework. [`create`](Self::create)
    /// then accepts these totals in any order, and no others.
    pub fn roll_pool(&mut self, framework: &str, pool: &str) -> Result<Vec<Roll>> {
        Ok(self.receipt(&Command::roll_pool(framework, pool))?.rolls)
    }

    /// Runs an action. `arguments` are its parameters and its choices, those as elements or ids.
    pub fn act<'a>(
        &mut self,
        element: &Element,
        action: &str,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<&Entry> {
        self.entry(&Command::act(action, arguments).on(element))
    }

    /// Changes inputs, checks all inputs and pools again, and runs the constructor again. What
    /// actions wrote stays, and the result has a warning for each write that hides a change.
    ///
    /// For a row it changes columns.
    pub fn edit<'a>(
        &mut self,
        element: &Element,
        inputs: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Vec<Diagnostic>> {
        Ok(self.receipt(&Command::edit(inputs).on(element))?.warnings)
    }

    /// Changes levels and picks. A refusal names every step and pick that would be invalid.
    ///
    /// A plan that changes nothing still gets an entry here, and none from
    /// [`execute`](Self::execute).
    pub fn build(&mut self, element: &Element, plan: &Plan) -> Result<&Entry> {
        self.entry(&Command::build(plan.clone()).on(element))
    }

    /// Adds a row to a row list, and gives it. [`edit`](Self::edit) changes its columns.
    pub fn add_row<'a>(
        &mut self,
        owner: &Element,
        list: &str,
        columns: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Element> {
        expected(
            self.receipt(&Command::add_row(list, columns).on(owner))?
                .created,
        )
    }

    /// Removes a row for good.
    pub fn remove_row(&mut self, row: &Element) -> Result<&Entry> {
        self.entry(&Order::RemoveRow(Target::Handle(row.clone())).into())
    }

    /// Begins a fight, as one entry of the journal. If no combatant has the role `start` or
    /// `initiative`, nothing happens.
    pub fn start_combat(&mut self) -> Result<Option<&Entry>> {
        if self.reader().first_to_start().is_err() {
            return Ok(None);
        }
        self.entry(&Command::start_combat()).map(Some)
    }

    /// Runs the action that has the role `damage`.
    pub fn damage(&mut self, element: &Element, amount: i64) -> Result<&Entry> {
        self.entry(&Command::damage(amount).on(element))
    }

    /// Runs the action that has the role `heal`.
    pub fn heal(&mut self, element: &Element, amount: i64) -> Result<&Entry> {
        self.entry(&Command::heal(amount).on(element))
    }

    /// Drops the journal's last entry and gives it back. Handles to elements stay valid.
    pub fn undo(&mut self) -> Result<Entry> {
        expected(self.receipt(&Command::undo())?.undone)
    }

    fn receipt(&mut self, command: &Command) -> Result<Receipt> {
        self.carry_out(command, IdleRequests::Recorded)
    }

    fn entry(&mut self, command: &Command) -> Result<&Entry> {
        self.receipt(command)?;
        expected(self.journal.last())
    }
}

/// The part of a result that every command of its kind has.
fn expected<T>(part: Option<T>) -> Result<T> {
    part.ok_or_else(|| Diagnostic::error("script.internal", "a command gave no result").into())
}
