//! Invariants: what a framework says is always true of its elements.

use indexmap::IndexSet;

use super::reader::{Caller, Reader};
use crate::diagnostic::{Diagnostic, ErrorKind, Result, shortened};
use crate::engine::runtime::rule::Rule;
use crate::engine::script::Usage;
use crate::value::{Element, Value};

const MOST_SHOWN_FIELDS: usize = 8;

impl Reader<'_> {
    /// Fails if the function gives `false` or a text that says what is wrong, or if it refuses.
    pub fn check_invariant(self, element: &Element, rule: Rule) -> Result<()> {
        let rules = self.rules;
        let function = rules.definition(rule);
        let broken = |reason: &str| {
            let (id, name) = (element.id(), &function.name);
            let message = format!("`{id}` breaks the invariant `{name}`{reason}");
            Diagnostic::error("invariant.broken", message)
        };
        let mut reader = self.on_behalf_of(Caller::Check);
        let mut finding = match rules.evaluate_pure(&mut reader, rule, &[element.clone().into()]) {
            Ok(Value::Boolean(true) | Value::Null) => return Ok(()),
            Ok(Value::Boolean(false)) => broken(""),
            Ok(Value::Text(reason)) => broken(&format!(": {reason}")),
            Ok(other) => {
                let message = format!(
                    "an invariant gives `true`, `false` or a text that says what is wrong, not {}",
                    other.kind()
                );
                Diagnostic::error("script.value", message)
            }
            Err(error) if error.kind() == ErrorKind::Refused => {
                broken(&format!(": {}", error.diagnostics()[0].message))
            }
            Err(error) => {
                let hint = format!("this happened in the invariant `{}`", function.name);
                return Err(error.with_hint(hint));
            }
        };
        let fields = reader.fields_named_in(element, rule);
        if !fields.is_empty() {
            finding = finding.hint(fields.join(", "));
        }
        Err(finding.at(function.place.clone()).into())
    }

    /// The fields of `self` that a function names, each as `key = value`.
    fn fields_named_in(&mut self, element: &Element, rule: Rule) -> Vec<String> {
        let mut keys = IndexSet::new();
        for (within, usage) in &self.rules.scripts.outline(rule.script).usages {
            if *within == Some(rule.function)
                && let Usage::Path(path, _) = usage
                && path.root == "self"
                && let Some((key, _)) = path.keys.first()
            {
                keys.insert(key);
            }
        }
        let mut shown = Vec::new();
        for key in keys.into_iter().take(MOST_SHOWN_FIELDS) {
            if let Ok(value) = self.read(element, key) {
                shown.push(format!("{key} = {}", shortened(&value.quoted(), 80)));
            }
        }
        shown
    }
}
