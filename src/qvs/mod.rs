//! QVS, the add-on for PHost games, as a [plugin](crate::plugin). A game becomes a world, scripts
//! play the turn, and the world becomes files again. Nothing here decides a rule that a script could.
//!
//! ```
//! use rulekeeper::qvs::Qvs;
//! use rulekeeper::{Loader, RunOptions, Sources, Suite};
//!
//! let project = Loader::new().plugin(Qvs).load(&Sources::shipped("qvs")?)?;
//! let mut options = RunOptions::default();
//! options.filter = "salvage".to_owned();
//! assert!(Suite::load(&project).run(&options).is_success());
//! # Ok::<(), rulekeeper::Error>(())
//! ```

mod command;
mod commit;
mod context;
mod declaration;
mod demo;
mod directory;
mod disk;
mod evidence;
mod forecast;
#[cfg(feature = "cli")]
mod generator;
#[cfg(feature = "cli")]
mod generator_addons;
mod guard;
mod history;
#[cfg(feature = "cli")]
mod host_project;
mod lineage;
mod mission;
mod notices;
mod ordering;
mod orders;
mod outbox;
mod overlay;
mod phost;
mod player_files;
mod plugin;
mod positions;
mod primitives;
mod program;
mod report;
mod rule;
mod run;
mod scenario;
mod scenario_turn;
mod settings;
mod setup;
mod sketch;
mod sketch_fields;
mod sketch_space;
mod star_map;
mod state;
mod status;
mod strays;
mod to_game;
mod to_world;
mod turn;
mod vault;

pub use context::Qvs;
pub use demo::demo;
pub use directory::Game;
pub use forecast::Forecast;
pub use phost::Stage;
pub use report::{ClientRecord, Event, EventKind, HostCommand, PlayerQ, Report};
pub use setup::Setup;
pub use status::{BuildStatus, PlayerStatus, Status, StoredShipStatus};

#[cfg(feature = "cli")]
pub(crate) use {host_project::HostProject, scenario::schema as scenario_schema};

#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
