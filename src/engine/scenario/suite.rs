//! Reading a project's scenario files, and running them in parallel.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::entry::Scenario;
use super::report::{Outcome, Report};
use crate::diagnostic::{Diagnostic, Findings, Place, counted};
use crate::engine::project::Project;
use crate::json;
use crate::source::{FileKind, Sources};
use crate::threads::in_parallel;

/// Which scenarios to run, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Runs only those whose id or file has this text in it.
    pub filter: String,
    /// The seed of those that have none.
    pub seed: u64,
    /// The number of threads; by default one for each core. The results do not depend on it.
    pub jobs: Option<NonZeroUsize>,
    /// Which of how many parts to run, counted from 1.
    pub(crate) shard: Option<(usize, usize)>,
}

/// The scenarios of a project.
pub struct Suite {
    project: Project,
    scenarios: Vec<Scenario>,
    findings: Findings,
}

impl Suite {
    /// Reads the project's scenario files. Their mistakes show in [`check`](Self::check) and in a run.
    pub fn load(project: &Project) -> Self {
        Self::of(project, &project.rules().sources)
    }

    /// The same with other scenario files than the project's.
    pub(crate) fn of(project: &Project, sources: &Sources) -> Self {
        Self::parsed_by(Some(NonZeroUsize::MIN), project, sources)
    }

    /// `jobs` is as in [`RunOptions`].
    pub(crate) fn parsed_by(
        jobs: Option<NonZeroUsize>,
        project: &Project,
        sources: &Sources,
    ) -> Self {
        let limits = &project.rules().limits;
        let mut suite = Self {
            project: project.clone(),
            scenarios: Vec::new(),
            findings: Findings::default(),
        };
        let parsed = in_parallel(
            &sources.read(FileKind::Scenario, limits, &mut suite.findings),
            jobs,
            |file| {
                let mut findings = Findings::default();
                (
                    json::parse(file, limits.nesting, &mut findings),
                    findings.sorted(),
                )
            },
        );
        let mut places = HashMap::new();
        for (root, findings) in parsed {
            suite.findings.extend(findings);
            let Some(root) = root else { continue };
            for location in root.items().unwrap_or_else(|| vec![root]) {
                if suite.findings.is_full() {
                    return suite;
                }
                if let Some(mut scenario) = Scenario::new(location, &mut suite.findings) {
                    scenario.namesake = places.insert(scenario.id.clone(), scenario.place.clone());
                    suite.scenarios.push(scenario);
                }
            }
        }
        suite
    }

    /// Every finding that needs no scenario to be run, the project's own included.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut findings = self.standing_findings();
        for scenario in &self.scenarios {
            match scenario.case() {
                Err(problems) => findings.extend(problems),
                Ok(_) if findings.is_full() => {}
                Ok(case) => case.check_references(&self.project, &scenario.location, &mut findings),
            }
        }
        findings.sorted()
    }

    /// Runs the scenarios. A run with none is no success.
    pub fn run(&self, options: &RunOptions) -> Report {
        self.run_with_progress(options, &|_, _| {})
    }

    /// `progress` hears how many scenarios have run, and of how many.
    pub(crate) fn run_with_progress(
        &self,
        options: &RunOptions,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Report {
        let (chosen, done) = (self.chosen(options), AtomicUsize::new(0));
        let outcomes = in_parallel(&chosen, options.jobs, |scenario| {
            let outcome = scenario.run(&self.project, options.seed);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, chosen.len());
            outcome
        });
        let mut findings = self.standing_findings();
        findings.extend(chosen.is_empty().then(|| self.nothing_to_run(options)));
        Report {
            outcomes,
            diagnostics: findings.sorted(),
        }
    }

    fn chosen(&self, options: &RunOptions) -> Vec<&Scenario> {
        let is_chosen = |scenario: &&Scenario| {
            scenario.id.contains(&options.filter) || scenario.place.file().contains(&options.filter)
        };
        let (shard, shards) = options.shard.unwrap_or((1, 1));
        self.scenarios
            .iter()
            .filter(is_chosen)
            .skip(shard - 1)
            .step_by(shards)
            .collect()
    }

    /// Runs the scenarios that are wanted on this thread, and gives their failures.
    pub(crate) fn failures(
        &self,
        seed: u64,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Outcome> {
        let wanted = self
            .scenarios
            .iter()
            .filter(move |scenario| is_wanted(&scenario.id));
        wanted
            .map(move |scenario| scenario.run(&self.project, seed))
            .filter(|outcome| !outcome.failures.is_empty())
    }

    /// The findings of the project and of the scenario files. A broken template is an error here,
    /// unless a scenario expects that.
    fn standing_findings(&self) -> Findings {
        let rules = self.project.rules();
        let expected = self.scenarios.iter().filter_map(Scenario::expects_error_in);
        let expected: HashSet<String> = expected
            .filter_map(|path| rules.sources.resolve(path, FileKind::Template).ok())
            .collect();
        let is_expected = |finding: &Diagnostic| {
            let path = finding.place.as_ref().map_or("", Place::file);
            expected.contains(path) && rules.template(path).is_err()
        };
        let mut findings = self.findings.clone();
        findings.extend(self.scenarios.iter().filter_map(Scenario::warning));
        findings.extend(
            self.project
                .warnings()
                .iter()
                .filter(|finding| finding.is_error() || !is_expected(finding))
                .cloned(),
        );
        findings.extend(
            rules
                .templates
                .values()
                .filter_map(|template| template.as_ref().err())
                .filter(|error| !is_expected(error))
                .cloned(),
        );
        #[cfg(feature = "cli")]
        if crate::qvs::Program::is_in(&self.project) {
            findings.extend(
                crate::qvs::Program::of(&self.project)
                    .err()
                    .into_iter()
                    .flat_map(crate::diagnostic::Error::into_diagnostics),
            );
        }
        findings
    }

    fn nothing_to_run(&self, options: &RunOptions) -> Diagnostic {
        let (filter, unsharded) = (
            &options.filter,
            self.chosen(&RunOptions {
                shard: None,
                ..options.clone()
            })
            .len(),
        );
        if unsharded > 0 {
            return Diagnostic::error("scenario.none", "this shard has no scenario")
                .hint(format!("use at most {}", counted(unsharded, "shard")));
        }
        if self.scenarios.is_empty() {
            return Diagnostic::error("scenario.none", "there is no scenario to run")
                .hint("scenarios are `.json` files under `scenarios/`");
        }
        let finding = Diagnostic::error(
            "scenario.none",
            format!("no scenario has `{filter}` in its id or file"),
        );
        finding.suggest(filter, self.scenarios.iter().map(|scenario| &scenario.id))
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.scenarios.iter().any(|scenario| scenario.id == id)
    }

    /// The number of scenarios.
    #[cfg(feature = "cli")]
    pub(crate) fn len(&self) -> usize {
        self.scenarios.len()
    }
}

impl fmt::Debug for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.scenarios.iter().map(|scenario| &scenario.id))
            .finish()
    }
}
