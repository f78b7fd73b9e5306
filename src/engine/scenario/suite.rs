//! Reading a project's scenario files, and running them in parallel.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::entry::SuiteEntry;
use super::report::{Outcome, Report};
use crate::diagnostic::{Diagnostic, Findings, Layer, Place, counted};
use crate::engine::project::Project;
use crate::json;
use crate::platform::threads::in_parallel;
use crate::source::{FileKind, Sources};
use crate::stop::{self, Stop};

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
    /// Runs only this one of so many parts, counted from 1. A part that there is not has nothing.
    pub shard: Option<(usize, usize)>,
}

/// The scenarios of a project.
pub struct Suite {
    project: Project,
    scenarios: Vec<SuiteEntry>,
    findings: Findings,
}

impl Suite {
    /// Reads the project's own scenario files, and not those of its layers. Their mistakes show in
    /// [`check`](Self::check) and in a run.
    pub fn load(project: &Project) -> Self {
        Self::from_sources(project, project.sources())
    }

    /// The same with other scenario files than the project's.
    pub fn from_sources(project: &Project, sources: &Sources) -> Self {
        Self::parse(project, &own_files(sources), Some(NonZeroUsize::MIN))
    }

    /// As [`load`](Self::load), on so many threads; by default one for each core.
    pub fn load_in_parallel(project: &Project, jobs: Option<NonZeroUsize>) -> Self {
        Self::parse(project, &own_files(project.sources()), jobs)
    }

    /// The same with the scenarios of its layers too. Those that fail show what it changes there.
    pub fn load_with_used(project: &Project, jobs: Option<NonZeroUsize>) -> Self {
        Self::parse(project, project.sources(), jobs)
    }

    fn parse(project: &Project, sources: &Sources, jobs: Option<NonZeroUsize>) -> Self {
        let limits = project.limits();
        let mut suite = Self {
            project: project.clone(),
            scenarios: Vec::new(),
            findings: Findings::default(),
        };
        let files = sources.read_upward(FileKind::Scenario, limits, &mut suite.findings);
        let parsed = in_parallel(&files, jobs, |file| {
            let mut findings = Findings::default();
            let root = json::parse(file, limits.nesting, &mut findings);
            (root, findings.sorted())
        });
        let mut places = HashMap::new();
        for (root, findings) in parsed {
            suite.findings.extend(findings);
            let Some(root) = root else { continue };
            for location in root.items().unwrap_or_else(|| vec![root]) {
                if suite.findings.is_full() {
                    return suite;
                }
                if let Some(mut scenario) = SuiteEntry::new(location, project, &mut suite.findings)
                {
                    let name = (scenario.place.height(), scenario.id.clone());
                    scenario.namesake = places.insert(name, scenario.place.clone());
                    suite.scenarios.push(scenario);
                }
            }
        }
        suite
    }

    /// The project that its scenarios run against.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The ids of its scenarios.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.scenarios.iter().map(|scenario| scenario.id.as_str())
    }

    /// Every finding that needs no scenario to be run, the project's own included.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut findings = self.standing_findings();
        for entry in &self.scenarios {
            match entry.read(&self.project) {
                Err(problems) => findings.extend(problems),
                Ok(_) if findings.is_full() => {}
                Ok(scenario) => {
                    findings.extend(scenario.check_references(&self.project, &entry.location))
                }
            }
        }
        self.project.causes_of(findings.sorted())
    }

    /// Runs the scenarios. A run with none is no success. If the project has errors, none is run and
    /// the report has all that [`check`](Self::check) finds.
    pub fn run(&self, options: &RunOptions) -> Report {
        self.run_with_progress(options, |_, _| {})
    }

    /// The same, while `progress` hears how many scenarios have run, and of how many.
    pub fn run_with_progress(
        &self,
        options: &RunOptions,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Report {
        if self.project.require_runnable().is_err() {
            return Report {
                outcomes: Vec::new(),
                diagnostics: self.check(),
            };
        }
        let chosen = self.chosen(&options.filter, options.shard);
        let done = AtomicUsize::new(0);
        let stop = Stop::current();
        let outcomes = in_parallel(&chosen, options.jobs, |scenario| {
            let run = || scenario.run(&self.project, options.seed);
            let outcome = stop.unless_stopped(run).ok()?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, chosen.len());
            Some(outcome)
        });
        let mut findings = self.standing_findings();
        findings.extend(stop::check().err());
        if chosen.is_empty() {
            findings.push(self.nothing_to_run(&options.filter));
        }
        Report {
            outcomes: outcomes.into_iter().flatten().collect(),
            diagnostics: self.project.causes_of(findings.sorted()),
        }
    }

    fn chosen(&self, filter: &str, shard: Option<(usize, usize)>) -> Vec<&SuiteEntry> {
        let (part, parts) = shard.unwrap_or((1, 1));
        if !(1..=parts).contains(&part) {
            return Vec::new();
        }
        let is_chosen =
            |entry: &&SuiteEntry| entry.id.contains(filter) || entry.place.file().contains(filter);
        let chosen = self.scenarios.iter().filter(is_chosen);
        chosen.skip(part - 1).step_by(parts).collect()
    }

    /// Runs the scenarios that are wanted on this thread, and gives those that fail.
    pub(in crate::engine) fn failures(
        &self,
        seed: u64,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Outcome> {
        self.scenarios
            .iter()
            .filter(move |scenario| is_wanted(&scenario.id))
            .map(move |scenario| scenario.run(&self.project, seed))
            .filter(|outcome| !outcome.failures.is_empty())
    }

    /// The findings of the project, its plugins and the scenario files. A broken template is an
    /// error here, unless a scenario expects that.
    fn standing_findings(&self) -> Findings {
        let project = &self.project;
        let rules = project.rules();
        let expected_to_fail: HashSet<String> = self
            .scenarios
            .iter()
            .filter_map(|entry| entry.expects_error_in(project))
            .filter_map(|path| rules.sources.resolve(&path, FileKind::Template).ok())
            .collect();
        let is_expected = |finding: &Diagnostic| {
            let path = finding.place.as_ref().map_or("", Place::file);
            expected_to_fail.contains(path) && rules.template(path).is_err()
        };
        let mut findings = self.findings.clone();
        findings.extend(
            self.scenarios
                .iter()
                .filter_map(|entry| entry.warning(project)),
        );
        for finding in project.warnings() {
            if finding.is_error() || !is_expected(finding) {
                findings.push(finding.clone());
            }
        }
        for (path, template) in &rules.templates {
            // The scenario that expects a layer's template to fail is in that layer.
            if let Err(error) = template
                && !is_expected(error)
                && rules.sources.layer_of(path).is_none()
            {
                findings.push(error.clone());
            }
        }
        findings.extend(project.plugin_findings());
        findings
    }

    fn nothing_to_run(&self, filter: &str) -> Diagnostic {
        let unsharded = self.chosen(filter, None).len();
        if unsharded > 0 {
            return Diagnostic::error("scenario.none", "this shard has no scenario")
                .hint(format!("use at most {}", counted(unsharded, "shard")));
        }
        if self.scenarios.is_empty() {
            let finding = Diagnostic::error("scenario.none", "there is no scenario to run")
                .hint("scenarios are `.json` files under `scenarios/`");
            if self.project.sources().layers().next().is_some() {
                return finding.hint("`--with-used` runs those of the layers beneath");
            }
            return finding;
        }
        let finding = Diagnostic::error(
            "scenario.none",
            format!("no scenario has `{filter}` in its id or file"),
        );
        finding.suggest(filter, self.scenarios.iter().map(|scenario| &scenario.id))
    }
}

fn own_files(sources: &Sources) -> Sources {
    sources.only(|_, height| height == Layer::TOP)
}

impl fmt::Debug for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.scenarios.iter().map(|scenario| &scenario.id))
            .finish()
    }
}
