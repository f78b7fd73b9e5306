//! What a project's scripts declare, and how a host's project lies over the built-in one.

pub mod command;
pub mod declaration;
pub mod declared;
pub mod mission;
pub mod ordering;
pub mod overlay;
pub mod rule;
pub mod unused;
