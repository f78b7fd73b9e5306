//! Tests that need a disk in memory, or a look at the game's bytes.

mod addon_files;
mod campaign;
mod damage;
mod recovery;
#[path = "../../../.ci/reference_games.rs"]
mod reference_games;
mod side_tables;
mod stages;
mod support;
