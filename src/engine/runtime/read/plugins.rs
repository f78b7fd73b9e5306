//! Reading what plugins keep for a world.

use super::reader::{Caller, Reader};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::cache::Dependency;
use crate::engine::runtime::state::PluginData;
use crate::value::Value;

impl<'a> Reader<'a> {
    pub fn plugin_data(&mut self, plugin: usize) -> &'a PluginData {
        // The data has no value that an explanation could show, so it stays out of the trace.
        self.cache.depend(Dependency::PluginData(plugin));
        &self.plugin_data[plugin]
    }

    pub fn plugin_state(&mut self, plugin: usize, key: &str) -> Result<Value> {
        let name = &self.rules.plugins[plugin].name;
        if let Caller::Constructor { .. } = self.caller {
            let message = format!(
                "a constructor runs again whenever a world is opened, so it cannot read the state \
                 of `{name}`"
            );
            let finding = Diagnostic::error("script.impure", message);
            return Err(finding.hint("do it in a ledger function").into());
        }
        self.depend(Dependency::PluginState(plugin));
        let state = self.plugin_states.get(name);
        Ok(state
            .and_then(|state| state.get(key))
            .cloned()
            .unwrap_or_default())
    }
}
