//! Invariants: what a framework says is always true of its elements.

use indexmap::IndexSet;

use super::machine::Machine;
use super::rulebook::Rule;
use crate::diagnostic::{Diagnostic, ErrorKind, Result, shortened};
use crate::engine::script::Usage;
use crate::value::{Element, Value};

const MOST_SHOWN_FIELDS: usize = 8;

impl Machine<'_> {
    /// Fails if the function gives `false` or a text that says what is wrong, or if it refuses.
    pub fn check_invariant(&mut self, element: &Element, rule: Rule) -> Result<()> {
        let (rules, function) = (self.rules, self.rules.definition(rule));
        self.is_judging = true;
        let verdict = rules
            .scripts
            .evaluate(self, rule.0, rule.1, &[element.clone().into()]);
        self.is_judging = false;
        let broken = |reason: String| {
            Diagnostic::error(
                "invariant.broken",
                format!(
                    "`{}` breaks the invariant `{}`{reason}",
                    element.id(),
                    function.name
                ),
            )
        };
        let finding = match verdict {
            Ok(Value::Boolean(true) | Value::Null) => return Ok(()),
            Ok(Value::Boolean(false)) => broken(String::new()),
            Ok(Value::Text(reason)) => broken(format!(": {reason}")),
            Ok(other) => {
                let message = format!(
                    "an invariant gives `true`, `false` or a text that says what is wrong, not {}",
                    other.kind()
                );
                Diagnostic::error("script.value", message)
            }
            Err(error) if error.kind() == ErrorKind::Refused => {
                broken(format!(": {}", error.diagnostics()[0].message))
            }
            Err(error) => {
                return Err(error.with_hint(format!(
                    "this happened in the invariant `{}`",
                    function.name
                )));
            }
        };
        Err(self
            .named_fields(element, rule)
            .into_iter()
            .fold(finding.at(function.place.clone()), Diagnostic::hint)
            .into())
    }

    /// The fields that a function names, with their values.
    fn named_fields(&mut self, element: &Element, (script, function): Rule) -> Option<String> {
        let usages = self
            .rules
            .scripts
            .outline(script)
            .usages
            .iter()
            .filter(|(within, _)| *within == Some(function));
        let keys = usages.filter_map(|(_, usage)| match usage {
            Usage::Path(path, _) if path.root == "self" => path.keys.first().map(|(key, _)| key),
            _ => None,
        });
        let show = |key: &String| {
            Some(format!(
                "{key} = {}",
                shortened(&self.read(element, key).ok()?.quoted(), 80)
            ))
        };
        let shown: Vec<_> = keys
            .collect::<IndexSet<_>>()
            .into_iter()
            .take(MOST_SHOWN_FIELDS)
            .filter_map(show)
            .collect();
        (!shown.is_empty()).then(|| shown.join(", "))
    }
}
