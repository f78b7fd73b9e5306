//! Playing at random to find faults. A find is a scenario, so the one runner repeats and shrinks it.

mod chance;
mod creation;
mod fault;
mod games;
mod moves;
mod play;
mod search;
mod shrink;

pub use search::{Find, Options, explore};
