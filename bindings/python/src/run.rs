//! `foesmith.run`.

use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{options, to_python};

#[pyfunction]
#[pyo3(signature = (folder, map=None, seed=None, set=None, *, ticks=None))]
pub(crate) fn run<'py>(
    py: Python<'py>,
    folder: PathBuf,
    map: Option<&str>,
    seed: Option<u64>,
    set: Option<&Bound<'py, PyDict>>,
    ticks: Option<u32>,
) -> PyResult<Bound<'py, PyDict>> {
    let options = options(map, seed, set)?;
    let outcome = py.detach(|| engine::run(folder, options, ticks));
    let outcome = outcome.map_err(|problem| PyOSError::new_err(problem.to_string()))?;
    let row = PyDict::new(py);
    for (name, value) in &outcome.results {
        let prefix = if ["ticks", "finished", "error"].contains(&name.as_str()) { "results." } else { "" };
        row.set_item(format!("{prefix}{name}"), to_python(py, Some(value))?)?;
    }
    row.set_item("ticks", outcome.ticks)?;
    row.set_item("finished", outcome.finished)?;
    row.set_item("error", outcome.error.map(|problem| problem.to_string()))?;
    Ok(row)
}
