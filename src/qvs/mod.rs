//! QVS: a PHost game becomes a world, scripts play the turn, and the world becomes files again.
//! Nothing here decides a rule that a script could.

mod commit;
mod demo;
mod disk;
mod guard;
mod lineage;
mod mission;
mod orders;
mod overlay;
pub mod phost;
mod player_files;
mod primitives;
mod program;
mod report;
mod run;
mod session;
mod settings;
mod setup;
mod sketch;
mod state;
mod strays;
mod to_game;
mod to_world;
mod trial;
mod turn;

pub use demo::demo;
pub use disk::{Disk, Scratch};
pub use overlay::{Rules, over_built_in, owns, uses_qvs};
pub use primitives::PRIMITIVES;
pub use program::Program;
pub use report::{EventKind, Report};
pub use run::{Standing, run};
pub use settings::{FILE as SETTINGS_FILE, schema as settings_schema};
pub use setup::{Setup, set_up};
pub use sketch::{Patch, Sketch, build_from_queue};
pub use state::FOLDER as STATE_FOLDER;
pub use strays::strays;
pub use trial::{Trial, trials};

#[cfg(test)]
mod tests;
