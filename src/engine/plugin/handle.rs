//! A plugin in one world, as its program reaches it.

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::definition::Plugin;
use super::stored::{Stored, typed};
use super::transaction::Transaction;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::world::World;
use crate::value::{Element, Value};

/// A plugin whose data is `D`, in one world.
pub struct PluginHandle<'a, D> {
    world: &'a mut World,
    plugin: usize,
    data: PhantomData<fn() -> D>,
}

impl World {
    /// Reaches a plugin's data, state and transactions in this world. It fails if the project was
    /// loaded without that plugin.
    pub fn plugin<P: Plugin>(&mut self) -> Result<PluginHandle<'_, P::Data>> {
        let mut extensions = self.project().0.extensions.iter();
        let Some(plugin) = extensions.position(|known| known.type_id == TypeId::of::<P>()) else {
            let message = format!("the project was loaded without `{}`", type_name::<P>());
            return Err(Diagnostic::error("plugin.missing", message).into());
        };
        Ok(PluginHandle {
            world: self,
            plugin,
            data: PhantomData,
        })
    }
}

impl<D: Clone + Send + Sync + 'static> PluginHandle<'_, D> {
    fn name(&self) -> &str {
        &self.world.project().rules().plugins[self.plugin].name
    }

    /// The plugin's data for this world. It starts as the type's default.
    pub fn data(&self) -> &D {
        typed(&self.world.state.plugin_data()[self.plugin])
    }

    /// The same, to change it. Every derived field that has read it is worked out anew.
    #[expect(
        clippy::expect_used,
        reason = "the data is not shared after the check, and has the plugin's type"
    )]
    pub fn data_mut(&mut self) -> &mut D {
        let data = self.world.state.plugin_data_mut(self.plugin);
        // Copies of a world share the data until one of them changes it.
        if Arc::get_mut(data).is_none() {
            *data = Arc::new(typed::<D>(data).clone());
        }
        let data = Arc::get_mut(data).and_then(|data| data.downcast_mut());
        data.expect("the data is this world's own")
    }

    /// What the plugin's state has under a key.
    pub fn state(&self, key: &str) -> &Value {
        let state = self.world.state.plugin_state(self.name());
        state
            .and_then(|state| state.get(key))
            .unwrap_or(&Value::Null)
    }

    /// A living element's stored values.
    pub fn stored(&self, element: &Element) -> Result<Stored<'_>> {
        Ok(Stored(self.world.store().living(element)?))
    }

    /// The same for a framework's presets, and then for its living elements.
    pub fn all_stored(&self, framework: &str) -> Vec<Stored<'_>> {
        Stored::all(self.world.store(), framework)
    }

    /// Does some work as one transaction, which the journal calls `name`. If the work fails or a
    /// guard objects, nothing has happened. Work that writes, rolls and says nothing leaves no entry.
    pub fn transact<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(&mut Transaction<'_, '_, D>) -> Result<T>,
    ) -> Result<T> {
        let plugin = self.plugin;
        let actor = Element::outside(self.name());
        self.world
            .transact_for_host(actor, name, |inner| Transaction::lend(inner, plugin, work))
    }
}

impl<D> fmt::Debug for PluginHandle<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PluginHandle").finish_non_exhaustive()
    }
}
