//! A framework as its file declares it, and looking up its parts.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::action::{Action, Choice, function_name};
use super::bundle::{Bundle, ContentChoice, Grants};
use super::catalogue::CatalogueDeclaration;
use super::combat::Combat;
use super::effect::Effect;
use super::effect_inputs::EffectInputs;
use super::extension::Extension;
use super::family::Family;
use super::frame::Frame;
use super::handler::{Handler, Handlers};
use super::input::{Accepted, Input};
use super::levels::Levels;
use super::list::{List, RowList};
use super::migration::Migration;
use super::modifier::Modifier;
use super::pool::Pool;
use super::preset::Preset;
use crate::diagnostic::Diagnostic;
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
    pub(super) version: Option<u64>,
    /// By the version that each leads to.
    #[serde(default)]
    pub migrations: IndexMap<String, Migration>,
    /// The script with `create`, the ledger functions and the actions.
    pub constructor: Option<String>,
    /// More scripts with ledger functions and actions.
    #[serde(default)]
    pub(super) scripts: Vec<String>,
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
    pub(super) rows: IndexMap<String, RowList>,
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
    pub(super) grants: Grants,
    /// The slots that each of its elements has from the start.
    #[serde(default)]
    pub(super) choices: IndexMap<String, ContentChoice>,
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
    /// A CSV or JSON file under `catalogues/` whose rows are more presets, or a list of such files. In
    /// place of a path, an object may have `source`, `decimalMark` and `none`.
    #[serde(rename = "contentFrom")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Value>"))]
    pub(super) _content_from: Option<IgnoredAny>,
    /// What runs for an event on one of its elements, or on whoever holds one.
    #[serde(default)]
    pub on: Handlers,
    /// What each of its elements is granted and may choose, and the effects on its own modifiers.
    #[serde(skip)]
    pub bundle: Arc<Bundle>,
    /// The files that have added to it, in order.
    #[serde(skip)]
    pub extensions: Vec<Extension>,
    #[serde(skip)]
    pub effect_inputs: Vec<EffectInputs>,
    /// For the framework of a row list's rows: the owner's framework, and the list's key.
    #[serde(skip)]
    pub row_of: Option<(String, String)>,
    /// The positions of the frameworks whose elements can come to hold one of its own.
    #[serde(skip)]
    pub holders: Vec<usize>,
    #[serde(skip)]
    pub(super) preset_positions: foldhash::HashMap<String, usize>,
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
        if let Some(list) = self.lists.get(key)
            && list.is_rows()
        {
            return Ok(list);
        }
        let row_lists = self.lists.iter().filter(|(_, list)| list.is_rows());
        let message = format!("`{}` has no row list `{key}`", self.id);
        let finding = Diagnostic::error("reference.list", message);
        Err(finding.suggest(key, row_lists.map(|(key, _)| key)))
    }

    pub fn levels(&self) -> Result<&Levels, Diagnostic> {
        self.levels.as_ref().ok_or_else(|| {
            let message = format!("`{}` declares no `levels`", self.id);
            Diagnostic::error("reference.levels", message)
        })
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

    /// Its own handlers, and those of its presets.
    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        let of_presets = self.bundles().flat_map(|bundle| bundle.on.iter());
        self.on.iter().chain(of_presets)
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

    /// The position of the extension in whose file something is written; `None` for its own file.
    pub fn extension_with(&self, location: &JsonLocation) -> Option<usize> {
        // Finding a place takes a search, which a framework without extensions is spared.
        self.extensions.first()?;
        let place = location.place()?;
        self.extensions
            .iter()
            .position(|extension| extension.path == place.file())
    }

    /// The inputs, modifiers, lists and actions that an extension has removed, and none has added again.
    pub fn removed(&self) -> impl Iterator<Item = &String> {
        let removed = self
            .extensions
            .iter()
            .flat_map(|extension| &extension.removed);
        removed.filter(|name| {
            !(self.inputs.contains_key(*name)
                || self.modifiers.contains_key(*name)
                || self.lists.contains_key(*name)
                || self.actions.contains_key(*name))
        })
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
        if let Some((index, _, part)) = parts.get_full(id) {
            return Ok((index, part));
        }
        let noun = code.trim_start_matches("reference.");
        let message = format!("`{}` has no {noun} `{id}`", self.id);
        Err(Diagnostic::error(code, message).suggest(id, parts.keys()))
    }

    /// The finding for an id that is neither a preset's nor one that the engine gives out.
    pub fn check_preset(&self, id: &str) -> Option<Diagnostic> {
        let number = id
            .strip_prefix(self.id_stem())
            .and_then(|rest| rest.strip_prefix('-'));
        if number.is_some_and(|number| number.parse::<u64>().is_ok()) {
            return None;
        }
        self.require_preset(id).err()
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

    /// Rewords the problems with unknown inputs of a row, because its author knows them as columns.
    pub fn name_columns(&self, accepted: &mut Accepted) {
        let Some((_, list)) = &self.row_of else {
            return;
        };
        for (key, problem) in &mut accepted.problems {
            if problem.code == "input.unknown" {
                problem.message = format!("`{key}` is no column of `{list}` that can be given");
            }
        }
    }

    /// The id of the framework whose elements a choice offers.
    pub fn offered_by<'a>(&'a self, choice: &'a Choice) -> Option<&'a str> {
        choice
            .of
            .as_deref()
            .or_else(|| Some(&self.lists.get(choice.from.as_ref()?)?.of))
    }

    /// The id of the framework whose presets a choice of content offers to one of its elements.
    pub fn offered_in<'a>(&'a self, choice: &'a ContentChoice) -> &'a str {
        choice
            .of
            .as_deref()
            .or_else(|| Some(&self.lists.get(choice.from.as_ref()?)?.of))
            .unwrap_or_default()
    }
}
