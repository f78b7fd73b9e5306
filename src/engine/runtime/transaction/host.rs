//! A transaction as actions reach it.

use super::running::Transaction;
use crate::diagnostic::{Place, Result};
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::write::Author;
use crate::engine::script::{Access, Dispatch, Host, Meter};
use crate::value::{Element, Value};

impl Host for Transaction<'_> {
    fn meter(&mut self) -> &mut Meter {
        self.writer.meter()
    }

    fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.reader().read(element, key)
    }

    fn set(&mut self, element: &Element, key: &str, value: Value, access: Access) -> Result<()> {
        // Rhai hands a value back after any method, also after one that only looked at it.
        if access == Access::Mutate && self.reader().read(element, key)? == value {
            return Ok(());
        }
        if access != Access::Assign {
            self.require_not_derived(element, key)?;
        }
        self.set_field(element, key, value, Author::Rules)
    }

    fn writes(&self) -> usize {
        self.done.writes.len()
    }

    fn has_written(&self, element: &Element, key: &str, since: usize) -> bool {
        let mut later = self.done.writes.iter().skip(since);
        later.any(|write| write.affects(element, key))
    }

    fn note_site(&mut self, site: &dyn Fn() -> Option<Place>) {
        if let Some(sites) = &mut self.done.sites {
            sites.writes.resize_with(self.done.writes.len(), site);
            sites.said.resize_with(self.done.said.len(), site);
        }
    }

    fn dispatch(&mut self, script: usize, call: Dispatch, arguments: &[Value]) -> Result<Value> {
        let (rule, arguments) = self.reader().resolve(script, call, arguments)?;
        self.evaluate(rule, &arguments)
    }

    fn primitive(&mut self, index: usize, values: &[Value]) -> Result<Value> {
        let name = &*self.rules().primitives[index].name;
        match &self.extensions.write_bodies[index] {
            Some(body) => body(self, Arguments { name, values }),
            None => self.reader().primitive(index, values),
        }
    }
}
