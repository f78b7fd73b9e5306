//! What the primitives share during one turn.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::report::{Event, EventKind};
use super::settings::Settings;
use super::state::{StoredShip, hash};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::Machine;
use crate::qvs::phost::{Game, Table};
use crate::value::Values;

pub struct Session {
    /// As it was before the turn.
    pub game: Game,
    pub settings: Settings,
    /// By mission: whether its intercept and its tow parameter are ships.
    pub references: BTreeMap<i64, [bool; 2]>,
    pub planets: HashMap<[i64; 2], i64>,
    /// Dice follow from the files, so a repeated turn rolls the same and no player can foresee it.
    pub seed: u64,
    changing: Mutex<Changing>,
}

#[derive(Default)]
pub struct Changing {
    /// By element: a stored ship, or a ship that has come back. A transaction that is rolled back
    /// leaves entries that nothing reads.
    pub images: HashMap<usize, StoredShip>,
    /// Those of the running transaction.
    pub deeds: Vec<Deed>,
    /// The ship and the mission whose script is running.
    pub acting: Option<(i64, i64)>,
}

/// What a primitive has done beside its writes.
pub enum Deed {
    Told(Event),
    SwappedOut(i64),
    Removed(i64),
    SwappedIn(i64),
    /// An entry's place in the queue.
    Granted(usize),
}

impl Session {
    pub fn new(game: &Game, settings: &Settings, references: BTreeMap<i64, [bool; 2]>) -> Self {
        // Of two planets in one place, the lower id counts.
        let ids: Vec<i64> = game.ids(Table::Planet).collect();
        let planets = ids
            .into_iter()
            .rev()
            .map(|id| (game.position(id), id))
            .collect();
        let seed = u64::from_str_radix(&hash(game.core())[..16], 16).unwrap_or_default();
        Self {
            seed,
            game: game.clone(),
            settings: settings.clone(),
            references,
            planets,
            changing: Mutex::default(),
        }
    }

    pub fn of<'a>(machine: &Machine<'a>) -> Result<&'a Self, Diagnostic> {
        let session = machine
            .extension
            .and_then(|extension| (extension as &dyn Any).downcast_ref());
        session.ok_or_else(|| {
            Diagnostic::error(
                "qvs.no-game",
                "this needs a PHost game, as in `qvs run` or a QVS scenario",
            )
        })
    }

    pub fn changing(&self) -> MutexGuard<'_, Changing> {
        self.changing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn references_of(&self, mission: i64) -> [bool; 2] {
        let (own, phosts) = (
            self.references.get(&mission).copied().unwrap_or_default(),
            self.game.config.references_of(mission),
        );
        [own[0] || phosts[0], own[1] || phosts[1]]
    }

    pub fn language(&self, player: i64) -> &str {
        let languages = self
            .settings
            .get("language")
            .map_or(&[][..], |languages| languages.items());
        languages
            .get((player - 1) as usize)
            .and_then(|language| language.as_text())
            .unwrap_or("en")
    }

    /// A message in a language, or else in English.
    pub fn render(
        machine: &mut Machine<'_>,
        language: &str,
        name: &str,
        values: &Values,
    ) -> Result<String> {
        let [wanted, english] = [language, "en"].map(|language| message_path(language, name));
        machine.render(
            if machine.rules.templates.contains_key(&wanted) {
                &wanted
            } else {
                &english
            },
            None,
            values,
        )
    }

    /// An event for a player, from the message with this name.
    pub fn message(
        &self,
        machine: &mut Machine<'_>,
        player: i64,
        name: &str,
        values: &Values,
    ) -> Result<Event> {
        let text = Self::render(machine, "en", name, values)?;
        let translated = (self.language(player) != "en")
            .then(|| Self::render(machine, self.language(player), name, values));
        let event = self.line(player, name, text);
        Ok(Event {
            in_players_language: translated
                .transpose()?
                .unwrap_or_else(|| event.text.clone()),
            ..event
        })
    }

    /// An event for a player, with a text that is the same in every language.
    pub fn line(&self, player: i64, code: &str, text: String) -> Event {
        let (ship, mission) = self.changing().acting.unzip();
        Event {
            player,
            ship,
            mission,
            kind: EventKind::Told,
            code: code.to_owned(),
            in_players_language: text.clone(),
            text,
        }
    }

    pub fn record(&self, deed: Deed) {
        self.changing().deeds.push(deed);
    }
}

pub fn message_path(language: &str, name: &str) -> String {
    format!("rules/qvs/messages/{language}/{name}.text")
}
