//! The commands that work on saved worlds.

pub mod act;
pub mod build;
pub mod combat;
pub mod create;
pub mod eval;
pub mod game_master;
pub mod inspect;
mod interview;
pub mod journal;
mod laid_out;
pub mod migrate;
pub mod odds;
mod prompt;
mod questions;
mod reading;
mod save_file;
pub mod show;
