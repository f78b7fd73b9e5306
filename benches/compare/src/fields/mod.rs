//! Derived fields, in Rulekeeper and in its peers.

mod lua;
mod ours;
mod peers;
mod work;

pub use ours::{one_write, project_files, run};
