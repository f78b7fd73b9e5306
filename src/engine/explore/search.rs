//! Which subjects are explored, and how often.

use std::fmt;
use std::num::NonZeroUsize;

use super::chance::Chance;
use super::fault::Fault;
use super::findings::Exploration;
use super::subject::{Generator, Subject};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::Framework;
use crate::engine::project::Project;
use crate::platform::threads::in_parallel;
use crate::stop::{self, Stop};

/// So many runs are made at once. A runaway script ends its subject's search after them.
const BATCH: usize = 8;

/// A search for faults in a project. By default it plays 64 worlds of 80 steps for each framework.
#[must_use]
pub struct Explorer<'a> {
    project: &'a Project,
    subjects: Vec<Subject<'a>>,
    seed: u64,
    runs: u64,
    steps: u64,
    jobs: Option<NonZeroUsize>,
}

impl<'a> Explorer<'a> {
    /// A search in every framework whose elements a player can make.
    pub fn new(project: &'a Project) -> Self {
        let frameworks = project.rules().frameworks.values();
        let played = frameworks.filter(|framework| project.is_made_by_players(framework));
        Self {
            project,
            subjects: played.map(Subject::Framework).collect(),
            seed: 0,
            runs: 64,
            steps: 80,
            jobs: None,
        }
    }

    /// Also plays the scenarios that a generator invents.
    pub fn generator(mut self, generator: &'a dyn Generator) -> Self {
        self.subjects.push(Subject::Generator(generator));
        self
    }

    /// Keeps only the frameworks and generators so far whose name and file are wanted.
    pub fn only(mut self, is_wanted: impl Fn(&str, &str) -> bool) -> Self {
        self.subjects
            .retain(|subject| is_wanted(subject.name(), &subject.file()));
        self
    }

    /// Sets the seed. The same seed finds the same, on any number of threads.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of runs for each framework and generator.
    pub fn runs(self, runs: u64) -> Self {
        Self { runs, ..self }
    }

    /// Sets the number of steps in each world, after any first levels.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Sets the number of threads; by default one for each core.
    pub fn jobs(self, jobs: Option<NonZeroUsize>) -> Self {
        Self { jobs, ..self }
    }

    /// Explores, while `progress` hears how many runs have been made, and of how many.
    pub fn run(&self, progress: impl Fn(usize, usize)) -> Result<Exploration> {
        self.project.require_runnable()?;
        let mut found = Exploration::default();
        for subject in &self.subjects {
            match subject {
                Subject::Generator(_) => found.generators += 1,
                Subject::Framework(framework) => {
                    found.frameworks += 1;
                    for action in framework.actions.keys() {
                        found.unreached.push(format!("{}.{action}", framework.id));
                    }
                }
            }
        }
        let runs = self.runs as usize;
        let all_runs = self.subjects.len().saturating_mul(runs);
        for (position, &subject) in self.subjects.iter().enumerate() {
            let runs_before = found.runs;
            self.search(subject, &mut found, |done| {
                progress(position * runs + done, all_runs)
            })?;
            if let Subject::Framework(framework) = subject
                && found.runs == runs_before
            {
                found.warnings.push(never_begun(framework));
            }
        }
        Ok(found)
    }

    fn search(
        &self,
        subject: Subject<'_>,
        found: &mut Exploration,
        progress: impl Fn(usize),
    ) -> Result<()> {
        let stop = Stop::current();
        for first in (0..self.runs).step_by(BATCH) {
            progress(first as usize);
            let numbers: Vec<u64> = (first..self.runs).take(BATCH).collect();
            let runs = in_parallel(&numbers, self.jobs, |&number| {
                let chance = Chance::new(self.seed, subject.name(), number);
                stop.unless_stopped(|| subject.run(self.project, chance, self.steps))
            });
            let runs: Vec<_> = runs.into_iter().collect::<Result<_, _>>()?;
            for (run, faults) in &runs {
                found.add(self.project, subject, run, faults);
            }
            // Being stopped is no fault of the rules.
            stop::check()?;
            if runs
                .iter()
                .flat_map(|(_, faults)| faults)
                .any(Fault::is_runaway)
            {
                break;
            }
        }
        Ok(())
    }
}

fn never_begun(framework: &Framework) -> Diagnostic {
    let message = format!(
        "every random `{}` was refused, so none was played",
        framework.id
    );
    let finding = framework
        .location
        .key("id")
        .warning("explore.refused", message);
    finding.hint("give its inputs `min`, `max` or `options`, or add a preset")
}

impl fmt::Debug for Explorer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer")
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
