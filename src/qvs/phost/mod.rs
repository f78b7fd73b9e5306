//! PHost's game files: bytes in, patched bytes out. It knows nothing of elements or scripts.

mod alliances;
mod auxdata;
mod blank;
mod bytes;
mod charset;
mod commands;
mod config;
mod config_file;
mod config_keys;
mod cost;
mod field;
mod game;
mod layout;
mod messages;
mod queue;
mod slot;
mod space;
mod stage;
mod util;
mod wormholes;

pub use alliances::ALLIANCE_LEVELS;
pub use blank::blank_files;
pub use charset::Charset;
pub use commands::CommandLine;
pub use config::Config;
pub use cost::Cost;
pub use field::Field;
pub use game::{Game, HOST_COMMANDS, Location, PLAYERS};
#[cfg(feature = "cli")]
pub use layout::PLANET_GOODS;
pub use layout::{CARGO, Table};
pub use messages::Link;
pub use queue::QueueEntry;
pub use slot::{MOST_EXPERIENCE, ShipImage};
pub use space::Objects;
pub use stage::Stage;
pub use util::{UtilRecord, is_short_file_name};
pub use wormholes::unreadable_lines as unreadable_wormholes;
