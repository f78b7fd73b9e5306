//! The type that runs a transaction: its beginning, its writes, and the ways in which it ends.

use std::mem::take;
use std::sync::Arc;

use super::answers::Answers;
use super::dice::{DiceSource, Following};
use super::guard::Guard;
use super::pending::Pending;
use super::turn_stage::Turns;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::dice::Roll;
use crate::engine::framework::Framework;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::judge::Judge;
use crate::engine::runtime::read::{DistinctValues, Reader};
use crate::engine::runtime::rulebook::Rulebook;
use crate::engine::runtime::state::WorldState;
use crate::engine::runtime::write::{Savepoint, Writer};
use crate::engine::script::Meter;
use crate::engine::state::{Change, Course, Play, Store, Write};
use crate::limits::Limits;
use crate::value::{Element, Value};

/// What a primitive does in a transaction.
pub type WriteBody =
    Arc<dyn Fn(&mut Transaction<'_>, Arguments<'_>) -> Result<Value> + Send + Sync>;

/// The Rust code that only transactions call.
pub struct Extensions {
    /// By primitive. One without a body here does the same as outside a transaction.
    pub write_bodies: Vec<Option<WriteBody>>,
    /// By plugin.
    pub guards: Vec<Arc<dyn Guard>>,
}

/// What a transaction has done.
#[derive(Default)]
pub struct Committed {
    /// It leads back to before the transaction.
    pub start: Savepoint,
    pub writes: Vec<Write>,
    /// By position, the writes that are much shorter as patches.
    pub patches: Vec<(usize, Change)>,
    /// Only if they were asked for.
    pub sites: Option<Box<Sites>>,
    pub rolls: Vec<Roll>,
    pub said: Vec<String>,
    pub course: Course,
    /// What plugins want to do outside the world.
    pub outside_effects: Vec<Box<dyn FnOnce()>>,
}

/// For each write and each line that was said: the place in a script that did it, if one did.
#[derive(Clone, Default)]
pub struct Sites {
    pub writes: Vec<Option<Place>>,
    pub said: Vec<Option<Place>>,
}

/// Its writes are applied at once, so that later reads see them. Dropping it without a commit
/// takes all of them back.
pub struct Transaction<'a> {
    pub(super) writer: Writer<'a>,
    pub(super) extensions: &'a Extensions,
    pub(super) start: Savepoint,
    pub(super) done: Committed,
    pub(super) dice: DiceSource,
    pub(super) pending: Pending,
    pub(super) answers: Answers,
    pub(super) turns: Turns,
    /// The events whose handlers are running, each with its element, the outermost first.
    pub(super) events: Vec<(Element, String)>,
    /// How many rules are running, one within the other.
    pub(super) depth: usize,
    /// Whether the interpreter is doing again what lowered code has given up. The rules that it starts are
    /// then interpreted too, or the work might double with each level.
    pub(super) is_repeating: bool,
    /// The first rule that it ran, at which a guard's findings point.
    pub(super) first_rule: Option<&'a Place>,
    /// Only while exact odds are worked out.
    pub(super) following: Option<&'a mut Following>,
}

/// A writer's savepoint, with all that the transaction itself had gathered by then.
pub(super) struct Checkpoint {
    pub savepoint: Savepoint,
    dice: DiceSource,
    writes: usize,
    rolls: usize,
    said: usize,
    handlers: usize,
    events: usize,
    depth: usize,
    answers: usize,
    turns: Turns,
    outside_effects: usize,
    pending_rows: usize,
}

impl<'a> Transaction<'a> {
    pub fn begin(writer: Writer<'a>, extensions: &'a Extensions, dice: DiceSource) -> Self {
        Self {
            start: writer.savepoint(),
            writer,
            extensions,
            done: Committed::default(),
            dice,
            pending: Pending::default(),
            answers: Answers::default(),
            turns: Turns::default(),
            events: Vec::new(),
            depth: 0,
            is_repeating: false,
            first_rule: None,
            following: None,
        }
    }

    /// Keeps the writes for good. They must have been validated.
    pub fn keep(mut self) -> Committed {
        self.writer.release(self.start);
        self.done.start = self.start;
        self.start = self.writer.savepoint();
        take(&mut self.done)
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            savepoint: self.writer.savepoint(),
            dice: self.dice.clone(),
            writes: self.done.writes.len(),
            rolls: self.done.rolls.len(),
            said: self.done.said.len(),
            handlers: self.done.course.handlers.len(),
            answers: self.done.course.answers.len(),
            turns: self.turns,
            events: self.events.len(),
            depth: self.depth,
            outside_effects: self.done.outside_effects.len(),
            pending_rows: self.pending.rows.len(),
        }
    }

    /// Afterwards the same dice come again.
    pub(super) fn roll_back_to(&mut self, checkpoint: Checkpoint) {
        self.writer.roll_back_to(checkpoint.savepoint);
        self.dice = checkpoint.dice;
        self.turns = checkpoint.turns;
        // Only a panic leaves these two otherwise.
        self.events.truncate(checkpoint.events);
        self.depth = checkpoint.depth;
        let done = &mut self.done;
        done.writes.truncate(checkpoint.writes);
        done.patches.truncate(
            done.patches
                .partition_point(|(position, _)| *position < checkpoint.writes),
        );
        if let Some(sites) = &mut done.sites {
            sites.writes.truncate(checkpoint.writes);
            sites.said.truncate(checkpoint.said);
        }
        self.pending.distinct = DistinctValues::default();
        done.rolls.truncate(checkpoint.rolls);
        done.said.truncate(checkpoint.said);
        done.course.handlers.truncate(checkpoint.handlers);
        done.course.answers.truncate(checkpoint.answers);
        done.outside_effects.truncate(checkpoint.outside_effects);
        self.pending.rows.truncate(checkpoint.pending_rows);
        self.pending.forget_from(self.writer.store().next_index());
    }

    /// Does some work, and takes it back if it fails, so that the caller may go on.
    pub fn all_or_nothing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let checkpoint = self.checkpoint();
        let result = work(self);
        if result.is_err() {
            self.roll_back_to(checkpoint);
        }
        result
    }

    pub fn rules(&self) -> &'a Rulebook {
        self.writer.rules
    }

    pub fn state(&self) -> &WorldState {
        self.writer.state()
    }

    pub fn store(&self) -> &Store {
        self.writer.store()
    }

    pub fn play(&self) -> &Play {
        &self.writer.state().play
    }

    #[inline]
    pub fn reader(&mut self) -> Reader<'_> {
        self.writer.reader()
    }

    pub fn judge(&mut self) -> Judge<'_> {
        Judge::new(self.writer.reborrow())
    }

    /// The index of a living element, and its framework.
    pub fn open(&self, element: &Element) -> Result<(usize, &'a Framework), Diagnostic> {
        self.writer.open(element)
    }

    /// Spends operations of the budget.
    pub fn charge(&mut self, operations: usize) -> Result<()> {
        self.writer.meter().charge(operations)
    }

    /// Starts the budget anew, under other limits.
    pub fn set_limits(&mut self, limits: &Limits) {
        *self.writer.meter() = Meter::new(limits);
    }

    pub fn note_sites(&mut self) {
        self.done.sites = Some(Box::default());
    }

    pub fn say(&mut self, line: String) {
        self.done.said.push(line);
    }

    pub fn said(&self) -> &[String] {
        &self.done.said
    }

    pub fn after_commit(&mut self, effect: Box<dyn FnOnce()>) {
        self.done.outside_effects.push(effect);
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        self.writer.roll_back_to(self.start);
    }
}
