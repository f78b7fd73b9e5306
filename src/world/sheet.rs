//! All fields of an element at once.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::play::World;
use crate::diagnostic::{Diagnostic, ErrorKind, Findings, Result};
use crate::state::FieldKind;
use crate::value::{Element, Value};

/// An element's fields in the order declared. It serialises to the form that `show` prints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sheet {
    /// Inputs, stored values and ledger fields.
    pub values: Vec<(String, Value)>,
    /// The modifiers' totals.
    pub modifiers: Vec<(String, Value)>,
    /// The lists' entries.
    pub lists: Vec<(String, Value)>,
    /// Why fields are missing from the others: one broken rule does not hide the rest.
    pub errors: Vec<Diagnostic>,
}

impl World {
    /// Reads every field of an element.
    pub fn sheet(&mut self, element: &Element) -> Result<Sheet> {
        let shape = self.store.living(element)?.shape.clone();
        let (mut sheet, mut errors) = (Sheet::default(), Findings::default());
        let mut ran_away = false;
        for (key, kind) in &shape.fields {
            let section = match kind {
                FieldKind::Stored | FieldKind::Derived(_) => &mut sheet.values,
                FieldKind::Modifier(_) => &mut sheet.modifiers,
                FieldKind::List(_) => &mut sheet.lists,
            };
            // Each further rule might read the runaway one, and use up a budget of its own.
            if ran_away && matches!(kind, FieldKind::Derived(_)) {
                continue;
            }
            match self.get(element, key) {
                Ok(value) => section.push((key.clone(), value)),
                Err(error) => {
                    ran_away |= error.kind() == ErrorKind::Limit;
                    errors.extend(error.into_diagnostics());
                }
            }
        }
        Ok(Sheet { errors: errors.sorted(), ..sheet })
    }
}

impl Serialize for Sheet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (name, fields) in [("values", &self.values), ("modifiers", &self.modifiers), ("lists", &self.lists)] {
            map.serialize_entry(name, &indexmap::IndexMap::<_, _>::from_iter(fields.iter().cloned()))?;
        }
        map.end()
    }
}
