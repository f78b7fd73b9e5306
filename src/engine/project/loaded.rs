//! A loaded project, and its plugins without their types. Each is handed to the other.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::signature_file::SignatureFile;
use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::framework::LayoutNode;
use crate::engine::language::Locale;
use crate::engine::runtime::{Guard, PluginData, PluginInfo, Primitive, Runtime};
use crate::engine::script::Environment;
use crate::engine::state::Table;
use crate::json::{self, JsonLocation};

/// Frameworks and rules that have been checked. It never changes, is cheap to clone, and can be
/// shared between threads.
#[derive(Clone)]
pub struct Project(
    pub(in crate::engine) Arc<Loaded>,
    /// The language that its views and refusals are in.
    pub(in crate::engine) Option<Arc<Locale>>,
);

impl Project {
    pub(super) fn of(loaded: Loaded) -> Self {
        Self(Arc::new(loaded), None)
    }
}

pub struct Loaded {
    pub runtime: Runtime,
    /// What its scripts got from outside, which an expression gets too.
    pub environment: Environment,
    /// The presets.
    pub content: Arc<Table>,
    /// In the order of the frameworks: the layouts of their frames, by id.
    pub layouts: Vec<BTreeMap<String, LayoutNode>>,
    /// The `name` in its `rulekeeper.json`; empty without one.
    pub name: String,
    pub extensions: Vec<Extension>,
    /// The plugins that only a file in the project tells of.
    pub absent_plugins: Vec<SignatureFile>,
    pub findings: Vec<Diagnostic>,
    pub can_run: bool,
    /// Whether every framework file could be read in full.
    pub is_complete: bool,
}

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

impl Extension {
    pub fn signatures(&self) -> SignatureFile {
        let keys = self.scenario_kinds.iter().map(|kind| kind.key);
        SignatureFile::of(&self.info.name, &self.primitives, keys)
    }
}

/// What a project asks a plugin.
pub trait ProjectHooks: Send + Sync {
    fn new_data(&self) -> PluginData;
    fn check(&self, project: &Project) -> Vec<Diagnostic>;
    fn calls(&self, script: &str) -> bool;
    #[cfg(feature = "editor")]
    fn keys_passed(&self, script: &str, function: &str, position: usize) -> Vec<String>;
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
