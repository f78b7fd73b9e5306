//! From a transaction to an entry of the journal.

use super::elements::{Mark, World};
use super::history::Undone;
use crate::diagnostic::Result;
use crate::engine::command::Given;
use crate::engine::runtime::{Committed, DiceSource, Transaction};
use crate::engine::state::{Change, Entry, Request, append};
use crate::value::{Element, Values};

/// What becomes of a change of a build or a row that writes nothing. Dice follow from the length of
/// the journal, so this decides which come next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IdleRequests {
    /// It leaves no entry, which could only be undone in vain.
    Dropped,
    /// It gets an entry all the same. Scenarios and methods such as `World::build` count on one.
    Recorded,
}

impl World {
    /// Does some work as a transaction, with the dice of the journal's next position.
    pub(super) fn transact<T>(
        &mut self,
        given: &Given,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<(T, Committed)> {
        let dice = DiceSource::new(
            self.state.seed(),
            self.dice_position,
            given.faces.as_deref(),
        );
        let mut transaction = self.project.runtime().transaction(&mut self.state, dice);
        transaction.set_answers(given.answers.clone());
        if self.notes_sites {
            transaction.note_sites();
        }
        let result = work(&mut transaction)?;
        Ok((result, transaction.commit()?))
    }

    /// Does some work as an element's action with this id. The work gives the entry's arguments.
    pub(super) fn perform(
        &mut self,
        element: &Element,
        action: &str,
        given: &Given,
        idle: IdleRequests,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<Values>,
    ) -> Result<()> {
        let element = self.store().changeable(element)?.element.clone();
        let (arguments, done) = self.transact(given, work)?;
        if idle == IdleRequests::Recorded || !done.writes.is_empty() {
            self.record(element, Request::action(action, arguments), done);
        }
        Ok(())
    }

    /// Does one of the engine's own requests, which may also be about the world as a whole.
    pub(super) fn perform_plainly(
        &mut self,
        element: Element,
        action: &str,
        arguments: Values,
        given: &Given,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<()> {
        let ((), done) = self.transact(given, work)?;
        self.record(element, Request::action(action, arguments), done);
        Ok(())
    }

    pub(super) fn run_action(
        &mut self,
        element: &Element,
        action: &str,
        arguments: &Values,
        given: &Given,
    ) -> Result<()> {
        self.perform(
            element,
            action,
            given,
            IdleRequests::Recorded,
            |transaction| transaction.run_action(element, action, arguments),
        )
    }

    /// Does a plugin's work, which gets an entry if there is anything to tell of it.
    pub(in crate::engine) fn transact_for_host<T>(
        &mut self,
        plugin: Element,
        name: &str,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        self.project.require_runnable()?;
        let (result, done) = self.transact(&Given::default(), work)?;
        if done.writes.is_empty() && done.rolls.is_empty() && done.said.is_empty() {
            self.act_outside(done.outside_effects);
        } else {
            self.record(plugin, Request::action(name, Values::new()), done);
        }
        Ok(result)
    }

    pub(super) fn record(&mut self, element: Element, request: Request, done: Committed) {
        let entry = Entry {
            element,
            request,
            writes: done.writes,
            rolls: done.rolls,
            said: done.said,
            course: done.course.into_box(),
        };
        self.undone = Undone::default();
        self.append(
            entry,
            Mark {
                start: done.start,
                sites: done.sites,
            },
            done.patches,
        );
        self.act_outside(done.outside_effects);
    }

    pub(super) fn append(&mut self, entry: Entry, mark: Mark, patches: Vec<(usize, Change)>) {
        let earlier_patches = std::mem::replace(&mut self.patches, patches);
        if let Some(last) = self.journal.last_mut() {
            last.shorten(earlier_patches);
        }
        self.dice_position = self.dice_position.wrapping_add(entry.uses_dice().into());
        append(&mut self.journal, entry, self.state.store());
        self.marks.push(mark);
    }

    fn act_outside(&self, effects: Vec<Box<dyn FnOnce()>>) {
        if !self.is_draft {
            for effect in effects {
                effect();
            }
        }
    }
}
