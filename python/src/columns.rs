//! Rows as the columns of a frame. Numbers stay packed, as an object for each would take four times the room.

use std::collections::HashMap;

use hustings::Row;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyList, PyString};
use serde_json::Value;

/// Most of a sweep's texts repeat. This many are remembered, so that repeats share one object.
const MOST_TEXTS: usize = 4_096;

/// The narrowest kind that holds all the cells so far, as pandas would read them from a file.
enum Cells<'py> {
    Counts(Vec<u64>),
    Numbers(Vec<f64>),
    Objects(Bound<'py, PyList>),
}

pub(crate) struct Columns<'py> {
    py: Python<'py>,
    columns: Vec<(String, Cells<'py>)>,
    texts: HashMap<String, Bound<'py, PyString>>,
}

impl<'py> Columns<'py> {
    pub(crate) fn new(py: Python<'py>, names: &[String]) -> Self {
        let columns = names.iter().map(|name| (name.clone(), Cells::Counts(Vec::new()))).collect();
        Self { py, columns, texts: HashMap::new() }
    }

    pub(crate) fn push(&mut self, row: Row) -> PyResult<()> {
        let Self { py, columns, texts } = self;
        py.check_signals()?;
        if texts.len() > MOST_TEXTS {
            texts.clear();
        }
        columns.iter_mut().zip(row).try_for_each(|((_, cells), value)| match value {
            Value::Null => cells.push_number(f64::NAN),
            Value::Number(number) => match (number.as_u64(), &mut *cells) {
                (Some(count), Cells::Counts(counts)) => {
                    counts.push(count);
                    Ok(())
                }
                (Some(count), Cells::Objects(list)) => list.append(count),
                _ => cells.push_number(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::Bool(flag) => cells.objects(*py)?.append(flag),
            _ => {
                let text = texts.entry(hustings::cell_text(&value));
                cells.objects(*py)?.append(&*text.or_insert_with_key(|text| PyString::new(*py, text)))
            }
        })
    }

    /// Each column as a list or a NumPy array.
    pub(crate) fn into_dict(self) -> PyResult<Bound<'py, PyDict>> {
        let (py, dict) = (self.py, PyDict::new(self.py));
        let array = |kind: &str, items: Vec<[u8; 8]>| {
            py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, items.as_flattened()), kind))
        };
        for (name, cells) in self.columns {
            let column = match cells {
                Cells::Counts(counts) => {
                    let is_signed = counts.iter().all(|&count| i64::try_from(count).is_ok());
                    let kind = if is_signed { "int64" } else { "uint64" };
                    array(kind, counts.into_iter().map(u64::to_ne_bytes).collect())
                }
                Cells::Numbers(numbers) => {
                    array("float64", numbers.into_iter().map(f64::to_ne_bytes).collect())
                }
                Cells::Objects(list) => list.into_bound_py_any(py),
            };
            dict.set_item(name, column?)?;
        }
        Ok(dict)
    }
}

impl<'py> Cells<'py> {
    fn push_number(&mut self, number: f64) -> PyResult<()> {
        match self {
            Self::Counts(counts) => {
                *self = Self::Numbers(counts.iter().map(|&it| it as f64).chain([number]).collect())
            }
            Self::Numbers(numbers) => numbers.push(number),
            Self::Objects(list) => list.append(number)?,
        }
        Ok(())
    }

    fn objects(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = match self {
            Self::Counts(counts) => PyList::new(py, &*counts)?,
            Self::Numbers(numbers) => PyList::new(py, &*numbers)?,
            Self::Objects(list) => return Ok(list.clone()),
        };
        *self = Self::Objects(list.clone());
        Ok(list)
    }
}
