//! All fields of an element at once.

use indexmap::IndexMap;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::elements::World;
use crate::diagnostic::{Diagnostic, ErrorKind, Findings, Result};
use crate::engine::runtime::Field;
use crate::engine::state::FieldKind;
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
    /// Each row list's rows, with their fields.
    pub rows: Vec<(String, Vec<(Element, Sheet)>)>,
    /// Why fields are missing from the others: one broken rule does not hide the rest.
    pub errors: Vec<Diagnostic>,
}

/// What the rules may take for some sheets. Once one has run away or the operations are spent, no
/// further rule is started.
pub(super) struct Effort {
    ran_away: bool,
    last_operation: u64,
}

impl Effort {
    pub fn within(operations: u64, world: &World) -> Self {
        Self {
            ran_away: false,
            last_operation: world.state.operations().saturating_add(operations),
        }
    }

    pub fn is_spent(&self, world: &World) -> bool {
        world.state.operations() > self.last_operation
    }
}

impl World {
    /// Reads every field of an element.
    pub fn sheet(&mut self, element: &Element) -> Result<Sheet> {
        self.sheet_with(element, &mut Effort::within(u64::MAX, self))
    }

    pub(super) fn sheet_with(&mut self, element: &Element, effort: &mut Effort) -> Result<Sheet> {
        let project = self.project.clone();
        let record = self.store().living(element)?;
        let shape = record.shape.clone();
        let framework = &project.rules().frameworks[record.framework];
        let index = record.element.index();
        let mut sheet = Sheet {
            values: Vec::with_capacity(shape.fields.len()),
            ..Sheet::default()
        };
        let mut errors = Findings::default();
        for (slot, (key, kind)) in shape.fields.iter().enumerate() {
            let section = match kind {
                FieldKind::Owner => continue,
                FieldKind::List(list) if framework.lists[*list].is_rows() => {
                    let mut rows = Vec::new();
                    for row in self.get(element, key)?.elements() {
                        let mut columns = self.sheet_with(row, effort)?;
                        errors.extend(std::mem::take(&mut columns.errors));
                        rows.push((row.clone(), columns));
                    }
                    sheet.rows.push((key.clone(), rows));
                    continue;
                }
                FieldKind::Stored | FieldKind::Derived(_) | FieldKind::Levels => &mut sheet.values,
                FieldKind::Modifier(_) => &mut sheet.modifiers,
                FieldKind::List(_) | FieldKind::Granted(_) => &mut sheet.lists,
            };
            // Each further rule might read the runaway one, and use up a budget of its own.
            if (effort.ran_away || effort.is_spent(self))
                && matches!(kind, FieldKind::Derived(_) | FieldKind::Modifier(_))
            {
                continue;
            }
            match self.get_field(
                Field {
                    element: index,
                    slot,
                },
                *kind,
            ) {
                Ok(value) => section.push((key.clone(), value)),
                Err(error) => {
                    effort.ran_away |= error.kind() == ErrorKind::Limit;
                    errors.extend(error.into_diagnostics());
                }
            }
        }
        Ok(Sheet {
            errors: errors.sorted(),
            ..sheet
        })
    }
}

impl Sheet {
    /// By row list, each row as its fields and its `id`.
    pub(in crate::engine) fn rows_as_maps(&self) -> IndexMap<String, Vec<IndexMap<String, Value>>> {
        let as_map = |(row, sheet): &(Element, Self)| {
            let mut fields: IndexMap<String, Value> = sheet.values.iter().cloned().collect();
            fields.insert("id".to_owned(), row.clone().into());
            fields
        };
        let lists = self.rows.iter();
        lists
            .map(|(key, rows)| (key.clone(), rows.iter().map(as_map).collect()))
            .collect()
    }
}

impl Serialize for Sheet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let as_map = |fields: &[(String, Value)]| IndexMap::<_, _>::from_iter(fields.to_vec());
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("values", &as_map(&self.values))?;
        map.serialize_entry("modifiers", &as_map(&self.modifiers))?;
        map.serialize_entry("lists", &as_map(&self.lists))?;
        map.serialize_entry("rows", &self.rows_as_maps())?;
        map.end()
    }
}
