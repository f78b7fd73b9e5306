//! Scenario files, run against a project. Results are data: nothing here prints.

mod case;
mod catalogue;
mod character;
mod compare;
mod coverage;
mod entry;
mod expect;
#[cfg(feature = "cli")]
mod game;
#[cfg(feature = "cli")]
mod record;
mod report;
#[cfg(feature = "cli")]
mod schema;
mod step;
mod suite;
mod text;
mod update;
mod writes;

pub use compare::MISMATCH;
pub use coverage::{Coverage, Part};
#[cfg(feature = "cli")]
pub use record::{faces, record};
pub use report::{Outcome, Report};
#[cfg(feature = "cli")]
pub use schema::schema;
pub use step::Step;
pub use suite::{RunOptions, Suite};
pub use update::{Update, updates};
