//! A run made again, for its replay page.

use hustings::viewer::Replay;
use hustings::{Election, Error, Run, Survey};
use pyo3::prelude::*;

use crate::job::{Job, json};
use crate::stop::Stop;

/// The result of `elect`, `boundary` or `run` as `--json` prints it, and the page that `--html` writes.
#[pyfunction]
pub(crate) fn replay(py: Python, command: String, job: Job) -> PyResult<(String, String)> {
    Stop::default().watch(py, move |stop| {
        let options = &job.options()?;
        match command.as_str() {
            "run" => texts(Run::new(options)?.replay(&mut |_, _| stop.flow())?),
            "boundary" => texts(Survey::new(options)?.replay(&mut |_, _| stop.flow())?),
            _ => texts(Election::new(options)?.replay(&mut |_, _| stop.flow())?),
        }
    })
}

fn texts((report, replay): (impl serde::Serialize, Replay)) -> Result<(String, String), Error> {
    Ok((json(&report)?, replay.page()))
}
