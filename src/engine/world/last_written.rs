//! Going between whole values and patches while reading through a journal.

use indexmap::IndexMap;

use super::elements::World;
use crate::diagnostic::Diagnostic;
use crate::engine::state::{Change, Entry, Write, patch};
use crate::value::{Element, Value};

/// By element and key: the value that the writes so far have left. Every write of the journal must
/// pass through one of its methods, in order.
#[derive(Default)]
pub struct LastWritten(IndexMap<(Element, String), Value>);

impl LastWritten {
    /// Makes the write a patch, if that is much shorter.
    pub fn shorten(&mut self, write: &mut Write) -> Result<(), Diagnostic> {
        if let Some(earlier) = self.follow(write)?
            && let Some(shorter) = write.change.as_patch_on(&earlier)
        {
            write.change = shorter;
        }
        Ok(())
    }

    /// Gives a patch's write its whole value.
    pub fn make_whole(&mut self, write: &mut Write) -> Result<(), Diagnostic> {
        self.follow(write)?;
        if let Change::Patch { change } = &write.change
            && let Some(value) = name_of(write).and_then(|name| self.0.get(&name))
        {
            write.change = change.with_stored_value(value.clone());
        }
        Ok(())
    }

    /// Notes a write. If it has a whole value, this gives the one before it.
    pub fn follow(&mut self, write: &Write) -> Result<Option<Value>, Diagnostic> {
        let (Some(name), Some((_, value))) = (name_of(write), write.change.stored()) else {
            return Ok(None);
        };
        if !matches!(write.change, Change::Patch { .. }) {
            return Ok(self.0.insert(name, value.clone()));
        }
        let last = self.0.get_mut(&name);
        last.and_then(|last| patch::apply(last, value))
            .ok_or_else(|| patch::misfit(&name.1))?;
        Ok(None)
    }

    pub fn into_values(self) -> IndexMap<(Element, String), Value> {
        self.0
    }
}

impl World {
    /// Its journal without any patch.
    pub(in crate::engine) fn entries_with_whole_values(
        &self,
    ) -> impl Iterator<Item = Result<Entry, Diagnostic>> {
        let mut last_written = LastWritten::default();
        self.journal.iter().cloned().map(move |mut entry| {
            for write in &mut entry.writes {
                last_written.make_whole(write)?;
            }
            Ok(entry)
        })
    }
}

fn name_of(write: &Write) -> Option<(Element, String)> {
    let (key, _) = write.change.stored()?;
    let element = write.change.row().unwrap_or(&write.element);
    Some((element.clone(), key.to_owned()))
}
