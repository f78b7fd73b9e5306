//! Loading and checking a project, and all that can be asked of it without a world.

mod blame;
mod blueprint;
mod causes;
mod conditions;
mod contents;
mod fields;
mod frames;
mod functions;
mod language;
mod lint;
mod lint_calls;
mod lint_events;
mod lint_inherited;
mod lint_variables;
mod loaded;
mod loader;
mod newcomers;
mod overrides;
mod presets;
mod profile;
mod script;
mod script_paths;
mod signature_file;
mod subject;
mod templates;
mod unused;

pub use functions::FunctionInfo;
#[cfg(feature = "editor")]
pub use lint::BUILT_IN_KEYS;
pub use loaded::{Extension, Project, ProjectHooks, Scenario, ScenarioKind};
pub use loader::Loader;
pub use profile::RuleProfile;
pub use script::{Call, Script, ScriptFunction};
