//! Effect inputs, whose options and ranges come from the modifiers of whoever holds the content.

use indexmap::{IndexMap, IndexSet};

use super::input::{Input, InputType};
use super::modifier::{Bounds, NO_TARGET};
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;
use crate::value::{Value, Values};

/// The input that names a modifier, and the input that holds the amount.
pub struct EffectInputs {
    pub target: String,
    pub amount: Option<String>,
    pub(super) targets: Vec<Target>,
}

/// A modifier of a framework that holds this content.
#[derive(Clone)]
pub(super) struct Target {
    pub id: String,
    pub label: String,
    pub each: Bounds,
}

impl EffectInputs {
    pub(super) fn fill_in(
        &self,
        inputs: &mut IndexMap<String, Input>,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        let target = (
            "target",
            &self.target,
            InputType::Text,
            Value::from(NO_TARGET),
        );
        let amount = self
            .amount
            .iter()
            .map(|key| ("amount", key, InputType::Integer, Value::from(0)));
        for (role, key, wanted, default) in [target].into_iter().chain(amount) {
            match inputs.get_mut(key) {
                None => {
                    let finding = location
                        .key(role)
                        .error("reference.input", format!("there is no input `{key}`"));
                    findings.push(finding.suggest(key, inputs.keys()));
                }
                Some(input) if input.value_type != wanted => {
                    let message = format!(
                        "an effect's {role} is {}, but `{key}` is {}",
                        wanted.noun(),
                        input.value_type.noun()
                    );
                    findings.push(location.key(role).error("effect.input", message));
                }
                Some(input) => _ = input.default_value.get_or_insert(default),
            }
        }
        if let Some(input) = inputs.get_mut(&self.target) {
            self.fill_in_options(input, findings);
        }
    }

    fn fill_in_options(&self, input: &mut Input, findings: &mut Findings) {
        let labels = self.targets.iter().map(|target| target.label.as_str());
        let ids = self.targets.iter().map(|target| target.id.as_str());
        let names: IndexSet<&str> = [NO_TARGET].into_iter().chain(labels).chain(ids).collect();
        let own_options = input
            .options
            .replace(names.into_iter().map(Value::from).collect());
        let options = own_options.iter().flatten().enumerate();
        let options =
            options.map(|(index, option)| (input.location.key("options").index(index), option));
        let default = input
            .default_value
            .iter()
            .map(|default| (input.location.key("defaultValue"), default));
        for (location, value) in options.chain(default) {
            findings.extend(
                input
                    .check_option(&self.target, value)
                    .err()
                    .map(|finding| location.mark(finding)),
            );
        }
        if let Some(mut narrower) = own_options {
            narrower.extend(Some(NO_TARGET.into()).filter(|none| !narrower.contains(none)));
            input.options = Some(narrower);
        }
    }

    /// Turns a target that is given by its id into its label, so that the field has one spelling.
    pub(super) fn normalize(&self, values: &mut Values) {
        let Some(value) = values.get_mut(&self.target) else {
            return;
        };
        let mut named = self.targets.iter().filter(|target| {
            [&target.id, &target.label]
                .iter()
                .any(|name| value.as_text() == Some(name))
        });
        if let Some(first) = named
            .next()
            .filter(|first| named.all(|other| other.label == first.label))
        {
            *value = first.label.as_str().into();
        }
    }

    /// What one effect may be on the modifier that these values name.
    pub fn bounds(&self, values: &Values) -> Bounds {
        let name = values.get(&self.target).and_then(Value::as_text);
        let named = self.targets.iter().find(|target| {
            [&target.id, &target.label]
                .iter()
                .any(|own| name == Some(own))
        });
        named.map(|target| target.each).unwrap_or_default()
    }

    /// Says why a target has no option but `None`, if that is so.
    pub(super) fn advise(&self, key: &str, problem: &mut Diagnostic) {
        if key == self.target && self.targets.is_empty() {
            problem.hints =
                vec![r#"no framework with modifiers holds this one in a list that has `"effects": true`"#.to_owned()];
        }
    }

    /// The amount's problem, if it is outside the `each` of a modifier that the target names.
    pub(super) fn check_amount(
        &self,
        inputs: &IndexMap<String, Input>,
        values: &Values,
    ) -> Option<(String, Diagnostic)> {
        let name = values.get(&self.target)?.as_text()?;
        let key = self.amount.as_ref()?;
        let amount = values.get(key)?.as_integer()?;
        let mut named = self
            .targets
            .iter()
            .filter(|target| target.label == name || target.id == name);
        let each = named
            .find(|target| target.each.clamp(amount) != amount)?
            .each;
        let message = format!("`{key}` is {amount}, but one effect on {name} is {each}");
        Some((
            key.clone(),
            inputs.get(key)?.location.error("input.range", message),
        ))
    }
}
