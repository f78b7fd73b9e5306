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

mod commit;
mod context;
#[cfg(feature = "cli")]
mod demo;
mod directory;
mod disk;
#[cfg(feature = "cli")]
mod forecast;
#[cfg(feature = "cli")]
mod generator;
mod guard;
#[cfg(feature = "cli")]
mod host_project;
mod lineage;
mod mission;
mod orders;
mod overlay;
pub(crate) mod phost;
mod player_files;
mod plugin;
mod primitives;
mod program;
mod report;
mod run;
mod scenario;
mod settings;
#[cfg(feature = "cli")]
mod setup;
mod sketch;
mod slots;
mod state;
mod strays;
mod to_game;
mod to_world;
mod turn;

pub use context::Qvs;
pub use directory::Game;

pub use report::Report;

#[cfg(feature = "cli")]
pub(crate) use {
    demo::demo, disk::Scratch, forecast::Forecast, host_project::HostProject, run::Standing,
    scenario::schema as scenario_schema, setup::Setup,
};

#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
