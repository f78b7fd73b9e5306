//! `rulekeeper test`, and what it can report beside the results.

mod coverage;
mod junit;
mod profile;
mod run;
mod update;

pub use run::run;
