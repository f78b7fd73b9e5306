//! The command: terminal and disk. It holds no rule logic.

mod api;
mod arguments;
mod build;
mod catalogue;
mod check;
mod combat;
mod console;
mod create;
mod disk;
mod dispatch;
mod explore;
mod fingerprint;
mod game_directory;
mod init;
mod inspect;
mod interview;
mod memory;
mod migrate;
mod play;
mod progress;
mod prompt;
mod qvs;
mod qvs_status;
mod render;
mod roll;
mod save_file;
mod schema;
mod serve;
mod settings;
mod test;
mod text;
mod watch;

pub use dispatch::main;
pub use memory::CountingAllocator;
