//! What QVS keeps from turn to turn. Every later release must be able to read these formats.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::diagnostic::{Diagnostic, Result};
use crate::json;
use crate::limits::Limits;
use crate::qvs::phost::{Game, PLAYERS, ShipImage, Table};
use crate::value::{Value, Values};

pub const FOLDER: &str = "qvs-state";
/// The format of `vslots`, of a pending plan, and of a run that uses no key of a later one.
pub const FORMAT: u64 = 1;
/// It added a run's `stage`, `changed` and `appended`.
pub const RUN_FORMAT: u64 = 2;
pub const DEFAULT_PRIORITY: i64 = -1;

/// One run of one turn: what it found, what it did, and the state after it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub format: u64,
    pub turn: i64,
    pub stamp: String,
    pub previous_stamp: String,
    /// The name of the stage; `None` for the main run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    /// The number of the run whose state this one started from.
    pub parent: Option<u64>,
    /// Hashes of the game before and after.
    pub before: String,
    pub after: String,
    /// The same by file, where no swap shows that the run has happened, or it changed objects in space.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub changed: BTreeMap<String, [String; 2]>,
    pub messages: Messages,
    /// By file: the records for clients, and the commands for PHost.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub appended: BTreeMap<String, Appended>,
    /// Ships that it took out of the game, and those that it put back.
    pub departures: Vec<Mark>,
    pub arrivals: Vec<Mark>,
    /// By player: the lists that it used up, which a repeated turn needs again.
    pub orders: BTreeMap<String, Vec<String>>,
    pub state: State,
}

impl Snapshot {
    /// The oldest format that has all its keys.
    pub fn least_format(&self) -> u64 {
        let is_plain = self.stage.is_none() && self.changed.is_empty() && self.appended.is_empty();
        if is_plain { FORMAT } else { RUN_FORMAT }
    }

    pub fn has_changed_the_game(&self) -> bool {
        self.before != self.after || !self.changed.is_empty()
    }
}

/// What a run appended to one file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Appended {
    /// The bytes before it.
    pub from: usize,
    pub bytes: usize,
    pub hash: String,
}

/// The messages that a run appended.
#[derive(Clone, Serialize, Deserialize)]
pub struct Messages {
    /// The count and the bytes of those before.
    pub from: [usize; 2],
    pub bytes: usize,
    pub hash: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub stored: Vec<StoredShip>,
    /// Only ships in play that have something noted.
    pub ships: Vec<NotedShip>,
    /// What scripts keep on the game, players and planets, by `framework/id`.
    pub kept: BTreeMap<String, Values>,
    /// By mission: whether its intercept and its tow parameter are ships. It outlasts a broken script.
    pub references: BTreeMap<String, [bool; 2]>,
}

/// What belongs to a ship, but is not in the game's files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub priority: i64,
    pub recycle: bool,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub kept: Values,
}

impl Default for Note {
    fn default() -> Self {
        Self {
            priority: DEFAULT_PRIORITY,
            recycle: false,
            kept: Values::new(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NotedShip {
    pub ship: Mark,
    pub note: Note,
}

/// Enough of a ship to know it again. PHost gives ships nothing but an id, and reuses that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub id: i64,
    pub owner: i64,
    pub hull: i64,
    /// The types of its engines, beams and launchers.
    pub parts: [i64; 3],
    pub name: String,
    pub code: String,
    pub position: [i64; 2],
    pub experience: u32,
}

impl Mark {
    pub fn of(game: &Game, id: i64) -> Self {
        Self::of_record(id, game.record(Table::Ship, id), game.experience(id))
    }

    fn of_record(id: i64, record: &[u8], experience: u32) -> Self {
        let number = |name| Table::Ship.number(record, name);
        let text = |name| Table::Ship.text(record, name);
        Self {
            id,
            owner: number("owner"),
            hull: number("hull_type"),
            parts: ["engine_type", "beam_type", "torpedo_type"].map(number),
            name: text("name"),
            code: text("friendly_code"),
            position: ["x", "y"].map(number),
            experience,
        }
    }

    fn successor(&self, game: &Game) -> Option<Self> {
        let now = game
            .exists(Table::Ship, self.id)
            .then(|| Self::of(game, self.id))?;
        (now.owner == self.owner && now.hull == self.hull).then_some(now)
    }

    /// Whether its slot holds what this ship can have become. Refits and experience only go up, and
    /// a new ship is named after its hull.
    pub fn may_be_in(&self, game: &Game) -> bool {
        self.successor(game).is_some_and(|now| {
            let hull_name = Table::Hull.text(game.record(Table::Hull, now.hull), "name");
            let is_newly_named =
                now.name != self.name && format!("{hull_name:.20}").trim_end() == now.name;
            now.experience >= self.experience
                && now
                    .parts
                    .iter()
                    .zip(self.parts)
                    .all(|(new, old)| *new >= old)
                && !is_newly_named
        })
    }

    /// Whether its slot holds this very ship, and not just one built to the same design.
    pub fn is_surely_in(&self, game: &Game) -> bool {
        self.successor(game).is_some_and(|now| {
            now.parts == self.parts
                && now.name == self.name
                && (now.code == self.code || now.position == self.position)
        })
    }
}

/// A ship that is swapped out.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredShip {
    /// For readers; `record` is what counts.
    #[serde(rename = "ship")]
    summary: Mark,
    pub since_turn: i64,
    pub note: Note,
    /// Its 107 bytes of `ship.hst`, and its 8 of ship functions, in hexadecimal.
    record: String,
    functions: String,
    level_functions: Vec<[u32; 3]>,
    forbids_remote_control: bool,
}

impl StoredShip {
    pub fn new(image: ShipImage, note: Note, since_turn: i64) -> Self {
        Self {
            summary: Mark::of_record(
                Table::Ship.number(&image.record, "id"),
                &image.record,
                image.experience,
            ),
            since_turn,
            note,
            record: hex(&image.record),
            functions: hex(&image.functions.to_le_bytes()),
            level_functions: image.level_functions,
            forbids_remote_control: image.forbids_remote_control,
        }
    }

    /// The opposite of `Value::from`; `None` for nothing.
    pub fn from_value(value: &Value) -> Option<Self> {
        serde_json::from_str(value.as_text()?).ok()
    }

    pub fn with_note(&self, note: Note) -> Self {
        Self {
            note,
            ..self.clone()
        }
    }

    /// As it was when it left.
    pub fn mark(&self) -> &Mark {
        &self.summary
    }

    /// Fails if a file was edited into something that no game can hold.
    pub fn image(&self) -> Result<ShipImage, Diagnostic> {
        let read = || {
            let record =
                unhex(&self.record).filter(|record| record.len() == Table::Ship.record_size())?;
            let mark = Mark::of_record(
                Table::Ship.number(&record, "id"),
                &record,
                self.summary.experience,
            );
            let has_parts = (1..=9).contains(&mark.parts[0])
                && mark.parts.iter().all(|part| (0..=10).contains(part));
            let is_sound = mark == self.summary
                && (1..=999).contains(&mark.id)
                && PLAYERS.contains(&mark.owner)
                && (1..=105).contains(&mark.hull);
            Some(ShipImage {
                record: Some(record).filter(|_| is_sound && has_parts)?,
                experience: mark.experience,
                functions: u64::from_le_bytes(unhex(&self.functions)?.try_into().ok()?),
                level_functions: self.level_functions.clone(),
                forbids_remote_control: self.forbids_remote_control,
            })
        };
        read().ok_or_else(|| {
            Diagnostic::error(
                "save.damaged",
                format!(
                    "the record of the stored ship {} is damaged",
                    self.summary.id
                ),
            )
        })
    }
}

/// During a turn it is a text in the plugin's state, so that it is rolled back with a script.
impl From<&StoredShip> for Value {
    fn from(ship: &StoredShip) -> Self {
        serde_json::to_string(ship).unwrap_or_default().into()
    }
}

/// `vslots.NN`: one player's stored ships, without what scripts keep on them.
#[derive(Serialize, Deserialize)]
pub struct Slots {
    pub format: u64,
    pub player: i64,
    pub turn: i64,
    pub ships: Vec<StoredShip>,
}

pub fn read<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    json::read_saved(name, bytes, FORMAT, &Limits::default())
}

pub fn read_run(name: &str, bytes: &[u8]) -> Result<Snapshot> {
    json::read_saved(name, bytes, RUN_FORMAT, &Limits::default())
}

pub fn write(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string(value)
        .unwrap_or_default()
        .replace(r#"{"ship":{"#, "\n{\"ship\":{")
        + "\n")
        .into_bytes()
}

pub fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let hasher = parts.into_iter().fold(Sha256::new(), |hasher, part| {
        hasher
            .chain_update((part.len() as u64).to_le_bytes())
            .chain_update(part)
    });
    hex(&hasher.finalize()[..16])
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        _ = write!(text, "{byte:02x}");
        text
    })
}

fn unhex(text: &str) -> Option<Vec<u8>> {
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok())
        .collect()
}
