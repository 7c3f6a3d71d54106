//! Sweeps: every combination of some options, on many seeds.

mod columns;
mod folder;
mod inputs;
mod journal;
pub(crate) mod sheet;
mod sites;
mod statistics;
mod summary;
mod terminal;

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;

use self::columns::Columns;
pub use self::folder::Folder;
pub use self::inputs::Parcel;
use self::inputs::Stamps;
use self::sites::Sites;
pub(crate) use self::statistics::Estimate;
pub use self::summary::Summary;
use crate::options::Axes;
use crate::workers::{self, Stop, lock};
use crate::{Election, Error, Grid};

const MAX_RUNS: u64 = 1_000_000_000;

/// The cells of one row: numbers, flags, texts, lists of texts, and nulls where there is no value.
pub type Row = Vec<serde_json::Value>;

/// Rows, and the names of their columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The names, which end in their units.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Vec<Row>,
}

impl Table {
    /// Each row as a JSON object.
    pub fn records(&self) -> Vec<serde_json::Value> {
        self.rows.iter().map(|row| self.columns.iter().zip(row.iter().cloned()).collect()).collect()
    }
}

/// Every combination of a [`Grid`], on each of its seeds. Runs are numbered from 0, seed by seed,
/// and a run's row is the same wherever and whenever it is run.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut grid = hustings::Grid::default();
/// grid.set("nodes", ["40", "90"])?;
/// grid.set_list("algorithm", "minfind,dotro")?;
/// grid.seeds = Some(5);
/// let sweep = hustings::Sweep::new(grid)?;
/// let rows = sweep.run(0..sweep.runs(), None, |_finished| ControlFlow::Continue(()))?;
/// let mut summary = hustings::Summary::new(&sweep);
/// summary.add_rows(&rows)?;
/// assert_eq!((rows.len(), summary.table().rows.len()), (20, 4));
/// # Ok::<(), hustings::Error>(())
/// ```
pub struct Sweep {
    grid: Grid,
    pub(crate) axes: Axes,
    pub(crate) seeds: u64,
    columns: Columns,
    /// Which of the contenders savings are measured against, if there are two or more.
    pub(crate) baseline: Option<usize>,
    sites: Sites,
    stamps: Stamps,
    warnings: Vec<String>,
    /// Where a parcel's files were unpacked.
    scratch: Option<tempfile::TempDir>,
}

impl Sweep {
    /// Checks every combination against its network.
    pub fn new(grid: Grid) -> Result<Self, Error> {
        Self::unchecked(grid)?.checked()
    }

    fn unchecked(grid: Grid) -> Result<Self, Error> {
        let refuse = |cause: &str| Err(Error::Input(cause.to_owned()));
        let axes = Axes::new(&grid)?;
        let seeds = match (grid.seeds, &axes.seeds[..]) {
            (Some(0), _) => return refuse("--seeds 0: expected a whole number above 0"),
            (Some(2..), [_, _, ..]) => {
                return refuse("--seeds counts from one --seed; give a count or a list of seeds, not both");
            }
            (Some(count), [first]) if first.checked_add(count - 1).is_none() => {
                return refuse("--seeds counts past the largest seed; start from a smaller --seed");
            }
            (count, listed) => count.unwrap_or(1).max(listed.len() as u64),
        };
        if seeds.saturating_mul(axes.combinations as u64) > MAX_RUNS {
            return refuse(
                "this sweep has over a billion runs, which is the limit; use fewer seeds or values",
            );
        }
        let baseline = match (&grid.baseline, axes.contenders()) {
            (None, _) => 0,
            (Some(name), contenders) => contenders.and_then(|axis| axis.find(name)).ok_or_else(|| {
                Error::Input(format!(
                    "--baseline {name}: it is not among the algorithms or scripts listed; add it"
                ))
            })?,
        };
        let baseline = axes.contenders().filter(|axis| axis.cells.len() > 1).map(|_| baseline);
        let (columns, sites) = (Columns::new(&axes)?, Sites::new());
        let stamps = Stamps::of(&axes);
        Ok(Self { grid, axes, seeds, columns, baseline, sites, stamps, warnings: Vec::new(), scratch: None })
    }

    fn checked(mut self) -> Result<Self, Error> {
        // An option that some combination reads is not given in vain. A warning starts with its option or line.
        let idle = |warning: &String| {
            Some(warning.split_once(": no effect")?.0.split([' ', '=']).next()?.to_owned())
        };
        let mut seen = BTreeSet::new();
        for run in 0..self.axes.combinations as u64 {
            let found = self.election(run)?.warnings();
            self.warnings
                .retain(|kept| idle(kept).is_none() || found.iter().any(|it| idle(it) == idle(kept)));
            let is_news = |it: &String| (run == 0 || idle(it).is_none()) && seen.insert(it.clone());
            self.warnings.extend(found.into_iter().filter(is_news));
        }
        Ok(self)
    }

    /// How many runs there are.
    pub fn runs(&self) -> u64 {
        self.seeds * self.axes.combinations as u64
    }

    /// The names of a run's cells: `run`, the options that were given, and the keys of a [`Report`](crate::Report).
    pub fn columns(&self) -> &[String] {
        &self.columns.names
    }

    /// A sentence on each option that has no effect on any run, and on each doubtful line of a script.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The rows of some runs, in order. `threads` is by default the number of cores. `progress` is
    /// called on this thread, many times a second, with the number finished, and can cancel.
    pub fn run(
        &self,
        runs: Range<u64>,
        threads: Option<usize>,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Vec<Row>, Error> {
        if runs.end > self.runs() {
            return Err(Error::Input(format!("this sweep has only {} runs", self.runs())));
        }
        let rows = Mutex::new(vec![Row::new(); runs.end.saturating_sub(runs.start) as usize]);
        workers::spread(runs.clone(), threads, progress, |run, stop| {
            let row = self.row(run, stop)?;
            lock(&rows)[(run - runs.start) as usize] = row;
            Ok(())
        })?;
        Ok(std::mem::take(&mut lock(&rows)))
    }

    pub(crate) fn is_baseline(&self, combination: usize) -> bool {
        self.axes.contenders().is_some_and(|axis| Some(axis.choice(combination)) == self.baseline)
    }

    pub(crate) fn baseline_name(&self) -> Option<String> {
        Some(sheet::text(&self.axes.contenders()?.cells[self.baseline?]))
    }

    fn combination(&self, run: u64) -> usize {
        (run % self.axes.combinations as u64) as usize
    }

    fn election(&self, run: u64) -> Result<Election, Error> {
        let nth = run / self.axes.combinations as u64;
        let seed = match self.axes.seeds[..] {
            [] => 1 + nth,
            [first] => first + nth,
            ref listed => listed[nth as usize],
        };
        let options = self.axes.options(self.combination(run), seed)?;
        let shaping = self.axes.all.iter().filter(|axis| axis.shapes_site);
        let choices = shaping.map(|axis| (axis.name.as_str(), axis.choice(self.combination(run))));
        self.sites.election(choices, &options)
    }

    fn row(&self, run: u64, stop: &Stop) -> Result<Row, Error> {
        let election = self.election(run)?;
        election.options.inputs().try_for_each(|path| self.stamps.check(path))?;
        let outcome = election.run(election.simulation().on_progress(&mut |_, _| stop.flow()));
        let outcome = outcome.map_err(|error| {
            Error::Input(format!("run {run} ({}, seed {}): {error}", election.name(), election.plan.seed))
        })?;
        Ok(self.columns.row(run, &self.axes, self.combination(run), &election.report(&outcome)))
    }
}
