//! The `--html` option.

use std::io::Write;

use hustings::sim::{Simulation, Site};
use hustings::viewer::{Caption, Recorder};
use hustings::{Error, OutputFile};

/// A replay page in the making.
pub(crate) struct Html<'a> {
    recorder: Recorder<'a>,
    file: OutputFile,
}

impl<'a> Html<'a> {
    pub(crate) fn start(file: Option<OutputFile>, site: &'a Site) -> Result<Option<Self>, Error> {
        file.map(|file| Ok(Self { recorder: Recorder::new(site)?, file })).transpose()
    }

    pub(crate) fn observe<'s>(html: &'s mut Option<Self>, simulation: Simulation<'s>) -> Simulation<'s> {
        match html {
            Some(html) => simulation.observe(&mut html.recorder),
            None => simulation,
        }
    }

    /// The draft of the page.
    pub(crate) fn finish(mut self, caption: Caption) -> Result<OutputFile, Error> {
        let page = self.recorder.finish(caption).page();
        self.file.fill(|file| file.write_all(page.as_bytes()))?;
        Ok(self.file)
    }
}
