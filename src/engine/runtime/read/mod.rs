//! Reading a world, and all that runs a pure function: fields, constructors and checks.

mod action_arguments;
mod builds;
mod combat;
mod constructor;
mod dispatch;
mod distinct;
mod evaluate;
mod fields;
mod holdings;
mod host;
mod invariant;
mod lists;
mod lookup;
mod modifier;
mod plugins;
mod pool;
mod reader;
mod speech;

pub use dispatch::too_deep;
pub use distinct::DistinctValues;
pub use lists::{Standing, not_in_list};
pub use modifier::{Contribution, Status};
pub use reader::{Caller, ReadBody, Reader, Traced, impure};
