//! What a run of the scenarios has reached, and what it has not.

use std::collections::BTreeMap;

use crate::diagnostic::Place;
use crate::engine::runtime::{Rule, Rulebook};
use crate::engine::script::{Argument, Usage};

#[derive(Default)]
pub struct Coverage {
    /// By script, then by line: how often it ran. Only lines on which a statement starts are there.
    pub lines: BTreeMap<String, BTreeMap<usize, u64>>,
    /// Named `framework.action`.
    pub actions: Vec<Part>,
    /// Each code that a script's `refuse` writes out. Once for each file.
    pub refusals: Vec<Part>,
}

pub struct Part {
    pub name: String,
    pub place: Place,
    pub runs: u64,
}

impl Coverage {
    /// `rules` must have been loaded to count their lines and calls.
    pub fn of(rules: &Rulebook, is_wanted: impl Fn(&str) -> bool) -> Self {
        let (scripts, mut coverage) = (&rules.scripts, Self::default());
        for (script, path) in scripts
            .paths()
            .enumerate()
            .filter(|(_, path)| is_wanted(path))
        {
            let (hits, lines) = (
                scripts.hits(script),
                coverage.lines.entry(path.to_owned()).or_default(),
            );
            for (&(line, _), &runs) in &hits {
                lines
                    .entry(line)
                    .and_modify(|most| *most = runs.max(*most))
                    .or_insert(runs);
            }
            coverage.add_refusals(
                scripts
                    .outline(script)
                    .usages
                    .iter()
                    .map(|(_, usage)| usage),
                &hits,
            );
        }
        for (framework, blueprint) in rules.frameworks.values().zip(&rules.blueprints) {
            for (id, &rule) in framework
                .actions
                .keys()
                .filter_map(|id| blueprint.actions.get_key_value(id))
            {
                let place = rules.definition(rule).place.clone();
                let part = Part {
                    name: format!("{}.{id}", framework.id),
                    place,
                    runs: runs(rules, rule),
                };
                coverage
                    .actions
                    .extend(is_wanted(part.place.file()).then_some(part));
            }
        }
        coverage
    }

    fn add_refusals<'a>(
        &mut self,
        usages: impl Iterator<Item = &'a Usage>,
        hits: &BTreeMap<(usize, usize), u64>,
    ) {
        for usage in usages {
            let Usage::Call {
                name,
                place,
                arguments,
            } = usage
            else {
                continue;
            };
            let ("refuse", [Argument::Text(code, _), ..]) = (name.as_str(), &arguments[..]) else {
                continue;
            };
            let runs = hits
                .get(&(place.line(), place.column()))
                .copied()
                .unwrap_or(0);
            match self
                .refusals
                .iter_mut()
                .find(|part| part.name == *code && part.place.file() == place.file())
            {
                Some(part) => part.runs += runs,
                None => self.refusals.push(Part {
                    name: code.clone(),
                    place: place.clone(),
                    runs,
                }),
            }
        }
    }
}

/// The engine counts its own calls. That another function has called this one only shows in its first statement.
fn runs(rules: &Rulebook, (script, function): Rule) -> u64 {
    let (definition, hits) = (
        rules.definition((script, function)),
        rules.scripts.hits(script),
    );
    let first = hits
        .range((definition.place.line(), definition.place.column())..)
        .next()
        .filter(|_| !definition.is_empty);
    let calls = rules
        .scripts
        .tally(script, function)
        .map_or(0, |tally| tally.calls());
    first.map_or(0, |(_, runs)| *runs).max(calls)
}
