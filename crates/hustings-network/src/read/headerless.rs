//! Tells positions from links in a table with no header, where the content settles it.

use std::collections::HashSet;

use super::table::Table;
use crate::Error;
use crate::headings::Role::{self, Delivery, From, To, X, Y, Z};
use crate::number::Notation;

/// What the top of a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    /// Whole numbers from 0, which may be ids or coordinates.
    Whole,
    /// Numbers that are not ids.
    Measure,
}

pub(super) fn roles(table: &Table, directed: bool) -> Result<Vec<Option<Role>>, Error> {
    use Kind::{Measure, Text, Whole};
    let kinds: Vec<Kind> = (0..table.names.len()).map(|column| kind(table, column)).collect();
    let links = || [From, To, Delivery].map(Some)[..kinds.len()].to_vec();
    Ok(match kinds[..] {
        [Text, Text] | [Text, Text, Whole | Measure]
            if table.sample.iter().all(|row| row.len() == kinds.len()) =>
        {
            links()
        }
        // NetworkX ends each link with its attributes.
        [_, _, Text] if table.sampled(2).all(|cell| cell == "{}") => vec![Some(From), Some(To), None],
        [Whole, Whole] | [Whole, Whole, Whole | Measure] if directed => links(),
        [Measure, Whole | Measure] | [Whole, Measure] => vec![Some(X), Some(Y)],
        [Measure, Whole | Measure, Whole | Measure] => vec![Some(X), Some(Y), Some(Z)],
        [Text, Whole | Measure, Whole | Measure] => vec![None, Some(X), Some(Y)],
        [Whole, Measure, Whole | Measure] if counts_up(table) => vec![None, Some(X), Some(Y)],
        [Whole, Whole, Whole | Measure] if counts_up(table) && !could_be_links(table, 100.0) => {
            vec![None, Some(X), Some(Y)]
        }
        [Whole, Whole, Measure] if repeats_first_column(table) && could_be_links(table, 1.0) => links(),
        _ => return Err(ambiguity(kinds.len())),
    })
}

fn kind(table: &Table, column: usize) -> Kind {
    let cells = table.sampled(column);
    let numbers =
        cells.clone().filter_map(|cell| Notation::Either.parse(cell)).filter(|number| number.is_finite());
    // A majority decides, so that one bad cell is reported on its own line.
    if numbers.clone().count() * 2 <= cells.count() {
        Kind::Text
    } else if numbers.clone().all(|number| number >= 0.0 && number.fract() == 0.0) {
        Kind::Whole
    } else {
        Kind::Measure
    }
}

/// Whether the first column numbers the rows from 0 or 1.
fn counts_up(table: &Table) -> bool {
    let counts_from = |first: u32| {
        table
            .sampled(0)
            .zip(first..)
            .all(|(cell, number)| Notation::Either.parse(cell) == Some(number.into()))
    };
    counts_from(0) || counts_from(1)
}

fn repeats_first_column(table: &Table) -> bool {
    let mut seen = HashSet::new();
    !table.sampled(0).all(|cell| seen.insert(cell))
}

/// No row joins a node to itself, and the third column fits a delivery of at most `full`.
fn could_be_links(table: &Table, full: f64) -> bool {
    let is_delivery = |cell| Notation::Either.parse(cell).is_some_and(|value| (0.0..=full).contains(&value));
    table.sample.iter().all(|row| row.first() != row.get(1)) && table.sampled(2).all(is_delivery)
}

fn ambiguity(width: usize) -> Error {
    Error::new(match width {
        0 | 1 => "this is not a table of positions or links; give it a header such as `id,x,y` or `from,to`",
        2 => {
            "with no header, these two columns may be positions or links; add a first line `x,y` or `from,to`"
        }
        3 => {
            "with no header, these three columns may be positions or links; add a first line `id,x,y`, `x,y,z` or \
             `from,to,delivery`, or use --x-column and --y-column"
        }
        _ => {
            "with no header, it is not clear what these columns hold; add a first line such as `id,x,y,z`, or use \
             --x-column and --y-column"
        }
    })
}
