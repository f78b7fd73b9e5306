//! Reading a world, and all that runs a pure function: fields, constructors and checks.

mod action_arguments;
mod builds;
mod combat;
mod constructor;
mod contributions;
mod dispatch;
mod distinct;
mod durations;
mod evaluate;
mod fields;
mod handlers;
mod holdings;
mod host;
mod invariant;
mod lists;
mod lookup;
mod modifier;
mod play;
mod plugins;
mod pool;
mod reader;
mod speech;

pub use action_arguments::PreparedAction;
pub use contributions::{Contribution, Status};
pub use dispatch::too_deep;
pub use distinct::DistinctValues;
pub use handlers::Listener;
pub use lists::{Standing, not_in_list};
pub use reader::{Caller, ReadBody, Reader, Traced, impure};
