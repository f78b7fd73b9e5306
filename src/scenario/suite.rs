//! Reading a project's scenario files, and running them in parallel.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::num::NonZeroUsize;

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::de::DeserializeOwned;

use super::case::Case;
use super::catalogue::CatalogueCase;
use super::character::CharacterCase;
use super::report::{Outcome, Report};
use super::text::TextCase;
use crate::diagnostic::{Diagnostic, Findings, Place, counted};
use crate::json::{self, Spot};
use crate::project::Project;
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

struct Scenario {
    id: String,
    place: Place,
    spot: Spot,
    /// Or why it cannot run.
    case: Result<Box<dyn Case>, Vec<Diagnostic>>,
}

impl Suite {
    /// Reads the project's scenario files. Their mistakes show in [`check`](Self::check) and in a run.
    pub fn load(project: &Project) -> Self {
        Self::of(project, &project.rules().sources)
    }

    /// The same with other scenario files than the project's.
    pub(crate) fn of(project: &Project, sources: &Sources) -> Self {
        let limits = &project.rules().limits;
        let mut suite = Self { project: project.clone(), scenarios: Vec::new(), findings: Findings::default() };
        let mut places = HashMap::new();
        for file in sources.read(FileKind::Scenario, limits, &mut suite.findings) {
            let Some(root) = json::parse(&file, limits.nesting, &mut suite.findings) else { continue };
            for spot in root.items().unwrap_or_else(|| vec![root]) {
                if suite.findings.is_full() {
                    return suite;
                }
                suite.add(spot, &mut places);
            }
        }
        suite
    }

    fn add(&mut self, spot: Spot, places: &mut HashMap<String, Place>) {
        let mut problems = Findings::default();
        let read = match ["text", "turns", "catalogue"].map(|key| spot.key(key).exists()) {
            [true, ..] => read::<TextCase>,
            #[cfg(feature = "cli")]
            [_, true, _] => read::<super::game::GameCase>,
            [.., true] => read::<CatalogueCase>,
            _ => read::<CharacterCase>,
        };
        let case = read(&spot, &mut problems);
        let id_spot = spot.key("id");
        let Some((id, place)) = id_spot.text().map(str::to_owned).zip(id_spot.place()) else {
            return self.findings.extend(problems.sorted());
        };
        if let Some(other) = places.insert(id.clone(), place.clone()) {
            problems.push(
                id_spot.error("id.repeated", format!("two scenarios have the id `{id}`")).see("the other one", other),
            );
        }
        let case = case.filter(|_| problems.errors() == 0).ok_or_else(|| problems.sorted());
        if case.as_ref().is_ok_and(|case| !case.expects_something()) {
            self.findings.push(id_spot.warning("scenario.empty", format!("the scenario `{id}` expects nothing")));
        }
        self.scenarios.push(Scenario { id, place, spot, case });
    }

    /// Every finding that needs no scenario to be run, the project's own included.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut findings = self.standing_findings();
        for scenario in &self.scenarios {
            match &scenario.case {
                Err(problems) => findings.extend(problems.iter().cloned()),
                Ok(_) if findings.is_full() => {}
                Ok(case) => case.check_references(&self.project, &scenario.spot, &mut findings),
            }
        }
        findings.sorted()
    }

    /// Runs the scenarios. A run with none is no success.
    pub fn run(&self, options: &RunOptions) -> Report {
        self.run_with_progress(options, &|_, _| {})
    }

    /// `progress` hears how many scenarios have run, and of how many.
    pub(crate) fn run_with_progress(&self, options: &RunOptions, progress: &(dyn Fn(usize, usize) + Sync)) -> Report {
        let (chosen, done) = (self.chosen(options), AtomicUsize::new(0));
        let outcomes = in_parallel(&chosen, options.jobs, |scenario| {
            let outcome = scenario.run(&self.project, options.seed);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, chosen.len());
            outcome
        });
        let mut findings = self.standing_findings();
        findings.extend(chosen.is_empty().then(|| self.nothing_to_run(options)));
        Report { outcomes, diagnostics: findings.sorted() }
    }

    fn chosen(&self, options: &RunOptions) -> Vec<&Scenario> {
        let is_chosen = |scenario: &&Scenario| {
            scenario.id.contains(&options.filter) || scenario.place.file().contains(&options.filter)
        };
        let (shard, shards) = options.shard.unwrap_or((1, 1));
        self.scenarios.iter().filter(is_chosen).skip(shard - 1).step_by(shards).collect()
    }

    /// Runs the scenarios that are wanted on this thread, and gives their failures.
    pub(crate) fn failures(&self, seed: u64, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Outcome> {
        let wanted = self.scenarios.iter().filter(move |scenario| is_wanted(&scenario.id));
        wanted.map(move |scenario| scenario.run(&self.project, seed)).filter(|outcome| !outcome.failures.is_empty())
    }

    /// The findings of the project and of the scenario files. A broken template is an error here,
    /// unless a scenario expects that.
    fn standing_findings(&self) -> Findings {
        let rules = self.project.rules();
        let expected = self.scenarios.iter().filter_map(|scenario| scenario.case.as_ref().ok()?.expects_error_in());
        let expected: HashSet<String> =
            expected.filter_map(|path| rules.sources.resolve(path, FileKind::Template).ok()).collect();
        let is_expected = |finding: &Diagnostic| {
            let path = finding.place.as_ref().map_or("", Place::file);
            expected.contains(path) && rules.template(path).is_err()
        };
        let mut findings = self.findings.clone();
        findings.extend(
            self.project.warnings().iter().filter(|finding| finding.is_error() || !is_expected(finding)).cloned(),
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
                crate::qvs::Program::of(&self.project).err().into_iter().flat_map(crate::Error::into_diagnostics),
            );
        }
        findings
    }

    fn nothing_to_run(&self, options: &RunOptions) -> Diagnostic {
        let (filter, unsharded) = (&options.filter, self.chosen(&RunOptions { shard: None, ..options.clone() }).len());
        if unsharded > 0 {
            return Diagnostic::error("scenario.none", "this shard has no scenario")
                .hint(format!("use at most {}", counted(unsharded, "shard")));
        }
        if self.scenarios.is_empty() {
            return Diagnostic::error("scenario.none", "there is no scenario to run")
                .hint("scenarios are `.json` files under `scenarios/`");
        }
        let finding = Diagnostic::error("scenario.none", format!("no scenario has `{filter}` in its id or file"));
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

fn read<C: Case + DeserializeOwned + 'static>(spot: &Spot, problems: &mut Findings) -> Option<Box<dyn Case>> {
    let decoded = json::decode::<C>(spot, problems)?;
    if problems.errors() == 0 {
        decoded.value.check_form(spot, problems);
    }
    Some(Box::new(decoded.value))
}

impl Scenario {
    fn run(&self, project: &Project, seed: u64) -> Outcome {
        let result = self.case.as_ref().map_err(Clone::clone).and_then(|case| case.run(project, seed, &self.spot));
        Outcome { id: self.id.clone(), place: self.place.clone(), failures: result.err().unwrap_or_default() }
    }
}

impl fmt::Debug for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.scenarios.iter().map(|scenario| &scenario.id)).finish()
    }
}
