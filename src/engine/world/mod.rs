//! A world: elements, their journal, and all that can be done with them.

mod build;
mod combat;
mod explain;
mod explanation;
mod history;
mod migrate;
mod play;
mod preview;
mod rows;
mod save;
mod save_format;
mod saved_value;
mod sheet;
mod soundness;

pub use build::{Plan, Slot};
pub use combat::Combatant;
pub use explanation::Explanation;
pub use play::World;
pub use preview::{Difference, Preview};
pub use sheet::Sheet;
