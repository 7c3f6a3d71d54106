//! One election, one boundary walk, or one run of a project.

use hustings::network::{Column, Values};
use hustings::sim::Outcome;
use hustings::{Election, Error, Options, Report, Run, Survey};
use pyo3::prelude::*;

use crate::job::{Job, json};
use crate::stop::{Flow, Stop, here};

#[derive(IntoPyObject)]
pub(crate) struct Finished {
    /// As `--json` prints it.
    json: String,
    summary: String,
    warnings: Vec<String>,
    nodes: Option<Vec<(String, Cells)>>,
}

#[derive(IntoPyObject)]
enum Cells {
    Text(Vec<Option<String>>),
    Number(Vec<f64>),
    Count(Vec<u64>),
    Flag(Vec<bool>),
}

#[pyfunction]
pub(crate) fn elect(py: Python, job: Job, per_node: bool) -> PyResult<Finished> {
    if job.is_small() {
        return here(py, |flow| hold(&job.options()?, per_node, flow));
    }
    Stop::default().watch(py, move |stop| hold(&job.options()?, per_node, &mut || stop.flow()))
}

#[pyfunction]
pub(crate) fn boundary(py: Python, job: Job, per_node: bool) -> PyResult<Finished> {
    Stop::default().watch(py, move |stop| {
        let survey = Survey::new(&job.options()?)?;
        let walks = survey.run(survey.simulation().on_progress(&mut |_, _| stop.flow()))?;
        finish(&survey.election, &walks.outcome, &survey.report(&walks), per_node)
    })
}

#[pyfunction]
pub(crate) fn run(py: Python, job: Job) -> PyResult<Finished> {
    Stop::default().watch(py, move |stop| {
        let run = Run::new(&job.options()?)?;
        let report = run.scripts.run(run.scripts.simulation().on_progress(&mut |_, _| stop.flow()), None)?;
        Ok(Finished {
            json: json(&report)?,
            summary: run.summary(&report),
            warnings: run.warnings().into_iter().chain(run.cut_short(&report)).collect(),
            nodes: None,
        })
    })
}

fn hold(options: &Options, per_node: bool, flow: Flow) -> Result<Finished, Error> {
    let mut election = Election::new(options)?;
    election.plan.per_node = per_node;
    let outcome = election.run(election.simulation().on_progress(&mut |_, _| flow()))?;
    finish(&election, &outcome, &election.report(&outcome), per_node)
}

fn finish(
    election: &Election,
    outcome: &Outcome,
    report: &Report,
    per_node: bool,
) -> Result<Finished, Error> {
    Ok(Finished {
        json: json(report)?,
        summary: report.to_string(),
        warnings: election.warnings(),
        nodes: per_node.then(|| node_columns(election, outcome)),
    })
}

fn node_columns(election: &Election, outcome: &Outcome) -> Vec<(String, Cells)> {
    let network = election.site.network();
    let nodes = || 0..network.len();
    let ids = Cells::Text(nodes().map(|node| Some(network.id(node).to_owned())).collect());
    let axes = if network.is_geographic() { ["lon", "lat"] } else { ["x", "y"] };
    let position = axes.into_iter().enumerate().filter_map(|(axis, name)| {
        let values = nodes().map(|node| Some(network.coordinates(node)?[axis])).collect::<Option<_>>()?;
        Some((name.to_owned(), Cells::Number(values)))
    });
    let results = election.node_columns(outcome).into_iter().map(|Column { name, values }| match values {
        Values::Text(values) => (name, Cells::Text(values)),
        Values::Number(values) => (name, Cells::Number(values)),
        Values::Count(values) => (name, Cells::Count(values)),
        Values::Flag(values) => (name, Cells::Flag(values)),
    });
    [("id".to_owned(), ids)].into_iter().chain(position).chain(results).collect()
}
