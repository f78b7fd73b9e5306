//! Writes that have only what differs from the value written before.

use super::writer::Writer;
use crate::diagnostic::Result;
use crate::engine::runtime::state::Undo;
use crate::engine::state::patch::{self, Earlier};
use crate::engine::state::{Change, Write};
use crate::value::Element;

impl Writer<'_> {
    /// A write that is about to be applied as a patch, if that is much shorter. A field's first
    /// write never is one, since a changed constructor would give it another value to start from.
    pub fn as_patch(&self, write: &Write) -> Option<Change> {
        let (key, _) = write.change.stored()?;
        if let Change::PluginSet { .. } = write.change {
            return write
                .change
                .as_patch_on(self.state.plugin_state(write.element.id())?.get(key)?);
        }
        let record = self
            .store()
            .resolve(write.change.row().unwrap_or(&write.element))?;
        let slot = record.shape.fields.get_index_of(key)?;
        let shorter = write.change.as_patch_on(record.stored(slot));
        shorter.filter(|_| record.overwritten.contains_key(&slot))
    }

    pub(super) fn apply_patch(&mut self, element: &Element, change: &Change) -> Result<()> {
        let (key, patch) = change.stored().ok_or_else(|| patch::misfit(""))?;
        let apply = |value: &mut _| {
            patch::apply(value, patch)
                .map(Earlier::Patch)
                .ok_or_else(|| patch::misfit(key))
        };
        if let Change::PluginSet { .. } = change {
            let old = self.change_plugin_state(element.id(), key, apply)?;
            self.note_plugin_write(element, key, old);
            return Ok(());
        }
        if let Change::RowSet { key: list, row, .. } = change {
            self.require_own_row(element, list, row)?;
        }
        let (field, _) = self.reader().locate(change.row().unwrap_or(element), key)?;
        if !self
            .store()
            .record(field.element)
            .overwritten
            .contains_key(&field.slot)
        {
            return Err(patch::misfit(key).into());
        }
        let old = self.change_stored(field, apply)?;
        self.rename_row(field.element);
        self.state.undo.push(Undo::Set {
            field,
            old,
            was_first_write: false,
        });
        Ok(())
    }
}
