//! Python's objects as JSON values, and back.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use rulekeeper::{Element, Value};
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value as Json};

use crate::stack;

const MOST_DEPTH: usize = 64;
/// A few lists that hold each other twice have more parts than fit in memory.
const MOST_PARTS: usize = 2_000_000;

pub type Object<'py> = Bound<'py, PyAny>;

/// `plain` turns each object of another type than JSON's into one of those, or raises.
pub fn to_json<'py>(object: &Object<'py>, plain: &Object<'py>) -> PyResult<Json> {
    let mut reader = Reader { plain, parts: 0 };
    reader.read(object, 0)
}

/// The same, for a type that says which arguments a function takes.
pub fn decode<'py, T: DeserializeOwned>(object: &Object<'py>, plain: &Object<'py>) -> PyResult<T> {
    stack::for_one_level(|| {
        let decoded = serde_json::from_value(to_json(object, plain)?);
        decoded.map_err(|error| PyTypeError::new_err(format!("an argument is wrong: {error}")))
    })
}

struct Reader<'a, 'py> {
    plain: &'a Object<'py>,
    parts: usize,
}

impl<'py> Reader<'_, 'py> {
    fn read(&mut self, object: &Object<'py>, depth: usize) -> PyResult<Json> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            let message = format!("a value has more than {MOST_PARTS} parts");
            return Err(PyValueError::new_err(message));
        }
        if object.is_none() {
            Ok(Json::Null)
        } else if let Ok(text) = object.cast::<PyString>() {
            Ok(text.to_str()?.into())
        } else if let Ok(boolean) = object.cast::<PyBool>() {
            Ok(boolean.is_true().into())
        } else if object.is_instance_of::<PyInt>() {
            let too_large =
                |_| PyOverflowError::new_err("an integer must fit in 64 bits with a sign");
            Ok(object.extract::<i64>().map_err(too_large)?.into())
        } else if let Ok(float) = object.cast::<PyFloat>() {
            let message = || format!("a number must be finite, and {float} is not");
            let number = Number::from_f64(float.value());
            Ok(number
                .ok_or_else(|| PyValueError::new_err(message()))?
                .into())
        } else if depth < MOST_DEPTH {
            stack::for_one_level(|| self.read_parts(object, depth + 1))
        } else {
            let message = format!("a value holds itself, or is nested more than {MOST_DEPTH} deep");
            Err(PyValueError::new_err(message))
        }
    }

    fn read_parts(&mut self, object: &Object<'py>, depth: usize) -> PyResult<Json> {
        if let Ok(dict) = object.cast::<PyDict>() {
            let mut map = Map::new();
            // While `plain` runs, another thread may change the original.
            for (key, value) in dict.copy()? {
                let Ok(name) = key.cast::<PyString>() else {
                    let message = format!("a key must be a str, not {}", key.get_type().name()?);
                    return Err(PyTypeError::new_err(message));
                };
                map.insert(name.to_str()?.to_owned(), self.read(&value, depth)?);
            }
            Ok(map.into())
        } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
            let items = object.try_iter()?;
            items.map(|item| self.read(&item?, depth)).collect()
        } else {
            self.read(&self.plain.call1((object,))?, depth)
        }
    }
}

/// It takes the value apart as it goes, since an explanation may be too deep to drop by recursion.
pub fn from_json(py: Python<'_>, json: Json) -> PyResult<Object<'_>> {
    match json {
        Json::Null => Ok(py.None().into_bound(py)),
        Json::Bool(boolean) => boolean.into_bound_py_any(py),
        Json::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(integer), _) => integer.into_bound_py_any(py),
            (_, Some(integer)) => integer.into_bound_py_any(py),
            _ => number.as_f64().into_bound_py_any(py),
        },
        Json::String(text) => text.into_bound_py_any(py),
        Json::Array(items) => list(py, items, |item| from_json(py, item)),
        Json::Object(map) => dict(py, map, |value| from_json(py, value)),
    }
}

/// `wrap` says what stands for an element.
pub fn from_value<'py>(
    py: Python<'py>,
    value: &Value,
    wrap: &dyn Fn(&Element) -> PyResult<Object<'py>>,
) -> PyResult<Object<'py>> {
    match value {
        Value::Integer(integer) => integer.into_bound_py_any(py),
        Value::Element(element) => wrap(element),
        Value::List(items) => list(py, items.iter(), |item| from_value(py, item, wrap)),
        Value::Map(map) => dict(py, map.iter(), |value| from_value(py, value, wrap)),
        other => from_json(py, serde_json::json!(other)),
    }
}

fn list<'py, T>(
    py: Python<'py>,
    items: impl IntoIterator<Item = T>,
    convert: impl Fn(T) -> PyResult<Object<'py>>,
) -> PyResult<Object<'py>> {
    stack::for_one_level(|| {
        let list = PyList::empty(py);
        for item in items {
            list.append(convert(item)?)?;
        }
        Ok(list.into_any())
    })
}

fn dict<'py, T>(
    py: Python<'py>,
    entries: impl IntoIterator<Item = (impl AsRef<str>, T)>,
    convert: impl Fn(T) -> PyResult<Object<'py>>,
) -> PyResult<Object<'py>> {
    stack::for_one_level(|| {
        let dict = PyDict::new(py);
        for (key, value) in entries {
            dict.set_item(key.as_ref(), convert(value)?)?;
        }
        Ok(dict.into_any())
    })
}
