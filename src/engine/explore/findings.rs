//! What comes of exploring.

use serde_json::Value as Json;

use super::fault::Fault;
use super::play::Run;
use super::shrink::shrink;
use super::subject::{Subject, stem};
use crate::diagnostic::Diagnostic;
use crate::engine::project::Project;
use crate::engine::scenario::Suite;
use crate::source::Sources;

/// What was explored, and what was found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Exploration {
    /// The number of frameworks.
    pub frameworks: usize,
    /// The number of generators.
    pub generators: usize,
    /// The number of worlds and generated scenarios that were played.
    pub runs: usize,
    /// The number of steps in all of them.
    pub steps: usize,
    /// The actions that were never carried out, as `framework.action`.
    pub unreached: Vec<String>,
    /// Each different fault.
    pub finds: Vec<Find>,
    /// What kept it from exploring something.
    pub warnings: Vec<Diagnostic>,
}

/// One fault, and the smallest scenario found that shows it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Find {
    /// The scenario, with an empty `id`.
    pub scenario: Json,
    /// The same fault has the same name in every search.
    pub name: String,
    /// Whether a generator invented it.
    pub is_generated: bool,
    fault: Fault,
}

impl Exploration {
    pub(super) fn add(
        &mut self,
        project: &Project,
        subject: Subject<'_>,
        run: &Run,
        faults: &[Fault],
    ) {
        self.runs += usize::from(run.has_begun);
        self.steps += run.steps;
        self.unreached
            .retain(|action| !run.actions.contains(action));
        for fault in faults {
            if self.finds.iter().all(|find| find.fault != *fault) {
                self.finds.push(Find {
                    scenario: shrink(project, run.scenario.clone(), fault, &subject.kept_keys()),
                    name: name_of(fault, subject, project),
                    is_generated: matches!(subject, Subject::Generator(_)),
                    fault: fault.clone(),
                });
            }
        }
    }
}

impl Find {
    /// Runs a scenario file, and gives its failure that is this fault, if it has one.
    pub fn failure_in(&self, project: &Project, path: &str, contents: &[u8]) -> Option<Diagnostic> {
        let suite = Suite::from_sources(project, &Sources::from_iter([(path, contents)]));
        let mut failures = suite
            .failures(0, |_| true)
            .flat_map(|outcome| outcome.failures);
        failures.find(|failure| {
            self.fault.0.code == failure.code
                && (self.fault.site().is_none() || self.fault == Fault(failure.clone()))
        })
    }
}

/// Names a fault by the script and the function that are to blame, where there are any.
fn name_of(fault: &Fault, subject: Subject<'_>, project: &Project) -> String {
    let culprit = fault.site().and_then(|(path, line)| {
        let functions = project.script(path)?.functions();
        let function = functions
            .filter(|function| function.place().line() <= line)
            .last()?;
        Some(format!("{}-{}", stem(path), function.name()))
    });
    let name = format!(
        "{}-{}",
        culprit.as_deref().unwrap_or(subject.name()),
        fault.0.code
    );
    name.replace(|character: char| !character.is_alphanumeric(), "-")
}
