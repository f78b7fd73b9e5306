//! The one way in: carrying out a command.

use serde::Serialize;

use super::commit::IdleRequests;
use super::elements::World;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::Roll;
use crate::engine::command::{Command, Order, Target};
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
    /// What was rolled for a pool.
    pub rolls: Vec<Roll>,
    /// After an edit: a warning for each write of an action that hides the change.
    pub warnings: Vec<Diagnostic>,
}

impl World {
    /// Carries out a command, whole or not at all.
    pub fn execute(&mut self, command: &Command) -> Result<Receipt> {
        let length = self.journal.len();
        let mut receipt = self.carry_out(command, IdleRequests::Dropped)?;
        receipt.entry = self.journal.get(length).cloned();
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
        let faces = command.faces.as_deref();
        let mut receipt = Receipt::default();
        match &command.order {
            Order::Create {
                framework,
                inputs,
                rolls,
            } => {
                require_no_faces(faces)?;
                let id = command.element();
                receipt.created = Some(self.add_element(framework, id, inputs, rolls.as_ref())?);
            }
            Order::RollPool { framework, pool } => {
                require_no_faces(faces)?;
                receipt.rolls = self.roll_for_next_element(framework, pool)?;
            }
            Order::Undo => {
                require_no_faces(faces)?;
                if let Some(Target::Id(id)) = &command.element {
                    self.require_last_entry_of(id)?;
                }
                receipt.undone = Some(self.take_back_last_entry()?);
            }
            Order::StartCombat => self.run_start_roles(faces)?,
            Order::Act {
                action,
                parameters,
                choices,
            } => {
                let mut arguments = parameters.clone();
                arguments.extend(choices.clone());
                self.run_action(&self.subject(command)?, action, &arguments, faces)?;
            }
            Order::Damage(amount) => {
                self.run_role(&self.subject(command)?, "damage", *amount, faces)?
            }
            Order::Heal(amount) => {
                self.run_role(&self.subject(command)?, "heal", *amount, faces)?
            }
            Order::Build(plan) => self.change_build(&self.subject(command)?, plan, faces, idle)?,
            Order::Edit(inputs) => {
                require_no_faces(faces)?;
                let element = self.subject(command)?;
                if self.store().living(&element)?.origin == Origin::Row {
                    self.change_row(&element, inputs, idle)?;
                } else {
                    receipt.warnings = self.change_inputs(&element, inputs)?;
                }
            }
            Order::AddRow { list, columns } => {
                require_no_faces(faces)?;
                receipt.created = Some(self.append_row(&self.subject(command)?, list, columns)?);
            }
            Order::SetRow { row, columns } => {
                require_no_faces(faces)?;
                let row = self.row(&self.subject(command)?, row)?;
                self.change_row(&row, columns, idle)?;
            }
            Order::RemoveRow(row) => {
                require_no_faces(faces)?;
                let row = match row {
                    Target::Handle(row) => row.clone(),
                    Target::Id(id) => self.row(&self.subject(command)?, id)?,
                };
                self.delete_row(&row)?;
            }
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
    fn subject(&self, command: &Command) -> Result<Element> {
        match &command.element {
            Some(Target::Handle(element)) => Ok(element.clone()),
            _ => self.element(command.element()),
        }
    }
}

fn require_no_faces(faces: Option<&[i64]>) -> Result<()> {
    if faces.is_some_and(|faces| !faces.is_empty()) {
        let message = "`rolls` gives faces, but this request rolls no dice of an action";
        return Err(Diagnostic::error("scenario.rolls", message).into());
    }
    Ok(())
}
