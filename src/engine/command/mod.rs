//! Commands: every change that can be asked of a world, as data. Nothing here runs a rule.

mod change;
mod json;
mod keys;
mod plan;

pub use change::{Command, Given, Order, Target};
pub use keys::CommandKeys;
pub(in crate::engine) use keys::with_command_keys;
pub use keys::{Rebuild, RollPool};
pub use plan::{Plan, StepChange};
