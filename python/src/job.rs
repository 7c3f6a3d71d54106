//! From the package's `Job` to the library's options, and from the library's errors to exceptions.

use std::io;
use std::path::PathBuf;

use hustings::{Error, Grid, HeldColumn, HeldContent, HeldNetwork, Memory, OPTIONS, Options, Spec};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

const SMALL_NODES: u64 = 5_000;
const SMALL_BYTES: u64 = 100_000;

#[derive(FromPyObject)]
struct Column(String, Option<Vec<String>>, Vec<f64>);

#[derive(FromPyObject)]
struct Held {
    name: String,
    content: PyBackedBytes,
    /// Whether the content is three packed `float64`s for each node, and not a table.
    is_points: bool,
    links: Option<PyBackedBytes>,
    columns: Vec<Column>,
}

#[derive(FromPyObject)]
pub(crate) struct Job {
    scenario: Option<PathBuf>,
    /// Each mention of an option, with the values that a sweep tries.
    typed: Vec<(String, Vec<String>)>,
    held: Vec<Held>,
    columns: Vec<Column>,
}

impl From<&Column> for HeldColumn {
    fn from(Column(name, ids, values): &Column) -> Self {
        Self { name: name.clone(), ids: ids.clone(), values: values.clone() }
    }
}

impl Held {
    fn content(&self) -> HeldContent {
        if !self.is_points {
            return HeldContent::File(self.content.to_vec());
        }
        let points = self.content.as_chunks().0.as_chunks().0.iter();
        HeldContent::Points(points.map(|point: &[_; 3]| point.map(f64::from_ne_bytes)).collect())
    }
}

impl Job {
    pub(crate) fn options(&self) -> Result<Options, Error> {
        let mut options =
            self.scenario.as_deref().map(Options::from_scenario).transpose()?.unwrap_or_default();
        for (name, texts) in &self.typed {
            texts.iter().try_for_each(|text| options.set(name, text))?;
        }
        options.memory = self.memory();
        Ok(options)
    }

    /// Whether its network is sure to be read and linked in a moment.
    pub(crate) fn is_small(&self) -> bool {
        let is_small = |name: &str, text: &String| match (name, self.held.iter().find(|it| it.name == *text))
        {
            ("nodes", _) => text.parse().is_ok_and(|nodes: u64| nodes <= SMALL_NODES),
            ("network" | "links", Some(held)) => {
                (held.content.len() + held.links.as_ref().map_or(0, |it| it.len())) as u64 <= SMALL_BYTES
            }
            ("network" | "links", None) => {
                std::fs::metadata(text).is_ok_and(|it| it.is_file() && it.len() <= SMALL_BYTES)
            }
            _ => true,
        };
        self.scenario.is_none()
            && self.typed.iter().all(|(name, texts)| texts.iter().all(|text| is_small(name, text)))
    }

    pub(crate) fn grid(&self) -> Result<Grid, Error> {
        let mut grid = self.scenario.as_deref().map(Grid::from_scenario).transpose()?.unwrap_or_default();
        self.typed.iter().try_for_each(|(name, texts)| grid.set(name, texts))?;
        grid.memory = self.memory();
        Ok(grid)
    }

    pub(crate) fn memory(&self) -> Memory {
        let mut memory = Memory::default();
        for held in &self.held {
            let network = HeldNetwork {
                content: held.content(),
                links: held.links.as_deref().map(<[u8]>::to_vec),
                columns: held.columns.iter().map(HeldColumn::from).collect(),
            };
            memory.hold_network(&held.name, network);
        }
        self.columns.iter().for_each(|column| memory.hold_column(column.into()));
        memory
    }
}

/// The `OSError` that fits if the system refused a file, or else a `ValueError`.
pub(crate) fn exception(error: Error) -> PyErr {
    match error.io_kind() {
        Some(kind) => io::Error::new(kind, error.to_string()).into(),
        None => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn json(value: &impl serde::Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|error| Error::Input(error.to_string()))
}

/// The name, kind, placeholder and help of each option, and whether `run` takes it.
#[pyfunction]
pub(crate) fn options() -> Vec<(&'static str, String, &'static str, &'static str, bool)> {
    let kind = |spec: &Spec| format!("{:?}", spec.kind);
    OPTIONS.iter().map(|it| (it.name, kind(it), it.placeholder, it.help, it.bears_on_projects())).collect()
}
