//! `hustings boundary`.

use std::path::PathBuf;

use hustings::network::Format;
use hustings::{Error, Survey};

use crate::Verdict;
use crate::elect::{Elect, draft};

const EXAMPLES: &str = "Examples:
  hustings boundary --nodes 250
  hustings boundary sensors.csv --range 30 --save-boundary site.geojson
  hustings boundary --loss 10% --kill leader@60s --json

Exit status: 0 right, 1 the election or the walk was found wrong, 2 bad input.";

/// Elect the westernmost node, walk the network's boundary from it, and have both checked.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Boundary {
    #[command(flatten)]
    elect: Elect,
    /// Write the boundaries, as .geojson
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_boundary: Option<PathBuf>,
}

impl Boundary {
    pub(crate) fn run(self) -> Verdict {
        if let Some(path) =
            self.save_boundary.as_ref().filter(|it| Format::of_path(it) != Ok(Format::GeoJson))
        {
            let cause = "boundaries are written as GeoJSON; end the name in .geojson";
            return Err(Error::Input(format!("{}: {cause}", path.display())));
        }
        let survey = Survey::new(&self.elect.options(&self.save_boundary)?)?;
        let mut shapes = draft(&self.save_boundary)?;
        self.elect.conduct(&survey.election, |simulation, files| {
            let walks = survey.run(simulation)?;
            if let Some(file) = &mut shapes {
                file.fill(|file| survey.write_geojson(&walks, file))?;
            }
            files.extend(shapes);
            Ok((survey.report(&walks), walks.outcome))
        })
    }
}
