//! A plugin as a project holds it, without its types.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::handle::Project;
use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::runtime::{Guard, PluginData, PluginInfo, Primitive};
use crate::json::{self, JsonLocation};

#[derive(Clone)]
pub struct Extension {
    pub info: PluginInfo,
    /// The type of the plugin.
    pub type_id: TypeId,
    pub primitives: Vec<Primitive>,
    pub guard: Arc<dyn Guard>,
    pub hooks: Arc<dyn ProjectHooks>,
    pub scenario_kinds: Vec<ScenarioKind>,
}

/// What a project asks a plugin.
pub trait ProjectHooks: Send + Sync {
    fn new_data(&self) -> PluginData;
    fn check(&self, project: &Project) -> Vec<Diagnostic>;
    fn calls(&self, script: &str) -> bool;
    fn fills(&self, framework: &str, file: &str) -> bool;
}

/// A scenario as it was read from its file. `location` is always the scenario's own object there.
///
/// Like every scenario it must accept the keys `id` and `description`.
pub trait Scenario: Send + Sync {
    /// Runs it, and gives all that differs from what it expects. It passes if there is nothing.
    fn run(&self, project: &Project, seed: u64, location: &JsonLocation) -> Vec<Diagnostic>;

    /// Whether it could fail at all. One that cannot gets a warning.
    fn expects_something(&self) -> bool;

    /// Finds keys that contradict each other, which keep it from running.
    fn check_form(&self, _location: &JsonLocation) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Finds, without running anything, the names and values that cannot be right.
    fn check_references(&self, _project: &Project, _location: &JsonLocation) -> Vec<Diagnostic> {
        Vec::new()
    }
}

/// A kind of scenario, which a suite knows by one of its keys.
#[derive(Clone)]
pub struct ScenarioKind {
    pub(in crate::engine) key: &'static str,
    pub(in crate::engine) read: fn(&JsonLocation, &mut Findings) -> Option<Box<dyn Scenario>>,
}

impl ScenarioKind {
    /// Scenarios that have this key are read as `S`.
    pub fn new<S: Scenario + DeserializeOwned + 'static>(key: &'static str) -> Self {
        Self {
            key,
            read: |location, problems| {
                let scenario = json::decode::<S>(location, problems)?.value;
                if problems.errors() == 0 {
                    problems.extend(scenario.check_form(location));
                }
                Some(Box::new(scenario))
            },
        }
    }
}

impl fmt::Debug for ScenarioKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ScenarioKind").field(&self.key).finish()
    }
}
