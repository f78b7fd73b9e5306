//! What the primitives and the guard know of the turn that is being played.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::positions::Positions;
use crate::plugin;
use crate::qvs::phost::{Game, Stage, Table};
use crate::qvs::report::{ClientRecord, Event, HostCommand};
use crate::qvs::settings::{SHARING, Settings};
use crate::qvs::storage::state::hash;
use crate::{Diagnostic, Project, Result, Value};

pub type Transaction<'t, 'w> = plugin::Transaction<'t, 'w, Data>;
pub type Reader<'r, 'w> = plugin::Reader<'r, 'w, Data>;

/// The plugin. Outside a turn, its primitives are errors and its guard lets everything pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Qvs;

/// The plugin's data for a world: the turn, if one is being played.
#[derive(Clone, Default)]
pub struct Data(pub(crate) Option<Arc<Context>>);

pub struct Context {
    pub project: Project,
    /// As it was before the turn.
    pub game: Game,
    pub settings: Settings,
    /// `None` in the main run.
    pub stage: Option<Stage>,
    /// The tables in space that have elements in this run.
    pub space: Vec<Table>,
    pub positions: Positions,
    /// The slots that no ship may take, even if no player's ship is in them.
    pub reserved_slots: Vec<i64>,
    /// By mission: whether its intercept and its tow parameter are ships.
    pub references: BTreeMap<i64, [bool; 2]>,
    /// By position: the planet's id.
    pub planets: HashMap<[i64; 2], i64>,
    /// Dice follow from the files, so a repeated turn rolls the same and no player can foresee it.
    pub seed: u64,
    outcomes: Sender<Outcome>,
}

/// What a primitive has done that the turn's report must tell.
pub enum Outcome {
    Told(Event),
    Reported(ClientRecord),
    Commanded(HostCommand),
    SwappedOut(i64),
    Removed(i64),
    SwappedIn(i64),
    /// An entry's place in the queue, and its base.
    Granted(usize, i64),
}

impl Data {
    pub(crate) fn context(&self) -> Result<&Context> {
        let message = "this needs a PHost game, as in `qvs run` or a QVS scenario";
        let context = self.0.as_deref();
        context.ok_or_else(|| Diagnostic::error("qvs.no-game", message).into())
    }
}

impl Context {
    pub fn new(
        project: &Project,
        game: &Game,
        settings: &Settings,
        stage: Option<Stage>,
        space: Vec<Table>,
        references: BTreeMap<i64, [bool; 2]>,
        outcomes: Sender<Outcome>,
    ) -> Self {
        let mut planets = HashMap::new();
        for id in game.ids(Table::Planet) {
            // Of two planets in one place, the lower id counts.
            planets.entry(game.position(id)).or_insert(id);
        }
        let mut reserved_slots: Vec<i64> = game.alien_ships().collect();
        if !settings.is_on(SHARING) {
            // The queue stays as it is, so a clone order would copy any ship that took its source's slot.
            let queue = game.queue();
            reserved_slots.extend(queue.iter().filter_map(|entry| game.noted_source(entry)));
        }
        // Two runs on the same files must not roll the same.
        let stage_name = stage.map(|stage| stage.name().as_bytes());
        let files = hash(game.core().into_iter().chain(stage_name));
        Self {
            stage,
            space,
            positions: Positions::default(),
            reserved_slots,
            project: project.clone(),
            game: game.clone(),
            settings: settings.clone(),
            references,
            planets,
            seed: u64::from_str_radix(&files[..16], 16).unwrap_or_default(),
            outcomes,
        }
    }

    /// Whether this run shares out the slots, and so decides what is built.
    pub fn shares_slots(&self) -> bool {
        self.stage.is_none() && self.settings.is_on(SHARING)
    }

    /// Whether a mission's intercept and its tow parameter are ships, for QVS or for PHost.
    pub fn references_of(&self, mission: i64) -> [bool; 2] {
        let own = self.references.get(&mission).copied().unwrap_or_default();
        let phosts = self.game.config.references_of(mission);
        [own[0] || phosts[0], own[1] || phosts[1]]
    }

    pub fn language(&self, player: i64) -> &str {
        let languages = self.settings.get("language").ok().and_then(Value::as_list);
        let language = languages.and_then(|languages| languages.get((player - 1) as usize));
        language.and_then(Value::as_text).unwrap_or("en")
    }

    /// A message in a language, or else in English.
    pub fn render(
        &self,
        transaction: &mut Transaction<'_, '_>,
        language: &str,
        name: &str,
        values: &BTreeMap<String, Value>,
    ) -> Result<String> {
        let mut path = message_path(language, name);
        if self.project.sources().get(&path).is_none() {
            path = message_path("en", name);
        }
        transaction.render(&path, values)
    }

    /// An event for a player, from the message with this name.
    pub fn message(
        &self,
        transaction: &mut Transaction<'_, '_>,
        player: i64,
        name: &str,
        values: &BTreeMap<String, Value>,
    ) -> Result<Event> {
        let mut event = Event::told(player, name, self.render(transaction, "en", name, values)?);
        let language = self.language(player);
        if language != "en" {
            event.in_players_language = self.render(transaction, language, name, values)?;
        }
        Ok(event)
    }

    /// Tells the turn of an outcome, once the transaction is committed.
    pub fn report(&self, transaction: &mut Transaction<'_, '_>, outcome: Outcome) {
        let outcomes = self.outcomes.clone();
        transaction.after_commit(move || {
            // Nobody listens only if the turn is over.
            _ = outcomes.send(outcome);
        });
    }
}

pub fn message_path(language: &str, name: &str) -> String {
    format!("rules/qvs/messages/{language}/{name}.text")
}

/// A project that has a framework of its own with such an id keeps it, and does not get that table.
pub fn space_tables(project: &Project) -> Vec<Table> {
    let is_ours = |table: &Table| project.sources().get(&framework_path(*table)).is_some();
    Table::IN_SPACE.into_iter().filter(is_ours).collect()
}

pub fn framework_path(table: Table) -> String {
    format!("frameworks/qvs/{}.json", table.name())
}
