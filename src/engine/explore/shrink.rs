//! Making a failing scenario as small as it can be while it fails in the same way.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::chance::TEXTS;
use super::fault::Fault;
use crate::engine::project::Project;

const MOST_RUNS: usize = 3000;
const MOST_RUNAWAYS: usize = 12;
/// The failing step's dice follow from its position, so a shorter scenario may need another seed.
const SEEDS: u64 = 24;
const MOST_RENUMBERINGS: usize = 3;

/// Their parts only make sense together.
const WHOLE_KEYS: [&str; 2] = ["poolRolls", "rolls"];

struct Shrinker<'a> {
    project: &'a Project,
    fault: &'a Fault,
    kept_keys: &'a [&'a str],
    best: Json,
    needs_luck: bool,
    runs_left: usize,
    failures_left: usize,
}

pub fn shrink(project: &Project, scenario: Json, fault: &Fault, kept_keys: &[&str]) -> Json {
    let failures_left = if fault.is_runaway() {
        MOST_RUNAWAYS
    } else {
        usize::MAX
    };
    let mut shrinker = Shrinker {
        project,
        fault,
        kept_keys,
        best: scenario,
        needs_luck: false,
        runs_left: MOST_RUNS,
        failures_left,
    };
    let is_seeded = shrinker.best.get("seed").is_some() && !fault.is_runaway();
    shrinker.needs_luck =
        is_seeded && !(0..4).all(|seed| shrinker.fails(&with_seed(shrinker.best.clone(), seed)));
    loop {
        let before = shrinker.best.clone();
        // Each step costs a run time, so they go first.
        shrinker.shorten("/actions");
        shrinker.visit("");
        if shrinker.best == before {
            return before;
        }
    }
}

fn with_seed(mut scenario: Json, seed: u64) -> Json {
    scenario["seed"] = seed.into();
    scenario
}

/// Visits each text that looks like `charm-2`, and may change its number.
fn each_id(value: &mut Json, visit: &mut impl FnMut(&str, &mut u64)) {
    match value {
        Json::Array(items) => {
            for item in items {
                each_id(item, visit);
            }
        }
        Json::Object(members) => {
            for member in members.values_mut() {
                each_id(member, visit);
            }
        }
        Json::String(text) => {
            let Some((stem, Ok(mut number))) = text
                .rsplit_once('-')
                .map(|(stem, number)| (stem, number.parse()))
            else {
                return;
            };
            visit(stem, &mut number);
            *text = format!("{stem}-{number}");
        }
        _ => {}
    }
}

impl Shrinker<'_> {
    fn fails(&mut self, scenario: &Json) -> bool {
        if self.runs_left == 0 || self.failures_left == 0 || crate::stop::check().is_err() {
            return false;
        }
        let fails = Fault::all_in(self.project, scenario).contains(self.fault);
        self.runs_left -= 1;
        self.failures_left -= usize::from(fails);
        fails
    }

    /// Keeps a change of what a pointer leads to, if the fault stays.
    fn attempt(&mut self, pointer: &str, change: impl FnOnce(&mut Json)) -> bool {
        let mut candidate = self.best.clone();
        if let Some(part) = candidate.pointer_mut(pointer) {
            change(part);
        }
        let loses_steps = self.needs_luck && pointer == "/actions";
        let mut ids = BTreeSet::new();
        if ["", "/actions", "/others"].contains(&pointer) {
            each_id(&mut candidate, &mut |stem, number| {
                ids.insert((stem.to_owned(), *number));
            });
        }
        let reseeded = (0..SEEDS)
            .filter(|_| loses_steps)
            .map(|seed| with_seed(candidate.clone(), seed));
        // What is gone may have had a number, which then goes to the next element or row.
        let renumbered = ids
            .iter()
            .filter(|(_, number)| *number > 1)
            .take(MOST_RENUMBERINGS)
            .map(|(lowered, first)| {
                let mut candidate = candidate.clone();
                each_id(&mut candidate, &mut |stem, number| {
                    *number -= u64::from(stem == lowered && *number >= *first)
                });
                candidate
            });
        let found = [candidate.clone()]
            .into_iter()
            .chain(renumbered)
            .chain(reseeded)
            .find(|candidate| self.fails(candidate));
        let Some(smaller) = found else {
            return false;
        };
        self.best = smaller;
        true
    }

    fn length(&self, pointer: &str) -> usize {
        self.best
            .pointer(pointer)
            .and_then(Json::as_array)
            .map_or(0, Vec::len)
    }

    /// Drops ever smaller stretches of an array, later ones first, since these may need the earlier.
    fn shorten(&mut self, pointer: &str) {
        let mut size = self.length(pointer);
        while size > 0 {
            let mut end = self.length(pointer);
            while end > 0 {
                let start = end.saturating_sub(size);
                self.attempt(pointer, |items| {
                    if let Some(items) = items.as_array_mut() {
                        items.drain(start..end);
                    }
                });
                end = start;
            }
            size = if size == 1 {
                0
            } else {
                size.div_ceil(2).min(self.length(pointer))
            };
        }
    }

    fn visit(&mut self, pointer: &str) {
        match self.best.pointer(pointer).cloned().unwrap_or_default() {
            Json::Array(_) => {
                self.shorten(pointer);
                for index in 0..self.length(pointer) {
                    self.visit(&format!("{pointer}/{index}"));
                }
            }
            Json::Object(members) => {
                for key in members.keys() {
                    self.member(pointer, key);
                }
            }
            Json::String(text) if TEXTS.contains(&text.as_str()) && text != TEXTS[0] => {
                self.attempt(pointer, |value| *value = TEXTS[0].into());
            }
            Json::Number(number) => {
                if let Some(number) = number.as_i64() {
                    self.lessen(pointer, number);
                }
            }
            _ => {}
        }
    }

    fn member(&mut self, pointer: &str, key: &str) {
        let remove = |object: &mut Json| {
            if let Some(members) = object.as_object_mut() {
                members.shift_remove(key);
            }
        };
        let is_gone = !self.kept_keys.contains(&key) && self.attempt(pointer, remove);
        if !is_gone && !WHOLE_KEYS.contains(&key) && key != "id" && key != "seed" {
            self.visit(&format!(
                "{pointer}/{}",
                key.replace('~', "~0").replace('/', "~1")
            ));
        }
    }

    /// Looks for the number nearest to 0 that still fails.
    fn lessen(&mut self, pointer: &str, mut failing: i64) {
        let mut set = |number: i64| self.attempt(pointer, |value| *value = number.into());
        let mut passing = failing.signum();
        if failing == 0 || set(0) || (failing != passing && set(passing)) {
            return;
        }
        while failing.abs_diff(passing) > 1 {
            let middle = failing.midpoint(passing);
            if set(middle) {
                failing = middle
            } else {
                passing = middle
            }
        }
    }
}
