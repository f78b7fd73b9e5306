//! Rules at work. Nothing here names Rhai.
//!
//! Four types share the work, and each builds on those before it:
//!
//! - A [`Reader`] works out fields. It holds the store by `&`, so it changes only the cache.
//! - A [`Writer`] applies writes, and takes them back to a savepoint. It asks no rule whether they
//!   are allowed.
//! - A [`Judge`] says what is wrong with a build. It looks at earlier levels through a savepoint,
//!   and leaves no change behind.
//! - A [`Transaction`] runs actions. It checks their writes, rolls their dice, and commits all of it
//!   or nothing.

mod arguments;
mod cache;
mod dependents;
mod fingerprint;
mod fixed;
mod inheritance;
mod judge;
mod primitives;
mod read;
mod requests;
mod rule;
mod rulebook;
mod signature;
mod state;
mod transaction;
mod write;

pub use arguments::Arguments;
pub use cache::{Dependency, Field, State};
pub use fingerprint::{Baseline, Fingerprint, Part};
pub use judge::{Judge, STEP_PARAMETERS};
pub use primitives::{Primitive, UNEXPLAINED, built_in_primitives, check_option_key};
pub use read::{Contribution, PreparedAction, Reader, Status, Traced, impure};
pub use requests::Runtime;
pub use rule::{Beneath, Overridden, Rule};
pub use rulebook::{Blueprint, Ledger, PluginInfo, Rulebook, with_role};
pub use signature::{Parameter, Signature};
pub use state::{PluginData, WorldState};
pub use transaction::{
    Answers, Changed, Committed, DiceSource, Following, Guard, Sites, Transaction, Unanswered,
    derived_update, fill_rolled_pools, roll_pool,
};
pub use write::{Author, Birth, Savepoint, Writer};
