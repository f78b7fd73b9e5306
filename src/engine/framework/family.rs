//! Families: many fields or modifiers from one declaration, one for each key.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;

use super::action::function_name;
use super::input::{Input, InputType};
use super::modifier::Modifier;
use crate::diagnostic::Findings;
use crate::json::JsonLocation;
use crate::value::Value;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Family {
    /// The fields' names, with `*` for the key.
    name: String,
    /// The keys, or the id of a catalogue or framework that has them.
    over: Value,
    /// Each field's name and key.
    #[serde(skip)]
    pub members: Vec<(String, Value)>,
}

/// The keys of each catalogue and the presets' ids of each framework.
#[derive(Default)]
pub(super) struct KeySets {
    pub by_id: HashMap<String, Vec<Value>>,
    /// Some file could not be read, so an unknown id may be in it.
    pub incomplete: bool,
}

impl KeySets {
    pub fn get(
        &self,
        id: &str,
        location: &JsonLocation,
        findings: &mut Findings,
    ) -> Option<&[Value]> {
        let keys = self.by_id.get(id);
        if keys.is_none() && !self.incomplete {
            let mut known: Vec<&String> = self.by_id.keys().collect();
            known.sort();
            let message = format!("there is no framework, or catalogue with a `key`, named `{id}`");
            findings.push(
                location
                    .error("reference.catalogue", message)
                    .suggest(id, known),
            );
        }
        keys.map(Vec::as_slice)
    }

    /// Turns `optionsFrom` into options, after any that the input lists itself.
    pub fn fill_in_options(
        &self,
        inputs: &mut IndexMap<String, Input>,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        for (key, input) in inputs {
            let Some(id) = input.options_from() else {
                continue;
            };
            if let Some(keys) = self.get(id, &location.key(key).key("optionsFrom"), findings) {
                input
                    .options
                    .get_or_insert_default()
                    .extend_from_slice(keys);
            }
        }
    }

    /// Each name that a pattern such as `skill_*` stands for, and its key.
    fn members(
        &self,
        pattern: &str,
        over: &Value,
        location: &JsonLocation,
        findings: &mut Findings,
    ) -> Option<Vec<(String, Value)>> {
        let problem = |message: &str| location.error("family.declaration", message);
        let is_key = |key: &Value| {
            matches!(
                InputType::of(key),
                Some(InputType::Text | InputType::Integer)
            )
        };
        if !pattern.contains('*') {
            findings.push(problem(
                "a family's name has a `*`, for which each key stands in",
            ));
            return None;
        }
        let keys = match over {
            Value::Text(id) => self.get(id, &location.key("over"), findings)?,
            Value::List(keys) if keys.iter().all(is_key) => &keys[..],
            _ => {
                findings.push(problem(
                "`over` is a list of texts or integers, or the id of a catalogue or a framework",
            ));
                return None;
            }
        };
        let mut members = Vec::new();
        let mut names = HashSet::new();
        for key in keys {
            let name = pattern.replace('*', &function_name(&key.to_string()));
            if !names.insert(name.clone()) {
                findings.push(problem(&format!("two keys give the name `{name}`")));
                return None;
            }
            members.push((name, key.clone()));
        }
        Some(members)
    }

    /// Gives a family its members, and says whether they could be worked out.
    pub fn fill_in_family(
        &self,
        family: &mut Family,
        location: &JsonLocation,
        findings: &mut Findings,
    ) -> bool {
        let Some(members) = self.members(&family.name, &family.over, location, findings) else {
            return false;
        };
        family.members = members;
        true
    }

    /// Puts a family's members in its place, and says whether all are known.
    pub fn expand_modifiers(
        &self,
        modifiers: &mut IndexMap<String, Modifier>,
        location: &JsonLocation,
        findings: &mut Findings,
    ) -> bool {
        let mut knows_all = true;
        for (id, mut modifier) in std::mem::take(modifiers) {
            modifier.location = location.key(&id);
            let mut add = |id: String, member: Modifier, findings: &mut Findings| {
                if modifiers.insert(id.clone(), member).is_some() {
                    let message = format!("two modifiers have the name `{id}`");
                    findings.push(modifier.location.error("field.repeated", message));
                }
            };
            let Some(over) = &modifier.over else {
                add(id, modifier.clone(), findings);
                continue;
            };
            let Some(members) = self.members(&id, over, &modifier.location, findings) else {
                knows_all = false;
                continue;
            };
            for (id, key) in members {
                add(id, modifier.for_key(&key.to_string()), findings);
            }
        }
        knows_all
    }
}

impl Modifier {
    fn for_key(&self, key: &str) -> Self {
        let label = if self.label.contains('*') {
            self.label.replace('*', key)
        } else {
            format!("{} ({key})", self.label)
        };
        let applies_to = self
            .applies_to
            .iter()
            .map(|field| field.replace('*', &function_name(key)))
            .collect();
        Self {
            label,
            applies_to,
            over: None,
            ..self.clone()
        }
    }
}
