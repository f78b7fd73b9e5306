//! A reader as pure scripts reach it.

use super::reader::Reader;
use crate::diagnostic::Result;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::cache::Field;
use crate::engine::script::{Access, Aside, Dispatch, Host, LoweredHost, Meter, Outcome};
use crate::engine::state::{FieldKind, FieldName};
use crate::value::{Element, Value};

impl Host for Reader<'_> {
    fn meter(&mut self) -> &mut Meter {
        self.meter
    }

    fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.read(element, key)
    }

    fn set(&mut self, element: &Element, key: &str, value: Value, access: Access) -> Result<()> {
        // Rhai hands a value back after any method, also after one that only looked at it.
        if access == Access::Mutate && self.read(element, key)? == value {
            return Ok(());
        }
        Err(self.impurity(&format!("set `{key}`")))
    }

    fn writes(&self) -> usize {
        0
    }

    fn has_written(&self, _: &Element, _: &str, _: usize) -> bool {
        false
    }

    fn dispatch(&mut self, script: usize, call: Dispatch, arguments: &[Value]) -> Result<Value> {
        self.call_dispatched(script, call, arguments)
    }

    fn primitive(&mut self, index: usize, values: &[Value]) -> Result<Value> {
        let name = &*self.rules.primitives[index].name;
        match &self.bodies[index] {
            Some(body) => body(self, Arguments { name, values }),
            None => Err(self.impurity(&format!("call `{name}`"))),
        }
    }
}

impl LoweredHost for Reader<'_> {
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

    fn read_named(&mut self, element: &Element, name: &FieldName, aside: &mut Aside) -> Outcome {
        if let Some((_, slot)) = self.store.known_field(element, name) {
            return self.read_unmetered(
                Field {
                    element: element.index(),
                    slot,
                },
                FieldKind::Stored,
                aside,
            );
        }
        match self.locate(element, name.key()) {
            Ok((field, kind)) => {
                if kind == FieldKind::Stored && field.element >= self.store.content_len() {
                    let framework = self.store.record(field.element).framework;
                    name.learn(framework, &self.rules.blueprints[framework].shape);
                }
                self.read_slot(field.element, field.slot, kind, aside)
            }
            Err(unknown) => aside.put_result(Err(unknown.into())),
        }
    }

    fn element_at(&self, element: usize) -> Value {
        self.handle(element).clone().into()
    }
}
