//! The command: terminal and disk. It holds no rule logic.

mod api;
pub(crate) mod arguments;
mod build;
mod catalogue;
pub(crate) mod check;
mod combat;
pub(crate) mod console;
mod create;
pub(crate) mod disk;
mod dispatch;
mod explore;
pub(crate) mod fingerprint;
pub(crate) mod game_directory;
pub(crate) mod init;
mod inspect;
mod interview;
mod memory;
mod migrate;
mod play;
mod progress;
mod prompt;
mod qvs;
mod qvs_status;
pub(crate) mod render;
mod roll;
pub(crate) mod save_file;
mod schema;

pub(crate) mod settings;
mod test;
mod text;
mod watch;

pub use dispatch::main;
pub use memory::CountingAllocator;
