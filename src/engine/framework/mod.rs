//! Frameworks as their JSON declares them, and the checks that need no script. Nothing here
//! holds state.

mod action;
mod amount;
mod bundle;
mod catalogue;
mod catalogue_rows;
mod combat;
mod creation;
mod declaration;
mod effect;
mod effect_inputs;
mod family;
mod filter;
mod finish;
mod frame;
mod holders;
mod input;
mod levels;
mod list;
mod load;
mod method;
mod migration;
mod modifier;
mod pool;
mod preset;
mod references;

pub use action::{Action, Choice, function_name};
pub use amount::Amount;
pub use bundle::{Bundle, ContentChoice};
pub use catalogue::{Catalogue, Catalogues};
pub use combat::Combat;
pub use creation::{PoolRolls, accept_inputs};
pub use declaration::{Framework, Frameworks};
pub use effect::Effect;
pub use filter::{Filter, Operator, Unmet};
pub use frame::{Frame, LayoutNode, load_layouts};
pub use input::{Input, InputType, accept_all, problem_at};
pub use levels::{LEVEL, LEVELS, Levels};
pub use list::{List, ListKind, OWNER};
pub use load::load;
pub use method::Method;
pub use migration::Migration;
pub use modifier::{Modifier, Stack, Stacked, UNTYPED};
pub use pool::Pool;
pub use preset::{Preset, Tier};
pub use references::unknown_framework;
