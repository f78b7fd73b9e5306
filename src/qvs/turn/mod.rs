//! One turn in memory. `world` holds it, `steps` says what happens in which order, and each of the
//! other files is one kind of step.

mod calls;
mod commands;
mod missions;
mod priorities;
mod sharing;
mod steps;
mod world;

pub use world::Turn;
