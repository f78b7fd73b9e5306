use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::Loader;
use crate::diagnostic::Result;
use crate::json::JsonLocation;
use crate::qvs::disk::{Disk, Scratch};
use crate::qvs::overlay::Rules;
use crate::qvs::phost::{Game, Table};
use crate::qvs::sketch::{Sketch, build_from_queue};
use crate::qvs::state::{self, Slots, StoredShip};
use crate::qvs::{Qvs, Report};
use crate::source::Sources;

thread_local! {
    static RULES: RefCell<Rules> = RefCell::new(Rules::load(Loader::new().plugin(Qvs), Sources::new()).unwrap());
}

/// One turn under the built-in rules.
pub fn try_run(disk: &mut dyn Disk) -> Result<Report> {
    RULES.with_borrow_mut(|rules| crate::qvs::run::run(rules, disk, &Scratch::default(), None))
}

pub fn run(disk: &mut dyn Disk) -> Report {
    let report = try_run(disk).unwrap_or_else(|error| panic!("{error}"));
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    report
}

pub fn sketched(sketch: serde_json::Value) -> Game {
    serde_json::from_value::<Sketch>(sketch)
        .unwrap()
        .game(&JsonLocation::default())
        .unwrap()
}

pub fn disk_of(game: &Game) -> Scratch<'static> {
    let mut disk = Scratch::default();
    disk.insert_game(game);
    disk
}

pub fn game_on(disk: &dyn Disk) -> Game {
    disk.game(&Scratch::default()).unwrap()
}

pub fn files(disk: &Scratch<'_>) -> BTreeMap<String, Vec<u8>> {
    disk.files()
        .map(|(path, bytes)| (path.to_owned(), bytes.to_vec()))
        .collect()
}

pub fn stored(disk: &dyn Disk) -> Vec<StoredShip> {
    let slots = |player| {
        Some(
            state::read::<Slots>(
                "vslots",
                &disk.get(&format!("vslots.{player:02}")).unwrap()?,
            )
            .unwrap(),
        )
    };
    (1..=11)
        .filter_map(slots)
        .flat_map(|slots| slots.ships)
        .collect()
}

/// The names of all ships, in play or stored, sorted.
pub fn fleet(disk: &dyn Disk) -> Vec<String> {
    let game = game_on(disk);
    let in_play = game
        .ids(Table::Ship)
        .map(|id| Table::Ship.text(game.record(Table::Ship, id), "name"));
    let mut names: Vec<String> = in_play
        .chain(stored(disk).iter().map(|ship| ship.mark().name.clone()))
        .collect();
    names.sort();
    names
}

/// PHost builds that many ships, and begins the next turn.
pub fn host(disk: &mut Scratch<'_>, builds: usize) {
    let mut game = game_on(disk);
    build_from_queue(&mut game, builds);
    game.begin_next_turn();
    disk.insert_game(&game);
}
