//! Levels: which decisions each step takes.

use std::mem::take;

use indexmap::IndexMap;
use serde::Deserialize;

use super::action::{Action, Choice};
use super::input::Input;
use crate::diagnostic::Findings;
use crate::json::JsonLocation;

/// The field that lists the steps.
pub const LEVELS: &str = "levels";
/// The key of a step's number.
pub const LEVEL: &str = "level";

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Levels {
    pub max: Option<u64>,
    #[serde(default)]
    choose: IndexMap<String, Choice>,
    #[serde(default)]
    pub(super) parameters: IndexMap<String, Input>,
    /// The function that runs when a step is made or changed.
    pub take: Option<String>,
    /// The function that may refuse a step.
    pub check: Option<String>,
    /// The parameters and the choice, which are given like an action's.
    #[serde(skip)]
    pub decisions: Action,
}

impl Levels {
    /// The key under which a step has its class, and the classes' framework.
    pub fn class(&self) -> Option<(&str, &str)> {
        self.decisions
            .choose
            .first()
            .and_then(|(key, choice)| Some((key.as_str(), choice.of.as_deref()?)))
    }

    pub(super) fn finish_loading(&mut self, location: &JsonLocation, findings: &mut Findings) {
        self.decisions.parameters = take(&mut self.parameters);
        self.decisions.choose = take(&mut self.choose);
        self.decisions.finish_loading(location.clone(), findings);
        let classes = if self.class().is_some() { 1 } else { 0 };
        let is_one = |choice: &Choice| !choice.optional && !choice.takes_several();
        if self.decisions.choose.len() > classes || !self.decisions.choose.values().all(is_one) {
            findings.push(location.key("choose").error(
                "level.declaration",
                "a step chooses one class at most, `of` a framework, and without `optional`, `min` or `max`",
            ));
        }
        if self.decisions.argument_names().any(|name| name == LEVEL) {
            findings.push(location.error(
                "level.declaration",
                "`level` is kept for the number of a step",
            ));
        }
    }
}
