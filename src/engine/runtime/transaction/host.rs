//! A transaction as actions reach it.

use super::running::Transaction;
use crate::diagnostic::{Place, Result};
use crate::dice::Stretch;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::cache::Field;
use crate::engine::runtime::write::Author;
use crate::engine::script::{Access, Aside, Dispatch, Host, LoweredHost, Meter, Outcome};
use crate::engine::state::{FieldKind, FieldName};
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

impl LoweredHost for Transaction<'_> {
    fn read_slot(
        &mut self,
        element: usize,
        slot: usize,
        kind: FieldKind,
        aside: &mut Aside,
    ) -> Outcome {
        self.reader().read_slot(element, slot, kind, aside)
    }

    fn read_named(&mut self, element: &Element, name: &FieldName, aside: &mut Aside) -> Outcome {
        match self.store().known_field(element, name) {
            // Nothing is remembered of an action, so nobody needs to note what it reads.
            Some((record, slot)) => aside.put_copy(record.stored(slot)),
            None => self.look_up_and_read(element, name, aside),
        }
    }

    fn set_named(
        &mut self,
        element: &Element,
        name: &FieldName,
        value: Value,
        access: Access,
    ) -> Result<()> {
        if let Some((_, slot)) = self.store().known_field(element, name)
            && access != Access::Mutate
        {
            let field = Field {
                element: element.index(),
                slot,
            };
            return self.set_located(field, FieldKind::Stored, value, Author::Rules);
        }
        if let Some(record) = self.store().resolve(element) {
            name.learn(
                record.framework,
                &self.rules().blueprints[record.framework].shape,
            );
        }
        self.set(element, name.key(), value, access)
    }

    fn begin_stretch(&mut self) -> Option<Stretch> {
        self.begin_followed_stretch()
    }

    fn end_stretch(&mut self, stretch: Stretch, round: usize, values: &[Value]) -> Result<()> {
        self.end_followed_stretch(stretch, round, values)
    }

    fn element_at(&self, element: usize) -> Value {
        self.store().record(element).element.clone().into()
    }
}

impl Transaction<'_> {
    #[inline(never)]
    fn look_up_and_read(
        &mut self,
        element: &Element,
        name: &FieldName,
        aside: &mut Aside,
    ) -> Outcome {
        self.reader().read_named(element, name, aside)
    }
}
