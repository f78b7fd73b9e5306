//! The names and values in a step that cannot be right, found without running it.

use super::step::Step;
use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::framework::{Action, Combat, Framework, accept_all, problem_at};
use crate::engine::runtime::{Blueprint, Rulebook};
use crate::json::JsonLocation;
use crate::value::{Value, Values};

/// A step, and the framework of its element.
pub struct StepReferences<'a> {
    pub step: &'a Step,
    pub location: JsonLocation,
    pub rules: &'a Rulebook,
    pub framework: &'a Framework,
    pub blueprint: &'a Blueprint,
    /// The ids of the scenario's further elements, which a choice may name.
    pub others: &'a [&'a String],
}

impl StepReferences<'_> {
    pub fn check(&self, findings: &mut Findings) {
        self.check_expectations(findings);
        let (step, framework) = (self.step, self.framework);
        // A step that is to be refused may well have wrong values, but no wrong names.
        let checks_values =
            step.expected_refusal.is_none() && !framework.broken.contains(step.name());
        if let Some(id) = &step.action
            && let Some(action) = self.found("action", framework.action(id), findings)
            && checks_values
        {
            let mut arguments = step.parameters.clone();
            arguments.extend(step.choose.clone());
            findings.extend(
                self.argument_problems(action, &arguments, self.others, |key| {
                    let is_choice =
                        step.choose.contains_key(key) || action.choose.contains_key(key);
                    if is_choice { "choose" } else { "parameters" }
                }),
            );
        }
        if let Some(key) = &step.add_row
            && let Some(list) = self.found("addRow", framework.row_list(key), findings)
            && let Some(rows) = self.rules.frameworks.get(&list.of)
            && checks_values
            && !rows.lacks_names
        {
            let accepted = accept_all(&rows.inputs, &step.parameters, &[]);
            findings.extend(accepted.problems_at(&self.location.key("parameters")));
        }
        if let Some(decisions) = &step.level_up
            && let Some(levels) = self.found("levelUp", framework.levels(), findings)
            && checks_values
        {
            findings.extend(self.argument_problems(
                &levels.decisions,
                decisions,
                &[],
                |_| "levelUp",
            ));
        }
        if let Some(edit) = &step.edit
            && checks_values
        {
            let mut accepted = accept_all(&framework.inputs, edit, &[]);
            let problems = &mut accepted.problems;
            problems.retain(|(key, _)| edit.contains_key(key) && !framework.broken.contains(key));
            findings.extend(accepted.problems_at(&self.location.key("edit")));
        }
    }

    /// What a key of the step names, or else a finding at that key.
    fn found<T>(
        &self,
        key: &str,
        named: Result<T, Diagnostic>,
        findings: &mut Findings,
    ) -> Option<T> {
        findings.keep(named.map_err(|finding| self.location.key(key).mark(finding)))
    }

    fn check_expectations(&self, findings: &mut Findings) {
        let (step, framework) = (self.step, self.framework);
        let mut report = |section: &str, key: &str, problem: Option<Diagnostic>| {
            if let Some(problem) = problem {
                findings.push(self.location.key(section).key(key).mark_key(problem));
            }
        };
        for key in step.expected_values_after.keys() {
            report(
                "expectedValuesAfter",
                key,
                self.blueprint.check_field(&framework.id, key),
            );
        }
        // A name with a dot is a row's, which only a run knows.
        for key in step
            .pin
            .iter()
            .flat_map(Values::keys)
            .filter(|key| !key.contains('.'))
        {
            report("pin", key, self.blueprint.check_field(&framework.id, key));
        }
        for key in step.expected_rows.keys() {
            report("expectedRows", key, framework.row_list(key).err());
        }
        for key in step.expected_effects.keys() {
            report("expectedEffects", key, framework.modifier(key).err());
        }
        for role in step.expected_roles.keys() {
            report(
                "expectedRoles",
                role,
                Combat::check_role(role, &Combat::FIELD_ROLES).err(),
            );
        }
    }

    /// `section` gives the key of the object that has, or should have, an argument.
    fn argument_problems(
        &self,
        action: &Action,
        given: &Values,
        others: &[&String],
        section: impl Fn(&str) -> &'static str,
    ) -> Vec<Diagnostic> {
        let section = |key: &str| self.location.key(section(key));
        let choice_keys: Vec<&String> = action.choose.keys().collect();
        let mut problems = Vec::new();
        for (key, finding) in accept_all(&action.parameters, given, &choice_keys).problems {
            problems.push(problem_at(&key, &finding, &section(&key)));
        }
        for (key, choice) in &action.choose {
            let offered = self.framework.offered_by(choice);
            let offered = offered.and_then(|id| self.rules.frameworks.get(id));
            let ids = choice.named_in(given.get(key).unwrap_or(&Value::Null));
            let unknown = |id: &Value| {
                let id = id.to_string();
                offered
                    .filter(|_| !others.contains(&&id))?
                    .check_preset(&id)
            };
            let problem = choice
                .check_count(key, ids.len())
                .err()
                .or_else(|| ids.iter().find_map(unknown));
            if let Some(problem) = problem {
                problems.push(section(key).key(key).mark(problem));
            }
        }
        problems
    }
}
