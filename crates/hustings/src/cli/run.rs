//! `hustings run`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use hustings::sim::JsonLines;
use hustings::{Error, Options, OutputFile};

use crate::html::Html;
use crate::{Verdict, print, print_json, progress, tell};

const EXAMPLES: &str = "Examples:
  hustings run forest-fire --html replay.html
  hustings run forest-fire/alert.cup --until 10min --seed 7 --out results
  hustings run minfind --radio 802.15.4 --loss 10% --kill 12@5s --json

Exit status: 0 done, 2 bad input or an error in a script.";

const BATTERY_TABLE: &str = "wisen_simulation.csv";

/// Run a CupCarbon project's own scripts.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true, allow_negative_numbers = true)]
pub(crate) struct Run {
    /// A project's folder, or its .cup file
    project: String,
    /// When the run ends, such as 90s or 24h [default: the project's own time; but past 60s, once
    /// scripts have had 20 million turns and receptions]
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// Settles all that is random [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    /// Take ranges as true metres, and not by CupCarbon's rule of map pixels
    #[arg(long)]
    true_metres: bool,
    /// cupcarbon (no collisions), 802.15.4, ideal or lpl [default: cupcarbon]
    #[arg(long, value_name = "NAME")]
    radio: Option<String>,
    /// Loss per frame and receiver, such as 0.1 or 10% [default: 0]
    #[arg(long, value_name = "P")]
    loss: Option<String>,
    /// Cut the power of a node, or of the marked `leader`, such as 12@30s. Repeatable
    #[arg(long, value_name = "WHO@TIME")]
    kill: Vec<String>,
    /// Start a dead node again, blank. Repeatable
    #[arg(long, value_name = "WHO@TIME")]
    revive: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Write a page that replays the run on a map, and works without a network
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Write all that happens, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    trace: Option<PathBuf>,
    /// Write the battery table, and what printfile and cprint write, to this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
}

impl Run {
    fn options(&self) -> Result<Options, Error> {
        let single =
            [("until", &self.until), ("seed", &self.seed), ("radio", &self.radio), ("loss", &self.loss)];
        let mut pairs = vec![("network", self.project.as_str())];
        pairs.extend(single.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?))));
        pairs.extend(self.true_metres.then_some(("true_metres", "true")));
        pairs.extend(self.kill.iter().map(|text| ("kill", text.as_str())));
        pairs.extend(self.revive.iter().map(|text| ("revive", text.as_str())));
        Options::from_pairs(pairs)
    }

    pub(crate) fn run(self) -> Verdict {
        let run = hustings::Run::new(&self.options()?)?;
        run.warnings().iter().for_each(|warning| tell("warning", warning));
        let scripts = &run.scripts;
        let project = fs::canonicalize(&scripts.project().cup).map_err(Error::at(&scripts.project().cup))?;
        let outside = |path: &Path| keep_outside(path, project.parent().unwrap_or(&project));
        let draft = |path: &Path| outside(path).and_then(|()| OutputFile::create(path));
        if let Some(folder) = &self.out {
            outside(folder)?;
            fs::create_dir_all(folder).map_err(Error::at(folder))?;
        }
        let mut table = self.out.as_ref().map(|folder| draft(&folder.join(BATTERY_TABLE))).transpose()?;
        let trace = self.trace.as_deref().map(draft).transpose()?;
        let mut trace = trace.map(|file| JsonLines::new(&scripts.site, file));
        let mut html = Html::start(self.html.as_deref().map(draft).transpose()?, &scripts.site)?;
        if let Some((html, trace)) = self.html.as_ref().zip(self.trace.as_ref())
            && OutputFile::destination(html).ok() == OutputFile::destination(trace).ok()
        {
            return Err(Error::Input(format!(
                "{}: the trace goes there; choose another name",
                html.display()
            )));
        }

        let mut bar = progress::of_a_run(scripts.patience.is_none().then_some(scripts.plan.limit));
        let mut simulation = Html::observe(&mut html, scripts.simulation().on_progress(&mut bar));
        if let Some(trace) = &mut trace {
            simulation = simulation.observe(trace);
        }
        let report = scripts.run(simulation, table.as_mut().map(|file| file as _))?;
        drop(bar);

        if let Some(html) = html {
            html.finish(run.caption(&report))?.commit()?;
        }
        if let Some((trace, path)) = trace.zip(self.trace.as_ref()) {
            trace.finish().map_err(Error::at(path))?.commit()?;
        }
        if let Some((table, folder)) = table.zip(self.out.as_ref()) {
            table.commit()?;
            for (name, text) in &report.files {
                outside(&folder.join(name))?;
                OutputFile::write_with(&folder.join(name), |file| file.write_all(text.as_bytes()))?;
            }
        }
        run.cut_short(&report).iter().for_each(|warning| tell("warning", warning));
        if self.json { print_json(&report) } else { print(&run.summary(&report)) }?;
        Ok(true)
    }
}

/// Refuses a path that is in the project's folder, or passes through a new folder there.
fn keep_outside(path: &Path, project: &Path) -> Result<(), Error> {
    let absolute = std::path::absolute(path).map_err(Error::at(path))?;
    let mut real = PathBuf::new();
    let mut enters = false;
    for part in absolute.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        match fs::canonicalize(&real) {
            Ok(existing) => real = existing,
            Err(_) => enters |= real.starts_with(project),
        }
    }
    if enters || real.starts_with(project) {
        let cause = "this is inside the project, which is never written to; choose a place outside it";
        return Err(Error::Input(format!("{}: {cause}", path.display())));
    }
    Ok(())
}
