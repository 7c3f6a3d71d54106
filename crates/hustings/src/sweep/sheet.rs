//! Rows as CSV.

use std::io::Write;
use std::path::Path;

use hustings_network::guard;
use serde_json::Value as Cell;

use super::Table;
use crate::{Error, OutputFile};

/// A cell without CSV's quotes. The items of a list are separated by spaces, and quoted as in JSON if they hold any.
pub fn text(cell: &Cell) -> String {
    let item = |item: &Cell| match item.as_str() {
        Some(word) if !word.contains(|it: char| it.is_whitespace() || it == '"') => word.to_owned(),
        _ => item.to_string(),
    };
    match cell {
        Cell::Null => String::new(),
        Cell::String(text) => text.clone(),
        Cell::Array(items) => items.iter().map(item).collect::<Vec<_>>().join(" "),
        _ => cell.to_string(),
    }
}

pub(super) fn line(fields: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok()).expect("memory takes any record")
}

pub(super) fn row_line(row: &[Cell]) -> Vec<u8> {
    line(row.iter().map(|cell| if cell.is_number() { text(cell) } else { guard(&text(cell)).into_owned() }))
}

pub(super) fn write(
    path: &Path,
    columns: &[String],
    mut rows: impl Iterator<Item: AsRef<[Cell]>>,
) -> Result<(), Error> {
    OutputFile::write_with(path, |file| {
        file.write_all(&line(columns))?;
        rows.try_for_each(|row| file.write_all(&row_line(row.as_ref())))
    })
}

impl Table {
    /// Writes it as a CSV file in which text stays text in a spreadsheet.
    pub fn write_csv(&self, path: &Path) -> Result<(), Error> {
        write(path, &self.columns, self.rows.iter())
    }
}
