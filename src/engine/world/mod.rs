//! A world: elements, their journal, and all that can be done with them.

mod build;
mod combat;
mod commit;
mod comparison;
mod creation;
mod effect_targets;
mod elements;
mod execute;
mod explain;
mod explanation;
mod history;
mod last_seen;
mod last_written;
mod layers;
mod migrate;
mod open;
mod replay;
mod rows;
mod save;
mod save_format;
mod saved_value;
mod sheet;
mod shortcuts;
mod soundness;

pub use build::{Slot, candidate_steps};
pub use combat::Combatant;
pub use commit::IdleRequests;
pub use comparison::{Comparison, Difference, ElementChanges};
pub use elements::World;
pub use execute::Receipt;
pub use explanation::Explanation;
pub use layers::LayerChange;
pub use sheet::Sheet;
