//! A sweep, run here or in chunks elsewhere.

use std::path::PathBuf;
use std::sync::Arc;

use hustings::{Error, Parcel, Row};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict, PyList};
use serde_json::Value;

use crate::job::{Job, exception, json};
use crate::stop::Stop;

/// The runs and the summary, each as a dict of columns.
type Tables<'py> = (Bound<'py, PyDict>, Bound<'py, PyDict>);

/// A parcel as JSON, and its files apart from it.
type Packed<Bytes> = (String, Vec<(PathBuf, Bytes)>);

#[pyclass(frozen, module = "hustings._native")]
pub(crate) struct Sweep(Arc<hustings::Sweep>);

#[pymethods]
impl Sweep {
    #[new]
    fn new(py: Python, job: Job, seeds: Option<u64>, baseline: Option<String>) -> PyResult<Self> {
        Stop::default().watch(py, move |_| {
            let mut grid = job.grid()?;
            (grid.seeds, grid.baseline) = (seeds.or(grid.seeds), baseline.or(grid.baseline));
            Ok(Self(Arc::new(hustings::Sweep::new(grid)?)))
        })
    }

    #[getter]
    fn runs(&self) -> u64 {
        self.0.runs()
    }

    #[getter]
    fn warnings(&self) -> &[String] {
        self.0.warnings()
    }

    fn run<'py>(&self, py: Python<'py>, threads: Option<usize>) -> PyResult<Tables<'py>> {
        let sweep = self.0.clone();
        let run = move |stop: &Stop| sweep.run(0..sweep.runs(), threads, |_| stop.flow());
        self.tables(py, &Stop::default().watch(py, run)?)
    }

    fn pack<'py>(&self, py: Python<'py>) -> PyResult<Packed<Bound<'py, PyBytes>>> {
        let mut parcel = py.detach(|| self.0.pack()).map_err(exception)?;
        let files =
            parcel.files.drain(..).map(|(name, content)| (name, PyBytes::new(py, &content))).collect();
        Ok((json(&parcel).map_err(exception)?, files))
    }

    /// `chunks` are what `run_chunk` gave, for all runs in order.
    fn join<'py>(&self, py: Python<'py>, chunks: Vec<String>) -> PyResult<Tables<'py>> {
        let read = move |_: &Stop| {
            let chunks = chunks.into_iter().map(|chunk| from_json::<Vec<Row>>(&chunk));
            Ok(chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect::<Vec<_>>())
        };
        self.tables(py, &Stop::default().watch(py, read)?)
    }
}

impl Sweep {
    fn tables<'py>(&self, py: Python<'py>, rows: &[Row]) -> PyResult<Tables<'py>> {
        let summary = py.detach(|| self.0.summary(rows)).map_err(exception)?;
        Ok((columns(py, self.0.columns(), rows)?, columns(py, &summary.columns, &summary.rows)?))
    }
}

/// The rows of some runs of a packed sweep, as JSON. Only the inputs in memory are taken from `job`.
#[pyfunction]
pub(crate) fn run_chunk(
    py: Python,
    packed: Packed<PyBackedBytes>,
    job: Job,
    runs: (u64, u64),
    threads: usize,
    stop: Stop,
) -> PyResult<String> {
    stop.watch(py, move |stop| {
        let (parcel, files) = packed;
        let mut parcel: Parcel = from_json(&parcel)?;
        parcel.files = files.iter().map(|(name, content)| (name.clone(), content.to_vec())).collect();
        parcel.grid.memory = job.memory();
        json(&parcel.open()?.run(runs.0..runs.1, Some(threads), |_| stop.flow())?)
    })
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text)
        .map_err(|error| Error::Input(format!("{error}; install one version of Hustings everywhere")))
}

fn columns<'py>(py: Python<'py>, names: &[String], rows: &[Row]) -> PyResult<Bound<'py, PyDict>> {
    let table = PyDict::new(py);
    for (place, name) in names.iter().enumerate() {
        py.check_signals()?;
        let cells = rows.iter().map(|row| cell(py, &row[place])).collect::<PyResult<Vec<_>>>()?;
        table.set_item(name, PyList::new(py, cells)?)?;
    }
    Ok(table)
}

/// As pandas would read it from `runs.csv`.
fn cell<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => f64::NAN.into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => match number.as_u64() {
            Some(count) => count.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        _ => hustings::cell_text(value).into_bound_py_any(py),
    }
}
