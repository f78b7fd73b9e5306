//! Rules at work: reading fields through the cache, and transactions. Nothing here names Rhai.

mod action;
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
mod speech;
mod transaction;
mod write;

pub use cache::{Cache, Dependency, Field};
pub use extension::{Changed, Extension};
pub use lifecycle::{Birth, roll_pool, settle_rolls};
pub use machine::{Machine, impure};
pub use modifier::Contribution;
pub use primitive::{Arguments, Parameter, Primitive, effectful, pure};
pub use primitives::{PRIMITIVES, UNEXPLAINED};
pub use rulebook::{Blueprint, Rulebook};
pub use transaction::Transaction;
pub use write::derived_update;
