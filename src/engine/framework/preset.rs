//! Presets: the elements that come with a framework.

use std::collections::HashSet;
use std::mem::take;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use super::bundle::{Bundle, ContentChoice, Grants};
use super::effect::Effect;
use super::filter::Filter;
use super::handler::Handlers;
use crate::diagnostic::{Diagnostic, Findings, Place};
use crate::json::JsonLocation;
use crate::value::{NameMap, Values};

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Preset {
    pub id: String,
    pub name: Option<String>,
    pub description: Option<String>,
    /// Its inputs.
    #[serde(default)]
    pub parameters: Values,
    #[serde(default)]
    grants: Grants,
    #[serde(default)]
    choices: IndexMap<String, ContentChoice>,
    #[serde(default)]
    effects: Vec<Effect>,
    /// What runs for an event on its holder.
    #[serde(default, rename = "on")]
    _on: Handlers,
    /// What it brings at a level such as `3` or `4, 8`, or as the `first` or a `later` class.
    #[serde(default)]
    levels: IndexMap<String, Bundle>,
    /// Conditions on the holder.
    #[serde(default)]
    pub requires: Filter,
    /// Whether it can be held more than once.
    #[serde(default)]
    pub repeatable: bool,
    /// All that comes with it, in the order of the tiers.
    #[serde(skip)]
    pub bundles: Vec<(Tier, Arc<Bundle>)>,
    #[serde(skip)]
    pub location: JsonLocation,
    /// For a row of a table: where its cells are.
    #[serde(skip)]
    cells: NameMap<Place>,
}

/// When a bundle comes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Always,
    /// With a class that is the holder's first.
    First,
    /// With any other class.
    Later,
    Level(usize),
}

impl Tier {
    fn parse(word: &str) -> Option<Self> {
        match word.trim() {
            "first" => Some(Self::First),
            "later" => Some(Self::Later),
            number => number
                .parse()
                .ok()
                .filter(|level| *level > 0)
                .map(Self::Level),
        }
    }

    /// The path of what a preset with this path opens at this tier.
    pub fn path(self, preset: &str) -> String {
        match self {
            Self::Always => preset.to_owned(),
            Self::First => format!("{preset}/first"),
            Self::Later => format!("{preset}/later"),
            Self::Level(level) => format!("{preset}/{level}"),
        }
    }
}

impl Preset {
    pub(super) fn of_row(
        id: String,
        name: Option<String>,
        description: Option<String>,
        parameters: Values,
        cells: NameMap<Place>,
    ) -> Self {
        Self {
            id,
            name,
            description,
            parameters,
            cells,
            ..Self::default()
        }
    }

    /// For a row of a table: the cell of a column, or else the row.
    pub(super) fn cell(&self, column: &str) -> Option<Place> {
        self.cells.get(column).or(self.cells.get("id")).cloned()
    }

    /// Points a finding at its id.
    pub fn mark(&self, finding: Diagnostic) -> Diagnostic {
        match self.cell("id") {
            Some(cell) => finding.at(cell),
            None => self.location.key("id").mark(finding),
        }
    }

    pub fn place(&self) -> Option<Place> {
        self.cell("id").or_else(|| self.location.key("id").place())
    }

    pub fn bundles(&self) -> impl Iterator<Item = &Bundle> {
        self.bundles.iter().map(|(_, bundle)| &**bundle)
    }

    /// Turns its own grants, choices, effects and handlers, and each entry of `levels`, into bundles.
    pub(super) fn finish_loading(&mut self, location: JsonLocation, findings: &mut Findings) {
        self.requires.check(&location.key("requires"), findings);
        let mut own = Bundle {
            grants: take(&mut self.grants),
            choices: take(&mut self.choices),
            effects: take(&mut self.effects),
            on: Handlers::read(&location.key("on"), findings),
            location: JsonLocation::default(),
        };
        own.finish_loading(location.clone(), findings);
        if !own.is_empty() {
            self.bundles.push((Tier::Always, Arc::new(own)));
        }
        let mut opened = HashSet::new();
        for (key, mut bundle) in take(&mut self.levels) {
            let location = location.key("levels").key(&key);
            let mut report = |message: String| {
                findings.push(location.mark_key(Diagnostic::error("level.declaration", message)))
            };
            let tiers: Option<Vec<Tier>> = key.split(',').map(Tier::parse).collect();
            if tiers.is_none() {
                report(format!(
                    "`{key}` is not a level such as `3`, several such as `4, 8`, `first` or `later`"
                ));
            }
            let tiers = tiers.unwrap_or_default();
            for &tier in &tiers {
                for name in bundle.choices.keys() {
                    if !opened.insert((tier, name.clone())) {
                        let path = tier.path(&self.id);
                        report(format!("the choice `{path}/{name}` is opened twice"));
                    }
                }
            }
            bundle.on = Handlers::read(&location.key("on"), findings);
            bundle.finish_loading(location, findings);
            let bundle = Arc::new(bundle);
            for tier in tiers {
                self.bundles.push((tier, bundle.clone()));
            }
        }
        self.bundles.sort_by_key(|(tier, _)| *tier);
        self.location = location;
    }
}
