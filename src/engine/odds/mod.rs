//! The odds of an action, from the rules themselves. Nothing here leaves a change behind.

mod answer;
mod attempt;
mod exact;
mod query;
mod report;
mod samples;
mod study;
mod tally;
mod vary;
mod watched;

pub use query::OddsQuery;
pub use report::{ActionOdds, Chance, FieldOdds, VariedOdds};
