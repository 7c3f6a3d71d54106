//! Tables for the terminal.

use std::fmt;

use super::{Estimate, Sweep, Table, sheet};

const MOST_SHOWN: usize = 200;

impl fmt::Display for Table {
    /// Aligned columns, under their names.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |cell| sheet::text(cell).replace(char::is_control, " ");
        let rows = self.rows.iter().map(|row| row.iter().map(shown).collect());
        let lines: Vec<Vec<String>> = [self.columns.clone()].into_iter().chain(rows).collect();
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.columns.len()).map(width).collect();
        lines.iter().try_for_each(|line| {
            let cells: String =
                line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
            writeln!(f, "{}", cells.trim_end())
        })
    }
}

impl Estimate {
    /// The value to about three digits, and half the interval.
    pub(crate) fn brief(self, scale: f64) -> String {
        let value = self.value * scale;
        let decimals =
            if value == 0.0 { 0 } else { (2.0 - libm::log10(value.abs()).floor()).clamp(0.0, 9.0) as usize };
        let margin = self.interval.map(|[low, high]| format!(" ±{:.decimals$}", (high - low) * scale / 2.0));
        format!("{value:.decimals$}{}", margin.unwrap_or_default())
    }
}

impl Sweep {
    /// The heart of a summary, for reading.
    pub fn overview(&self, summary: &Table) -> String {
        let swept = self.axes.all.iter().filter(|axis| axis.cells.len() > 1).map(|axis| axis.name.as_str());
        let measures = ["transmissions", "agreed_s", "energy_j"];
        let row = |row: usize| {
            let brief =
                |stem, scale| summary.estimate(row, stem).map_or("-".to_owned(), |it| it.brief(scale));
            let right = summary
                .estimate(row, "correct")
                .map_or(0, |it| (it.value * self.seeds as f64).round() as u64);
            let results =
                [format!("{right}/{}", self.seeds)].into_iter().chain(measures.map(|stem| brief(stem, 1.0)));
            let results =
                results.chain(self.baseline.map(|_| brief("messages_saving", 100.0))).map(Into::into);
            swept.clone().map(|name| summary.cell(row, name).clone()).chain(results).collect()
        };
        let columns = swept.clone().chain(["right"]).chain(measures).chain(self.baseline.map(|_| "saving_%"));
        let rows = (0..summary.rows.len().min(MOST_SHOWN)).map(row).collect();
        let mut text = Table { columns: columns.map(str::to_owned).collect(), rows }.to_string();
        if summary.rows.len() > MOST_SHOWN {
            text += &format!("... and {} more rows\n", summary.rows.len() - MOST_SHOWN);
        }
        if self.seeds > 1 {
            text += "\nMeans, with 95% intervals. agreed_s is of the runs that agreed; the rest is of whole runs.";
        }
        if self.baseline.is_some() {
            text += &format!(
                "\nSavings are of frames sent and received, against {}.",
                sheet::text(summary.cell(0, "baseline"))
            );
        }
        text
    }
}
