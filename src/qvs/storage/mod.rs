//! What QVS keeps in a game's directory, and how it is written so that no kill or restore loses a ship.

pub mod commit;
pub mod disk;
pub mod evidence;
pub mod history;
pub mod lineage;
pub mod outbox;
pub mod state;
pub mod vault;
