//! The library's limits as a dict.

use std::time::Duration;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};
use rulekeeper::Limits;

use crate::convert::Object;
use crate::memory;

/// As in the command. An unoptimised build needs longer for the same operations.
const TIME: Duration = Duration::from_secs(if cfg!(debug_assertions) { 20 } else { 5 });

fn sizes(limits: &mut Limits) -> [(&'static str, &mut usize); 11] {
    [
        ("json_bytes", &mut limits.json_bytes),
        ("script_bytes", &mut limits.script_bytes),
        ("save_bytes", &mut limits.save_bytes),
        ("nesting", &mut limits.nesting),
        ("ledger_depth", &mut limits.ledger_depth),
        ("call_depth", &mut limits.call_depth),
        ("expression_depth", &mut limits.expression_depth),
        ("text_bytes", &mut limits.text_bytes),
        ("collection_items", &mut limits.collection_items),
        ("listed_outputs", &mut limits.listed_outputs),
        ("memory_bytes", &mut limits.memory_bytes),
    ]
}

/// The defaults, with the given ones over them.
pub fn read_limits(given: &Bound<'_, PyDict>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    limits.time = Some(TIME);
    limits.memory_gauge = Some(memory::held_by_this_thread);
    for (key, value) in given.copy()? {
        let name: &str = key.extract()?;
        if name == "time" {
            limits.time = seconds(&value)?;
        } else if name == "operations" {
            limits.operations = count(name, &value)? as u64;
        } else if let Some((_, size)) = sizes(&mut limits).into_iter().find(|it| it.0 == name) {
            *size = count(name, &value)?;
        } else {
            return Err(PyTypeError::new_err(format!("there is no limit `{name}`")));
        }
    }
    Ok(limits)
}

/// Checks some limits, and gives them with all the others.
#[pyfunction]
pub fn complete_limits<'py>(given: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyDict>> {
    let mut limits = read_limits(given)?;
    let all = PyDict::new(given.py());
    all.set_item("operations", limits.operations)?;
    all.set_item("time", limits.time.map(|time| time.as_secs_f64()))?;
    for (name, size) in sizes(&mut limits) {
        all.set_item(name, *size)?;
    }
    Ok(all)
}

fn count(name: &str, value: &Object<'_>) -> PyResult<usize> {
    match value.extract() {
        // To Rhai, a limit of 0 means none at all.
        Ok(count) if count > 0 && !value.is_instance_of::<PyBool>() => Ok(count),
        _ => Err(PyValueError::new_err(format!(
            "the limit `{name}` must be an integer from 1 to {}",
            usize::MAX
        ))),
    }
}

fn seconds(value: &Object<'_>) -> PyResult<Option<Duration>> {
    if value.is_none() {
        return Ok(None);
    }
    match value.extract().map(Duration::try_from_secs_f64) {
        Ok(Ok(time)) => Ok(Some(time)),
        _ => Err(PyValueError::new_err(
            "the limit `time` must be a number of seconds, or None",
        )),
    }
}
