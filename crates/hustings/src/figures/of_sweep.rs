//! The figures that suit whatever was swept.

use std::cmp::Reverse;

use super::{FORMATS, Figure, Series, Style};
use crate::options::Axis;
use crate::sweep::{Estimate, sheet};
use crate::{Summary, Sweep};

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

/// What is drawn too, where whole runs cannot be compared.
const TO_AGREE: [(&str, &str); 2] = [
    ("energy_to_agree_j", "Energy to agree (J)"),
    ("messages_to_agree_saving", "Saving up to agreement (%)"),
];

/// The results that grow with the length of a run.
const TOTALS: [&str; 3] = ["transmissions", "energy_j", "messages_saving"];

const UNITS: [(&str, &str); 5] = [("_s", "s"), ("_m", "m"), ("_db", "dB"), ("_j", "J"), ("_ma", "mA")];

/// What each swept axis becomes: x, a part of the legend, or separate figures.
struct Layout<'a> {
    x: Option<&'a Axis>,
    series: Vec<&'a Axis>,
    panels: Vec<&'a Axis>,
}

fn results(sweep: &Sweep) -> impl Iterator<Item = (&'static str, &'static str)> {
    RESULTS.into_iter().chain(TO_AGREE.into_iter().filter(|_| sweep.axes.has_unequal_runs()))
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
        let ((name, unit, scale), cell) = (words(axis), axis.cell(combination));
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
        let scale = is_numeric(axis).then(|| words(axis).2);
        let x = |choice: usize| {
            axis.cells[choice].as_f64().zip(scale).map_or((choice + 1) as f64, |(value, scale)| value * scale)
        };
        let mut points: Vec<_> =
            (0..axis.cells.len()).map(|choice| (x(choice), axis.with_choice(base, choice))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    /// Where lines differ in several ways: the axis that gives them their colour, and those that give their dash.
    fn families(&self) -> Option<(&[&'a Axis], &[&'a Axis])> {
        (self.series.len() > 1 && self.x.is_some_and(is_numeric)).then(|| self.series.split_at(1))
    }

    /// The series that have anything to show, and the keys to their families.
    fn lines(&self, base: usize, estimate: impl Fn(usize) -> Option<Estimate>) -> Figure {
        let series = (0..count(&self.series)).map(|nth| {
            let first = vary(base, &self.series, nth);
            let points = self.along_x(first).into_iter().map(|(x, row)| (x, estimate(row))).collect();
            let (label, style) = match self.families().map(|(_, members)| count(members)) {
                Some(size) => (String::new(), Style::member(Some(nth / size), nth % size)),
                None => (describe(&self.series, first), Style::alone(nth)),
            };
            Series { label, style, points }
        });
        let series: Vec<_> = series.filter(|it| it.points.iter().any(|(_, it)| it.is_some())).collect();
        let keys = self.families().map_or_else(Vec::new, |(families, members)| {
            let key = |axes, nth, style| (describe(axes, vary(base, axes, nth)), style);
            let shown =
                (0..count(families)).filter(|&nth| series.iter().any(|it| it.style.family == Some(nth)));
            vec![
                shown.map(|nth| key(families, nth, Style::member(Some(nth), 0))).collect(),
                (0..count(members)).map(|nth| key(members, nth, Style::member(None, nth))).collect(),
            ]
        });
        Figure { series, keys, ..Figure::default() }
    }

    fn figure(&self, summary: &Summary, result: &str, panel: usize) -> Figure {
        let (sweep, base) = (summary.sweep, vary(0, &self.panels, panel));
        let is_saving = result.ends_with("_saving");
        let estimate = |row| summary.estimate(row, result).filter(|_| !(is_saving && sweep.is_baseline(row)));
        let (name, unit, _) = self.x.map_or(("algorithm".to_owned(), "", 1.0), words);
        let name = name[..1].to_uppercase() + &name[1..];
        let only = || {
            sweep
                .axes
                .contenders()
                .map_or(crate::Algorithm::default().to_string(), |axis| sheet::text(&axis.cells[0]))
        };
        let is_unequal = sweep.axes.has_unequal_runs() && TOTALS.contains(&result);
        let caption = [
            is_unequal.then(|| "Runs of unequal length".to_owned()),
            sweep.baseline_name().filter(|_| is_saving).map(|name| format!("Against {name}")),
            Some(describe(&self.panels, base)).filter(|it| !it.is_empty()),
        ];
        Figure {
            caption: caption.into_iter().flatten().collect::<Vec<_>>().join(". "),
            x_label: if unit.is_empty() { name } else { format!("{name} ({unit})") },
            categories: match self.x {
                Some(axis) if is_numeric(axis) => Vec::new(),
                Some(axis) => axis.cells.iter().map(sheet::text).collect(),
                None => vec![only()],
            },
            is_share: result == "correct" || is_saving,
            ..self.lines(base, estimate)
        }
    }
}

/// The files that a sweep's figures may take.
pub(crate) fn file_names(sweep: &Sweep) -> impl Iterator<Item = String> {
    let layout = Layout::new(sweep);
    let names = results(sweep).flat_map(move |(result, _)| layout.names(result));
    names.flat_map(|name| FORMATS.map(|format| format!("{name}.{format}")))
}

/// The figures, and a sentence if there would be too many.
pub(crate) fn of_sweep(summary: &Summary) -> (Vec<Figure>, Option<String>) {
    let (layout, mut figures) = (Layout::new(summary.sweep), Vec::new());
    for (result, y_label) in results(summary.sweep) {
        for (panel, name) in layout.names(result).into_iter().enumerate() {
            figures.push(Figure {
                name,
                y_label: y_label.to_owned(),
                ..layout.figure(summary, result, panel)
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
