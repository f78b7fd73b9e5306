//! Which frameworks and missions are explored, how often, and what comes of it.

use std::num::NonZeroUsize;

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::chance::Chance;
use super::fault::Fault;
use super::play::{Run, play};
use super::{games, shrink};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::Framework;
use crate::engine::project::Project;
use crate::qvs::{self, Program, Trial};
use crate::threads::in_parallel;
use crate::value::Values;

/// So many runs are made at once. A runaway script ends its subject's search after them.
const BATCH: usize = 8;

pub struct Options<'a> {
    pub seed: u64,
    pub runs: u64,
    pub steps: u64,
    pub jobs: Option<NonZeroUsize>,
    /// A host's `qvs.json`.
    pub settings: Values,
    /// Whether to explore what has this name and file.
    pub is_wanted: &'a dyn Fn(&str, &str) -> bool,
    /// Hears how many runs have been made, and of how many.
    pub progress: &'a dyn Fn(usize, usize),
}

#[derive(Default)]
pub struct Exploration {
    pub frameworks: usize,
    pub missions: usize,
    pub runs: usize,
    pub steps: usize,
    /// The actions that were never carried out, as `framework.action`.
    pub unreached: IndexSet<String>,
    pub finds: Vec<Find>,
    pub warnings: Vec<Diagnostic>,
}

/// One fault, and the smallest scenario found that shows it.
pub struct Find {
    pub scenario: Json,
    /// The same fault has the same name in every search.
    pub name: String,
    pub is_game: bool,
    fault: Fault,
}

enum Subject<'a> {
    Framework(&'a Framework),
    Mission(&'a Trial),
}

impl Subject<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Framework(framework) => &framework.id,
            Self::Mission(trial) => stem(&trial.path),
        }
    }

    fn file(&self) -> String {
        match self {
            Self::Framework(framework) => framework
                .location
                .place()
                .map(|place| place.file().to_owned())
                .unwrap_or_default(),
            Self::Mission(trial) => trial.path.clone(),
        }
    }

    fn run(
        &self,
        project: &Project,
        chance: Chance,
        steps: u64,
        missions: &[i64],
    ) -> (Run, Vec<Fault>) {
        let run = match self {
            Self::Framework(framework) => play(project, framework, chance, steps),
            // Only the runner can tell whether a game fails.
            Self::Mission(trial) => {
                let scenario = games::scenario(chance, trial, missions);
                let steps = scenario["turns"].as_array().map_or(0, Vec::len);
                Run {
                    scenario,
                    has_failed: true,
                    has_begun: true,
                    steps,
                    actions: Vec::new(),
                }
            }
        };
        let faults = if run.has_failed {
            Fault::all_in(project, &run.scenario)
        } else {
            Vec::new()
        };
        (run, faults)
    }
}

pub fn explore(project: &Project, options: &Options<'_>) -> Result<Exploration> {
    let trials = if Program::is_in(project) {
        qvs::trials(&Program::of(project)?, &options.settings)?
    } else {
        Vec::new()
    };
    let missions: Vec<i64> = trials.iter().filter_map(|trial| trial.mission).collect();
    let frameworks = project
        .rules()
        .frameworks
        .values()
        .filter(|framework| framework.row_of.is_none() && !qvs::owns(framework));
    let subjects = frameworks
        .map(Subject::Framework)
        .chain(trials.iter().map(Subject::Mission));
    let subjects: Vec<_> = subjects
        .filter(|subject| (options.is_wanted)(subject.name(), &subject.file()))
        .collect();
    let mut found = Exploration::default();
    for subject in &subjects {
        let Subject::Framework(framework) = subject else {
            continue;
        };
        found.unreached.extend(
            framework
                .actions
                .keys()
                .map(|id| format!("{}.{id}", framework.id)),
        );
    }
    let (
        &Options {
            seed, steps, jobs, ..
        },
        numbers,
    ) = (options, Vec::from_iter(0..options.runs));
    for (position, subject) in subjects.iter().enumerate() {
        let (mut has_begun, is_game) = (false, matches!(subject, Subject::Mission(_)));
        *(if is_game {
            &mut found.missions
        } else {
            &mut found.frameworks
        }) += 1;
        for batch in numbers.chunks(BATCH) {
            (options.progress)(
                position * numbers.len() + batch[0] as usize,
                subjects.len() * numbers.len(),
            );
            let runs = in_parallel(batch, jobs, |&number| {
                subject.run(
                    project,
                    Chance::new(seed, subject.name(), number),
                    steps,
                    &missions,
                )
            });
            has_begun |= runs.iter().any(|(run, _)| run.has_begun);
            runs.iter()
                .for_each(|(run, faults)| found.add(project, subject, run, faults));
            if runs
                .iter()
                .flat_map(|(_, faults)| faults)
                .any(Fault::is_runaway)
            {
                break;
            }
        }
        if let (Subject::Framework(framework), false) = (subject, has_begun) {
            let finding = framework.location.key("id").warning(
                "explore.refused",
                format!(
                    "every random `{}` was refused, so none was played",
                    framework.id
                ),
            );
            found
                .warnings
                .push(finding.hint("give its inputs `min`, `max` or `options`, or add a preset"));
        }
    }
    Ok(found)
}

impl Exploration {
    fn add(&mut self, project: &Project, subject: &Subject<'_>, run: &Run, faults: &[Fault]) {
        self.runs += usize::from(run.has_begun);
        self.steps += run.steps;
        self.unreached
            .retain(|action| !run.actions.contains(action));
        for fault in faults {
            if self.finds.iter().all(|find| find.fault != *fault) {
                let (scenario, is_game) = (
                    shrink::shrink(project, run.scenario.clone(), fault),
                    matches!(subject, Subject::Mission(_)),
                );
                self.finds.push(Find {
                    scenario,
                    name: name_of(fault, subject, project),
                    is_game,
                    fault: fault.clone(),
                });
            }
        }
    }
}

/// By the script and the function that are at fault, where there are any.
fn name_of(fault: &Fault, subject: &Subject<'_>, project: &Project) -> String {
    let scripts = &project.rules().scripts;
    let culprit = fault.site().and_then(|(path, line)| {
        let function = scripts
            .outline(scripts.index_of(path)?)
            .definitions
            .iter()
            .rfind(|function| function.place.line() <= line)?;
        Some(format!("{}-{}", stem(path), function.name))
    });
    format!(
        "{}-{}",
        culprit.as_deref().unwrap_or(subject.name()),
        fault.0.code
    )
    .replace(|character: char| !character.is_alphanumeric(), "-")
}

fn stem(path: &str) -> &str {
    path.rsplit('/')
        .next()
        .and_then(|file| file.split('.').next())
        .unwrap_or_default()
}

impl Find {
    /// Whether a scenario's failure is this fault.
    pub fn is(&self, failure: &Diagnostic) -> bool {
        self.fault.0.code == failure.code
            && (self.fault.site().is_none() || self.fault == Fault(failure.clone()))
    }
}
