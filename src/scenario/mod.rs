//! Scenario files, run against a project. Results are data: nothing here prints.

mod case;
mod catalogue;
mod character;
mod compare;
mod expect;
#[cfg(feature = "cli")]
mod game;
mod report;
mod step;
mod suite;
mod text;
mod writes;

pub use report::{Outcome, Report};
pub use suite::{RunOptions, Suite};
