use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use crate::Loader;
use crate::diagnostic::Result;
use crate::json::JsonLocation;
use crate::qvs::phost::{Game, Table};
use crate::qvs::program::overlay::Rules;
use crate::qvs::scenario::sketch::{Sketch, build_from_queue};
use crate::qvs::storage::disk::{Disk, Scratch};
use crate::qvs::storage::state::{self, Slots, StoredShip};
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

/// A process that is killed at its nth change to the disk, in the middle of a write.
struct Doomed<'a> {
    disk: &'a mut Scratch<'static>,
    changes_left: usize,
}

impl Doomed<'_> {
    fn survive(&mut self) -> io::Result<()> {
        self.changes_left = self
            .changes_left
            .checked_sub(1)
            .ok_or(io::ErrorKind::Interrupted)?;
        Ok(())
    }
}

impl Disk for Doomed<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        self.disk.read(path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.disk.list(folder)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.disk.write(path, &bytes[..bytes.len() / 2])?;
        self.survive().and_then(|()| self.disk.write(path, bytes))
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        self.survive().and_then(|()| self.disk.rename(from, to))
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        self.survive().and_then(|()| self.disk.remove(path))
    }
}

/// The disk as each possible kill of a run leaves it.
pub fn kills(
    start: &Scratch<'static>,
    mut run: impl FnMut(&mut dyn Disk) -> Result<Report>,
) -> Vec<Scratch<'static>> {
    let kill = |changes_left| {
        let mut disk = start.clone();
        let outcome = run(&mut Doomed {
            disk: &mut disk,
            changes_left,
        });
        outcome.is_err().then_some(disk)
    };
    (0..).map_while(kill).collect()
}

/// The built-in rules with one file of hooks over them.
pub struct AddOn(pub Rules);

impl AddOn {
    pub fn new(hooks: &str) -> Self {
        let overlay = Sources::from_iter([("rules/qvs/hooks/own.rhai", hooks)]);
        let rules = Rules::load(Loader::new().plugin(Qvs), overlay).unwrap();
        assert!(rules.findings.is_empty(), "{:?}", rules.findings);
        Self(rules)
    }

    /// `step` is a stage's name, or `main`.
    pub fn try_run(&mut self, disk: &mut dyn Disk, step: &str) -> Result<Report> {
        let stage = (step != "main").then(|| step.parse().unwrap());
        crate::qvs::run::run(&mut self.0, disk, &Scratch::default(), stage)
    }

    pub fn run(&mut self, disk: &mut dyn Disk, step: &str) -> Report {
        let report = self
            .try_run(disk, step)
            .unwrap_or_else(|error| panic!("{error}"));
        assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
        report
    }
}

/// Changes the game's files, as PHost does between two runs.
pub fn change(disk: &mut Scratch<'_>, change: impl FnOnce(&mut Game)) {
    let mut game = game_on(disk);
    change(&mut game);
    disk.insert_game(&game);
}
