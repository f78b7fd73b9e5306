//! The type that changes a world. The files beside this one give it its abilities.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::dice::Dice;
use crate::engine::framework::Framework;
use crate::engine::runtime::read::{ReadBody, Reader};
use crate::engine::runtime::rulebook::Rulebook;
use crate::engine::runtime::state::WorldState;
use crate::engine::script::Meter;
use crate::engine::state::Store;
use crate::value::Element;

/// Changes records, drops what each change makes stale, and notes how to take it back. It is the
/// only type that holds the store by `&mut`.
pub struct Writer<'a> {
    pub rules: &'a Rulebook,
    bodies: &'a [Option<ReadBody>],
    pub(super) state: &'a mut WorldState,
}

/// Who makes a change, which decides how strictly it is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// A player or a script. Every rule applies.
    Rules,
    /// A plugin, whose data is a fact even where the rules would not allow it. Only names and types
    /// are checked, and no guard is asked for permission.
    Host,
    /// A saved world. What was legal once must open under stricter rules too, so only names and
    /// types are checked, and no constructor can refuse.
    Journal,
}

impl<'a> Writer<'a> {
    pub fn new(
        rules: &'a Rulebook,
        bodies: &'a [Option<ReadBody>],
        state: &'a mut WorldState,
    ) -> Self {
        Self {
            rules,
            bodies,
            state,
        }
    }

    /// A writer on the same world, with the same budget.
    pub fn reborrow(&mut self) -> Writer<'_> {
        Writer::new(self.rules, self.bodies, self.state)
    }

    #[inline]
    pub fn reader(&mut self) -> Reader<'_> {
        Reader::new(self.rules, self.bodies, self.state)
    }

    pub fn state(&self) -> &WorldState {
        self.state
    }

    pub fn dice(&mut self, notation: &str) -> Result<Arc<Dice>> {
        self.state.dice(notation)
    }

    pub fn store(&self) -> &Store {
        &self.state.store
    }

    #[inline]
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.state.meter
    }

    pub fn framework_of(&self, element: usize) -> &'a Framework {
        self.rules.framework_of(self.store(), element)
    }

    /// The index of a living element, and its framework.
    pub fn open(&self, element: &Element) -> Result<(usize, &'a Framework), Diagnostic> {
        self.rules.open(self.store(), element)
    }
}
