//! The server behind `rulekeeper serve`: the browser's files, and a JSON API that hands out the
//! engine's views and carries out its commands. `routes.rs` lists it all.

mod assets;
#[cfg(test)]
mod browser_types;
mod creation;
mod drafts;
mod extract;
mod game;
mod guard;
mod language;
mod loaded;
mod mutex;
mod paths;
mod previews;
mod project;
mod reply;
mod routes;
mod server;
mod state;
mod world_file;
mod worlds;

pub use server::Server;
pub use state::{GamePaths, Language, Workbench};
