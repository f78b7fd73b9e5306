//! Changing a world, and taking changes back.

mod apply;
mod elements;
mod patches;
mod records;
mod savepoint;
mod writer;

pub use elements::{Birth, accept_inputs_of};
pub use savepoint::Savepoint;
pub use writer::{Author, Writer};
