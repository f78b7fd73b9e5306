//! Rules at work: reading fields through the cache, and transactions. Nothing here names Rhai.

mod action;
mod arguments;
mod cache;
mod extension;
mod lifecycle;
mod list;
mod machine;
mod modifier;
mod primitive;
mod primitives;
mod read;
mod rulebook;
mod signature;
mod speech;
mod transaction;
mod write;

pub use arguments::Arguments;
pub use cache::{Cache, Dependency, Field};
pub use extension::{Changed, Extension};
pub use lifecycle::{Birth, roll_pool, settle_rolls};
pub use machine::{Machine, Run, impure};
pub use modifier::Contribution;
pub use primitive::{Primitive, effectful, pure};
pub use primitives::{PRIMITIVES, UNEXPLAINED};
pub use rulebook::{Blueprint, Rulebook};
pub use signature::Parameter;
pub use transaction::Transaction;
pub use write::derived_update;
