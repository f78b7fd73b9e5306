//! Writes as scripts ask for them: checked, applied, and added to the transaction.

use super::running::Transaction;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::cache::Field;
use crate::engine::runtime::write::Author;
use crate::engine::state::{Change, FieldKind, Origin, Write};
use crate::value::{Element, Value};

/// What a write costs in operations, so that the budget also bounds the journal.
const WRITE_COST: usize = 10;

impl Transaction<'_> {
    /// Applies a write of the rules, and adds it to the transaction.
    pub fn write(&mut self, element: &Element, change: Change) -> Result<()> {
        self.write_as(Author::Rules, element, change)
    }

    pub fn write_as(&mut self, author: Author, element: &Element, change: Change) -> Result<()> {
        let write = Write {
            element: element.clone(),
            change,
        };
        self.admit(author, &write)?;
        self.note_pending(&write)?;
        let patch = self.writer.as_patch(&write);
        self.writer.apply(&write, author)?;
        self.add_write(write, patch);
        Ok(())
    }

    fn admit(&mut self, author: Author, write: &Write) -> Result<()> {
        self.charge(WRITE_COST)?;
        if author == Author::Rules {
            let guards = &self.extensions.guards;
            for (guard, data) in guards.iter().zip(self.state().plugin_data()) {
                guard.permit(data, write)?;
            }
        }
        self.pending.distinct.note(&write.change);
        Ok(())
    }

    fn add_write(&mut self, write: Write, patch: Option<Change>) {
        if let Some(patch) = patch {
            self.done.patches.push((self.done.writes.len(), patch));
        }
        self.done.writes.push(write);
    }

    /// Keeps what is needed to judge, at the end, a write that is about to be applied.
    fn note_pending(&mut self, write: &Write) -> Result<()> {
        let Some(record) = self.writer.store().resolve(&write.element) else {
            return Ok(());
        };
        let index = record.element.index();
        let may_close_slots = matches!(
            write.change,
            Change::ListRemove { .. } | Change::Expire { .. }
        ) && !record.build.picks.is_empty();
        if write.change.changes_build() || may_close_slots {
            let before = self.pending.builds.entry(index);
            before.or_insert_with(|| record.build.clone());
        }
        let (key, row, column) = match &write.change {
            Change::RowAdd { key, row, .. } => (key, row, None),
            Change::RowSet {
                key, row, column, ..
            } => (key, row, Some(column.clone())),
            _ => return Ok(()),
        };
        self.pending.rows.push((row.clone(), column));
        let pools = &self.writer.framework_of(index).pools;
        for (position, (id, pool)) in pools.iter().enumerate() {
            let is_noted = self.pending.pools.contains_key(&(index, position));
            if pool.rows.as_ref() == Some(key) && !is_noted {
                let remaining = self.reader().points(&write.element, id)?.remaining();
                self.pending.pools.insert((index, position), remaining);
            }
        }
        Ok(())
    }

    /// Stores a value of the field's type. The rules must also keep to its range and options.
    pub fn set_field(
        &mut self,
        element: &Element,
        key: &str,
        value: Value,
        author: Author,
    ) -> Result<()> {
        let (field, kind) = self.reader().locate(element, key)?;
        self.set_located(field, kind, value, author)
    }

    pub(super) fn set_located(
        &mut self,
        field: Field,
        kind: FieldKind,
        value: Value,
        author: Author,
    ) -> Result<()> {
        let value = match (
            &value,
            kind,
            self.store().record(field.element).initial(field.slot),
        ) {
            (Value::Integer(_), FieldKind::Stored, Value::Integer(_)) => value,
            _ => self.reader().typed(field, kind, value)?,
        };
        let record = self.store().record(field.element);
        let framework = &self.rules().frameworks[record.framework];
        let (element, key) = (record.element.clone(), record.key(field.slot).to_owned());
        // A constructor may have given the field another type than its input has.
        if let Some((_, input)) = framework.inputs.get_index(field.slot)
            && author == Author::Rules
            && !input.plainly_allows(&value)
            && input.has_type_of(record.initial(field.slot))
            && let Err(finding) = input.accept(&key, &value)
        {
            return Err(finding.see("declared here", input.location.place()).into());
        }
        let is_plain = record.origin != Origin::Content && framework.row_of.is_none();
        if is_plain && matches!(value, Value::Integer(_) | Value::Boolean(_)) {
            // This commonest write needs no second look-up, has no patch, and leaves nothing to judge.
            let change = Change::Set {
                key,
                value: value.clone(),
            };
            let write = Write { element, change };
            self.admit(author, &write)?;
            self.writer.store_value(field, value);
            self.add_write(write, None);
            return Ok(());
        }
        let owner = self.reader().owner_of(field.element);
        match owner {
            None => self.write_as(author, &element, Change::Set { key, value }),
            Some((owner, list)) => {
                let change = Change::RowSet {
                    key: list,
                    row: element,
                    column: key,
                    value,
                };
                self.write_as(author, &owner, change)
            }
        }
    }

    pub(super) fn require_not_derived(&mut self, element: &Element, key: &str) -> Result<()> {
        match self.reader().locate(element, key)? {
            (_, FieldKind::Derived(_)) => Err(derived_update(key).into()),
            _ => Ok(()),
        }
    }
}

/// The finding for `self.might += 1` where `might` is derived.
pub fn derived_update(key: &str) -> Diagnostic {
    let message =
        format!("`{key}` is derived, so changing it in place would store its bonuses too");
    let hint = format!(
        "start from the stored value: `self.{key} = element.stored(self, \"{key}\") + ...`"
    );
    Diagnostic::error("field.derived", message).hint(hint)
}
