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

    /// Fails in a constructor, unless the plugin allows that.
    pub fn require_data_allowed(&self, plugin: usize) -> Result<()> {
        if self.rules.plugins[plugin].lends_data_to_constructors {
            return Ok(());
        }
        self.require_no_constructor("data", plugin)
    }

    fn require_no_constructor(&self, part: &str, plugin: usize) -> Result<()> {
        let Caller::Constructor { .. } = self.caller else {
            return Ok(());
        };
        let name = &self.rules.plugins[plugin].name;
        let message = format!(
            "a constructor runs again whenever a world is opened, so it cannot read the {part} of \
             `{name}`"
        );
        let finding = Diagnostic::error("script.impure", message);
        Err(finding.hint("do it in a ledger function").into())
    }

    pub fn plugin_state(&mut self, plugin: usize, key: &str) -> Result<Value> {
        self.require_no_constructor("state", plugin)?;
        let name = &self.rules.plugins[plugin].name;
        self.depend(Dependency::PluginState(plugin));
        let state = self.plugin_states.get(name);
        Ok(state
            .and_then(|state| state.get(key))
            .cloned()
            .unwrap_or_default())
    }
}
