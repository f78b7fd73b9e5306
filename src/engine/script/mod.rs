//! Everything that touches Rhai. It knows elements only as handles, and reaches them through
//! [`Host`].

mod awaited;
mod batches;
mod bindings;
mod chain;
mod closures;
mod compile;
mod convert;
mod engine;
mod facts;
mod failure;
mod float_signs;
mod function;
mod host;
mod idle_lines;
mod library;
#[cfg(feature = "coverage")]
mod line_counts;
mod link;
mod load;
mod lower;
mod maths;
mod meter;
mod names;
mod observe;

mod outline;
mod resolve;
mod rewrite;
mod scripts;
mod sorting;
mod survey;
mod tokens;
mod top_level;
mod walk;
mod walk_constructor;
mod walk_variables;
mod wording;

pub use compile::RuleFiles;
#[cfg(feature = "cli")]
pub use engine::fix_hash_seed;
pub use engine::{Environment, standard_functions};
pub use function::Function;
pub use host::{Access, Dispatch, Host};
pub use lower::{
    Aside, Exit, Facts, FirstArgument, Inherited, Lowered, LoweredHost, Obstacle, Outcome,
};
pub use maths::functions as maths_functions;
pub use meter::Meter;

pub use outline::{Argument, Definition, MapEntry, Path, Role, Usage, Wording};
pub use scripts::Scripts;
