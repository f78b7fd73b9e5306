//! Loading and checking a project: the library's front door.

mod blueprint;
mod fields;
mod handle;
mod lint;
mod lint_calls;
mod loader;
mod subject;
mod templates;

pub use handle::Project;
pub use loader::Loader;
