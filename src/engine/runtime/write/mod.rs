//! Changing a world, and taking changes back.

mod apply;
mod effects;
mod elements;
mod fight;
mod patches;
mod pins;
mod records;
mod savepoint;
mod timers;
mod writer;

pub use elements::{Birth, accept_inputs_of};
pub use savepoint::Savepoint;
pub use writer::{Author, Writer};
