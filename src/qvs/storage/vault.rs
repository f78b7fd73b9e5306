//! The players' `vslots` files, which still hold the stored ships if the saved state does not.

use serde::Deserialize;

use super::disk::Disk;
use super::state::{self, Slots, StoredShip};
use crate::Result;
use crate::qvs::phost::{Game, PLAYERS};

/// Each file's name and contents.
pub struct Vault(Vec<(String, Vec<u8>)>);

impl Vault {
    pub fn read(disk: &dyn Disk) -> Result<Self> {
        let mut files = Vec::new();
        for name in PLAYERS.map(|player| format!("vslots.{player:02}")) {
            // The program that QVS replaces wrote files of this name in a format of its own.
            if let Some(bytes) = disk.find(&name)?.filter(|bytes| bytes.starts_with(b"{")) {
                files.push((name, bytes));
            }
        }
        Ok(Self(files))
    }

    /// The last turn that wrote one. A damaged file is no fault as long as its ships are not needed.
    pub fn turn(&self) -> Option<i64> {
        #[derive(Deserialize)]
        struct Dated {
            turn: i64,
        }
        let files = self
            .0
            .iter()
            .filter_map(|(_, bytes)| serde_json::from_slice::<Dated>(bytes).ok());
        files.map(|file| file.turn).max()
    }

    /// The ships that have really left this game.
    pub fn ships_out_of(&self, game: &Game) -> Result<Vec<StoredShip>> {
        let mut ships = Vec::new();
        for (name, bytes) in &self.0 {
            for ship in state::read::<Slots>(name, bytes)?.ships {
                ship.image()
                    .map_err(|finding| finding.hint(format!("it is in `{name}`")))?;
                let has_left = ship.since_turn < game.turn()
                    || (ship.since_turn == game.turn() && !ship.mark().may_be_in(game));
                if has_left && !ship.mark().is_surely_in(game) {
                    ships.push(ship);
                }
            }
        }
        Ok(ships)
    }
}
