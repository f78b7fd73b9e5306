//! The one way in: carrying out a command.

use serde::Serialize;

use super::commit::IdleRequests;
use super::elements::World;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::Roll;
use crate::engine::command::{Command, Given, Order, Target};
use crate::engine::state::{Entry, Origin};
use crate::value::Element;

/// What came of a [`Command`].
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Receipt {
    /// The element or the row that it made.
    pub created: Option<Element>,
    /// The entry that it added to the journal. Creating an element adds none, nor does a change of
    /// a build or a row that turns out to change nothing.
    pub entry: Option<Entry>,
    /// The entry that `undo` took back.
    pub undone: Option<Entry>,
    /// The element whose adding `take_back` took back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncreated: Option<Element>,
    /// What was rolled for a pool.
    pub rolls: Vec<Roll>,
    /// A warning for each answer that nothing asked for. After an edit, one for each write of an action
    /// that hides the change.
    pub warnings: Vec<Diagnostic>,
}

impl World {
    /// Carries out a command, whole or not at all.
    pub fn execute(&mut self, command: &Command) -> Result<Receipt> {
        let length = self.journal.len();
        let mut receipt = self.carry_out(command, IdleRequests::Dropped)?;
        receipt.entry = self.journal.get(length).cloned();
        let used = receipt.entry.as_ref().map_or(&[][..], Entry::answers);
        let unused = command.given.answers.unused(used).into_iter();
        receipt.warnings.extend(unused.map(|(_, warning)| warning));
        Ok(receipt)
    }

    /// The same without a copy of the new entry in the receipt.
    pub(in crate::engine) fn carry_out(
        &mut self,
        command: &Command,
        idle: IdleRequests,
    ) -> Result<Receipt> {
        let receipt = self.carry_out_untranslated(command, idle);
        let mut receipt = receipt.map_err(|error| self.project.translate_error(error))?;
        let warnings = receipt.warnings.into_iter();
        receipt.warnings = warnings
            .map(|warning| self.project.translate_refusal(warning))
            .collect();
        Ok(receipt)
    }

    fn carry_out_untranslated(&mut self, command: &Command, idle: IdleRequests) -> Result<Receipt> {
        self.project.require_runnable()?;
        let given = &command.given;
        if !command.order.may_roll() {
            require_no_faces(given)?;
        }
        let mut receipt = Receipt::default();
        match &command.order {
            Order::Create {
                framework,
                inputs,
                rolls,
            } => {
                let id = command.element();
                receipt.created = Some(self.add_element(framework, id, inputs, rolls.as_ref())?);
            }
            Order::RollPool { framework, pool } => {
                receipt.rolls = self.roll_for_next_element(framework, pool)?
            }
            Order::Act {
                action,
                parameters,
                choices,
            } => {
                let mut arguments = parameters.clone();
                arguments.extend(choices.clone());
                self.run_action(&self.subject(command)?, action, &arguments, given)?;
            }
            Order::Build(plan) => self.change_build(&self.subject(command)?, plan, given, idle)?,
            Order::Edit(inputs) => {
                let element = self.subject(command)?;
                if self.store().living(&element)?.origin == Origin::Row {
                    self.change_row(&element, inputs, idle)?;
                } else {
                    receipt.warnings = self.change_inputs(&element, inputs)?;
                }
            }
            Order::AddRow { list, columns } => {
                receipt.created = Some(self.append_row(&self.subject(command)?, list, columns)?);
            }
            Order::SetRow { row, columns } => {
                let row = self.row(&self.subject(command)?, row)?;
                self.change_row(&row, columns, idle)?;
            }
            Order::RemoveRow(Target::Handle(row)) => self.delete_row(row, given)?,
            Order::RemoveRow(Target::Id(id)) => {
                let row = self.row(&self.subject(command)?, id)?;
                self.delete_row(&row, given)?;
            }
            Order::StartCombat => self.begin_fight(given)?,
            Order::NextTurn => self.pass_turn(given)?,
            Order::EndCombat => self.end_fight(given)?,
            Order::JoinCombat(id) => self.join_fight(id, given)?,
            Order::LeaveCombat(id) => self.leave_fight(id, given)?,
            Order::Damage(amount) => {
                self.run_role(&self.subject(command)?, "damage", *amount, given)?
            }
            Order::Heal(amount) => {
                self.run_role(&self.subject(command)?, "heal", *amount, given)?
            }
            Order::PassTime(amount) => self.pass_time(*amount, given)?,
            Order::Pin(values) => self.pin(&self.subject(command)?, values, idle)?,
            Order::Unpin(fields) => self.unpin(&self.subject(command)?, fields, idle)?,
            Order::Remove(id) => self.remove(id, given)?,
            Order::Undo => {
                if let Some(Target::Id(id)) = &command.element {
                    self.require_last_entry_of(id)?;
                }
                receipt.undone = Some(self.take_back_last_entry()?);
            }
            Order::TakeBack => self.take_back_last_step(&mut receipt)?,
            Order::Redo => receipt.created = self.redo_step()?,
            Order::Compact => self.compact()?,
        }
        Ok(receipt)
    }

    /// Keeps an undo that is meant for one element from taking back the step of another.
    fn require_last_entry_of(&self, id: &str) -> Result<()> {
        match self.journal.last() {
            Some(last) if last.element.id() != id => {
                let message = format!("the last entry is not by `{id}`, but `{}`", last.title());
                Err(Error::refuse("NOT_LAST", message))
            }
            _ => Ok(()),
        }
    }

    /// The element that a command is about.
    pub(in crate::engine) fn subject(&self, command: &Command) -> Result<Element> {
        match &command.element {
            Some(Target::Handle(element)) => Ok(element.clone()),
            _ => self.element(command.element()),
        }
    }
}

fn require_no_faces(given: &Given) -> Result<()> {
    if given.faces.as_ref().is_some_and(|faces| !faces.is_empty()) {
        let message = "`rolls` gives faces, but this request rolls no dice of an action";
        return Err(Diagnostic::error("scenario.rolls", message).into());
    }
    Ok(())
}
