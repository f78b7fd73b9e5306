//! Writes as scripts ask for them: checked, applied, and added to the transaction.

use super::cache::Field;
use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::InputType;
use crate::engine::script::Access;
use crate::engine::state::{Change, FieldKind, Write};
use crate::value::{Element, Value};

/// What a write costs in operations, so that the budget also bounds the journal.
const WRITE_COST: usize = 10;

impl Machine<'_> {
    /// Stores a value for a script, within the field's type, range and options.
    pub(super) fn set_field(
        &mut self,
        element: &Element,
        key: &str,
        value: Value,
        access: Access,
    ) -> Result<()> {
        if access == Access::Mutate && self.read(element, key)? == value {
            return Ok(());
        }
        self.require_action(&format!("set `{key}`"))?;
        let (field, kind) = self.locate(element, key)?;
        if access != Access::Assign && matches!(kind, FieldKind::Derived(_)) {
            return Err(derived_update(key).into());
        }
        let value = self.typed(field, kind, value)?;
        let record = self.store.record(field.element);
        let input = self.rules.frameworks[record.framework]
            .inputs
            .get_index(field.slot)
            .map(|(_, input)| input);
        if let Some(input) = input
            .filter(|input| InputType::of(record.initial(field.slot)) == Some(input.value_type))
        {
            input
                .accept(key, &value)
                .map_err(|finding| finding.see("declared here", input.location.place()))?;
        }
        match self.owner_of(field.element) {
            Some((owner, list)) => self.write(
                &owner,
                Change::RowSet {
                    key: list.to_owned(),
                    row: element.clone(),
                    column: key.to_owned(),
                    value,
                },
            ),
            None => self.write(
                element,
                Change::Set {
                    key: key.to_owned(),
                    value,
                },
            ),
        }
    }

    /// A field keeps the type that it started with. One that started with nothing takes any.
    pub(super) fn typed(
        &self,
        field: Field,
        kind: FieldKind,
        value: Value,
    ) -> Result<Value, Diagnostic> {
        let record = self.store.record(field.element);
        let (key, initial) = (record.key(field.slot), record.initial(field.slot));
        kind.require_value(key)?;
        let typed = match (InputType::of(initial), initial, &value) {
            (Some(plain), ..) => plain.convert(&value),
            (_, Value::Null, _) | (_, Value::Element(_), Value::Null) => return Ok(value),
            _ => (initial.kind() == value.kind()).then(|| value.clone()),
        };
        typed.ok_or_else(|| {
            Diagnostic::error(
                "input.type",
                format!("`{key}` holds {}, not {}", initial.kind(), value.kind()),
            )
        })
    }

    /// Applies a write and adds it to the transaction.
    pub fn write(&mut self, element: &Element, change: Change) -> Result<()> {
        self.meter.charge(WRITE_COST)?;
        let write = Write {
            element: element.clone(),
            change,
        };
        self.extension
            .filter(|_| !self.is_trusted)
            .map_or(Ok(()), |extension| extension.permit(&write))?;
        self.note_unsettled(&write)?;
        let undo = self.apply(&write)?;
        self.transaction.undo.push(undo);
        self.transaction.writes.push(write);
        Ok(())
    }
}

/// The finding for `self.might += 1` where `might` is derived.
pub fn derived_update(key: &str) -> Diagnostic {
    let message =
        format!("`{key}` is derived, so changing it in place would store its bonuses too");
    let finding = Diagnostic::error("field.derived", message);
    finding.hint(format!(
        "start from the stored value: `self.{key} = element.stored(self, \"{key}\") + ...`"
    ))
}
