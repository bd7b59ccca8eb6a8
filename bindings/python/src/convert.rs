//! Plain values, options and errors, between Python and the engine.

use std::collections::BTreeMap;

use engine::{Options, Value, Vec2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyLookupError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString};

/// Values read from one argument, and their levels. Both are past what the engine takes, and end any circle.
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 32;
/// Up to here, every whole number is a float too.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

/// Any sequence of two numbers, `pygame.Vector2` among them.
pub(crate) type Pair = [f32; 2];

pub(crate) fn tuple(vector: Vec2) -> (f32, f32) {
    vector.into()
}

pub(crate) fn exception(error: engine::Error) -> PyErr {
    match error {
        engine::Error::NoSuchAgent(_) => PyLookupError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn to_python(py: Python<'_>, value: Option<&Value>) -> PyResult<Py<PyAny>> {
    match value {
        // Lua has one kind of number, and Python needs an int for an index or an id.
        Some(&Value::Number(number)) if number.fract() == 0.0 && number.abs() <= MAX_EXACT => {
            (number as i64).into_py_any(py)
        }
        Some(Value::Number(number)) => number.into_py_any(py),
        Some(Value::Bool(flag)) => flag.into_py_any(py),
        Some(Value::Text(text)) => text.into_py_any(py),
        Some(Value::Vector(vector)) => tuple(*vector).into_py_any(py),
        Some(Value::List(items)) => {
            items.iter().map(|item| to_python(py, Some(item))).collect::<PyResult<Vec<_>>>()?.into_py_any(py)
        }
        Some(Value::Table(fields)) => dict(py, fields.iter().map(|(key, item)| (key, Some(item))))?.into_py_any(py),
        _ => Ok(py.None()),
    }
}

pub(crate) fn dict<'py, 'a>(
    py: Python<'py>,
    mut fields: impl Iterator<Item = (&'a String, Option<&'a Value>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    fields.try_for_each(|(key, item)| dict.set_item(key, to_python(py, item)?))?;
    Ok(dict)
}

pub(crate) fn value(object: Option<&Bound<'_, PyAny>>) -> PyResult<Option<Value>> {
    object.map(|object| read(object, 0, &mut 0)).transpose()
}

pub(crate) fn table(dict: Option<&Bound<'_, PyDict>>) -> PyResult<BTreeMap<String, Value>> {
    dict.map_or(Ok(BTreeMap::new()), |dict| read_fields(dict, 0, &mut 0))
}

fn read(object: &Bound<'_, PyAny>, depth: usize, seen: &mut usize) -> PyResult<Value> {
    *seen += 1;
    if depth > MAX_DEPTH || *seen > MAX_VALUES {
        Err(PyValueError::new_err("a value is too large, or holds itself"))
    } else if let Ok(flag) = object.cast::<PyBool>() {
        Ok(Value::Bool(flag.is_true()))
    } else if object.is_instance_of::<PyString>() {
        object.extract().map(Value::Text)
    } else if let Ok(dict) = object.cast::<PyDict>() {
        read_fields(dict, depth, seen).map(Value::Table)
    } else if let Ok(list) = object.cast::<PyList>() {
        list.iter().map(|item| read(&item, depth + 1, seen)).collect::<PyResult<_>>().map(Value::List)
    } else if let Ok(number) = object.extract() {
        Ok(Value::Number(number))
    } else if let Ok(pair) = object.extract::<Pair>() {
        Ok(Value::Vector(pair.into()))
    } else {
        let kind = object.get_type().name()?;
        Err(PyTypeError::new_err(format!("a value is a number, bool, str, pair of numbers, list or dict, not {kind}")))
    }
}

fn read_fields(dict: &Bound<'_, PyDict>, depth: usize, seen: &mut usize) -> PyResult<BTreeMap<String, Value>> {
    // A copy, since reading a value can run Python that changes the dict.
    let fields = dict.copy()?.into_iter().filter(|(_, item)| !item.is_none());
    fields.map(|(key, item)| Ok((key.extract()?, read(&item, depth + 1, seen)?))).collect()
}

pub(crate) fn options(map: Option<&str>, seed: Option<u64>, set: Option<&Bound<'_, PyDict>>) -> PyResult<Options> {
    let mut options = Options::default();
    if let Some(map) = map {
        options = options.map(map);
    }
    if let Some(seed) = seed {
        options = options.seed(seed);
    }
    table(set)?.into_iter().try_fold(options, |options, (key, value)| {
        options.set(&format!("{key}={value}")).map_err(|problem| PyValueError::new_err(problem.message))
    })
}
