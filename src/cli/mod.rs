//! The command: terminal and disk. It holds no rule logic.

mod arguments;
mod build;
mod catalogue;
mod check;
mod combat;
mod console;
mod create;
mod disk;
mod dispatch;
mod fingerprint;
mod game_directory;
mod init;
mod inspect;
mod interview;
mod memory;
mod migrate;
mod play;
mod prompt;
mod qvs;
mod qvs_status;
mod render;
mod roll;
mod save_file;
mod serve;
mod settings;
mod test;
mod text;

pub use dispatch::main;
pub use memory::CountingAllocator;
