//! The command line. Doc comments here are the help texts.

mod assignment;
mod author;
mod commands;
mod odds;
mod play;
mod qvs;

pub use assignment::Assignment;
pub use author::*;
pub use commands::{Arguments, Command, Format};
pub use odds::{Odds, Varied};
pub use play::*;
pub use qvs::*;
