//! Python's columns as CSV, so that one reader's rules hold for files and frames alike.

use std::fmt::Write;

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyBytes;

#[derive(FromPyObject)]
pub(crate) enum Cells {
    /// Packed `float64`s, where NaN is an empty cell.
    Numbers(PyBackedBytes),
    Text(Vec<PyBackedStr>),
}

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(bytes) => bytes.len() / size_of::<f64>(),
            Self::Text(cells) => cells.len(),
        }
    }

    fn write(&self, row: usize, out: &mut String) {
        match self {
            Self::Numbers(bytes) => {
                let number = bytes.as_chunks().0.get(row).copied().map(f64::from_ne_bytes);
                if let Some(number) = number.filter(|it| !it.is_nan()) {
                    // Writing to a `String` cannot fail.
                    let _ = write!(out, "{number}");
                }
            }
            Self::Text(cells) => quote(cells.get(row).map_or("", |text| text), out),
        }
    }
}

/// Text is always quoted, so that none is taken for a comment or a delimiter.
fn quote(text: &str, out: &mut String) {
    if !text.is_empty() {
        text.split('"').for_each(|part| out.extend(["\"", part, "\""]));
    }
}

/// A short column ends in empty cells.
#[pyfunction]
pub(crate) fn csv(py: Python<'_>, columns: Vec<(String, Cells)>) -> Bound<'_, PyBytes> {
    let rows = columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    let mut out = String::new();
    py.detach(|| {
        for line in 0..=rows {
            for (place, (heading, cells)) in columns.iter().enumerate() {
                match line.checked_sub(1) {
                    None => quote(heading, &mut out),
                    Some(row) => cells.write(row, &mut out),
                }
                out.push(if place + 1 == columns.len() { '\n' } else { ',' });
            }
        }
    });
    PyBytes::new(py, out.as_bytes())
}
