//! A loaded project, and what can be asked of it without a world.

use std::num::NonZeroUsize;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rulekeeper::explore::{Exploration, Explorer};
use rulekeeper::view::DiagnosticView;
use rulekeeper::{Layer, Loader, Result, RunOptions, Session, Suite, World};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::call::{on_threads, patiently};
use crate::convert::{Object, decode, from_json};
use crate::functions::{Function, with_function, with_printer};
use crate::limits::read_limits;
use crate::sources::Sources;
use crate::stack;

#[pyclass(frozen, module = "rulekeeper._native")]
pub struct Project {
    /// It is only taken out to be dropped.
    rules: Option<rulekeeper::Project>,
    /// Whether Python hears what its scripts print.
    pub prints: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Query {
    Request(Json),
    Contents,
    Warnings,
    Languages,
    Phrases,
    CheckLanguages,
    Framework(String),
    Translate(String),
}

#[pymethods]
impl Project {
    #[new]
    fn new(
        sources: &Sources,
        limits: &Bound<'_, PyDict>,
        functions: Vec<Function>,
        printer: Option<Py<PyAny>>,
        plain: &Object<'_>,
    ) -> PyResult<Self> {
        let mut loader = Loader::new().limits(read_limits(limits)?);
        for function in functions {
            loader = with_function(loader, function, plain.clone().unbind());
        }
        let prints = printer.is_some();
        if let Some(printer) = printer {
            loader = with_printer(loader, printer);
        }
        patiently(plain.py(), |_| {
            let rules = Some(loader.load(&sources.all)?);
            Ok(Self { rules, prints })
        })
    }

    fn in_language(&self, py: Python<'_>, language: &str) -> PyResult<Self> {
        patiently(py, |_| {
            Ok(Self {
                rules: Some(self.rules()?.in_language(language)?),
                prints: self.prints,
            })
        })
    }

    fn ask<'py>(&self, query: &Object<'py>, plain: &Object<'py>) -> PyResult<Object<'py>> {
        let query: Query = decode(query, plain)?;
        let answer = patiently(plain.py(), |_| Ok(query.answer(self.rules()?)?))?;
        from_json(plain.py(), answer)
    }

    fn test<'py>(
        &self,
        py: Python<'py>,
        filter: String,
        seed: u64,
        jobs: Option<NonZeroUsize>,
        with_used: bool,
    ) -> PyResult<Object<'py>> {
        let mut options = RunOptions::default();
        (options.filter, options.seed, options.jobs) = (filter, seed, jobs);
        let report = on_threads(py, |_| {
            let suite = if with_used {
                Suite::load_with_used(self.rules()?, jobs)
            } else {
                Suite::load_in_parallel(self.rules()?, jobs)
            };
            Ok(json!(suite.run(&options).view()))
        })?;
        from_json(py, report)
    }

    fn explore<'py>(
        &self,
        py: Python<'py>,
        filter: &str,
        seed: u64,
        jobs: Option<NonZeroUsize>,
        runs: u64,
        steps: u64,
    ) -> PyResult<Object<'py>> {
        let found = on_threads(py, |_| {
            let project = self.rules()?;
            let explorer = Explorer::new(project)
                .only(|name, file| name.contains(filter) || file.contains(filter))
                .seed(seed)
                .jobs(jobs)
                .runs(runs)
                .steps(steps);
            Ok(exploration_json(&explorer.run(|_, _| {})?, project))
        })?;
        from_json(py, found)
    }
}

impl Project {
    pub fn rules(&self) -> PyResult<&rulekeeper::Project> {
        let rules = self.rules.as_ref();
        rules.ok_or_else(|| PyRuntimeError::new_err("the project is gone"))
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        stack::drop_deep(self.rules.take());
    }
}

impl Query {
    fn answer(self, project: &rulekeeper::Project) -> Result<Json> {
        Ok(match self {
            Self::Request(request) => {
                Session::new(World::new(project, 0)).request(&request.to_string())?
            }
            Self::Contents => json!({
                "frameworks": Vec::from_iter(project.frameworks()),
                "catalogues": Vec::from_iter(project.catalogues()),
                "templates": Vec::from_iter(project.templates()),
                "layers": Vec::from_iter(project.sources().layers().map(Layer::name)),
            }),
            Self::Warnings => json!(DiagnosticView::of_all(project.warnings())),
            Self::Languages => json!(project.languages()),
            Self::Phrases => json!(project.phrases()),
            Self::CheckLanguages => json!(DiagnosticView::of_all(&project.check_languages())),
            Self::Framework(id) => json!(project.framework(&id)?),
            Self::Translate(text) => json!(project.translate(&text)),
        })
    }
}

fn exploration_json(found: &Exploration, project: &rulekeeper::Project) -> Json {
    let mut finds = Vec::new();
    for find in &found.finds {
        let mut scenario = find.scenario.clone();
        scenario["id"] = json!(find.name);
        let path = format!("scenarios/{}.json", find.name);
        let failure = find.failure_in(project, &path, scenario.to_string().as_bytes());
        let failure = DiagnosticView::of_all(&failure).pop();
        finds.push(json!({ "name": find.name, "scenario": scenario, "failure": failure }));
    }
    json!({
        "runs": found.runs,
        "steps": found.steps,
        "unreached": found.unreached,
        "finds": finds,
        "warnings": DiagnosticView::of_all(&found.warnings),
    })
}
