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

impl Target {
    fn is_named(&self, name: &str) -> bool {
        self.id == name || self.label == name
    }
}

impl EffectInputs {
    /// Checks the two inputs, and gives them their defaults and the target its options.
    pub(super) fn fill_in(
        &self,
        inputs: &mut IndexMap<String, Input>,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        let mut prepare = |role: &str, key: &str, wanted: InputType, default: Value| {
            let location = location.key(role);
            let Some(input) = inputs.get_mut(key) else {
                let finding =
                    location.error("reference.input", format!("there is no input `{key}`"));
                findings.push(finding.suggest(key, inputs.keys()));
                return;
            };
            if input.value_type != wanted {
                let message = format!(
                    "an effect's {role} is {}, but `{key}` is {}",
                    wanted.noun(),
                    input.value_type.noun()
                );
                findings.push(location.error("effect.input", message));
            } else if input.default_value.is_none() {
                input.default_value = Some(default);
            }
        };
        prepare("target", &self.target, InputType::Text, NO_TARGET.into());
        if let Some(amount) = &self.amount {
            prepare("amount", amount, InputType::Integer, 0.into());
        }
        if let Some(input) = inputs.get_mut(&self.target) {
            self.fill_in_options(input, findings);
            for target in self.targets.iter().filter(|it| it.id != it.label) {
                input
                    .synonyms
                    .insert(target.id.clone(), target.label.clone());
            }
        }
    }

    /// Makes the modifiers' labels and ids the options. If the input lists options itself, they
    /// are checked against those, and then stay.
    fn fill_in_options(&self, input: &mut Input, findings: &mut Findings) {
        let labels = self.targets.iter().map(|target| target.label.as_str());
        let ids = self.targets.iter().map(|target| target.id.as_str());
        let names: IndexSet<&str> = [NO_TARGET].into_iter().chain(labels).chain(ids).collect();
        let own_options = input
            .options
            .replace(names.into_iter().map(Value::from).collect());
        let mut check = |value: &Value, location: JsonLocation| {
            if let Err(finding) = input.check_option(&self.target, value) {
                findings.push(location.mark(finding));
            }
        };
        for (index, option) in own_options.iter().flatten().enumerate() {
            check(option, input.location.key("options").index(index));
        }
        if let Some(default) = &input.default_value {
            check(default, input.location.key("defaultValue"));
        }
        if let Some(mut narrower) = own_options {
            let no_target = Value::from(NO_TARGET);
            if !narrower.contains(&no_target) {
                narrower.push(no_target);
            }
            input.options = Some(narrower);
        }
    }

    /// Turns a target that is given by its id into its label, so that the field has one spelling.
    pub(super) fn normalize(&self, values: &mut Values) {
        if let Some(value) = values.get_mut(&self.target)
            && let Some(label) = value.as_text().and_then(|name| self.label_of(name))
        {
            *value = label.into();
        }
    }

    /// `None` also where holders give one id different labels, since then the id has to stay.
    pub fn label_of(&self, name: &str) -> Option<&str> {
        let mut named = self.targets.iter().filter(|target| target.is_named(name));
        let first = named.next()?;
        named
            .all(|other| other.label == first.label)
            .then_some(&first.label)
    }

    /// The id that means just what a label does.
    pub fn key_of(&self, label: &str) -> Option<&str> {
        let mut named = self.targets.iter().filter(|target| target.is_named(label));
        let first = named.next()?;
        let is_alike =
            named.all(|other| other.id == first.id) && self.label_of(&first.id) == Some(label);
        is_alike.then_some(&first.id)
    }

    /// What one effect may be on the modifier that these values name.
    pub fn bounds(&self, values: &Values) -> Bounds {
        let Some(name) = values.get(&self.target).and_then(Value::as_text) else {
            return Bounds::default();
        };
        let named = self.targets.iter().find(|target| target.is_named(name));
        named.map(|target| target.each).unwrap_or_default()
    }

    /// Says why a target has no option but `None`, if that is so.
    pub(super) fn advise(&self, key: &str, problem: &mut Diagnostic) {
        if key == self.target && self.targets.is_empty() {
            let hint = "no framework with modifiers holds this one in a list that has \
                        `\"effects\": true`";
            problem.hints = vec![hint.to_owned()];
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
        let mut named = self.targets.iter().filter(|target| target.is_named(name));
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
