//! Reading one field again and again, without looking its name up each time.

use std::sync::Arc;

use super::elements::World;
use crate::diagnostic::Result;
use crate::engine::runtime::Field;
use crate::engine::state::{FieldKind, Shape};
use crate::value::{Element, Value};

/// One field of one element, for [`World::read`]. It works in any world that has the element, and
/// is quickest in the one that made it.
#[derive(Clone, Debug)]
pub struct FieldHandle {
    element: Element,
    shape: Arc<Shape>,
    slot: usize,
    kind: FieldKind,
}

impl World {
    /// Looks a field up once, for a caller that reads it often.
    pub fn field(&self, element: &Element, key: &str) -> Result<FieldHandle> {
        let record = self.store().living(element)?;
        let (slot, kind) = record.field(key)?;
        Ok(FieldHandle {
            element: record.element.clone(),
            shape: record.shape.clone(),
            slot,
            kind,
        })
    }

    /// The same as [`get`](Self::get).
    pub fn read(&mut self, field: &FieldHandle) -> Result<Value> {
        let FieldHandle {
            element,
            shape,
            slot,
            kind,
        } = field;
        match self.store().resolve(element) {
            Some(record) if !record.deleted && Arc::ptr_eq(&record.shape, shape) => {
                let element = record.element.index();
                self.get_field(
                    Field {
                        element,
                        slot: *slot,
                    },
                    *kind,
                )
            }
            _ => self.get(element, &shape.fields.keys()[*slot]),
        }
    }
}
