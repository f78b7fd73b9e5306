//! A project's rules together with the Rust code that they call.

use std::sync::Arc;

use super::judge::Judge;
use super::primitives::Primitive;
use super::read::{ReadBody, Reader};
use super::rulebook::Rulebook;
use super::state::WorldState;
use super::transaction::{DiceSource, Extensions, Guard, Transaction};
use super::write::Writer;

/// Each of its methods begins a request on a world, with a budget of its own.
pub struct Runtime {
    pub rules: Rulebook,
    /// By primitive: what it does outside a transaction, if it is pure.
    read_bodies: Vec<Option<ReadBody>>,
    extensions: Extensions,
}

impl Runtime {
    /// `primitives` are in the order of the rulebook's signatures, and `guards` in that of its
    /// plugins.
    pub fn new(rules: Rulebook, primitives: &[Primitive], guards: Vec<Arc<dyn Guard>>) -> Self {
        let read_bodies = primitives.iter().map(|primitive| primitive.read.clone());
        let write_bodies = primitives.iter().map(|primitive| primitive.write.clone());
        Self {
            rules,
            read_bodies: read_bodies.collect(),
            extensions: Extensions {
                write_bodies: write_bodies.collect(),
                guards,
            },
        }
    }

    #[inline(always)]
    pub fn reader<'a>(&'a self, state: &'a mut WorldState) -> Reader<'a> {
        state.begin_request(&self.rules.limits);
        Reader::new(&self.rules, &self.read_bodies, state)
    }

    pub fn writer<'a>(&'a self, state: &'a mut WorldState) -> Writer<'a> {
        state.begin_request(&self.rules.limits);
        Writer::new(&self.rules, &self.read_bodies, state)
    }

    pub fn judge<'a>(&'a self, state: &'a mut WorldState) -> Judge<'a> {
        Judge::new(self.writer(state))
    }

    pub fn transaction<'a>(
        &'a self,
        state: &'a mut WorldState,
        dice: DiceSource,
    ) -> Transaction<'a> {
        Transaction::begin(self.writer(state), &self.extensions, dice)
    }
}
