//! A project as a whole: its frameworks, files, catalogues and scenario results.

use serde::Serialize;

use super::catalogue::CatalogueView;
use super::diagnostic::DiagnosticView;
use super::framework::FrameworkView;
use super::input::InputView;
use super::labels::translating;
use crate::diagnostic::{Diagnostic, Findings, Result, SourceFile};
use crate::engine::framework::Framework;
use crate::engine::project::Project;
use crate::engine::scenario::{Outcome, Report, Suite};
use crate::value::Value;

/// What a project offers, and what is wrong with it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProjectView {
    /// Whether its rules can run.
    pub loads: bool,
    /// Every finding of a check.
    pub diagnostics: Vec<DiagnosticView>,
    /// The frameworks whose elements a player can make; none unless it loads.
    pub frameworks: Vec<FrameworkView>,
    /// The paths of its templates.
    pub templates: Vec<String>,
}

/// One of a project's files.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SourceView {
    /// The layer that it comes from, unless it is the project's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// Its path from the root of the project or the layer.
    pub path: String,
    /// Its text, in which every line ends in `\n`.
    pub text: String,
}

/// How a run of scenarios went.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TestView {
    /// Whether scenarios ran, all of them passed, and every file could be read.
    pub success: bool,
    /// The number that passed.
    pub passed: usize,
    /// The number that failed.
    pub failed: usize,
    /// Each one that was run.
    pub scenarios: Vec<OutcomeView>,
    /// The findings that belong to no one scenario, and then all failures.
    pub diagnostics: Vec<DiagnosticView>,
}

/// How one scenario went.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OutcomeView {
    /// Its id.
    pub id: String,
    /// The layer that it comes from, unless it is the project's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// Its file.
    pub file: String,
    /// Its line there.
    pub line: usize,
    /// `passed` or `failed`.
    pub status: &'static str,
    /// What went wrong.
    pub failures: Vec<DiagnosticView>,
}

impl Project {
    /// What the framework with this id declares. That of a row is [`Element::framework`](crate::Element::framework).
    pub fn framework(&self, id: &str) -> Result<FrameworkView> {
        let (_, framework) = self.rules().framework(id)?;
        Ok(self.framework_view(framework))
    }

    fn framework_view(&self, framework: &Framework) -> FrameworkView {
        let mut view = FrameworkView::of(framework, self);
        if let Some(locale) = self.locale() {
            view.visit_labels(self, &mut translating(locale));
        }
        view
    }

    /// The ids of its catalogues.
    pub fn catalogues(&self) -> impl Iterator<Item = &str> {
        self.rules().catalogues.keys().map(String::as_str)
    }

    /// A catalogue, and with a `key` only the row for that.
    pub fn catalogue(&self, id: &str, key: Option<&Value>) -> Result<CatalogueView> {
        let (_, catalogue) = self.rules().catalogue(id)?;
        let rows = match key {
            Some(key) => vec![catalogue.rows[catalogue.require(id, key)?].clone()],
            None => catalogue.rows.clone(),
        };
        let mut view = CatalogueView {
            id: id.to_owned(),
            label: catalogue.label.clone(),
            columns: InputView::of_all(&catalogue.columns),
            rows,
        };
        if let Some(locale) = self.locale() {
            view.visit_labels(&mut translating(locale));
        }
        Ok(view)
    }

    /// One of the files that it was loaded from.
    pub fn source(&self, path: &str) -> Result<SourceView> {
        let file = self
            .sources()
            .read_one(path, self.limits(), &mut Findings::default());
        let Some(file) = file else {
            let message = format!("the project has no readable file `{path}`");
            return Err(Diagnostic::error("file.missing", message).into());
        };
        Ok(SourceView::of(&file))
    }

    /// All of those that can be read, also where several layers have one path. The lowest come first.
    pub fn source_views(&self) -> Vec<SourceView> {
        let files =
            self.sources()
                .read_in_every_layer(|_| true, self.limits(), &mut Findings::default());
        files.iter().map(|file| SourceView::of(file)).collect()
    }
}

impl SourceView {
    fn of(file: &SourceFile) -> Self {
        Self {
            layer: file.layer.as_ref().map(|layer| layer.name().to_owned()),
            path: file.path.clone(),
            text: file.text.clone(),
        }
    }
}

impl Suite {
    /// Its project, with all that [`check`](Self::check) finds.
    pub fn project_view(&self) -> ProjectView {
        let project = self.project();
        let loads = project.require_runnable().is_ok();
        let frameworks = project.rules().frameworks.values();
        let offered = frameworks.filter(|framework| loads && project.is_made_by_players(framework));
        ProjectView {
            loads,
            diagnostics: DiagnosticView::of_all(&self.check()),
            frameworks: offered
                .map(|framework| project.framework_view(framework))
                .collect(),
            templates: project.templates().map(str::to_owned).collect(),
        }
    }
}

impl Report {
    /// The report with the source line of each finding.
    pub fn view(&self) -> TestView {
        let outcome_view = |outcome: &Outcome| OutcomeView {
            id: outcome.id.clone(),
            layer: outcome.place.layer_name().map(str::to_owned),
            file: outcome.place.file().to_owned(),
            line: outcome.place.line(),
            status: outcome.status(),
            failures: DiagnosticView::of_all(&outcome.failures),
        };
        TestView {
            success: self.is_success(),
            passed: self.passed(),
            failed: self.failed(),
            scenarios: self.outcomes.iter().map(outcome_view).collect(),
            diagnostics: DiagnosticView::of_all(self.all_findings()),
        }
    }
}
