//! A run made again, for its replay page.

use hustings::viewer::Recorder;
use hustings::{Election, Error, Options, Run, Survey};
use pyo3::prelude::*;

use crate::job::{Job, json};
use crate::stop::{Flow, Stop};

/// The result of `elect`, `boundary` or `run` as `--json` prints it, and the page that `--html` writes.
#[pyfunction]
pub(crate) fn replay(py: Python, command: String, job: Job) -> PyResult<(String, String)> {
    let record = match command.as_str() {
        "run" => project,
        "boundary" => survey,
        _ => election,
    };
    Stop::default().watch(py, move |stop| record(&job.options()?, &mut || stop.flow()))
}

fn election(options: &Options, flow: Flow) -> Result<(String, String), Error> {
    let mut election = Election::new(options)?;
    election.plan.per_node = true;
    let mut recorder = Recorder::new(&election.site)?;
    let outcome =
        election.run(election.simulation().observe(&mut recorder).on_progress(&mut |_, _| flow()))?;
    let report = election.report(&outcome);
    Ok((json(&report)?, recorder.finish(election.caption(&report, &outcome)).page()))
}

fn survey(options: &Options, flow: Flow) -> Result<(String, String), Error> {
    let survey = Survey::new(options)?;
    let mut recorder = Recorder::new(&survey.election.site)?;
    let walks = survey.run(survey.simulation().observe(&mut recorder).on_progress(&mut |_, _| flow()))?;
    let report = survey.report(&walks);
    Ok((json(&report)?, recorder.finish(survey.election.caption(&report, &walks.outcome)).page()))
}

fn project(options: &Options, flow: Flow) -> Result<(String, String), Error> {
    let run = Run::new(options)?;
    let mut recorder = Recorder::new(&run.scripts.site)?;
    let simulation = run.scripts.simulation().observe(&mut recorder);
    let report = run.scripts.run(simulation.on_progress(&mut |_, _| flow()), None)?;
    Ok((json(&report)?, recorder.finish(run.caption(&report)).page()))
}
