//! One framework file.

use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::mem::take;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use super::action::{Action, Choice, function_name};
use super::bundle::{Bundle, ContentChoice, Grants};
use super::catalogue::CatalogueDeclaration;
use super::combat::Combat;
use super::effect::{Effect, settle_effects};
use super::effect_inputs::EffectInputs;
use super::family::{Family, KeySets};
use super::frame::{Frame, check_frames};
use super::input::{Accepted, Input, InputType};
use super::levels::{LEVELS, Levels};
use super::list::{List, OWNER, RowList};
use super::migration::{Migration, settle_migrations};
use super::modifier::{Modifier, check_modifiers};
use super::pool::{Pool, check_pools};
use super::preset::Preset;
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;
use crate::value::NameMap;

/// A project's frameworks by id.
pub type Frameworks = NameMap<Framework>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Framework {
    /// Unique in the project, and without `/`.
    pub id: String,
    pub name: String,
    /// A free label, such as `character` or `item`.
    pub element_type: String,
    pub description: Option<String>,
    /// Starts at 1. Raise it with each migration.
    version: Option<u64>,
    /// By the version that each leads to.
    #[serde(default)]
    pub migrations: IndexMap<String, Migration>,
    /// The script with `create`, the ledger functions and the actions.
    pub constructor: Option<String>,
    /// More scripts with ledger functions and actions.
    #[serde(default)]
    scripts: Vec<String>,
    /// What a player gives when an element is created.
    pub inputs: IndexMap<String, Input>,
    /// Groups of integer inputs that share points or dice.
    #[serde(default)]
    pub pools: IndexMap<String, Pool>,
    /// Numbers that come from what an element holds.
    #[serde(default)]
    pub modifiers: IndexMap<String, Modifier>,
    /// Other elements that an element can hold.
    #[serde(default)]
    pub lists: NameMap<List>,
    /// Lists of rows that an element owns, such as an inventory.
    #[serde(default)]
    rows: IndexMap<String, RowList>,
    /// Tables that never change, by an id that is unique in the project.
    #[serde(default)]
    pub(super) catalogues: IndexMap<String, CatalogueDeclaration>,
    /// By the name of their function.
    #[serde(default)]
    pub families: IndexMap<String, Family>,
    /// What its elements contribute to modifiers.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// By framework, the presets that each of its elements holds.
    #[serde(default)]
    grants: Grants,
    /// The slots that each of its elements has from the start.
    #[serde(default)]
    choices: IndexMap<String, ContentChoice>,
    pub levels: Option<Levels>,
    /// The fields and actions that a tracker can use.
    pub combat: Option<Combat>,
    /// Functions that must give `true` for every element at all times. Scenarios and `explore` check them.
    #[serde(default)]
    pub invariants: Vec<String>,
    /// By id. Each needs a function of that name.
    #[serde(default)]
    pub actions: IndexMap<String, Action>,
    /// The layouts of its sheet.
    #[serde(default)]
    pub frames: Vec<Frame>,
    /// Its presets.
    #[serde(default)]
    pub content: Vec<Preset>,
    /// What each of its elements is granted and may choose, and the effects on its own modifiers.
    #[serde(skip)]
    pub bundle: Arc<Bundle>,
    #[serde(skip)]
    pub effect_inputs: Vec<EffectInputs>,
    /// For the framework of a row list's rows: the owner's framework, and the list's key.
    #[serde(skip)]
    pub row_of: Option<(String, String)>,
    /// The positions of the frameworks whose elements can come to hold one of its own.
    #[serde(skip)]
    pub holders: Vec<usize>,
    #[serde(skip)]
    preset_positions: foldhash::HashMap<String, usize>,
    #[serde(skip)]
    pub location: JsonLocation,
    /// The names of its inputs, pools, lists, modifiers and actions whose declarations have errors.
    #[serde(skip)]
    pub broken: BTreeSet<String>,
    /// Whether a whole section could not be read, so that an unknown name may be in it.
    #[serde(skip)]
    pub lacks_names: bool,
}

impl Framework {
    pub fn version(&self) -> u64 {
        self.version.unwrap_or(1)
    }

    /// The paths of its scripts as written, and where.
    pub fn scripts(&self) -> impl Iterator<Item = (&String, JsonLocation)> {
        let more = self
            .scripts
            .iter()
            .enumerate()
            .map(|(index, path)| (path, self.location.key("scripts").index(index)));
        self.constructor
            .iter()
            .map(|path| (path, self.location.key("constructor")))
            .chain(more)
    }

    pub fn pool(&self, id: &str) -> Result<(usize, &Pool), Diagnostic> {
        self.part(&self.pools, "reference.pool", id)
    }

    pub fn modifier(&self, id: &str) -> Result<(usize, &Modifier), Diagnostic> {
        self.part(&self.modifiers, "reference.modifier", id)
    }

    pub fn list(&self, id: &str) -> Result<&List, Diagnostic> {
        self.part(&self.lists, "reference.list", id)
            .map(|(_, list)| list)
    }

    pub fn action(&self, id: &str) -> Result<&Action, Diagnostic> {
        self.part(&self.actions, "reference.action", id)
            .map(|(_, action)| action)
    }

    pub fn row_list(&self, key: &str) -> Result<&List, Diagnostic> {
        self.lists
            .get(key)
            .filter(|list| list.is_rows())
            .ok_or_else(|| {
                let known = self
                    .lists
                    .iter()
                    .filter(|(_, list)| list.is_rows())
                    .map(|(key, _)| key);
                Diagnostic::error(
                    "reference.list",
                    format!("`{}` has no row list `{key}`", self.id),
                )
                .suggest(key, known)
            })
    }

    pub fn levels(&self) -> Result<&Levels, Diagnostic> {
        let none = || {
            Diagnostic::error(
                "reference.levels",
                format!("`{}` declares no `levels`", self.id),
            )
        };
        self.levels.as_ref().ok_or_else(none)
    }

    pub fn preset(&self, id: &str) -> Option<&Preset> {
        self.content.get(*self.preset_positions.get(id)?)
    }

    /// Its own bundle, and those of its presets.
    pub fn bundles(&self) -> impl Iterator<Item = &Bundle> {
        [&*self.bundle]
            .into_iter()
            .chain(self.content.iter().flat_map(Preset::bundles))
    }

    /// The effects that its elements have on whoever holds them.
    pub fn held_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().chain(
            self.content
                .iter()
                .flat_map(Preset::bundles)
                .flat_map(|bundle| &bundle.effects),
        )
    }

    /// The migration that leads to a version.
    pub fn migration(&self, version: u64) -> Option<&Migration> {
        self.migrations.get(&version.to_string())
    }

    /// What the ids that the engine gives out start with.
    pub fn id_stem(&self) -> &str {
        self.row_of.as_ref().map_or(&self.id, |(_, key)| key)
    }

    /// The action that a function carries out, and its id.
    pub fn action_of(&self, function: &str) -> Option<(&String, &Action)> {
        self.actions.get_key_value(function).or_else(|| {
            self.actions
                .iter()
                .find(|(id, _)| function_name(id) == function)
        })
    }

    fn part<'a, T>(
        &self,
        parts: &'a IndexMap<String, T, impl BuildHasher>,
        code: &str,
        id: &str,
    ) -> Result<(usize, &'a T), Diagnostic> {
        parts
            .get_full(id)
            .map(|(index, _, part)| (index, part))
            .ok_or_else(|| {
                let noun = code.trim_start_matches("reference.");
                Diagnostic::error(code, format!("`{}` has no {noun} `{id}`", self.id))
                    .suggest(id, parts.keys())
            })
    }

    /// The finding for an id that is neither a preset's nor one that the engine gives out.
    pub fn check_preset(&self, id: &str) -> Option<Diagnostic> {
        let number = id
            .strip_prefix(self.id_stem())
            .and_then(|rest| rest.strip_prefix('-'));
        self.require_preset(id)
            .err()
            .filter(|_| number.is_none_or(|number| number.parse::<u64>().is_err()))
    }

    pub fn require_preset(&self, id: &str) -> Result<&Preset, Diagnostic> {
        self.preset(id).ok_or_else(|| {
            let finding = Diagnostic::error(
                "reference.element",
                format!("there is no {} `{id}`", self.id),
            );
            finding.suggest(id, self.content.iter().map(|preset| &preset.id))
        })
    }

    /// A row's author knows its inputs as columns.
    pub fn name_columns(&self, accepted: &mut Accepted) {
        let unknown = accepted
            .problems
            .iter_mut()
            .filter(|(_, problem)| problem.code == "input.unknown");
        for ((key, problem), (_, list)) in unknown.zip(self.row_of.iter().cycle()) {
            problem.message = format!("`{key}` is no column of `{list}` that can be given");
        }
    }

    /// The id of the framework whose elements a choice offers.
    pub fn offered_by<'a>(&'a self, choice: &'a Choice) -> Option<&'a str> {
        choice
            .of
            .as_deref()
            .or_else(|| Some(&self.lists.get(choice.from.as_ref()?)?.of))
    }

    /// The same for a choice of content, as one of its elements meets it.
    pub fn offered_in<'a>(&'a self, choice: &'a ContentChoice) -> &'a str {
        choice
            .of
            .as_deref()
            .or_else(|| Some(&self.lists.get(choice.from.as_ref()?)?.of))
            .unwrap_or_default()
    }

    /// Works out what the file leaves out, and checks all that needs of other files only their keys. Gives the
    /// frameworks of its rows.
    pub(super) fn settle(&mut self, keys: &KeySets, findings: &mut Findings) -> Vec<Self> {
        let location = self.location.clone();
        check_id(&self.id, &location.key("id"), findings);
        let version = self.version();
        if version == 0 {
            findings.push(
                location
                    .key("version")
                    .error("framework.version", "versions count from 1"),
            );
        }
        settle_migrations(
            &mut self.migrations,
            version,
            &location.key("migrations"),
            findings,
        );
        self.settle_inputs("inputs", keys, findings);
        self.lacks_names |=
            !keys.expand_modifiers(&mut self.modifiers, &location.key("modifiers"), findings);
        for (function, family) in &mut self.families {
            self.lacks_names |=
                !keys.fill_in_family(family, &location.key("families").key(function), findings);
        }
        for (id, action) in &mut self.actions {
            let location = location.key("actions").key(id);
            keys.fill_in_options(
                &mut action.parameters,
                &location.key("parameters"),
                findings,
            );
            action.settle(location, findings);
        }
        if let Some(levels) = &mut self.levels {
            keys.fill_in_options(
                &mut levels.parameters,
                &location.key("levels").key("parameters"),
                findings,
            );
            levels.settle(&location.key("levels"), findings);
        }
        for (id, pool) in &mut self.pools {
            pool.location = location.key("pools").key(id);
        }
        for (key, list) in &mut self.lists {
            list.settle(location.key("lists").key(key), findings);
        }
        for (index, preset) in self.content.iter_mut().enumerate() {
            preset.settle(location.key("content").index(index), findings);
        }
        let bundle = Bundle {
            grants: take(&mut self.grants),
            choices: take(&mut self.choices),
            ..Bundle::default()
        };
        let is_own = |name: &String| {
            self.modifiers
                .iter()
                .any(|(id, modifier)| modifier.is_named(id, name))
        };
        let effects = self
            .effects
            .extract_if(.., |effect| effect.modifier.as_ref().is_some_and(is_own))
            .collect();
        self.bundle = Arc::new(Bundle {
            effects,
            ..bundle.settled(location.clone(), findings)
        });
        check_pools(&self.pools, &self.inputs, findings);
        check_modifiers(&self.modifiers, findings);
        check_frames(&self.frames, &location.key("frames"), findings);
        self.check_field_names(findings);
        self.check_preset_ids(findings);
        take(&mut self.rows)
            .into_iter()
            .map(|(key, rows)| self.add_rows(key, rows, keys, findings))
            .collect()
    }

    fn settle_inputs(&mut self, section: &str, keys: &KeySets, findings: &mut Findings) {
        settle_effects(
            &mut self.effects,
            true,
            &self.location.key("effects"),
            findings,
        );
        let pooled = self
            .pools
            .values()
            .flat_map(|pool| &pool.inputs)
            .map(String::as_str);
        let amounts = self
            .effects
            .iter()
            .filter_map(|effect| effect.amount.own_field());
        for key in pooled.chain(amounts) {
            if let Some(input) = self.inputs.get_mut(key) {
                input.declared_type.get_or_insert(InputType::Integer);
            }
        }
        keys.fill_in_options(&mut self.inputs, &self.location.key(section), findings);
        for (key, input) in &mut self.inputs {
            input.settle(key, self.location.key(section).key(key), findings);
        }
    }

    fn add_rows(
        &mut self,
        key: String,
        mut rows: RowList,
        keys: &KeySets,
        findings: &mut Findings,
    ) -> Self {
        let (id, location) = (
            format!("{}.{key}", self.id),
            self.location.key("rows").key(&key),
        );
        check_id(&key, &location, findings);
        self.lists
            .insert(key.clone(), rows.take_list(id.clone(), location.clone()));
        for (_, column) in self
            .pools
            .values()
            .filter_map(Pool::column)
            .filter(|(list, _)| *list == key)
        {
            if let Some(column) = rows
                .columns
                .get_mut(column)
                .filter(|column| column.options_from.is_none())
            {
                column.declared_type.get_or_insert(InputType::Integer);
            }
        }
        for (index, column) in rows
            .fixed
            .iter()
            .enumerate()
            .filter(|(_, column)| !rows.columns.contains_key(*column))
        {
            let finding = location
                .key("fixed")
                .index(index)
                .error("reference.input", format!("there is no column `{column}`"));
            findings.push(finding.suggest(column, rows.columns.keys()));
        }
        for name in [OWNER, "id"]
            .into_iter()
            .filter(|name| rows.columns.contains_key(*name))
        {
            findings.push(location.key("columns").key(name).error(
                "field.repeated",
                format!("every row has an `{name}` already"),
            ));
        }
        let mut framework = Self {
            id,
            name: rows.label.unwrap_or_else(|| key.clone()),
            element_type: "row".to_owned(),
            constructor: rows.constructor,
            inputs: rows.columns,
            effects: rows.effects,
            row_of: Some((self.id.clone(), key)),
            location,
            ..Self::default()
        };
        framework.settle_inputs("columns", keys, findings);
        framework
    }

    fn check_field_names(&self, findings: &mut Findings) {
        let location = |section: &str, key: &str| self.location.key(section).key(key);
        let inputs = self
            .inputs
            .iter()
            .map(|(key, input)| ("inputs", key, input.location.clone()));
        let modifiers = self
            .modifiers
            .iter()
            .map(|(key, modifier)| ("modifiers", key, modifier.location.clone()));
        let lists = self
            .lists
            .keys()
            .map(|key| ("lists", key, location("lists", key)));
        let rows = self
            .rows
            .keys()
            .map(|key| ("row lists", key, location("rows", key)));
        let mut sections: HashMap<&str, &str> = self
            .levels
            .iter()
            .map(|_| (LEVELS, "engine's fields"))
            .collect();
        for (section, key, location) in inputs.chain(modifiers).chain(lists).chain(rows) {
            if let Some(earlier) = sections.insert(key, section) {
                findings.push(location.error(
                    "field.repeated",
                    format!("`{key}` is already the name of one of the {earlier}"),
                ));
            }
        }
    }

    fn check_preset_ids(&mut self, findings: &mut Findings) {
        let id_spot = |index| self.location.key("content").index(index).key("id");

        for (index, preset) in self.content.iter().enumerate() {
            check_id(&preset.id, &id_spot(index), findings);
            if let Some(earlier) = self.preset_positions.insert(preset.id.clone(), index) {
                let finding = id_spot(index).error(
                    "id.repeated",
                    format!("two presets have the id `{}`", preset.id),
                );
                findings.push(finding.see("the other one", id_spot(earlier).place()));
            }
        }
    }
}

/// A saved world names an element as `framework/id`.
fn check_id(id: &str, location: &JsonLocation, findings: &mut Findings) {
    if id.is_empty() || id.contains('/') {
        findings.push(location.error("id.invalid", "an id is not empty and has no `/`"));
    }
}
