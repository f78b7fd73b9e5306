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

#[cfg(feature = "cli")]
mod demo;
mod directory;
mod elements;
#[cfg(feature = "cli")]
mod forecast;
#[cfg(feature = "cli")]
mod host_project;
mod notices;
mod orders;
mod phost;
mod player_files;
mod plugin;
mod primitives;
mod program;
mod report;
mod run;
mod scenario;
mod settings;
mod setup;
#[cfg(feature = "cli")]
mod star_map;
mod status;
mod storage;
mod turn;

pub use directory::Game;
pub use elements::context::Qvs;
pub use phost::Stage;
pub use report::Report;
pub use setup::Setup;
pub use status::Status;

#[cfg(feature = "cli")]
pub(crate) use {
    demo::demo, forecast::Forecast, host_project::HostProject,
    scenario::kind::schema as scenario_schema,
};

#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
