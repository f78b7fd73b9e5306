//! All of a world that rules can see or change.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::cache::{Cache, Dependency, Field};
use crate::diagnostic::Result;
use crate::dice::Dice;
use crate::engine::script::Meter;
use crate::engine::state::patch::Earlier;
use crate::engine::state::{
    Build, DirectEffect, EarlierBuild, EarlierFight, Fight, Play, Record, Store, Table, Timer,
    TimerId,
};
use crate::limits::Limits;
use crate::value::{Value, Values};

/// What a host has given a plugin for one world. Only the plugin knows its type.
pub type PluginData = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub struct WorldState {
    pub(super) seed: u64,
    pub(super) store: Store,
    pub(super) play: Play,
    pub(super) cache: Cache,
    /// The budget of the running request.
    pub(super) meter: Meter,
    /// What all requests before it have spent.
    earlier_operations: u64,
    /// The opposites of all changes, oldest first.
    pub(super) undo: Vec<Undo>,
    /// In the order of the rulebook's plugins.
    pub(super) plugin_data: Vec<PluginData>,
    /// By the plugin's name, so that a world keeps the state of a plugin that is not loaded.
    pub(super) plugin_states: BTreeMap<String, Values>,
    /// By notation. Reading one takes longer than all the rest of a roll.
    known_dice: HashMap<Box<str>, Arc<Dice>>,
}

const MOST_KNOWN_DICE: usize = 256;

/// The opposite of one change.
#[derive(Clone)]
pub enum Undo {
    Set {
        field: Field,
        old: Earlier,
        was_first_write: bool,
    },
    ListAdd(Field),
    ListRemove {
        field: Field,
        position: usize,
        entry: Value,
    },
    EffectAdd(Field),
    EffectRemove {
        element: usize,
        old: Vec<DirectEffect>,
    },
    Create(usize),
    Delete(usize),
    /// The record as it was before its inputs were changed.
    Edit(Box<Record>),
    Build {
        element: usize,
        old: Arc<Build>,
    },
    /// The same in less room, for a change that is kept.
    BuildParts {
        element: usize,
        old: Box<EarlierBuild>,
    },
    PluginState {
        plugin: Box<str>,
        key: Box<str>,
        old: Box<Earlier>,
    },
    /// The effect that was at a position.
    EffectExpire {
        element: usize,
        position: usize,
        old: Box<DirectEffect>,
    },
    Pin {
        element: usize,
        key: Box<str>,
        old: Option<Box<Value>>,
    },
    Timer {
        id: TimerId,
        old: Option<Box<Timer>>,
    },
    Time(i64),
    /// The whole fight before it began or ended.
    Fight(Option<Box<Fight>>),
    FightPart(Box<EarlierFight>),
}

impl WorldState {
    pub fn new(
        content: Arc<Table>,
        seed: u64,
        plugin_data: Vec<PluginData>,
        limits: &Limits,
    ) -> Self {
        let store = Store::new(content);
        Self {
            seed,
            cache: Cache::new(store.content_len()),
            store,
            play: Play::default(),
            meter: Meter::new(&Limits {
                // The library reads no clock until a rule runs.
                time: None,
                ..limits.clone()
            }),
            earlier_operations: 0,
            undo: Vec::new(),
            plugin_data,
            plugin_states: BTreeMap::new(),
            known_dice: HashMap::default(),
        }
    }

    /// A copy that cannot go back to before now, and so costs nothing for a long journal.
    pub fn without_past(&self) -> Self {
        Self {
            seed: self.seed,
            store: self.store.clone(),
            play: self.play.clone(),
            cache: self.cache.clone(),
            meter: self.meter.clone(),
            earlier_operations: 0,
            undo: Vec::new(),
            plugin_data: self.plugin_data.clone(),
            plugin_states: self.plugin_states.clone(),
            known_dice: self.known_dice.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn begin_request(&mut self, limits: &Limits) {
        self.cache.abandon_evaluations();
        self.earlier_operations = self.operations();
        self.meter = Meter::new(limits);
    }

    /// The operations that all requests so far have spent.
    #[inline(always)]
    pub fn operations(&self) -> u64 {
        self.earlier_operations.saturating_add(self.meter.spent())
    }

    pub(super) fn dice(&mut self, notation: &str) -> Result<Arc<Dice>> {
        if let Some(known) = self.known_dice.get(notation) {
            return Ok(known.clone());
        }
        let dice = Arc::new(Dice::parse(notation)?);
        if self.known_dice.len() >= MOST_KNOWN_DICE {
            self.known_dice.clear();
        }
        self.known_dice.insert(notation.into(), dice.clone());
        Ok(dice)
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    #[inline(always)]
    pub fn store(&self) -> &Store {
        &self.store
    }

    #[inline(always)]
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn play(&self) -> &Play {
        &self.play
    }

    /// Lets the ids of so many deleted elements of each framework count as used.
    pub fn set_forgotten(&mut self, counts: BTreeMap<String, usize>) {
        self.store.forgotten = counts;
    }

    /// Turns the elements made so far into the presets of all later worlds.
    pub fn into_content(self) -> Arc<Table> {
        self.store.into_content()
    }

    pub fn plugin_data(&self) -> &[PluginData] {
        &self.plugin_data
    }

    /// Drops every derived value that has read the data, since the caller is about to change it.
    pub fn plugin_data_mut(&mut self, plugin: usize) -> &mut PluginData {
        self.cache.invalidate(Dependency::PluginData(plugin));
        &mut self.plugin_data[plugin]
    }

    pub fn plugin_states(&self) -> &BTreeMap<String, Values> {
        &self.plugin_states
    }

    pub fn plugin_state(&self, plugin: &str) -> Option<&Values> {
        self.plugin_states.get(plugin)
    }
}
