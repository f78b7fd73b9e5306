//! A game master's last word on a derived field.

use super::running::Transaction;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::InputType;
use crate::engine::state::{Change, FieldKind};
use crate::value::{Element, Value};

impl Transaction<'_> {
    /// `name` is a field's key, or `ROW.COLUMN`.
    pub fn pin(&mut self, element: &Element, name: &str, value: &Value) -> Result<()> {
        let (row, key) = self.row_and_key(element, name);
        let subject = row.as_ref().unwrap_or(element);
        let (_, kind) = self.reader().locate(subject, key)?;
        if !kind.can_be_pinned() {
            let message = format!(
                "`{key}` is neither a ledger field nor a modifier, so there is no rule to override"
            );
            let finding = Diagnostic::error("field.kind", message);
            return Err(finding
                .hint("change it with an action, or with `edit` if it is an input")
                .into());
        }
        value.require_storable(self.rules().limits.nesting / 2)?;
        // A pin may well stand in for a rule that fails, and then it can be anything.
        let now = match kind {
            FieldKind::Modifier(_) => 0.into(),
            _ => self.reader().read(subject, key).unwrap_or_default(),
        };
        let Some(value) = self.like(&now, value) else {
            let message = format!("`{name}` must be {}, not {}", now.kind(), value.quoted());
            return Err(Error::refuse("input.type", message));
        };
        let key = key.to_owned();
        self.write(element, Change::Pin { row, key, value })
    }

    pub fn unpin(&mut self, element: &Element, name: &str) -> Result<()> {
        let (row, key) = self.row_and_key(element, name);
        let pins = &self.store().living(row.as_ref().unwrap_or(element))?.pins;
        if !pins.contains_key(key) {
            let reason = Diagnostic::error("NOT_PINNED", format!("`{name}` is not pinned"));
            return Err(Error::refused(vec![reason.suggest(key, pins.keys())]));
        }
        let key = key.to_owned();
        self.write(element, Change::Unpin { row, key })
    }

    fn row_and_key<'n>(&mut self, element: &Element, name: &'n str) -> (Option<Element>, &'n str) {
        if let Some((id, column)) = name.split_once('.')
            && let Ok(row) = self.reader().row_named(element, id)
        {
            return (Some(row), column);
        }
        (None, name)
    }

    /// The value in the type of another, which is what the rules that read the field count on.
    fn like(&self, model: &Value, value: &Value) -> Option<Value> {
        match (model, InputType::of(model), value) {
            (Value::Null, ..) => Some(value.clone()),
            (_, Some(plain), _) => plain.convert(value),
            (Value::Element(other), _, Value::Text(id)) => {
                let record = self.store().find(other.framework(), id)?;
                (!record.deleted).then(|| record.element.clone().into())
            }
            _ => (model.kind() == value.kind()).then(|| value.clone()),
        }
    }
}
