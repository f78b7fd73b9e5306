//! Scenario files, run against a project. Results are data: nothing here prints.

mod catalogue;
mod character;
mod compare;
#[cfg(feature = "coverage")]
mod coverage;
mod entry;
mod expect;
mod odds;
mod record;
mod replay_command;
mod report;
mod snapshot;
mod step;
mod step_references;
mod suite;
mod text;
mod update;
mod writes;

pub use compare::{MISMATCH, check_value, during, in_scenario, mismatch};
#[cfg(feature = "coverage")]
pub use coverage::{Coverage, Reached};
pub use expect::check_values;
pub use replay_command::faces;
pub use report::{Outcome, Report};
pub use suite::{RunOptions, Suite};
pub use update::Update;
#[cfg(feature = "schema")]
pub use {catalogue::CatalogueScenario, character::CharacterScenario, text::TextScenario};
