//! Rewriting the expectations that differ from what the rules give.

use std::collections::{BTreeMap, HashSet};

use super::compare::MISMATCH;
use super::report::Outcome;
use super::suite::Suite;
use crate::diagnostic::{Correction, Findings, PathStep, SourceFile};
use crate::engine::project::Project;
use crate::json;
use crate::source::Sources;

/// A scenario stops at its first failing step, so each round gets at least one step further.
const MOST_ROUNDS: usize = 5000;

/// A scenario file's text before and after.
pub struct Update {
    pub path: String,
    pub old: String,
    pub new: String,
}

/// `outcomes` are those of a run of the project's own files.
pub fn updates(project: &Project, seed: u64, outcomes: &[Outcome]) -> Vec<Update> {
    let rules = project.rules();
    let mut failing = BTreeMap::<&str, Vec<Outcome>>::new();
    for outcome in outcomes
        .iter()
        .filter(|outcome| !corrections(outcome).is_empty())
    {
        failing
            .entry(outcome.place.file())
            .or_default()
            .push(outcome.clone());
    }
    let update = |(path, outcomes): (&str, Vec<Outcome>)| {
        let old = rules
            .sources
            .read_one(path, &rules.limits, &mut Findings::default())?
            .text
            .clone();
        let new = settle(project, seed, path, old.clone(), outcomes);
        (new != old).then(|| Update {
            path: path.to_owned(),
            old,
            new,
        })
    };
    failing.into_iter().filter_map(update).collect()
}

fn settle(
    project: &Project,
    seed: u64,
    path: &str,
    mut text: String,
    mut outcomes: Vec<Outcome>,
) -> String {
    for _ in 0..MOST_ROUNDS {
        let file = SourceFile::new(path, &text);
        let Some(root) = json::parse(
            &file,
            project.rules().limits.nesting,
            &mut Findings::default(),
        ) else {
            break;
        };
        let new = json::corrected(
            &text,
            &root,
            &outcomes.iter().flat_map(corrections).collect::<Vec<_>>(),
        );
        if new == text {
            break;
        }
        text = new;
        let ids: HashSet<&str> = outcomes.iter().map(|outcome| outcome.id.as_str()).collect();
        outcomes = Suite::of(project, &Sources::from_iter([(path, &text)]))
            .failures(seed, |id| ids.contains(id))
            .collect();
    }
    text
}

/// None if anything but a mismatch went wrong: what follows from a script's error is no result.
fn corrections(outcome: &Outcome) -> Vec<Correction> {
    let is_sound = outcome
        .failures
        .iter()
        .all(|failure| failure.code == MISMATCH);
    let noted = outcome
        .failures
        .iter()
        .filter(|_| is_sound)
        .filter_map(|failure| failure.correction.as_deref());
    noted
        .flat_map(|correction| [Some(correction.clone()), without_message(correction)])
        .flatten()
        .collect()
}

/// A refusal that goes takes its message along.
fn without_message(Correction { path, value }: &Correction) -> Option<Correction> {
    let (_, step) = path.split_last().filter(|_| value.is_none())?;
    Some(Correction {
        path: [step, &[PathStep::Key("expectedMessage".to_owned())]].concat(),
        value: None,
    })
}
