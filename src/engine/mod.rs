//! The engine: from sources to a project, and from commands to a world.

#[cfg(feature = "cli")]
pub mod explore;
pub mod framework;
pub mod project;
pub mod runtime;
pub mod scenario;
pub mod script;
pub mod state;
pub mod world;
