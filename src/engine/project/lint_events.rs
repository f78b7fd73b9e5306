//! Warnings for handlers and durations that wait for an event which never comes.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Findings, nearest};
use crate::engine::framework::events;
use crate::engine::runtime::Rulebook;
use crate::engine::script::{Argument, Usage};

pub fn check(rules: &Rulebook, findings: &mut Findings) {
    let emitted = Emitted::of(rules);
    for framework in rules.frameworks.values() {
        for handler in framework.handlers() {
            let warning = emitted.warning(&handler.event);
            findings.extend(warning.map(|warning| handler.location.mark_key(warning)));
        }
    }
    for script in 0..rules.scripts.len() {
        for (event, place) in &rules.scripts.outline(script).awaited_events {
            findings.extend(
                emitted
                    .warning(event)
                    .map(|warning| warning.at(place.clone())),
            );
        }
    }
}

struct Emitted<'a> {
    names: BTreeSet<&'a str>,
    /// Whether a script works a name out, so that any event may come.
    is_open: bool,
}

impl<'a> Emitted<'a> {
    fn of(rules: &'a Rulebook) -> Self {
        let mut emitted = Self {
            names: events::ALL.into(),
            is_open: false,
        };
        let usages =
            (0..rules.scripts.len()).flat_map(|script| &rules.scripts.outline(script).usages);
        for (_, usage) in usages {
            if let Usage::Call {
                name, arguments, ..
            } = usage
                && name == "event.emit"
            {
                match arguments.get(1) {
                    Some(Argument::Text(event, _)) => _ = emitted.names.insert(event),
                    _ => emitted.is_open = true,
                }
            }
        }
        emitted
    }

    fn warning(&self, event: &str) -> Option<Diagnostic> {
        let names = || self.names.iter().copied();
        if self.names.contains(event) || (self.is_open && nearest(event, names()).is_none()) {
            return None;
        }
        let message = format!("nothing emits the event `{event}`");
        Some(Diagnostic::warning("reference.event", message).suggest(event, names()))
    }
}
