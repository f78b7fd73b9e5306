//! Transactions: scripts and players ask for writes, and all of them are committed or none.

mod actions;
mod dice;
mod durations;
mod elements;
mod events;
mod fields;
mod fights;
mod following;
mod guard;
mod host;
mod levels;
mod lists;
mod pending;
mod picks;
mod pins;
mod questions;
mod running;
mod turns;
mod validate;

pub use dice::{DiceSource, fill_rolled_pools, roll_pool};
pub use fields::derived_update;
pub use following::Following;
pub use guard::{Changed, Guard};
pub use questions::{Answers, Asking, Unanswered};
pub use running::{Committed, Extensions, Sites, Transaction, WriteBody};
