//! Judging a build: each step and each pick, as of its level.

mod builds;
mod picks;
mod problem;
mod slots;
mod steps;

pub use builds::Judge;
pub use problem::{Decision, Problem};
pub use steps::STEP_PARAMETERS;
