//! A world: elements, their journal, and all that can be done with them.

mod explain;
mod explanation;
mod play;
mod save;
mod save_format;
mod saved_value;
mod sheet;

pub use explanation::Explanation;
pub use play::World;
pub use sheet::Sheet;
