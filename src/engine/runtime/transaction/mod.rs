//! Transactions: scripts and players ask for writes, and all of them are committed or none.

mod actions;
mod answers;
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
mod rolling;
mod running;
mod turn_stage;
mod turns;
mod validate;

pub use answers::{Answers, Unanswered};
pub use dice::{DiceSource, Following, fill_rolled_pools, roll_pool};
pub use fields::derived_update;
pub use guard::{Changed, Guard};
pub use questions::Asking;
pub use running::{Committed, Extensions, Sites, Transaction, WriteBody};
