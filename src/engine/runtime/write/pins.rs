//! Putting a value in place of a derived one.

use super::writer::Writer;
use crate::diagnostic::Result;
use crate::engine::runtime::cache::{Dependency, Field};
use crate::engine::runtime::state::Undo;
use crate::value::{Element, Value};

impl Writer<'_> {
    /// The key is not checked, since a ledger function may go without any migration, and a world
    /// that once pinned it must still open.
    pub fn set_pin(&mut self, element: &Element, key: &str, value: Option<&Value>) -> Result<()> {
        let element = self.store().changeable(element)?.element.index();
        let old = self.replace_pin(element, key, value.cloned()).map(Box::new);
        self.state.undo.push(Undo::Pin {
            element,
            key: key.into(),
            old,
        });
        Ok(())
    }

    pub(super) fn replace_pin(
        &mut self,
        element: usize,
        key: &str,
        value: Option<Value>,
    ) -> Option<Value> {
        if let Some(slot) = self.store().record(element).shape.fields.get_index_of(key) {
            self.invalidate(Dependency::Value(Field { element, slot }));
        }
        let pins = &mut self.record_mut(element)?.pins;
        match value {
            Some(value) => pins.insert(key.to_owned(), value),
            None => pins.remove(key),
        }
    }
}
