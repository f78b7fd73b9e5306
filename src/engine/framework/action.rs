//! Actions: what can be done with an element, and with which arguments.

use indexmap::IndexMap;
use serde::Deserialize;

use super::filter::Filter;
use super::input::Input;
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;
use crate::value::{Value, comma_separated};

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
    /// Conditions on the element, without which it is refused.
    #[serde(default)]
    pub requires: Filter,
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
    /// Conditions on the elements that are offered.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// Whether it may be left out.
    #[serde(default)]
    pub optional: bool,
    /// With this or `max`, the action gets an array of different elements.
    min: Option<u64>,
    pub max: Option<u64>,
    #[serde(skip)]
    pub location: JsonLocation,
}

impl Choice {
    pub fn takes_several(&self) -> bool {
        self.min.or(self.max).is_some()
    }

    /// The fewest elements that it takes.
    pub fn least(&self) -> u64 {
        if self.optional {
            0
        } else {
            self.least_if_given()
        }
    }

    /// The same once any is given.
    pub fn least_if_given(&self) -> u64 {
        self.min.unwrap_or(1)
    }

    /// The elements or ids in what was given for it.
    pub fn named_in(&self, given: &Value) -> Vec<Value> {
        match given {
            Value::Null => Vec::new(),
            Value::Text(ids) if self.takes_several() => {
                comma_separated(ids).map(Value::from).collect()
            }
            Value::Text(id) if self.optional && id.is_empty() => Vec::new(),
            Value::List(items) if self.takes_several() => items.to_vec(),
            one => vec![one.clone()],
        }
    }

    /// Whether it may have so many.
    pub fn check_count(&self, key: &str, count: usize) -> Result<(), Diagnostic> {
        let (count, least) = (count as u64, self.least_if_given());
        let (code, message) = match self.max {
            _ if count == 0 && self.least() == 0 => return Ok(()),
            _ if count == 0 => ("input.missing", format!("`{key}` needs a choice")),
            _ if count < least => (
                "input.range",
                format!("`{key}` takes at least {least}, not {count}"),
            ),
            Some(max) if count > max => (
                "input.range",
                format!("`{key}` takes at most {max}, not {count}"),
            ),
            _ => return Ok(()),
        };
        Err(Diagnostic::error(code, message))
    }
}

impl Action {
    pub fn argument_names(&self) -> impl Iterator<Item = &String> {
        self.parameters.keys().chain(self.choose.keys())
    }

    pub(super) fn finish_loading(&mut self, location: JsonLocation, findings: &mut Findings) {
        for (key, parameter) in &mut self.parameters {
            parameter.finish_loading(key, location.key("parameters").key(key), findings);
        }
        self.requires.check(&location.key("requires"), findings);
        for (key, choice) in &mut self.choose {
            let location = location.key("choose").key(key);
            choice.filter.check(&location.key("where"), findings);
            if choice
                .max
                .is_some_and(|max| max < choice.least_if_given().max(1))
            {
                let message = "`max` is at least 1, and no less than `min`";
                findings.push(location.key("max").error("action.choice", message));
            }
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
            choice.location = location;
        }
        self.location = location;
    }
}

/// The name of an action's function: its id, with `_` for what a name cannot have.
pub fn function_name(id: &str) -> String {
    id.replace(|character: char| !character.is_alphanumeric(), "_")
}
