//! Dice and templates, which need no project.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use rulekeeper::text::Template;
use rulekeeper::{Dice, Value};
use serde_json::json;

use crate::call::patiently;
use crate::convert::{Object, decode, from_json};
use crate::failure::Failure;
use crate::stack;

/// Gives the roll's record, and the same in words.
#[pyfunction]
pub fn roll<'py>(py: Python<'py>, dice: &str, seed: u64) -> PyResult<(Object<'py>, String)> {
    let roll = stack::for_short_work(|| Dice::parse(dice).map(|dice| dice.roll(seed)));
    let roll = roll.map_err(Failure::from)?;
    Ok((from_json(py, json!(roll))?, roll.to_string()))
}

#[pyfunction]
pub fn odds<'py>(py: Python<'py>, dice: &str) -> PyResult<Object<'py>> {
    from_json(
        py,
        patiently(py, |_| Ok(json!(Dice::parse(dice)?.odds()?)))?,
    )
}

#[pyfunction]
pub fn render<'py>(
    text: &str,
    values: &Object<'py>,
    seed: u64,
    plain: &Object<'py>,
) -> PyResult<String> {
    let given: BTreeMap<String, Value> = decode(values, plain)?;
    let render = move || Template::parse(text)?.render(&given, seed);
    patiently(values.py(), |_| Ok(render()?))
}
