//! The rows of a delimited text file.

use std::borrow::Cow;

use csv::StringRecord;

use crate::headings::Role;
use crate::number::{Marks, Notation};
use crate::spreadsheet::unguard;
use crate::{Error, Reading};

/// A table whose delimiter and columns are known.
pub(super) struct Table<'a> {
    /// The text from the first line below the header.
    pub(super) body: Cow<'a, str>,
    pub(super) lines_above: u32,
    pub(super) delimiter: u8,
    pub(super) header_line: Option<u32>,
    pub(super) names: Vec<String>,
    pub(super) roles: Vec<Option<Role>>,
    /// The first rows of the body.
    pub(super) sample: Vec<Vec<String>>,
}

impl Table<'_> {
    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|&other| other == Some(role))
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.column(role).is_some()
    }

    /// The filled cells at the top of a column.
    pub(super) fn sampled(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample
            .iter()
            .filter_map(move |row| row.get(column))
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    /// Semicolons go with decimal commas.
    pub(super) fn usual_notation(&self) -> Notation {
        if self.delimiter == b';' { Notation::Either } else { Notation::Unknown }
    }

    /// Columns of one kind of number. One that does not show its decimal mark follows the others.
    pub(super) fn numbers(&self, columns: &[usize]) -> Vec<NumberColumn<'_>> {
        let of_sample = |&column: &usize| self.sampled(column).fold(Marks::default(), Marks::with);
        let mut marks: Vec<Marks> = columns.iter().map(of_sample).collect();
        let may_hold_commas = || self.body.contains(if self.delimiter == b',' { '"' } else { ',' });
        if marks.iter().any(|marks| marks.notation().is_none()) && may_hold_commas() {
            // A bad row is reported when the numbers are read.
            let _ = self.for_each_row(|row| {
                for (marks, &column) in marks.iter_mut().zip(columns) {
                    *marks = marks.with(row.cell(column));
                }
                Ok(())
            });
        }
        let shared = marks.iter().copied().fold(Marks::default(), Marks::and).notation();
        let notation = |marks: Marks| marks.notation().or(shared).unwrap_or(self.usual_notation());
        columns.iter().zip(marks).map(|(&column, marks)| self.numbers_in(column, notation(marks))).collect()
    }

    pub(super) fn numbers_in(&self, column: usize, notation: Notation) -> NumberColumn<'_> {
        NumberColumn { column, name: &self.names[column], notation }
    }

    pub(super) fn reading(&self) -> Reading {
        let mut reading = Reading::of(match self.delimiter {
            b'\t' => "TSV",
            b' ' => "space-separated",
            _ => "CSV",
        });
        // An id that starts with `#` looks like a comment, so say how many there were.
        let comments = self.comments().count();
        if comments > 0 {
            reading.notes.push(format!("lines skipped for starting with #: {comments}"));
        }
        reading
    }

    /// The offsets of the lines that start with `#`.
    fn comments(&self) -> impl Iterator<Item = usize> {
        let body = self.body.as_bytes();
        let is_padding = |byte: u8| byte == b' ' || (byte == b'\t' && self.delimiter != byte);
        memchr::memchr_iter(b'#', body).filter(move |&at| {
            body[..at].iter().rfind(|&&byte| !is_padding(byte)).is_none_or(|&byte| byte == b'\n')
        })
    }

    /// A row that starts with `#N/A` would pass for a comment, and its node would be lost.
    fn refuse_failed_formulas(&self) -> Result<(), Error> {
        let failed = |at: usize| Some((at, crate::spreadsheet::leading_error(&self.body[at..])?));
        let Some((at, cell)) = self.comments().find_map(failed) else { return Ok(()) };
        let line = self.lines_above + super::LineCounter::new(&self.body).line_at(at);
        Err(Error::new(format!("this row starts with the spreadsheet error `{cell}`; correct or remove it"))
            .at(line))
    }

    /// Visits each row that holds data. An error gets the row's line.
    pub(super) fn for_each_row(&self, mut visit: impl FnMut(&Row) -> Result<(), Error>) -> Result<(), Error> {
        self.refuse_failed_formulas()?;
        let mut rows = Rows::new(&self.body, self.delimiter, Some(b'#'));
        rows.lines_above = self.lines_above;
        let (has_quotes, mut start) = (self.body.contains('"'), 0);
        while let Some(row) = rows.next()? {
            let text = &self.body[std::mem::replace(&mut start, row.end)..row.end];
            let has_line_break = has_quotes && row.record.as_slice().contains('\n');
            if has_line_break {
                row.refuse_stray_quote(text)?;
            }
            if !self.repeats_header(row) && (has_line_break || !self.is_comment(row, text)) {
                self.check(row)?;
                visit(row).map_err(|error| error.at(row.line))?;
            }
        }
        Ok(())
    }

    /// Files joined end to end repeat their header, and their byte order mark.
    #[inline]
    fn repeats_header(&self, row: &Row) -> bool {
        let name_in = |column| row.cell(column).trim_start_matches('\u{feff}');
        self.names.iter().enumerate().all(|(column, name)| name_in(column).eq_ignore_ascii_case(name))
    }

    /// The comments that the csv crate lets through: indented ones, and the `%` of graph collections.
    /// `text` ends with the row.
    #[inline]
    fn is_comment(&self, row: &Row, text: &str) -> bool {
        let is_marked = match row.cell(0).as_bytes() {
            [b'#', ..] => true,
            [b'%'] | [b'%', b'%' | b' ', ..] => matches!(self.delimiter, b' ' | b'\t'),
            _ => false,
        };
        let line = || text.trim_end_matches(['\r', '\n']).rsplit('\n').next().unwrap_or(text);
        is_marked && line().trim_start().starts_with(['#', '%'])
    }

    /// Refuses a row that would be misread without any cell being bad.
    #[inline]
    fn check(&self, row: &Row) -> Result<(), Error> {
        let (cells, columns) = (row.width(), self.names.len());
        let message = if (columns..cells).any(|column| !row.cell(column).is_empty()) {
            format!(
                "this row has {cells} cells, but the table has {columns} columns; quote any cell that holds the separator"
            )
        } else if row.cell(0).eq_ignore_ascii_case("total") && self.body[row.end..].trim_start().is_empty() {
            "the last row is a total; remove it".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(message).at(row.line))
    }
}

/// A column read as numbers.
pub(super) struct NumberColumn<'a> {
    pub(super) column: usize,
    pub(super) name: &'a str,
    notation: Notation,
}

impl NumberColumn<'_> {
    #[inline]
    pub(super) fn read(&self, row: &Row) -> Result<f64, Error> {
        self.notation.read(row.cell(self.column), self.name)
    }
}

#[derive(Default)]
pub(super) struct Row {
    record: StringRecord,
    /// The line on which the row ends.
    pub(super) line: u32,
    /// The offset just past the row.
    pub(super) end: usize,
}

impl Row {
    /// A cell without its padding; empty if the row is too short.
    #[inline(always)]
    pub(super) fn cell(&self, column: usize) -> &str {
        let cell = self.record.get(column).unwrap_or("");
        match cell.as_bytes() {
            // Most cells have nothing to trim, and looking is cheaper than trimming.
            [b'('..=b'~', .., b'!'..=b'~'] | [b'('..=b'~'] => cell,
            _ => unguard(unquoted_after_padding(cell)),
        }
    }

    pub(super) fn width(&self) -> usize {
        self.record.len()
    }

    /// A quote that is not closed at the end of its cell swallows the rows below. `text` ends with the row.
    fn refuse_stray_quote(&self, mut text: &str) -> Result<(), Error> {
        let line_breaks = |text: &str| text.matches('\n').count() as u32;
        for cell in self.record.iter().filter(|cell| cell.contains('\n')) {
            // Padding may follow the closing quote.
            let written = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
            let Some((_, rest)) = text
                .split_once(&written(cell))
                .or_else(|| text.split_once(&written(cell.trim_end_matches(' '))))
            else {
                let line = self.line.saturating_sub(line_breaks(self.record.as_slice().trim_end()));
                return Err(Error::new(
                    "a quote opens here and does not close at the end of its cell; close or remove it",
                )
                .at(line));
            };
            text = rest;
        }
        Ok(())
    }
}

/// The csv crate sees no quote that follows padding, as in `1, "a"`.
fn unquoted_after_padding(cell: &str) -> &str {
    let trimmed = cell.trim();
    let inside = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|_| cell.starts_with(' ')).map_or(trimmed, str::trim)
}

/// Reads the rows that are not blank.
pub(super) struct Rows<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    is_spaced: bool,
    lines_above: u32,
    row: Row,
    spare: StringRecord,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8, comment: Option<u8>) -> Rows<'a> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .comment(comment)
            .from_reader(text.as_bytes());
        Rows {
            text,
            reader,
            is_spaced: delimiter == b' ',
            lines_above: 0,
            row: Row::default(),
            spare: StringRecord::new(),
        }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Option<&Row>, Error> {
        while self.reader.read_record(&mut self.row.record).map_err(|error| Error::new(error.to_string()))? {
            if self.is_spaced {
                self.close_up_spaces();
            }
            if (0..self.row.width()).any(|column| !self.row.cell(column).is_empty()) {
                self.row.end = self.reader.position().byte() as usize;
                let passed_newline = self.text.as_bytes()[..self.row.end].ends_with(b"\n");
                self.row.line =
                    self.lines_above + self.reader.position().line() as u32 - u32::from(passed_newline);
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }

    /// A run of spaces is one separator.
    fn close_up_spaces(&mut self) {
        self.spare.clear();
        self.spare.extend(self.row.record.iter().filter(|cell| !cell.is_empty()));
        std::mem::swap(&mut self.spare, &mut self.row.record);
    }
}
