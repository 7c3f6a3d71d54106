//! The runs of each combination, summed up as they come.

use serde_json::Value as Cell;

use super::statistics::{Estimate, Sample};
use super::{Row, Sweep, Table};
use crate::Error;

/// Sent and received together: the papers' measure of cost.
const MESSAGES: &str = "messages";

/// The results that are averaged, and whether they are costs to compare with the baseline's.
const MEASURES: [(&str, bool); 15] = [
    ("transmissions", true),
    ("receptions", true),
    (MESSAGES, true),
    ("energy_j", true),
    ("agreed_s", true),
    ("transmissions_to_agree", true),
    ("receptions_to_agree", false),
    ("energy_to_agree_j", true),
    ("lapses", false),
    ("no_leader_s", false),
    ("several_leaders_s", false),
    ("simulated_s", false),
    ("first_death_s", false),
    ("links", false),
    ("components", false),
];

type PerMeasure<T> = [T; MEASURES.len()];

fn number(cell: &Cell) -> Option<f64> {
    cell.as_f64().or(cell.as_bool().map(f64::from))
}

#[derive(Clone, Default)]
struct Point {
    correct: Sample,
    means: PerMeasure<Sample>,
    savings: PerMeasure<Sample>,
    /// The results on the seed that is coming in.
    latest: PerMeasure<Option<f64>>,
}

/// A row for each combination of a sweep. It takes the runs' rows in order, and keeps none of them.
pub struct Summary<'a> {
    sweep: &'a Sweep,
    points: Vec<Point>,
    /// The columns that add up to each measure.
    columns: PerMeasure<Vec<usize>>,
    correct: Option<usize>,
    added: u64,
}

impl<'a> Summary<'a> {
    /// With no runs yet.
    pub fn new(sweep: &'a Sweep) -> Self {
        let place = |name: &&str| sweep.columns.place(name);
        let columns = MEASURES.map(|(name, _)| match name {
            MESSAGES => ["transmissions", "receptions"].iter().filter_map(place).collect(),
            _ => place(&name).into_iter().collect(),
        });
        let points = vec![Point::default(); sweep.axes.combinations];
        Self { sweep, points, columns, correct: place(&"correct"), added: 0 }
    }

    /// Takes the next runs.
    pub fn add_rows(&mut self, rows: &[Row]) -> Result<(), Error> {
        if rows.iter().any(|row| row.len() != self.sweep.columns().len()) {
            return Err(Error::Input("these rows are not of this sweep".to_owned()));
        }
        rows.iter().for_each(|row| self.add(|column| number(&row[column])));
        Ok(())
    }

    /// Takes the next run, as the number in each of its columns.
    pub(super) fn add(&mut self, number_in: impl Fn(usize) -> Option<f64>) {
        let point = &mut self.points[self.sweep.combination(self.added)];
        point.correct.add(self.correct.and_then(&number_in).unwrap_or_default());
        point.latest = self.columns.each_ref().map(|columns| columns.iter().map(|&it| number_in(it)).sum());
        for (sample, value) in point.means.iter_mut().zip(point.latest) {
            value.into_iter().for_each(|value| sample.add(value));
        }
        self.added += 1;
        if self.sweep.combination(self.added) == 0 {
            self.pair_with_baseline();
        }
    }

    fn pair_with_baseline(&mut self) {
        let Some((axis, baseline)) = self.sweep.axes.contenders().zip(self.sweep.baseline) else { return };
        for combination in 0..self.points.len() {
            let theirs = self.points[axis.with_choice(combination, baseline)].latest;
            let Point { savings, latest, .. } = &mut self.points[combination];
            for ((saving, ours), theirs) in savings.iter_mut().zip(latest).zip(theirs) {
                if let Some((ours, theirs)) = ours.zip(theirs.filter(|&it| it > 0.0)) {
                    saving.add(1.0 - ours / theirs);
                }
            }
        }
    }

    /// The means, intervals and savings of the runs so far.
    pub fn table(&self) -> Table {
        let columns = self.cells(0).into_iter().map(|(name, _)| name).collect();
        let row = |combination| self.cells(combination).into_iter().map(|(_, cell)| cell).collect();
        Table { columns, rows: (0..self.points.len()).map(row).collect() }
    }

    fn cells(&self, combination: usize) -> Vec<(String, Cell)> {
        let (axes, point) = (&self.sweep.axes, &self.points[combination]);
        let estimate = |stem: &str, what: &str, estimate: Option<Estimate>| {
            let end = |end: usize| estimate.and_then(|it| it.interval).map(|it| it[end]);
            [(what, estimate.map(|it| it.value)), ("low", end(0)), ("high", end(1))]
                .map(|(what, value)| (format!("{stem}_{what}"), Cell::from(value)))
        };
        let mean = |stem: &str, sample: &Sample| {
            estimate(stem, "mean", sample.mean())
                .into_iter()
                .chain([(format!("{stem}_runs"), sample.count.into())])
        };
        let mut cells: Vec<_> = axes
            .all
            .iter()
            .map(|axis| (axis.name.clone(), axis.cells[axis.choice(combination)].clone()))
            .collect();
        cells.push(("runs".to_owned(), point.correct.count.into()));
        cells.extend(estimate("correct", "share", point.correct.share()));
        cells.extend(MEASURES.iter().zip(&point.means).flat_map(|((name, _), sample)| mean(name, sample)));
        if let Some((axis, baseline)) = axes.contenders().zip(self.sweep.baseline) {
            cells.push(("baseline".to_owned(), axis.cells[baseline].clone()));
            for ((name, _), sample) in
                MEASURES.iter().zip(&point.savings).filter(|((_, is_cost), _)| *is_cost)
            {
                let stem = name.trim_end_matches("_j").trim_end_matches("_s");
                cells.extend(mean(&format!("{stem}_saving"), sample));
            }
        }
        cells
    }
}
