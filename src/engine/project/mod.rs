//! Loading and checking a project, and all that can be asked of it without a world.

mod blueprint;
mod causes;
mod content;
mod extension;
mod fields;
mod functions;
mod handle;
mod lint;
mod lint_calls;
mod lint_variables;
mod loader;
mod profile;
mod script;
mod signature_file;
mod subject;
mod templates;
mod unused;

pub use extension::{Extension, ProjectHooks, Scenario, ScenarioKind};
pub use functions::FunctionInfo;
pub use handle::Project;
pub use loader::Loader;
pub use profile::RuleProfile;
pub use script::{Call, Script, ScriptFunction};
pub use signature_file::SignatureFile;
