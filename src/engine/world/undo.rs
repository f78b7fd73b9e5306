//! Taking steps back, and bringing them back.

use super::elements::World;
use super::execute::Receipt;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::runtime::Birth;
use crate::engine::state::Entry;
use crate::value::Element;

/// A step that can be taken back, or brought back.
pub enum Undoable<'a> {
    Entry(&'a Entry),
    Addition(&'a Birth),
}

impl World {
    pub(in crate::engine) fn step_to_take_back(&self) -> Option<Undoable<'_>> {
        if self.birth_positions.last() == Some(&self.length()) {
            return self.births.last().map(Undoable::Addition);
        }
        self.journal.last().map(Undoable::Entry)
    }

    pub(in crate::engine) fn step_to_redo(&self) -> Option<Undoable<'_>> {
        match (self.undone.births.last(), self.undone.entries.last()) {
            (Some((position, birth)), entry) if *position <= self.length() || entry.is_none() => {
                Some(Undoable::Addition(birth))
            }
            (_, entry) => entry.map(Undoable::Entry),
        }
    }

    /// Elements that were added after it stay, and count as added before it from then on.
    pub(super) fn take_back_last_entry(&mut self) -> Result<Entry> {
        let (Some(entry), Some(mark)) = (self.journal.pop(), self.marks.pop()) else {
            return Err(nothing_to("undo"));
        };
        self.patches.clear();
        self.project
            .runtime()
            .writer(&mut self.state)
            .undo_to(mark.start);
        self.dice_position = self.dice_position.wrapping_sub(entry.uses_dice().into());
        let length = self.length();
        for position in self
            .birth_positions
            .iter_mut()
            .rev()
            .take_while(|position| **position > length)
        {
            *position = length;
        }
        self.undone.entries.push(entry.clone());
        Ok(entry)
    }

    pub(super) fn take_back_last_step(&mut self, receipt: &mut Receipt) -> Result<()> {
        let Some(Undoable::Addition(birth)) = self.step_to_take_back() else {
            receipt.undone = Some(self.take_back_last_entry()?);
            return Ok(());
        };
        receipt.uncreated = self.find(&birth.framework, &birth.id).cloned();
        self.project
            .runtime()
            .writer(&mut self.state)
            .take_back_addition();
        self.undone
            .births
            .extend(self.birth_positions.pop().zip(self.births.pop()));
        Ok(())
    }

    /// Applies the writes again, and runs no rule. Gives the element if it has brought one back.
    pub(super) fn redo_step(&mut self) -> Result<Option<Element>> {
        match self.step_to_redo() {
            None => Err(nothing_to("redo")),
            Some(Undoable::Addition(birth)) => {
                let element = self.replay_birth(birth.clone())?;
                self.undone.births.pop();
                Ok(Some(element))
            }
            Some(Undoable::Entry(entry)) => {
                self.replay(entry.clone())?;
                self.undone.entries.pop();
                Ok(None)
            }
        }
    }
}

fn nothing_to(verb: &str) -> Error {
    Diagnostic::error("journal.empty", format!("there is nothing to {verb}")).into()
}
