//! What comes with a piece of content: grants, choices, effects and handlers.

use indexmap::IndexMap;
use serde::Deserialize;

use super::amount::Amount;
use super::effect::{Effect, finish_effects};
use super::filter::Filter;
use super::handler::Handlers;
use crate::diagnostic::Findings;
use crate::json::JsonLocation;

/// The ids of presets, by framework.
pub type Grants = IndexMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Bundle {
    #[serde(default)]
    pub grants: Grants,
    #[serde(default)]
    pub choices: IndexMap<String, ContentChoice>,
    #[serde(default)]
    pub effects: Vec<Effect>,
    #[serde(default)]
    pub on: Handlers,
    #[serde(skip)]
    pub location: JsonLocation,
}

/// Presets for the player to pick from.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ContentChoice {
    pub label: Option<String>,
    /// The framework whose presets are on offer.
    pub of: Option<String>,
    /// The holder's list whose entries are on offer.
    pub from: Option<String>,
    /// The holder's list that the picks go into, in place of being held.
    pub into: Option<String>,
    #[serde(default = "one")]
    pub count: Amount,
    /// Only these presets are on offer.
    pub options: Option<Vec<String>>,
    /// Conditions on the preset.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// Whether its picks must differ, even if they are repeatable.
    #[serde(default)]
    pub distinct: bool,
    /// Whether it is judged by the holder as it is now, and not as of a level.
    #[serde(default)]
    pub ongoing: bool,
    #[serde(skip)]
    pub location: JsonLocation,
}

fn one() -> Amount {
    Amount::Fixed(1)
}

impl Bundle {
    pub fn is_empty(&self) -> bool {
        self.grants.is_empty() && self.choices.is_empty() && !self.acts_on_holder()
    }

    pub fn acts_on_holder(&self) -> bool {
        !self.effects.is_empty() || !self.on.is_empty()
    }

    /// Each granted preset's framework and id.
    pub fn granted(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.grants.iter().flat_map(|(framework, ids)| {
            ids.iter().map(move |id| (framework.as_str(), id.as_str()))
        })
    }

    pub(super) fn finish_loading(&mut self, location: JsonLocation, findings: &mut Findings) {
        finish_effects(&mut self.effects, false, &location.key("effects"), findings);
        for (name, choice) in &mut self.choices {
            choice.location = location.key("choices").key(name);
            choice.check(name, findings);
        }
        self.location = location;
    }
}

impl ContentChoice {
    fn check(&self, name: &str, findings: &mut Findings) {
        self.count
            .check(false, &self.location.key("count"), findings);
        self.filter.check(&self.location.key("where"), findings);
        let count = self.count.fixed().unwrap_or(0);
        let problem = if name.is_empty() || name.contains(['/', '=']) {
            "a choice's name is not empty, and has no `/` or `=`"
        } else if self.of.is_some() == self.from.is_some() {
            "a choice has either `of` (a framework) or `from` (a list)"
        } else if self.from.is_some() && self.into.is_none() {
            "what is picked `from` a list is held already, \
             so the choice needs `into`: a `picked` list"
        } else if count < 0 {
            "`count` is 0 or more"
        } else if self.options.as_ref().is_some_and(Vec::is_empty) {
            "`options` needs at least one id"
        } else {
            return;
        };
        findings.push(self.location.error("choice.declaration", problem));
    }
}
