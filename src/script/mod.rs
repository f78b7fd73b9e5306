//! Everything that touches Rhai. It knows elements only as handles, and reaches them through [`Host`].

mod bindings;
mod chain;
mod compile;
mod convert;
mod engine;
mod failure;
mod function;
mod host;
mod library;
mod link;
mod maths;
mod meter;
mod names;
mod outline;
mod resolve;
mod rewrite;
mod scripts;
mod survey;
mod tokens;
mod walk;

pub use compile::RuleFiles;
pub use engine::Environment;
#[cfg(feature = "cli")]
pub use engine::fix_hash_seed;
pub use function::Function;
pub use host::{Access, Host};
pub use meter::Meter;
pub use outline::{Argument, Definition, Path, Role, Usage};
pub use scripts::Scripts;
