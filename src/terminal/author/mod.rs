//! The commands for writing and proving rules.

mod addon;
pub mod api;
pub mod catalogue;
pub mod check;
pub mod explore;
pub mod init;
pub mod locale;
pub mod roll;
pub mod schema;
pub mod test;
pub mod text;
pub mod watch;
