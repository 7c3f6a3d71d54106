//! Figures: what they show, apart from how they are drawn.

#[cfg(feature = "figures")]
mod draw;
mod of_sweep;

use std::path::Path;

pub(crate) use self::of_sweep::{file_names, of_sweep};
use crate::Error;
use crate::sweep::Estimate;

pub(crate) const FORMATS: [&str; 3] = ["svg", "pdf", "png"];

/// Estimates against one variable.
#[derive(Default)]
#[cfg_attr(not(feature = "figures"), expect(dead_code, reason = "only drawing reads it"))]
pub(crate) struct Figure {
    /// Its files' name, without the ending.
    pub(crate) name: String,
    /// What is held fixed, where a sweep has several figures of one result.
    pub(crate) caption: String,
    pub(crate) x_label: String,
    pub(crate) y_label: String,
    /// The names at x = 1, 2 and so on, if x is not a number.
    pub(crate) categories: Vec<String>,
    /// Whether y is a share, to be shown in percent.
    pub(crate) is_share: bool,
    pub(crate) series: Vec<Series>,
    /// A legend, by rows, for series that have no labels of their own.
    pub(crate) keys: Vec<Vec<(String, Style)>>,
}

/// How a series is told from the others.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Which colour and shape of marker it has. None is grey, for a key to the patterns.
    pub(crate) family: Option<usize>,
    /// Which dash it has, and whether its markers are filled.
    pub(crate) pattern: usize,
}

impl Style {
    /// For the `nth` of series that have nothing in common.
    pub(crate) fn alone(nth: usize) -> Self {
        Self { family: Some(nth), pattern: nth }
    }

    /// For the `nth` series of a family, of at most five. The first has a solid line.
    fn member(family: Option<usize>, nth: usize) -> Self {
        Self { family, pattern: (8 - nth) % 5 }
    }
}

#[cfg_attr(not(feature = "figures"), expect(dead_code, reason = "only drawing reads it"))]
pub(crate) struct Series {
    pub(crate) label: String,
    pub(crate) style: Style,
    /// In order of x. The line has a gap where there is no estimate.
    pub(crate) points: Vec<(f64, Option<Estimate>)>,
}

/// Writes each figure in each format, or returns why this build cannot.
#[cfg(feature = "figures")]
pub(crate) fn write(
    figures: &[Figure],
    folder: &Path,
    threads: Option<usize>,
) -> Result<Option<String>, Error> {
    let go_on = |_| std::ops::ControlFlow::Continue(());
    let draw = |nth, _: &_| draw::write(&figures[nth as usize], folder);
    crate::workers::spread(0..figures.len() as u64, threads, go_on, draw).map(|()| None)
}

#[cfg(not(feature = "figures"))]
pub(crate) fn write(_: &[Figure], _: &Path, _: Option<usize>) -> Result<Option<String>, Error> {
    Ok(Some("no figures, as this Hustings was built without its `figures` feature".to_owned()))
}
