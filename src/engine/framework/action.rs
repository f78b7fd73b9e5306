//! Actions: what can be done with an element, and with which arguments.

use indexmap::IndexMap;
use serde::Deserialize;

use super::input::Input;
use crate::diagnostic::Findings;
use crate::json::JsonLocation;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Action {
    pub label: Option<String>,
    pub description: Option<String>,
    /// Values that the player gives. They are declared like inputs.
    #[serde(default)]
    pub parameters: IndexMap<String, Input>,
    /// Elements that the player picks.
    #[serde(default)]
    pub choose: IndexMap<String, Choice>,
    #[serde(skip)]
    pub location: JsonLocation,
}

/// An element that the player picks: one `of` a framework, one `from` a list, or any with combat roles.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Choice {
    pub of: Option<String>,
    pub from: Option<String>,
    #[serde(default)]
    pub combatant: bool,
}

impl Action {
    pub fn argument_names(&self) -> impl Iterator<Item = &String> {
        self.parameters.keys().chain(self.choose.keys())
    }

    pub(super) fn finish_loading(&mut self, location: JsonLocation, findings: &mut Findings) {
        for (key, parameter) in &mut self.parameters {
            parameter.finish_loading(key, location.key("parameters").key(key), findings);
        }
        for (key, choice) in &self.choose {
            let location = location.key("choose").key(key);
            let kinds = [choice.of.is_some(), choice.from.is_some(), choice.combatant];
            if kinds.into_iter().filter(|is_given| *is_given).count() != 1 {
                let message = "a choice has either `of` (a framework) or `from` (a list), \
                               or is a `combatant`";
                findings.push(location.error("action.choice", message));
            }
            if self.parameters.contains_key(key) {
                let message = format!("`{key}` is already the name of a parameter");
                findings.push(location.error("action.choice", message));
            }
        }
        self.location = location;
    }
}

/// The name of an action's function: its id, with `_` for what a name cannot have.
pub fn function_name(id: &str) -> String {
    id.replace(|character: char| !character.is_alphanumeric(), "_")
}
