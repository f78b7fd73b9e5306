//! Warnings for what a project declares or stores, and the engine then never applies.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Findings, Place};
use crate::engine::framework::{Framework, ListKind};
use crate::engine::runtime::Rulebook;
use crate::engine::script::{Argument, Usage};
use crate::engine::state::FieldKind;

/// Warns of each framework whose presets can come to a holder past their `requires`.
pub fn check_requirements(rules: &Rulebook, findings: &mut Findings) {
    let chosen = chosen_frameworks(rules);
    for framework in rules.frameworks.values() {
        let Some(preset) = framework
            .content
            .iter()
            .find(|preset| !preset.requires.is_empty())
        else {
            continue;
        };
        let message = match list_that_adds(framework, rules) {
            Some(list) => format!("`requires` is not applied when a script adds to `{list}`"),
            None if !chosen.contains(framework.id.as_str()) => {
                format!(
                    "`requires` is never applied, since no choice offers a `{}`",
                    framework.id
                )
            }
            None => continue,
        };
        let finding = preset
            .location
            .key("requires")
            .warning("list.condition", message);
        findings.push(
            finding.hint("it holds for picks and classes; an action must `refuse` by itself"),
        );
    }
}

/// The frameworks whose presets are picked, or are classes.
fn chosen_frameworks(rules: &Rulebook) -> HashSet<&str> {
    let mut chosen = HashSet::new();
    for framework in rules.frameworks.values() {
        chosen.extend(
            framework
                .levels
                .iter()
                .filter_map(|levels| Some(levels.class()?.1)),
        );
        for choice in framework
            .bundles()
            .flat_map(|bundle| bundle.choices.values())
        {
            let holders = framework
                .holders
                .iter()
                .map(|&holder| &rules.frameworks[holder]);
            chosen.extend(
                holders
                    .chain([framework])
                    .map(|holder| holder.offered_in(choice)),
            );
        }
    }
    chosen
}

fn list_that_adds<'a>(held: &Framework, rules: &'a Rulebook) -> Option<&'a String> {
    let mut lists = rules.frameworks.values().flat_map(|holder| &holder.lists);
    let (key, _) = lists.find(|(_, list)| list.of == held.id && list.kind == ListKind::Added)?;
    Some(key)
}

/// Knows which stored values no rule can ever see, because a ledger function hides them.
pub struct HiddenValues<'a> {
    rules: &'a Rulebook,
    /// The keys that scripts pass to `element.stored`; `None` for one that is computed.
    asked_for: HashSet<Option<&'a str>>,
}

impl<'a> HiddenValues<'a> {
    pub fn of(rules: &'a Rulebook) -> Self {
        let mut asked_for = HashSet::new();
        for script in 0..rules.scripts.len() {
            for (_, usage) in &rules.scripts.outline(script).usages {
                if let Usage::Call {
                    name, arguments, ..
                } = usage
                    && name == "element.stored"
                {
                    asked_for.insert(match arguments.get(1) {
                        Some(Argument::Text(key, _)) => Some(key.as_str()),
                        _ => None,
                    });
                }
            }
        }
        Self { rules, asked_for }
    }

    /// The warning for storing a value under a key of an element of one of these frameworks.
    pub fn check_write(
        &self,
        frameworks: &[usize],
        key: &str,
        place: &Place,
    ) -> Option<Diagnostic> {
        if self.asked_for.contains(&None) || self.asked_for.contains(&Some(key)) {
            return None;
        }
        let mut hiding_rule = None;
        for blueprint in frameworks
            .iter()
            .map(|&index| &self.rules.blueprints[index])
        {
            match blueprint.shape.fields.get(key) {
                Some(&FieldKind::Derived(ledger)) if !blueprint.ledgers[ledger].may_read_stored => {
                    hiding_rule = Some(blueprint.ledgers[ledger].rule);
                }
                None if !blueprint.is_open => {}
                _ => return None,
            }
        }
        let rule = self.rules.definition(hiding_rule?);
        let message =
            format!("`{key}` is derived, and its function never reads what is stored here");
        let finding = Diagnostic::warning("field.derived", message).at(place.clone());
        let hint = format!("`fn {key}(current, self)` gets the stored value as `current`");
        Some(finding.see("the function", rule.place.clone()).hint(hint))
    }

    pub fn check_constructors(&self, findings: &mut Findings) {
        for (index, blueprint) in self.rules.blueprints.iter().enumerate() {
            for &script in &blueprint.scripts {
                for (key, place) in &self.rules.scripts.outline(script).constructor_keys {
                    findings.extend(self.check_write(&[index], key, place));
                }
            }
        }
    }
}
