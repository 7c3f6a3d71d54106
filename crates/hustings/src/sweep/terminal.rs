//! Tables for the terminal.

use std::fmt;

use super::{Estimate, Summary, Sweep, Table, sheet};

const MOST_SHOWN: usize = 200;

/// Users' names must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl fmt::Display for Table {
    /// Aligned columns, under their names.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |cell| printable(&sheet::text(cell));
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

impl Summary<'_> {
    /// The heart of it, for reading.
    pub fn overview(&self) -> String {
        let Sweep { axes, seeds, baseline, .. } = self.sweep;
        let (measures, saving, span) = if axes.has_unequal_runs() {
            let span =
                "Costs are up to agreement, in the runs that agreed, as Vigil and FTSP go on after it.";
            (["transmissions_to_agree", "agreed_s", "energy_to_agree_j"], "messages_to_agree_saving", span)
        } else {
            let span = "agreed_s is of the runs that agreed; the rest is of whole runs.";
            (["transmissions", "agreed_s", "energy_j"], "messages_saving", span)
        };
        let swept = axes.all.iter().filter(|axis| axis.cells.len() > 1);
        let row = |row: usize| {
            let brief = |stem, scale| self.estimate(row, stem).map(|it| it.brief(scale));
            let right = self.estimate(row, "correct").map_or(0.0, |it| it.value * *seeds as f64);
            let saving = baseline.map(|_| brief(saving, 100.0).filter(|_| !self.sweep.is_baseline(row)));
            let results = [Some(format!("{right:.0}/{seeds}"))].into_iter();
            let results = results.chain(measures.map(|stem| brief(stem, 1.0))).chain(saving);
            let results = results.map(|text| text.as_deref().unwrap_or("-").into());
            swept.clone().map(|axis| axis.cell(row).clone()).chain(results).collect()
        };
        let names = swept.clone().map(|axis| axis.name.as_str());
        let columns = names.chain(["right"]).chain(measures).chain(baseline.map(|_| "saving_%"));
        let rows = (0..axes.combinations.min(MOST_SHOWN)).map(row).collect();
        let mut text = Table { columns: columns.map(str::to_owned).collect(), rows }.to_string();
        if axes.combinations > MOST_SHOWN {
            text += &format!("... and {} more rows\n", axes.combinations - MOST_SHOWN);
        }
        let means = if *seeds > 1 { "Means, with 95% intervals. " } else { "" };
        text += &format!("\n{means}{span}");
        if let Some(name) = self.sweep.baseline_name() {
            text += &format!("\nSavings are of frames sent and received, against {}.", printable(&name));
        }
        text
    }
}
