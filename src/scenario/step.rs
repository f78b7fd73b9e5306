//! One step of a character scenario: an action or an edit, and what it must lead to.

use serde::{Deserialize, Serialize};

use super::compare::{attempt, in_scenario, matches, mismatch, unless_any};
use crate::diagnostic::{Diagnostic, ErrorKind, Findings};
use crate::framework::{Framework, accept_all};
use crate::json::Spot;
use crate::runtime::Rulebook;
use crate::state::{Entry, Write};
use crate::value::{Element, Value, Values};
use crate::world::World;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    #[serde(rename = "description")]
    _description: Option<String>,
    action: Option<String>,
    #[serde(default)]
    parameters: Values,
    #[serde(default)]
    choose: Values,
    rolls: Option<Vec<i64>>,
    edit: Option<Values>,
    expected_writes: Option<Vec<ExpectedWrite>>,
    expected_refusal: Option<String>,
    /// Each line, or a list of the lines that it may be.
    expected_said: Option<Vec<Value>>,
    #[serde(default)]
    pub expected_values_after: Values,
}

#[derive(Deserialize, Serialize)]
struct ExpectedWrite {
    op: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Value>,
}

impl ExpectedWrite {
    fn of(write: &Write, actor: &Element) -> Self {
        let outline = write.outline(actor);
        let part = |name| outline.iter().find(|(part, _)| *part == name).map(|(_, value)| value.clone());
        Self {
            op: write.change.op().to_owned(),
            element: part("element"),
            key: part("key"),
            value: part("value"),
            label: part("label"),
        }
    }

    fn is(&self, actual: &Self, actor: &Element) -> bool {
        let parts = |write: &Self| {
            let element = write.element.clone().unwrap_or_else(|| actor.clone().into());
            let [key, value, label] =
                [&write.key, &write.value, &write.label].map(|part| part.clone().unwrap_or_default());
            Value::from(vec![element, key, value, label])
        };
        self.op == actual.op && matches(&parts(self), &parts(actual))
    }
}

impl Step {
    pub fn name(&self) -> &str {
        self.action.as_deref().unwrap_or("edit")
    }

    pub fn expects_something(&self) -> bool {
        self.expected_writes.is_some()
            || self.expected_said.is_some()
            || self.expected_refusal.is_some()
            || !self.expected_values_after.is_empty()
    }

    pub fn check_form(&self, spot: &Spot, findings: &mut Findings) {
        if self.action.is_some() == self.edit.is_some() {
            findings.push(spot.error("scenario.form", "a step has either `action` or `edit`"));
        } else if self.edit.is_some() && !(self.parameters.is_empty() && self.choose.is_empty() && self.rolls.is_none())
        {
            findings.push(spot.key("edit").error("scenario.form", "an edit has no `parameters`, `choose` or `rolls`"));
        }
    }

    pub fn check_references(&self, rules: &Rulebook, framework: &Framework, spot: &Spot, findings: &mut Findings) {
        let action =
            self.action.as_ref().map(|id| framework.action(id).map_err(|finding| spot.key("action").mark(finding)));
        let action = findings.keep(action.transpose()).flatten();
        if self.expected_refusal.is_some() || framework.broken.contains(self.name()) {
            return;
        }
        if let Some(edit) = &self.edit {
            let mut accepted = accept_all(&framework.inputs, edit, &[]);
            accepted.problems.retain(|(key, _)| edit.contains_key(key) && !framework.broken.contains(key));
            findings.extend(accepted.problems_at(&spot.key("edit")));
        }
        let Some(action) = action else { return };
        let arguments = self.arguments();
        let mut accepted = accept_all(&action.parameters, &arguments, &action.choose.keys().collect::<Vec<_>>());
        let (of_choices, of_parameters) =
            accepted.problems.into_iter().partition(|(key, _)| self.choose.contains_key(key));
        for (section, problems) in [("parameters", of_parameters), ("choose", of_choices)] {
            accepted.problems = problems;
            findings.extend(accepted.problems_at(&spot.key(section)));
        }
        for (key, choice) in &action.choose {
            let offered = framework.offered_by(choice).and_then(|id| rules.frameworks.get(id));
            let problem = match arguments.get(key) {
                Some(id) => offered.and_then(|offered| offered.check_preset(&id.to_string())),
                None => Some(Diagnostic::error("input.missing", format!("`{key}` needs a choice"))),
            };
            findings.extend(problem.map(|finding| spot.key("choose").key(key).mark(finding)));
        }
    }

    /// An action gets its parameters and its choices as one map.
    fn arguments(&self) -> Values {
        self.parameters.clone().into_iter().chain(self.choose.clone()).collect()
    }

    pub fn run(&self, world: &mut World, element: &Element, spot: &Spot) -> Result<(), Vec<Diagnostic>> {
        let result = match &self.edit {
            Some(inputs) => {
                world.edit(element, inputs.iter().map(|(key, value)| (key.as_str(), value.clone()))).map(|_| None)
            }
            None => world.act_with_faces(element, self.name(), &self.arguments(), self.rolls.clone()).map(Some),
        };
        let entry = attempt(
            result,
            self.expected_refusal.as_deref(),
            spot,
            if self.edit.is_some() { "edit" } else { "action" },
        )?;
        let mut failures = Vec::from_iter(self.check_writes(entry.flatten(), element, spot));
        failures.extend(self.check_said(entry.flatten(), spot));
        failures.extend(check_values(world, element, &self.expected_values_after, &spot.key("expectedValuesAfter")));
        unless_any(failures)
    }

    fn check_said(&self, entry: Option<&Entry>, spot: &Spot) -> Option<Diagnostic> {
        let (expected, said) = (self.expected_said.as_ref()?, entry.map_or(&[][..], |entry| &entry.said));
        let allows = |expected: &Value, line: &str| {
            expected.items().iter().chain([expected]).any(|allowed| allowed.as_text() == Some(line))
        };
        let agreeing = expected.iter().zip(said).take_while(|(expected, line)| allows(expected, line)).count();
        let (expected, said) =
            (expected.get(agreeing).map(Value::quoted), said.get(agreeing).map(|line| format!("{line:?}")));
        let [wanted, actual] = [&expected, &said].map(|line| line.as_deref().unwrap_or("no such line"));
        (expected.is_some() || said.is_some()).then(|| {
            mismatch(&spot.key("expectedSaid").index(agreeing), &format!("line {}", agreeing + 1), wanted, actual)
        })
    }

    fn check_writes(&self, entry: Option<&Entry>, actor: &Element, spot: &Spot) -> Option<Diagnostic> {
        let expected = self.expected_writes.as_ref()?;
        let actual: Vec<_> =
            entry.iter().flat_map(|entry| &entry.writes).map(|write| ExpectedWrite::of(write, actor)).collect();
        let agreeing = expected.iter().zip(&actual).take_while(|(expected, actual)| expected.is(actual, actor)).count();
        if agreeing == expected.len().max(actual.len()) {
            return None;
        }
        let shown = |writes: &[ExpectedWrite]| {
            writes
                .get(agreeing)
                .map_or("no such write".to_owned(), |write| serde_json::to_string(write).unwrap_or_default())
        };
        let finding = mismatch(
            &spot.key("expectedWrites").index(agreeing),
            &format!("write {}", agreeing + 1),
            &shown(expected),
            &shown(&actual),
        );
        Some(finding.hint(format!("all actual writes: {}", serde_json::to_string(&actual).unwrap_or_default())))
    }
}

/// Reads each field that `expected` names.
pub fn check_values(world: &mut World, element: &Element, expected: &Values, spot: &Spot) -> Vec<Diagnostic> {
    let mut failures = Vec::new();
    for (key, expected) in expected {
        match world.get(element, key) {
            Ok(actual) if matches(expected, &actual) => {}
            Ok(actual) => {
                let source = world.explain(element, key).ok().and_then(|explanation| explanation.place);
                let finding = mismatch(&spot.key(key), &format!("`{key}`"), &expected.quoted(), &actual.quoted());
                failures.push(finding.see("the value comes from", source));
            }
            // The other fields might each use up a whole budget in the same way.
            Err(error) if error.kind() == ErrorKind::Limit => {
                return [failures, in_scenario(error, &spot.key(key))].concat();
            }
            Err(error) => failures.extend(in_scenario(error, &spot.key(key))),
        }
    }
    failures
}
