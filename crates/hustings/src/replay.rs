//! Runs that are recorded for the viewer.

use hustings_cupcarbon::runtime;
use hustings_sim::ProgressCallback;
use hustings_viewer::{Recorder, Replay};

use crate::{Election, Error, Report, Run, Survey};

impl Election {
    /// Runs it, and gives its replay too. `progress` can cancel the run.
    pub fn replay(&mut self, progress: ProgressCallback) -> Result<(Report, Replay), Error> {
        self.plan.per_node = true;
        let mut recorder = Recorder::new(&self.site)?;
        let outcome = self.run(self.simulation().on_progress(progress).observe(&mut recorder))?;
        let report = self.report(&outcome);
        let caption = self.caption(&report, &outcome);
        Ok((report, recorder.finish(caption)))
    }
}

impl Survey {
    /// As [`Election::replay`].
    pub fn replay(&self, progress: ProgressCallback) -> Result<(Report, Replay), Error> {
        let mut recorder = Recorder::new(&self.election.site)?;
        let walks = self.run(self.simulation().on_progress(progress).observe(&mut recorder))?;
        let report = self.report(&walks);
        let caption = self.election.caption(&report, &walks.outcome);
        Ok((report, recorder.finish(caption)))
    }
}

impl Run {
    /// As [`Election::replay`].
    pub fn replay(&self, progress: ProgressCallback) -> Result<(runtime::Report, Replay), Error> {
        let mut recorder = Recorder::new(&self.scripts.site)?;
        let simulation = self.scripts.simulation().on_progress(progress).observe(&mut recorder);
        let report = self.scripts.run(simulation, None)?;
        let caption = self.caption(&report);
        Ok((report, recorder.finish(caption)))
    }
}
