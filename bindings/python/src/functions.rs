//! Python functions that scripts call.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rulekeeper::{Element, Loader, Value};

use crate::call::run_python;
use crate::convert::{from_value, to_json};

/// A name, a number of arguments, and what to call.
pub type Function = (String, usize, Py<PyAny>);

pub fn with_function(loader: Loader, (name, arity, body): Function, plain: Py<PyAny>) -> Loader {
    loader.function(&name, arity, move |arguments| {
        let result = run_python(|py| {
            // The world is in use, so the function could do nothing with more than the id.
            let as_id = |element: &Element| element.id().into_bound_py_any(py);
            let arguments = arguments.iter().map(|value| from_value(py, value, &as_id));
            let arguments = PyTuple::new(py, arguments.collect::<PyResult<Vec<_>>>()?)?;
            to_json(&body.bind(py).call1(arguments)?, plain.bind(py))
        });
        result
            .map(Value::from)
            .ok_or_else(|| "the call has been stopped".to_owned())
    })
}

pub fn with_printer(loader: Loader, printer: Py<PyAny>) -> Loader {
    loader.on_print(move |text| _ = run_python(|py| printer.call1(py, (text,)).map(drop)))
}
