//! PHost's game files: bytes in, patched bytes out. It knows nothing of elements or scripts.

mod auxdata;
mod blank;
mod charset;
mod config;
mod cost;
mod game;
mod layout;
mod messages;
mod queue;
mod slot;

pub use blank::blank_files;
#[cfg(feature = "cli")]
pub use charset::decode_text;
pub use charset::encode_text;
pub use config::Config;
pub use cost::Cost;
pub use game::{Game, Location, PLAYERS};
pub use layout::Table;
pub use queue::QueueEntry;
pub use slot::ShipImage;
