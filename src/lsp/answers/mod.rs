//! The answers to requests about a file or a name.

mod changing;
mod kinds;
mod methods;
mod navigation;
mod typing;

pub use methods::{answer, capabilities, decoded};
pub use navigation::RUN_SCENARIOS;
