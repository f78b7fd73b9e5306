//! One framework file.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use serde::Deserialize;

use super::action::{Action, Choice, function_name};
use super::effect::EffectInputs;
use super::frame::{Frame, check_frames};
use super::input::{Input, InputType};
use super::list::List;
use super::modifier::{Modifier, check_modifiers};
use super::pool::{Pool, check_pools};
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::Spot;
use crate::value::Values;

/// A project's frameworks by id.
pub type Frameworks = IndexMap<String, Framework>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Framework {
    pub id: String,
    pub name: String,
    pub element_type: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    version: Option<u64>,
    pub constructor: Option<String>,
    pub inputs: IndexMap<String, Input>,
    #[serde(default)]
    pub pools: IndexMap<String, Pool>,
    #[serde(default)]
    pub modifiers: IndexMap<String, Modifier>,
    #[serde(default)]
    pub lists: IndexMap<String, List>,
    #[serde(default)]
    pub effects: Vec<EffectInputs>,
    #[serde(default)]
    pub actions: IndexMap<String, Action>,
    #[serde(default)]
    pub frames: Vec<Frame>,
    #[serde(default)]
    pub content: Vec<Preset>,
    #[serde(skip)]
    pub spot: Spot,
    /// The names of its inputs, pools, lists, modifiers and actions whose declarations have errors.
    #[serde(skip)]
    pub broken: BTreeSet<String>,
    /// Whether a whole section could not be read, so that an unknown name may be in it.
    #[serde(skip)]
    pub lacks_names: bool,
}

/// An element that comes with the framework.
#[derive(Deserialize)]
pub struct Preset {
    pub id: String,
    pub name: Option<String>,
    #[serde(default)]
    pub parameters: Values,
}

impl Framework {
    pub fn version(&self) -> u64 {
        self.version.unwrap_or(1)
    }

    pub fn pool(&self, id: &str) -> Result<(usize, &Pool), Diagnostic> {
        self.part(&self.pools, "reference.pool", id)
    }

    pub fn modifier(&self, id: &str) -> Result<(usize, &Modifier), Diagnostic> {
        self.part(&self.modifiers, "reference.modifier", id)
    }

    pub fn list(&self, id: &str) -> Result<&List, Diagnostic> {
        self.part(&self.lists, "reference.list", id).map(|(_, list)| list)
    }

    pub fn action(&self, id: &str) -> Result<&Action, Diagnostic> {
        self.part(&self.actions, "reference.action", id).map(|(_, action)| action)
    }

    /// The action that a function carries out, and its id.
    pub fn action_of(&self, function: &str) -> Option<(&String, &Action)> {
        self.actions
            .get_key_value(function)
            .or_else(|| self.actions.iter().find(|(id, _)| function_name(id) == function))
    }

    fn part<'a, T>(&self, parts: &'a IndexMap<String, T>, code: &str, id: &str) -> Result<(usize, &'a T), Diagnostic> {
        parts.get_full(id).map(|(index, _, part)| (index, part)).ok_or_else(|| {
            let noun = code.trim_start_matches("reference.");
            Diagnostic::error(code, format!("`{}` has no {noun} `{id}`", self.id)).suggest(id, parts.keys())
        })
    }

    /// The finding for an id that is neither a preset's nor one that the engine gives out.
    pub fn check_preset(&self, id: &str) -> Option<Diagnostic> {
        let number = id.strip_prefix(self.id.as_str()).and_then(|rest| rest.strip_prefix('-'));
        if number.is_some_and(|number| number.parse::<u64>().is_ok())
            || self.content.iter().any(|preset| preset.id == id)
        {
            return None;
        }
        let finding = Diagnostic::error("reference.element", format!("there is no {} `{id}`", self.id));
        Some(finding.suggest(id, self.content.iter().map(|preset| &preset.id)))
    }

    /// The id of the framework whose elements a choice offers.
    pub fn offered_by<'a>(&'a self, choice: &'a Choice) -> Option<&'a str> {
        choice.of.as_deref().or_else(|| Some(&self.lists.get(choice.from.as_ref()?)?.of))
    }

    /// Works out what the file leaves out, and checks all that needs no other file.
    pub(super) fn settle(&mut self, findings: &mut Findings) {
        self.imply_types();
        let spot = &self.spot;
        check_id(&self.id, &spot.key("id"), findings);
        if self.version() == 0 {
            findings.push(spot.key("version").error("framework.version", "versions count from 1"));
        }
        for (key, input) in &mut self.inputs {
            input.settle(key, spot.key("inputs").key(key), findings);
        }
        for (id, action) in &mut self.actions {
            action.settle(&spot.key("actions").key(id), findings);
        }
        for (id, pool) in &mut self.pools {
            pool.spot = spot.key("pools").key(id);
        }
        check_pools(&self.pools, &self.inputs, findings);
        check_modifiers(&self.modifiers, &spot.key("modifiers"), findings);
        check_frames(&self.frames, &spot.key("frames"), findings);
        self.check_field_names(findings);
        self.check_preset_ids(findings);
    }

    fn imply_types(&mut self) {
        let pooled = self.pools.values().flat_map(|pool| &pool.inputs);
        let amounts = self.effects.iter().map(|effect| &effect.amount);
        for key in pooled.chain(amounts) {
            if let Some(input) = self.inputs.get_mut(key) {
                input.declared_type.get_or_insert(InputType::Integer);
            }
        }
    }

    fn check_field_names(&self, findings: &mut Findings) {
        let inputs = self.inputs.keys().map(|key| ("inputs", key));
        let modifiers = self.modifiers.keys().map(|key| ("modifiers", key));
        let lists = self.lists.keys().map(|key| ("lists", key));
        let mut sections = HashMap::new();
        for (section, key) in inputs.chain(modifiers).chain(lists) {
            if let Some(earlier) = sections.insert(key, section) {
                let spot = self.spot.key(section).key(key);
                findings
                    .push(spot.error("field.repeated", format!("`{key}` is already the name of one of the {earlier}")));
            }
        }
    }

    fn check_preset_ids(&self, findings: &mut Findings) {
        let id_spot = |index| self.spot.key("content").index(index).key("id");
        let mut seen = HashMap::new();
        for (index, preset) in self.content.iter().enumerate() {
            check_id(&preset.id, &id_spot(index), findings);
            if let Some(earlier) = seen.insert(&preset.id, index) {
                let finding = id_spot(index).error("id.repeated", format!("two presets have the id `{}`", preset.id));
                findings.push(finding.see("the other one", id_spot(earlier).place()));
            }
        }
    }
}

/// A saved world names an element as `framework/id`.
fn check_id(id: &str, spot: &Spot, findings: &mut Findings) {
    if id.is_empty() || id.contains('/') {
        findings.push(spot.error("id.invalid", "an id is not empty and has no `/`"));
    }
}
