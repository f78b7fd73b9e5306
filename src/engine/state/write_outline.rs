//! What a write says about an element's fields, and its form in scenarios.

use super::write::{Change, Write};
use crate::value::{Element, Value};

impl Write {
    /// The write as a scenario expects it of an action of `actor`.
    pub(in crate::engine) fn outline(&self, actor: &Element) -> Vec<(&'static str, Value)> {
        let mut parts = vec![("op", self.change.op().into())];
        let (key, value) = match &self.change {
            Change::Create { .. } | Change::Delete => (
                Some(self.element.framework()),
                Some(self.element.clone().into()),
            ),
            change => (change.key(), change.value()),
        };
        let names_no_element = matches!(self.change, Change::Create { .. } | Change::Delete)
            || self.change.is_of_whole_world();
        if self.element != *actor && !names_no_element {
            parts.push(("element", self.element.clone().into()));
        }
        if let Some(key) = key {
            parts.push(("key", key.into()));
        }
        if let Some(row) = self.change.row() {
            parts.push(("row", row.clone().into()));
        }
        if let Some(value) = value {
            parts.push(("value", value));
        }
        if let Change::EffectAdd { label, .. } | Change::EffectRemove { label } = &self.change {
            parts.push(("label", label.as_str().into()));
        }
        if let Change::EffectAdd {
            bonus_type: Some(bonus_type),
            ..
        } = &self.change
        {
            parts.push(("type", bonus_type.as_str().into()));
        }
        parts
    }

    /// Whether it may change what a field of an element reads as.
    pub(in crate::engine) fn affects(&self, element: &Element, field: &str) -> bool {
        match &self.change {
            change if let Some((key, _)) = change.stored() => {
                key == field && change.row().unwrap_or(&self.element) == element
            }
            Change::Pin { .. } | Change::Unpin { .. } | Change::Timer { .. } => false,
            Change::RowRemove { row, .. } if row == element => true,
            change => {
                self.element == *element
                    && (change.key() == Some(field)
                        || change.changes_build()
                        || *change == Change::Delete)
            }
        }
    }
}
