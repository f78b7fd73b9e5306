//! The commands that work on saved worlds.

pub mod act;
pub mod build;
pub mod combat;
pub mod create;
pub mod inspect;
mod interview;
pub mod migrate;
mod prompt;
mod save_file;
pub mod show;
