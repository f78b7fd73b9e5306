//! Renaming. `steps` has the order of the work.

mod doubts;
mod gaps;
mod migration;
mod renaming;
mod steps;
mod trial;
