//! A game's files. They are patched in place, so every byte that is not understood stays.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::auxdata;
use super::bytes::word;
use super::charset::Charset;
use super::config::Config;
use super::layout::{CARGO, Table};
use crate::diagnostic::{Diagnostic, SourceFile};
use crate::value::Value;

pub const PLAYERS: RangeInclusive<i64> = 1..=11;
pub(super) const AUXDATA: &str = "auxdata.hst";
const MOST_SHIPS: usize = 999;
/// The owner that other add-ons give to what belongs to no player.
const ALIENS: i64 = 12;
pub(super) const MORE_MINES: &str = "extmines.hst";
pub const HOST_COMMANDS: &str = "auxcmds.txt";
/// By player: the records that PHost passes on to the client.
pub(super) const UTIL_FILES: [&str; 11] = [
    "util1.ext",
    "util2.ext",
    "util3.ext",
    "util4.ext",
    "util5.ext",
    "util6.ext",
    "util7.ext",
    "util8.ext",
    "util9.ext",
    "util10.ext",
    "util11.ext",
];

/// Where a file may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    Game,
    GameOrRoot,
}

/// Each file, where it may be, and the size that it must have; `None` if it may be missing.
const OTHER_FILES: [(&str, Location, Option<usize>); 18] = [
    ("nextturn.hst", Location::Game, Some(20)),
    ("pconfig.src", Location::Game, Some(0)),
    ("truehull.dat", Location::GameOrRoot, Some(440)),
    ("xyplan.dat", Location::GameOrRoot, Some(3000)),
    ("planet.nm", Location::GameOrRoot, None),
    ("race.nm", Location::GameOrRoot, None),
    (AUXDATA, Location::Game, None),
    ("lastturn.hst", Location::Game, None),
    ("gen.hst", Location::Game, None),
    ("shiplist.txt", Location::Game, None),
    ("shipxy.hst", Location::Game, None),
    ("cloakc.hst", Location::Game, None),
    ("mess.ext", Location::Game, None),
    ("messpnt.ext", Location::Game, None),
    ("xterncmd.ext", Location::Game, None),
    ("storm.nm", Location::GameOrRoot, None),
    (MORE_MINES, Location::Game, None),
    (HOST_COMMANDS, Location::Game, None),
];

#[derive(Clone)]
pub struct Game {
    /// By lower-case name. A missing file is empty.
    files: BTreeMap<&'static str, Vec<u8>>,
    pub config: Config,
    pub charset: Charset,
    /// The messages that did not fit, since their count is a word.
    pub unsent_messages: usize,
    pub(super) blocks: Vec<(usize, Range<usize>)>,
}

pub(super) fn damaged(file: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("game.damaged", format!("`{file}` is damaged: {cause}"))
        .at(SourceFile::new(file, "").place(0..0))
}

impl Game {
    /// `open` gives the file with a lower-case name, if there is one.
    pub fn read(
        mut open: impl FnMut(&'static str, Location) -> Result<Option<Vec<u8>>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let tables = Table::REQUIRED.map(|table| {
            let location = if table.header() == 0 {
                Location::GameOrRoot
            } else {
                Location::Game
            };
            let least_size = table.header() + table.least_count() * table.record_size();
            (table.file(), location, Some(least_size))
        });
        let optional = Table::IN_SPACE
            .map(Table::file)
            .into_iter()
            .chain(UTIL_FILES);
        let optional = optional.map(|name| (name, Location::Game, None));
        let mut files = BTreeMap::new();
        for (name, location, least) in OTHER_FILES.into_iter().chain(tables).chain(optional) {
            let bytes = match (open(name, location)?, least) {
                (None, Some(_)) => return Err(missing(name, location)),
                (Some(bytes), Some(least)) if bytes.len() < least => {
                    return Err(damaged(
                        name,
                        format!("it has {} bytes, and needs {least}", bytes.len()),
                    ));
                }
                (bytes, _) => bytes.unwrap_or_default(),
            };
            files.insert(name, bytes);
        }
        let blocks = match &files[AUXDATA][..] {
            [] if word(&files["nextturn.hst"], 18) <= 1 => Vec::new(),
            [] => return Err(missing(AUXDATA, Location::Game)),
            file => auxdata::blocks(file).map_err(|cause| damaged(AUXDATA, cause))?,
        };
        let config = Config::parse(
            &files["pconfig.src"],
            &files["shiplist.txt"],
            files[AUXDATA].first() == Some(&3),
        )?;
        let game = Self {
            files,
            config,
            charset: Charset::default(),
            unsent_messages: 0,
            blocks,
        };
        game.check_records()?;
        game.check_queue()?;
        game.check_messages()?;
        Ok(game)
    }

    /// Only what makes a record impossible to understand is damage. A value out of range is not.
    fn check_records(&self) -> Result<(), Diagnostic> {
        if self.turn() < 0 {
            return Err(damaged(
                "nextturn.hst",
                format!("the turn is {}", self.turn()),
            ));
        }
        let has_more_ships =
            self.count(Table::Ship) > 500 && self.count(Table::Ship) < self.config.ship_limit();
        if has_more_ships
            && !(self.file("ship.hst").len() - 2).is_multiple_of(Table::Ship.record_size())
        {
            return Err(damaged("ship.hst", "it is cut off in the middle of a ship"));
        }
        for table in [Table::Ship, Table::Planet, Table::Base] {
            for id in 1..=self.count(table) {
                self.check_record(table, id)?;
            }
        }
        Ok(())
    }

    fn check_record(&self, table: Table, id: i64) -> Result<(), Diagnostic> {
        // A record that is not in use may hold anything, and so may a ship that is never read.
        let marks_use = if table == Table::Planet {
            "id"
        } else {
            "owner"
        };
        let is_alien_ship = table == Table::Ship && self.number(table, id, "owner") == ALIENS;
        if self.number(table, id, marks_use) == 0 || is_alien_ship {
            return Ok(());
        }
        let check = |name: &str, allowed: RangeInclusive<i64>| {
            let value = self.number(table, id, name);
            if allowed.contains(&value) {
                return Ok(());
            }
            let cause = format!("{} {id} has {value} as its {name}", table.name());
            Err(damaged(table.file(), cause))
        };
        check("id", id..=id)?;
        check("owner", 0..=ALIENS)?;
        if table == Table::Ship {
            check("hull_type", 1..=105)?;
            check("engine_type", 1..=9)?;
            check("beam_type", 0..=10)?;
            check("torpedo_type", 0..=10)?;
        }
        Ok(())
    }

    pub fn file(&self, name: &str) -> &[u8] {
        self.files.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn file_mut(&mut self, name: &'static str) -> &mut Vec<u8> {
        self.files.entry(name).or_default()
    }

    pub fn files(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
        self.files
            .iter()
            .map(|(name, bytes)| (*name, bytes.as_slice()))
    }

    /// The files that differ from an earlier state of this game.
    pub fn changed_files<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = (&'static str, &'a [u8])> {
        self.files()
            .filter(|(name, bytes)| earlier.file(name) != *bytes)
    }

    /// False for PHost 3, and before the first turn has left its auxiliary data.
    pub fn is_version_4(&self) -> bool {
        self.file(AUXDATA).first() == Some(&4)
    }

    pub fn is_version_3(&self) -> bool {
        self.file(AUXDATA).first() == Some(&3)
    }

    pub fn turn(&self) -> i64 {
        word(self.file("nextturn.hst"), 18)
    }

    pub fn stamp(&self) -> String {
        Charset::Cp437.decode(self.file("nextturn.hst").get(..18).unwrap_or_default())
    }

    /// During a PHost 4 run, the stamp of the turn before; otherwise this turn's.
    pub fn previous_stamp(&self) -> String {
        Charset::Cp437.decode(self.file("lastturn.hst").get(..18).unwrap_or_default())
    }

    /// The parts of the files that tell one state of the game from another, whatever its stamp.
    pub fn core(&self) -> [&[u8]; 4] {
        let blocks = self
            .file(AUXDATA)
            .get(auxdata::HEADER..)
            .unwrap_or_default();
        [
            self.file("ship.hst"),
            self.file("pdata.hst"),
            self.file("bdata.hst"),
            blocks,
        ]
    }

    pub fn count(&self, table: Table) -> i64 {
        if table != Table::Ship {
            return table.least_count() as i64;
        }
        let in_file = (self.file(table.file()).len() - table.header()) / table.record_size();
        in_file.min(MOST_SHIPS) as i64
    }

    fn span(table: Table, id: i64) -> Range<usize> {
        if id < 1 {
            return 0..0;
        }
        let index = id.min(2 * MOST_SHIPS as i64) as usize - 1;
        let start = table.header() + table.record_size() * index;
        start..start + table.record_size()
    }

    /// Empty for an id that the file has no room for.
    pub fn record(&self, table: Table, id: i64) -> &[u8] {
        self.file(table.file())
            .get(Self::span(table, id))
            .unwrap_or_default()
    }

    pub fn record_mut(&mut self, table: Table, id: i64) -> &mut [u8] {
        self.file_mut(table.file())
            .get_mut(Self::span(table, id))
            .unwrap_or_default()
    }

    pub fn number(&self, table: Table, id: i64, name: &str) -> i64 {
        table.number(self.record(table, id), name)
    }

    /// A text of a record, as the players read it.
    pub fn text(&self, table: Table, record: &[u8], name: &str) -> String {
        let value = table
            .field(name)
            .map(|field| field.get(record, self.charset));
        value.map(|text| text.to_string()).unwrap_or_default()
    }

    pub fn hull_name(&self, hull: i64) -> String {
        self.text(Table::Hull, self.record(Table::Hull, hull), "name")
    }

    /// The ships that belong to no player. They hold their slots, and are otherwise left alone.
    pub fn alien_ships(&self) -> impl Iterator<Item = i64> {
        (1..=self.count(Table::Ship)).filter(|&id| self.number(Table::Ship, id, "owner") == ALIENS)
    }

    /// For a ship, whether it is a player's.
    pub fn exists(&self, table: Table, id: i64) -> bool {
        if !(1..=self.count(table)).contains(&id) {
            return false;
        }
        match table {
            Table::Ship => PLAYERS.contains(&self.number(table, id, "owner")),
            Table::Planet => self.number(table, id, "id") != 0 && self.is_on_the_map(id),
            // A base can outlast its planet's colony, but does not count then.
            Table::Base => {
                self.number(table, id, "owner") != 0
                    && self.exists(Table::Planet, id)
                    && self.number(Table::Planet, id, "owner") != 0
            }
            _ => true,
        }
    }

    fn is_on_the_map(&self, planet: i64) -> bool {
        let Some([xs, ys]) = self.config.wraparound() else {
            return true;
        };
        let [x, y] = self.position(planet);
        xs.contains(&x) && ys.contains(&y)
    }

    pub fn ids(&self, table: Table) -> impl Iterator<Item = i64> {
        (1..=self.count(table)).filter(move |&id| self.exists(table, id))
    }

    pub fn position(&self, planet: i64) -> [i64; 2] {
        let start = 6 * (planet.max(1) as usize - 1);
        let positions = self.file("xyplan.dat");
        [word(positions, start), word(positions, start + 2)]
    }

    pub fn planet_name(&self, planet: i64) -> String {
        self.name("planet.nm", 0, planet)
            .unwrap_or_else(|| "Planet".to_owned())
    }

    pub fn player_name(&self, player: i64) -> String {
        self.name("race.nm", 330, player)
            .unwrap_or_else(|| format!("Player {player}"))
    }

    pub(super) fn name(&self, file: &str, start: usize, id: i64) -> Option<String> {
        let bytes = self
            .file(file)
            .get(start..)?
            .chunks_exact(20)
            .nth(usize::try_from(id - 1).ok()?)?;
        Some(self.charset.decode(bytes)).filter(|name| !name.is_empty())
    }

    pub fn takes_part(&self, player: i64) -> bool {
        self.file("gen.hst").len() < 68 || word(self.file("gen.hst"), 44 + 2 * player as usize) != 0
    }

    /// The hull in one of a player's 20 slots, or 0.
    pub fn hull_in_slot(&self, player: i64, slot: i64) -> i64 {
        let row = if self.config.flag("MapTruehullByPlayerRace") {
            self.config.number("PlayerRace", player)
        } else {
            player
        };
        if !PLAYERS.contains(&row) || !(1..=20).contains(&slot) {
            return 0;
        }
        let index = (20 * (row - 1) + slot - 1) as usize;
        word(self.file("truehull.dat"), 2 * index)
    }

    /// The mass of a ship's record, with its weapons, fuel and cargo.
    pub fn total_mass(&self, ship: &[u8]) -> i64 {
        let number = |name| Table::Ship.number(ship, name);
        let mass = |table, kind| self.number(table, number(kind), "mass");
        let load = number("fuel") + CARGO.map(number).iter().sum::<i64>();
        mass(Table::Hull, "hull_type")
            + number("beams") * mass(Table::Beam, "beam_type")
            + number("launchers") * mass(Table::Torpedo, "torpedo_type")
            + load
    }

    /// All of a record's fields.
    pub fn values(
        &self,
        table: Table,
        record: &[u8],
    ) -> impl Iterator<Item = (&'static str, Value)> {
        let charset = self.charset;
        table
            .fields()
            .iter()
            .map(move |field| (field.name.as_str(), field.get(record, charset)))
    }

    /// A block of the auxiliary data; empty if it is absent.
    pub(super) fn block(&self, kind: usize) -> &[u8] {
        &self.file(AUXDATA)[self.block_span(kind)]
    }

    pub(super) fn block_mut(&mut self, kind: usize) -> &mut [u8] {
        let span = self.block_span(kind);
        &mut self.file_mut(AUXDATA)[span]
    }

    pub(super) fn grow_block(&mut self, kind: usize, size: usize) {
        auxdata::grow(self.file_mut(AUXDATA), kind, size);
        self.blocks = auxdata::blocks(self.file(AUXDATA)).unwrap_or_default();
    }

    fn block_span(&self, kind: usize) -> Range<usize> {
        self.blocks
            .iter()
            .find(|(other, _)| *other == kind)
            .map_or(0..0, |(_, span)| span.clone())
    }
}

fn missing(name: &str, location: Location) -> Diagnostic {
    let finding = Diagnostic::error("game.missing", format!("the game has no `{name}`"));
    match location {
        Location::Game => {
            finding.hint("give the directory of a PHost game in which a turn has been hosted")
        }
        Location::GameOrRoot => {
            finding.hint("if it is in PHost's root directory, give that as the second argument")
        }
    }
}
