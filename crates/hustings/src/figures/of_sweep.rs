//! The figures that suit whatever was swept.

use std::cmp::Reverse;

use super::{FORMATS, Figure, Series};
use crate::options::Axis;
use crate::sweep::sheet;
use crate::{Sweep, Table};

const MOST_SERIES: usize = 10;
const MOST_PANELS: usize = 12;

/// Each result that is drawn, and its axis label.
const RESULTS: [(&str, &str); 6] = [
    ("correct", "Right elections (%)"),
    ("transmissions", "Transmissions (frames)"),
    ("transmissions_to_agree", "Transmissions to agree (frames)"),
    ("agreed_s", "Time to agree (s)"),
    ("energy_j", "Energy of all nodes (J)"),
    ("messages_saving", "Saving in sent + received (%)"),
];

const UNITS: [(&str, &str); 5] = [("_s", "s"), ("_m", "m"), ("_db", "dB"), ("_j", "J"), ("_ma", "mA")];

/// What each swept axis becomes: x, a part of the legend, or separate figures.
struct Layout<'a> {
    x: Option<&'a Axis>,
    series: Vec<&'a Axis>,
    panels: Vec<&'a Axis>,
}

fn is_numeric(axis: &Axis) -> bool {
    axis.cells.iter().all(|cell| cell.is_number())
}

fn count(axes: &[&Axis]) -> usize {
    axes.iter().map(|axis| axis.cells.len()).product()
}

/// The combination that differs from `base` in having the `nth` set of choices on `axes`.
fn vary(base: usize, axes: &[&Axis], nth: usize) -> usize {
    let step = |(combination, rest): (usize, usize), axis: &&Axis| {
        (axis.with_choice(combination, rest % axis.cells.len()), rest / axis.cells.len())
    };
    axes.iter().rfold((base, nth), step).0
}

/// An axis's name in words, its unit, and what its values are multiplied by to be in that unit.
fn words(axis: &Axis) -> (String, &'static str, f64) {
    let (name, unit, scale) = match axis.name.as_str() {
        name @ ("loss" | "one_way") => (name, "%", 100.0),
        "volts" => ("supply", "V", 1.0),
        "payload" => ("payload", "bytes", 1.0),
        "queue" => ("queue", "frames", 1.0),
        name => {
            let split = UNITS.iter().find_map(|&(end, unit)| Some((name.strip_suffix(end)?, unit, 1.0)));
            split.unwrap_or((name, "", 1.0))
        }
    };
    (name.replace('_', " "), if is_numeric(axis) { unit } else { "" }, scale)
}

fn describe(axes: &[&Axis], combination: usize) -> String {
    let one = |axis: &&Axis| {
        let ((name, unit, scale), cell) = (words(axis), &axis.cells[axis.choice(combination)]);
        match cell.as_f64() {
            Some(value) => format!("{name} {} {unit}", (value * scale) as f32).trim_end().replace(" %", "%"),
            None if ["algorithm", "network"].contains(&name.as_str()) => sheet::text(cell),
            None => format!("{name} {}", sheet::text(cell)),
        }
    };
    axes.iter().map(one).collect::<Vec<_>>().join(", ")
}

impl<'a> Layout<'a> {
    fn new(sweep: &'a Sweep) -> Self {
        let mut swept: Vec<&Axis> = sweep.axes.all.iter().filter(|axis| axis.cells.len() > 1).collect();
        let is_contender = |axis: &Axis| axis.name == "algorithm";
        swept.sort_by_key(|axis| {
            Reverse((axis.cells.len() > MOST_SERIES, !is_contender(axis), is_numeric(axis), axis.cells.len()))
        });
        let x = (!swept.is_empty()).then(|| swept.remove(0));
        swept.sort_by_key(|axis| !is_contender(axis));
        let mut layout = Self { x, series: Vec::new(), panels: Vec::new() };
        for axis in swept {
            let fits = count(&layout.series) * axis.cells.len() <= MOST_SERIES;
            if fits { layout.series.push(axis) } else { layout.panels.push(axis) }
        }
        layout
    }

    fn names(&self, result: &str) -> Vec<String> {
        match count(&self.panels) {
            1 => vec![result.to_owned()],
            panels => (1..=panels.min(MOST_PANELS)).map(|nth| format!("{result}-{nth}")).collect(),
        }
    }

    /// Each x, and the combination that has it.
    fn along_x(&self, base: usize) -> Vec<(f64, usize)> {
        let Some(axis) = self.x else { return vec![(1.0, base)] };
        let x = |choice: usize| match axis.cells[choice].as_f64() {
            Some(value) if is_numeric(axis) => value * words(axis).2,
            _ => (choice + 1) as f64,
        };
        let mut points: Vec<_> =
            (0..axis.cells.len()).map(|choice| (x(choice), axis.with_choice(base, choice))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    fn figure(&self, sweep: &Sweep, summary: &Table, result: &str, panel: usize) -> Figure {
        let base = vary(0, &self.panels, panel);
        let is_baseline = |row: usize| sweep.axes.contenders().map(|axis| axis.choice(row)) == sweep.baseline;
        let estimate = |row| {
            summary.estimate(row, result).filter(|_| !(result.ends_with("_saving") && is_baseline(row)))
        };
        let series = (0..count(&self.series)).map(|style| {
            let first = vary(base, &self.series, style);
            let points = self.along_x(first).into_iter().map(|(x, row)| (x, estimate(row))).collect();
            Series { label: describe(&self.series, first), style, points }
        });
        let (name, unit, _) = self.x.map_or(("algorithm".to_owned(), "", 1.0), words);
        let name = name[..1].to_uppercase() + &name[1..];
        let only = || {
            sweep
                .axes
                .contenders()
                .map_or(crate::Algorithm::default().to_string(), |axis| sheet::text(&axis.cells[0]))
        };
        let against = result
            .ends_with("_saving")
            .then(|| format!("Against {}", sheet::text(summary.cell(0, "baseline"))));
        let caption = against.into_iter().chain([describe(&self.panels, base)]).filter(|it| !it.is_empty());
        Figure {
            caption: caption.collect::<Vec<_>>().join(", "),
            x_label: if unit.is_empty() { name } else { format!("{name} ({unit})") },
            categories: match self.x {
                Some(axis) if is_numeric(axis) => Vec::new(),
                Some(axis) => axis.cells.iter().map(sheet::text).collect(),
                None => vec![only()],
            },
            is_share: result == "correct" || result.ends_with("_saving"),
            series: series.filter(|it| it.points.iter().any(|(_, estimate)| estimate.is_some())).collect(),
            ..Figure::default()
        }
    }
}

/// The files that a sweep's figures may take.
pub(crate) fn file_names(sweep: &Sweep) -> impl Iterator<Item = String> {
    let layout = Layout::new(sweep);
    let names = RESULTS.iter().flat_map(move |(result, _)| layout.names(result));
    names.flat_map(|name| FORMATS.map(|format| format!("{name}.{format}")))
}

/// The figures, and a sentence if there would be too many.
pub(crate) fn of_sweep(sweep: &Sweep, summary: &Table) -> (Vec<Figure>, Option<String>) {
    let (layout, mut figures) = (Layout::new(sweep), Vec::new());
    for (result, y_label) in RESULTS {
        for (panel, name) in layout.names(result).into_iter().enumerate() {
            figures.push(Figure {
                name,
                y_label: y_label.to_owned(),
                ..layout.figure(sweep, summary, result, panel)
            });
        }
    }
    figures.retain(|figure| !figure.series.is_empty());
    let panels = count(&layout.panels);
    let left_out = || {
        format!(
            "each result would need {panels} figures, and has the first {MOST_PANELS}; summary.csv has all"
        )
    };
    (figures, (panels > MOST_PANELS).then(left_out))
}
