//! What a pure primitive and a guard can do.

use std::fmt;
use std::marker::PhantomData;

use super::stored::typed;
use crate::diagnostic::Result;
use crate::engine::runtime;
use crate::value::{Element, Value};

/// Reads a world for a plugin whose data is `D`. A derived field that reads anything through it is
/// worked out anew when that changes.
pub struct Reader<'r, 'w, D> {
    inner: &'r mut runtime::Reader<'w>,
    plugin: usize,
    has_read_data: bool,
    data: PhantomData<fn() -> D>,
}

impl<'r, 'w, D: 'static> Reader<'r, 'w, D> {
    pub(super) fn new(inner: &'r mut runtime::Reader<'w>, plugin: usize) -> Self {
        Self {
            inner,
            plugin,
            has_read_data: false,
            data: PhantomData,
        }
    }

    /// Fails if the data has been read for a caller that must not depend on it.
    pub(super) fn finish(self) -> Result<()> {
        if self.has_read_data {
            self.inner.require_data_allowed(self.plugin)?;
        }
        Ok(())
    }

    /// The plugin's data for this world. A primitive that reads it fails in a constructor.
    pub fn data(&mut self) -> &'w D {
        self.has_read_data = true;
        typed(self.inner.plugin_data(self.plugin))
    }

    /// What the plugin's state has under a key. It is an error in a constructor.
    pub fn state(&mut self, key: &str) -> Result<Value> {
        self.inner.plugin_state(self.plugin, key)
    }

    /// Reads an input, a stored value, a ledger field, a modifier or a list.
    pub fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.inner.read(element, key)
    }

    /// The living element or the preset with this id.
    pub fn find(&mut self, framework: &str, id: &str) -> Result<Option<Element>> {
        self.inner.find(framework, id)
    }

    /// A framework's presets, and then its living elements.
    pub fn all(&mut self, framework: &str) -> Result<Vec<Element>> {
        Ok(self.inner.all(framework)?.elements().cloned().collect())
    }

    /// Spends operations of the script's budget, so that a loop around slow work still ends.
    pub fn charge(&mut self, operations: usize) -> Result<()> {
        self.inner.charge(operations)
    }
}

impl<D> fmt::Debug for Reader<'_, '_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
