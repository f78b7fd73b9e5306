//! The engine. Its modules are private and it exports only public items, so the terminal, the
//! workbench and QVS can reach no more of it than any other program.

mod command;
#[cfg(feature = "editor")]
pub mod editor;
pub mod explore;
mod framework;
mod language;
mod odds;
pub mod plugin;
mod project;
mod runtime;
mod scenario;
#[cfg(feature = "schema")]
pub mod schema;
mod script;
mod session;
mod state;
mod translation;
pub mod view;
mod world;

pub use command::{Command, Plan};
pub use framework::InputType;
pub use odds::{ActionOdds, Chance, FieldOdds, OddsQuery, VariedOdds};
pub use project::{FunctionInfo, Loader, Project, RuleProfile};
#[cfg(feature = "coverage")]
pub use scenario::{Coverage, Reached};
pub use scenario::{Outcome, Report, RunOptions, Suite, Update};
pub use session::Session;
pub use state::{Answer, Change, Entry, HandlerCall, Question, Request, Write};
pub use translation::LocaleUpdate;
pub use world::{
    Combatant, Comparison, Difference, ElementChanges, Explanation, FieldHandle, LayerChange,
    Receipt, Sheet, Slot, World,
};

/// Makes Rhai's hashes the same in every run. It holds for the whole process, so only a program may
/// ask for it, before it loads any project.
#[cfg(feature = "cli")]
pub use script::fix_hash_seed;
