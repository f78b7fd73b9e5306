//! From the library's errors to Python's exceptions.

use pyo3::prelude::*;
use rulekeeper::view::ErrorView;
use rulekeeper::{Error, ErrorKind};
use serde_json::json;

use crate::convert::from_json;

/// It can be made without the interpreter.
pub enum Failure {
    Rules(Error),
    Python(PyErr),
}

pub type Outcome<T> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Rules(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Python(error) => error,
            Failure::Rules(error) => {
                Python::attach(|py| exception(py, &error).unwrap_or_else(|other| other))
            }
        }
    }
}

fn exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let mut view = ErrorView::from(error);
    let mut lines = Vec::new();
    for finding in &mut view.diagnostics {
        // The caller has never seen the JSON text of a request, so a place in it tells nothing.
        let place = &mut finding.diagnostic.place;
        if place.take_if(|place| place.file() == "request").is_some() {
            finding.excerpt = None;
        }
        lines.push(finding.diagnostic.to_string());
    }
    let is_limit = error.kind() == ErrorKind::Limit;
    let arguments = (lines.join("\n"), from_json(py, json!(view))?, is_limit);
    let errors = py.import("rulekeeper._errors")?;
    Ok(PyErr::from_value(
        errors.call_method1("exception_of", arguments)?,
    ))
}
