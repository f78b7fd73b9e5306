//! Rewriting the expectations that differ from what the rules give.

use std::collections::{BTreeMap, HashSet};

use super::compare::MISMATCH;
use super::report::{Outcome, Report};
use super::suite::Suite;
use crate::diagnostic::{Correction, Findings, PathStep, SourceFile};
use crate::engine::project::Project;
use crate::json;
use crate::source::{Sources, encode_like};

/// A scenario stops at its first failing step, so each round gets at least one step further.
const MOST_ROUNDS: usize = 5000;

/// A scenario file whose expectations have been brought up to date.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update {
    /// Its path from the project's root.
    pub path: String,
    /// Its text before.
    pub old: String,
    /// Its text after.
    pub new: String,
    /// The new text in the file's own encoding, with its own line ends.
    pub contents: Vec<u8>,
}

impl Suite {
    /// The files in which expectations differ from what the rules give, with those rewritten.
    /// `report` is of a run of the project's own files with this seed. A layer's files are left alone.
    pub fn updates(&self, report: &Report, seed: u64) -> Vec<Update> {
        let project = self.project();
        let mut failing = BTreeMap::<&str, Vec<Outcome>>::new();
        for outcome in &report.outcomes {
            if outcome.place.layer().is_none() && !corrections(outcome).is_empty() {
                failing
                    .entry(outcome.place.file())
                    .or_default()
                    .push(outcome.clone());
            }
        }
        let mut updates = Vec::new();
        for (path, outcomes) in failing {
            let sources = project.sources();
            let Some(file) = sources.read_one(path, project.limits(), &mut Findings::default())
            else {
                continue;
            };
            let new = correct_until_passing(project, seed, path, file.text.clone(), outcomes);
            if new != file.text {
                updates.push(Update {
                    path: path.to_owned(),
                    old: file.text.clone(),
                    contents: encode_like(sources.get(path).unwrap_or_default(), &new),
                    new,
                });
            }
        }
        updates
    }
}

/// Corrects a file and runs its failing scenarios again, until nothing more changes.
fn correct_until_passing(
    project: &Project,
    seed: u64,
    path: &str,
    mut text: String,
    mut outcomes: Vec<Outcome>,
) -> String {
    for _ in 0..MOST_ROUNDS {
        let file = SourceFile::new(path, &text);
        let Some(root) = json::parse(&file, project.limits().nesting, &mut Findings::default())
        else {
            break;
        };
        let corrections: Vec<Correction> = outcomes.iter().flat_map(corrections).collect();
        let new = json::corrected(&text, &root, &corrections);
        if new == text {
            break;
        }
        text = new;
        let ids: HashSet<&str> = outcomes.iter().map(|outcome| outcome.id.as_str()).collect();
        let suite = Suite::from_sources(project, &Sources::from_iter([(path, &text)]));
        outcomes = suite.failures(seed, |id| ids.contains(id)).collect();
    }
    text
}

/// There are none if anything but a mismatch went wrong: what follows from a script's error is no
/// result.
fn corrections(outcome: &Outcome) -> Vec<Correction> {
    let mut corrections = Vec::new();
    if outcome
        .failures
        .iter()
        .any(|failure| failure.code != MISMATCH)
    {
        return corrections;
    }
    for correction in outcome
        .failures
        .iter()
        .filter_map(|failure| failure.correction.as_deref())
    {
        corrections.push(correction.clone());
        // A refusal that goes takes its message along.
        if let (None, Some((_, step))) = (&correction.value, correction.path.split_last()) {
            corrections.push(Correction {
                path: [step, &[PathStep::Key("expectedMessage".to_owned())]].concat(),
                value: None,
            });
        }
    }
    corrections
}
