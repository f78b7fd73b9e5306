//! Scenario files, run against a project. Results are data: nothing here prints.

mod case;
mod catalogue;
mod character;
mod compare;
mod expect;
#[cfg(feature = "cli")]
mod game;
#[cfg(feature = "cli")]
mod record;
mod report;
mod step;
mod suite;
mod text;
mod writes;

#[cfg(feature = "cli")]
pub use record::{faces, record};
pub use report::{Outcome, Report};
pub use step::Step;
pub use suite::{RunOptions, Suite};
