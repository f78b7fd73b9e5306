//! A world that threads take turns with.

use std::num::NonZeroUsize;

use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rulekeeper::view::DiagnosticView;
use rulekeeper::{Command, Comparison, Element, JsonLocation, OddsQuery, Receipt, Result, Session};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::call::{Call, on_threads, patiently, quickly};
use crate::convert::{Object, decode, from_json, from_value, to_json};
use crate::failure::{Failure, Outcome};
use crate::project::Project;
use crate::stack;
use crate::world_query::{Query, find};

#[pyclass(frozen, module = "rulekeeper._native")]
pub struct World {
    /// It is only taken out to be dropped.
    state: Mutex<Option<State>>,
}

#[derive(Clone)]
struct State {
    session: Session,
    /// A quick try would lose what it prints, so such a world gets none.
    prints: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Reads,
    Writes,
}

#[pymethods]
impl World {
    #[new]
    fn new(project: &Project, seed: u64) -> PyResult<Self> {
        let rules = project.rules()?;
        let world = stack::for_short_work(|| rulekeeper::World::new(rules, seed));
        Ok(Self::of(world, project))
    }

    #[staticmethod]
    fn open(py: Python<'_>, project: &Project, name: &str, saved: &[u8]) -> PyResult<Self> {
        patiently(py, |_| {
            let world = rulekeeper::World::load(project.rules()?, name, saved)?;
            Ok(Self::of(world, project))
        })
    }

    #[staticmethod]
    fn open_and_compare<'py>(
        py: Python<'py>,
        project: &Project,
        name: &str,
        saved: &[u8],
    ) -> PyResult<(Self, Object<'py>)> {
        let (world, comparison) = patiently(py, |_| {
            let opened = rulekeeper::World::load_and_compare(project.rules()?, name, saved)?;
            Ok((Self::of(opened.0, project), comparison_json(&opened.1)))
        })?;
        Ok((world, from_json(py, comparison)?))
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        let copy = patiently(py, |call| self.locked(call, |state| Ok(state.clone())))?;
        Ok(Self {
            state: Mutex::new(Some(copy)),
        })
    }

    fn reload<'py>(&self, py: Python<'py>, project: &Project) -> PyResult<Object<'py>> {
        let rules = project.rules()?;
        let reload = |state: &mut State| {
            let comparison = state.session.world().reload(rules)?;
            state.prints = project.prints;
            Ok(comparison_json(&comparison))
        };
        from_json(py, patiently(py, |call| self.locked(call, reload))?)
    }

    /// `wrap` makes Python's element from a framework and an id.
    fn get<'py>(
        &self,
        framework: &str,
        id: &str,
        field: &str,
        wrap: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let value = self.run(wrap.py(), Work::Reads, |session| {
            let world = session.world();
            world.get(&find(world, framework, id)?, field)
        })?;
        let element = |element: &Element| wrap.call1((element.framework(), element.id()));
        from_value(wrap.py(), &value, &element)
    }

    /// `on` is the framework and the id of the element that the command is about.
    fn execute<'py>(
        &self,
        command: &Object<'py>,
        on: Option<(String, String)>,
        plain: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        stack::for_short_work(|| {
            let json = to_json(command, plain)?;
            let receipt = self.run(plain.py(), Work::Writes, |session| {
                // Parsing takes longer, but says what is wrong.
                let mut command =
                    Command::deserialize(&json).or_else(|_| Command::parse(&json.to_string()))?;
                if let Some((framework, id)) = &on {
                    command = command.on(&find(session.world(), framework, id)?);
                }
                Ok(receipt_json(&session.execute(&command)?))
            })?;
            from_json(plain.py(), receipt)
        })
    }

    fn ask<'py>(
        &self,
        query: &Object<'py>,
        seed: u64,
        plain: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let py = plain.py();
        let query: Query = decode(query, plain)?;
        let answer = if query.is_small() {
            self.run(py, Work::Reads, |session| query.answer(session, seed))
        } else {
            let answer = |state: &mut State| query.answer(&mut state.session, seed);
            patiently(py, |call| self.locked(call, answer))
        };
        stack::drop_deep(query);
        from_json(py, answer?)
    }

    /// Gives the odds and the warnings.
    fn odds<'py>(
        &self,
        query: &Object<'py>,
        seed: u64,
        jobs: Option<NonZeroUsize>,
        plain: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let json = to_json(query, plain)?;
        let work_out = move |state: &mut State| {
            let location = JsonLocation::parse("request", json.to_string())?;
            let mut query = OddsQuery::decode(&location)?.seed(seed);
            if let Some(jobs) = jobs {
                query = query.jobs(jobs);
            }
            let odds = state.session.world().odds(&query)?;
            Ok(json!([odds, odds.warnings]))
        };
        let odds = on_threads(plain.py(), |call| self.locked(call, work_out))?;
        from_json(plain.py(), odds)
    }
}

impl World {
    fn of(world: rulekeeper::World, project: &Project) -> Self {
        let state = State {
            session: Session::new(world),
            prints: project.prints,
        };
        Self {
            state: Mutex::new(Some(state)),
        }
    }

    /// Tries some work quickly, and else does it patiently.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        kind: Work,
        work: impl Fn(&mut Session) -> Result<T> + Sync,
    ) -> PyResult<T> {
        let mut tried = None;
        if let Some(mut guard) = self.state.try_lock()
            && let Some(state) = guard.as_mut().filter(|state| !state.prints)
        {
            tried = Some(quickly(|| work(&mut state.session)));
        }
        match tried {
            Some((result, false)) => Ok(result.map_err(Failure::from)?),
            // What has been committed must not be done twice. A view may have left out what was stopped.
            Some((Ok(done), true)) if kind == Work::Writes => Ok(done),
            _ => patiently(py, |call| self.locked(call, |it| work(&mut it.session))),
        }
    }

    fn locked<T>(&self, call: &Call, work: impl FnOnce(&mut State) -> Result<T>) -> Outcome<T> {
        match call.lock(&self.state)?.as_mut() {
            Some(state) => Ok(work(state)?),
            None => Err(PyRuntimeError::new_err("the world is gone").into()),
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        stack::drop_deep(self.state.get_mut().take());
    }
}

/// As a session gives it, and with its entries in words too.
fn receipt_json(receipt: &Receipt) -> Json {
    let mut json = json!(receipt);
    for (key, entry) in [("entry", &receipt.entry), ("undone", &receipt.undone)] {
        if let Some(entry) = entry {
            json[key]["title"] = entry.title().into();
            json[key]["lines"] = entry.lines().into();
        }
    }
    json
}

fn comparison_json(comparison: &Comparison) -> Json {
    json!({
        "layers": comparison.layers,
        "elements": comparison.elements,
        "comparesDerived": comparison.compares_derived,
        "diagnostics": DiagnosticView::of_all(&comparison.diagnostics),
    })
}
