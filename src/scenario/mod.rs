//! Scenario files, run against a project. Results are data: nothing here prints.

mod case;
mod character;
mod compare;
#[cfg(feature = "cli")]
mod game;
mod report;
mod step;
mod suite;
mod text;

pub use report::{Outcome, Report};
pub use suite::{RunOptions, Suite};
