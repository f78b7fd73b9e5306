//! One scenario of a file. It is decoded whenever it is needed, so that a large suite holds only its
//! JSON, and the threads that run it share that work.

use std::sync::OnceLock;

use super::catalogue::CatalogueScenario;
use super::character::CharacterScenario;
use super::report::Outcome;
use super::text::TextScenario;
use crate::diagnostic::{Diagnostic, Findings, Place};
use crate::engine::project::{Project, Scenario, ScenarioKind};
use crate::json::JsonLocation;

pub struct SuiteEntry {
    pub id: String,
    pub place: Place,
    pub location: JsonLocation,
    /// Where an earlier one has the same id.
    pub namesake: Option<Place>,
    summary: OnceLock<Summary>,
}

/// What the suite must know of each scenario, also of one that does not run.
struct Summary {
    is_readable: bool,
    is_empty: bool,
}

impl SuiteEntry {
    /// One without an id only gives its findings.
    pub fn new(location: JsonLocation, project: &Project, findings: &mut Findings) -> Option<Self> {
        let id = location.key("id");
        let (Some(text), Some(place)) = (id.text(), id.place()) else {
            let mut problems = Findings::default();
            read(&location, project, &mut problems);
            findings.extend(problems.sorted());
            return None;
        };
        Some(Self {
            id: text.to_owned(),
            place,
            location,
            namesake: None,
            summary: OnceLock::new(),
        })
    }

    /// The scenario, or why it cannot run.
    pub fn read(&self, project: &Project) -> Result<Box<dyn Scenario>, Vec<Diagnostic>> {
        let mut problems = Findings::default();
        let scenario = read(&self.location, project, &mut problems);
        if let Some(other) = &self.namesake {
            let message = format!("two scenarios have the id `{}`", self.id);
            let finding = self.location.key("id").error("id.repeated", message);
            problems.push(finding.see("the other one", other.clone()));
        }
        let scenario = scenario.filter(|_| problems.errors() == 0);
        self.summary.get_or_init(|| Summary {
            is_readable: scenario.is_some(),
            is_empty: scenario
                .as_ref()
                .is_some_and(|read| !read.expects_something()),
        });
        scenario.ok_or_else(|| problems.sorted())
    }

    fn summary(&self, project: &Project) -> Option<&Summary> {
        if self.summary.get().is_none() {
            // Reading fills in the summary, and its findings are reported elsewhere.
            _ = self.read(project);
        }
        self.summary.get()
    }

    pub fn warning(&self, project: &Project) -> Option<Diagnostic> {
        if !self.summary(project)?.is_empty {
            return None;
        }
        let message = format!("the scenario `{}` expects nothing", self.id);
        Some(self.location.key("id").warning("scenario.empty", message))
    }

    /// The template that it expects to fail, whose syntax error is then no finding.
    pub fn expects_error_in(&self, project: &Project) -> Option<String> {
        let template = self.location.key("text").text()?.to_owned();
        let expects_error = self.location.key("expectedError").exists();
        (expects_error && self.summary(project)?.is_readable).then_some(template)
    }

    pub fn run(&self, project: &Project, seed: u64) -> Outcome {
        // A scenario expects the original messages.
        let project = &project.untranslated();
        let failures = match self.read(project) {
            Ok(scenario) => scenario.run(project, seed, &self.location),
            Err(problems) => problems,
        };
        Outcome {
            id: self.id.clone(),
            place: self.place.clone(),
            failures,
        }
    }
}

/// A scenario's kind shows in its keys. A plugin's keys go first, since its scenarios may well have
/// a `text` or a `catalogue` too.
fn read(
    location: &JsonLocation,
    project: &Project,
    problems: &mut Findings,
) -> Option<Box<dyn Scenario>> {
    let has = |key: &str| location.key(key).exists();
    for plugin in &project.0.absent_plugins {
        if let Some(key) = plugin.scenario_keys.iter().find(|key| has(key)) {
            let finding = location.key(key).mark(plugin.needed_by("this scenario"));
            return Some(Box::new(Unavailable(finding)));
        }
    }
    let of_plugins = project
        .0
        .extensions
        .iter()
        .flat_map(|plugin| &plugin.scenario_kinds);
    let own = [
        ScenarioKind::new::<TextScenario>("text"),
        ScenarioKind::new::<CatalogueScenario>("catalogue"),
    ];
    let fallback = ScenarioKind::new::<CharacterScenario>("framework");
    let kind = of_plugins.chain(&own).find(|kind| has(kind.key));
    (kind.unwrap_or(&fallback).read)(location, problems)
}

/// A scenario of a plugin that this program does not have. It passes a check, and fails a run.
struct Unavailable(Diagnostic);

impl Scenario for Unavailable {
    fn run(&self, _: &Project, _: u64, _: &JsonLocation) -> Vec<Diagnostic> {
        vec![self.0.clone()]
    }

    fn expects_something(&self) -> bool {
        true
    }
}
