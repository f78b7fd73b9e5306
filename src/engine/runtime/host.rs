//! The machine as scripts reach it.

use super::arguments::Arguments;
use super::cache::Field;
use super::machine::Machine;
use super::primitives::PRIMITIVES;
use super::signature::Signature;
use crate::diagnostic::Result;
use crate::engine::script::{Access, Aside, Host, LedgerHost, Meter, Outcome};
use crate::engine::state::FieldKind;
use crate::value::{Element, Value};

impl Host for Machine<'_> {
    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.read(element, key)
    }

    fn set(&mut self, element: &Element, key: &str, value: Value, access: Access) -> Result<()> {
        self.set_field(element, key, value, access)
    }

    fn writes(&self) -> usize {
        self.transaction.writes.len()
    }

    fn has_written(&self, element: &Element, key: &str, since: usize) -> bool {
        self.transaction
            .writes
            .iter()
            .skip(since)
            .any(|write| write.affects(element, key))
    }

    fn primitive(&mut self, index: usize, values: &[Value]) -> Result<Value> {
        let (
            Signature {
                name, is_impure, ..
            },
            run,
        ) = (self.rules.primitives[index], self.bodies[index]);
        if is_impure {
            self.require_action(&format!("call `{name}`"))?;
        }
        let was_trusted = std::mem::replace(&mut self.is_trusted, index >= PRIMITIVES.len());
        let result = run(self, Arguments { name, values });
        self.is_trusted = was_trusted;
        result
    }
}

impl LedgerHost for Machine<'_> {
    fn read_slot(
        &mut self,
        element: usize,
        slot: usize,
        kind: FieldKind,
        aside: &mut Aside,
    ) -> Outcome {
        let field = Field { element, slot };
        match self.cache.read_integer(field) {
            Some(integer) => Outcome::Integer(integer),
            None => self.read_unmetered(field, kind, aside),
        }
    }

    fn element_at(&self, element: usize) -> Value {
        self.store.record(element).element.clone().into()
    }
}
