//! Frameworks as their JSON declares them, and the checks that need no script. Nothing here
//! holds state.

mod action;
mod creation;
mod declaration;
mod effect;
mod filter;
mod frame;
mod input;
mod list;
mod load;
mod method;
mod modifier;
mod pool;

pub use action::{Action, Choice, function_name};
pub use creation::{PoolRolls, accept_inputs};
pub use declaration::{Framework, Frameworks};
pub use filter::Filter;
pub use frame::{LayoutNode, load_layouts};
pub use input::{Input, InputType, accept_all};
pub use list::List;
pub use load::{LoadedFrameworks, load, unknown_framework};
pub use modifier::{Modifier, Stack};
pub use pool::Pool;
