//! What a run of the scenarios has reached, and what it has not.

use std::collections::BTreeMap;

use crate::diagnostic::Place;
use crate::engine::project::Project;
use crate::engine::runtime::{Rule, Rulebook};
use crate::engine::script::{Argument, Usage};

/// How often each part of the rules has run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// By script, then by line. Only lines on which a statement starts are there.
    pub lines: BTreeMap<String, BTreeMap<usize, u64>>,
    /// The actions, named `framework.action`.
    pub actions: Vec<Reached>,
    /// Each code that a script's `refuse` writes out, once for each file.
    pub refusals: Vec<Reached>,
}

/// How often an action or a refusal has run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reached {
    /// The action's name, or the refusal's code.
    pub name: String,
    /// Where it is written.
    pub place: Place,
    /// How often it has run.
    pub runs: u64,
}

impl Project {
    /// What has run so far, in the scripts whose paths are wanted. The project must have been loaded
    /// with [`Loader::count_lines`](crate::Loader::count_lines).
    pub fn coverage(&self, is_wanted: impl Fn(&str) -> bool) -> Coverage {
        let rules = self.rules();
        let mut coverage = Coverage::default();
        for (script, path) in rules.scripts.paths().enumerate() {
            if is_wanted(path) {
                coverage.add_script(rules, script, path);
            }
        }
        for (framework, blueprint) in rules.frameworks.values().zip(&rules.blueprints) {
            for id in framework.actions.keys() {
                if let Some(&rule) = blueprint.actions.get(id)
                    && is_wanted(rules.definition(rule).place.file())
                {
                    coverage.actions.push(Reached {
                        name: format!("{}.{id}", framework.id),
                        place: rules.definition(rule).place.clone(),
                        runs: runs(rules, rule),
                    });
                }
            }
        }
        coverage
    }
}

impl Coverage {
    fn add_script(&mut self, rules: &Rulebook, script: usize, path: &str) {
        let hits = BTreeMap::from_iter(rules.scripts.hits(script));
        let lines = self.lines.entry(path.to_owned()).or_default();
        for (&(line, _), &runs) in &hits {
            let most = lines.entry(line).or_default();
            *most = runs.max(*most);
        }
        for (_, usage) in &rules.scripts.outline(script).usages {
            if let Usage::Call {
                name,
                place,
                arguments,
            } = usage
                && name == "refuse"
                && let Some(Argument::Text(code, _)) = arguments.first()
            {
                let runs = hits.get(&(place.line(), place.column()));
                self.add_refusal(code, place, runs.copied().unwrap_or(0));
            }
        }
    }

    fn add_refusal(&mut self, code: &str, place: &Place, runs: u64) {
        let mut known = self.refusals.iter_mut();
        match known.find(|other| other.name == code && other.place.file() == place.file()) {
            Some(same) => same.runs += runs,
            None => self.refusals.push(Reached {
                name: code.to_owned(),
                place: place.clone(),
                runs,
            }),
        }
    }
}

/// The engine counts its own calls. That another function has called this one only shows in its
/// first statement.
fn runs(rules: &Rulebook, rule: Rule) -> u64 {
    let tally = rules.scripts.tally(rule.script, rule.function);
    let calls = tally.map_or(0, |tally| tally.calls());
    let definition = rules.definition(rule);
    if definition.is_empty {
        return calls;
    }
    let hits = BTreeMap::from_iter(rules.scripts.hits(rule.script));
    let first = hits
        .range((definition.place.line(), definition.place.column())..)
        .next();
    first.map_or(calls, |(_, runs)| calls.max(*runs))
}
