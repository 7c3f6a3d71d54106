//! `hustings elect`.

use std::path::{Path, PathBuf};

use hustings::network::Format;
use hustings::sim::{JsonLines, Outcome, Pcap};
use hustings::{Election, Error, Options, OutputFile};

use crate::experiment::Experiment;
use crate::{Verdict, print, print_json, progress, tell};

const EXAMPLES: &str = "Examples:
  hustings elect --nodes 250 --algorithm brogo --radio ideal
  hustings elect sensors.csv --range 30 --by battery --max --save-nodes result.geojson
  hustings elect --loss 10% --kill leader@30s --trace run.jsonl

Exit status: 0 right, 1 the checker found the outcome wrong, 2 bad input.";

/// Run one election on a network, and have it checked.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Elect {
    #[command(flatten)]
    experiment: Experiment,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Write each node's result, as .csv or .geojson
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_nodes: Option<PathBuf>,
    /// Write the network's nodes, as .csv or .geojson
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_network: Option<PathBuf>,
    /// Write the network's links, as a CSV edge list
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_links: Option<PathBuf>,
    /// Write all that happens, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    trace: Option<PathBuf>,
    /// Write the frames, as pcapng for Wireshark
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pcap: Option<PathBuf>,
}

impl Elect {
    pub(crate) fn run(self) -> Verdict {
        let options = self.experiment.options()?;
        self.protect_inputs(&options)?;
        let mut election = Election::new(&options)?;
        election.plan.per_node = self.save_nodes.is_some();
        election.warnings().iter().for_each(|warning| tell("warning", warning));
        let network = election.site.network();
        if let Some(path) = &self.save_network {
            let format = Format::of_path(path)?;
            OutputFile::write_with(path, |file| network.write(format, &[], file))?;
        }
        if let Some(path) = &self.save_links {
            OutputFile::write_with(path, |file| network.write_links(election.site.links(), file))?;
        }
        // A mistake in its path must show before a long run, not after.
        let open = |path: &Path| Ok::<_, Error>((Format::of_path(path)?, OutputFile::create(path)?));
        let nodes = self.save_nodes.as_deref().map(open).transpose()?;

        let outcome = self.simulate(&election)?;
        if let Some(((format, mut file), path)) = nodes.zip(self.save_nodes.as_deref()) {
            network.write(format, &election.node_columns(&outcome), &mut file).map_err(Error::at(path))?;
            file.commit()?;
        }
        let report = election.report(&outcome);
        if self.json { print_json(&report) } else { print(&report.to_string()) }?;
        Ok(report.correct)
    }

    fn simulate(&self, election: &Election) -> Result<Outcome, Error> {
        let create = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::create).transpose();
        let mut trace = create(&self.trace)?.map(|file| JsonLines::new(&election.site, file));
        let mut pcap = create(&self.pcap)?.map(|file| Pcap::new(&election.site, file));
        let mut bar = progress::of_a_run(election.plan.until);
        let mut simulation = election.simulation().on_progress(&mut bar);
        if let Some(trace) = &mut trace {
            simulation = simulation.observe(trace);
        }
        if let Some(pcap) = &mut pcap {
            simulation = simulation.observe(pcap);
        }
        let outcome = election.run(simulation)?;
        let files = [
            trace.map(JsonLines::finish).zip(self.trace.as_ref()),
            pcap.map(Pcap::finish).zip(self.pcap.as_ref()),
        ];
        for (file, path) in files.into_iter().flatten() {
            file.map_err(Error::at(path))?.commit()?;
        }
        Ok(outcome)
    }

    fn protect_inputs(&self, options: &Options) -> Result<(), Error> {
        let outputs = [&self.save_nodes, &self.save_network, &self.save_links, &self.trace, &self.pcap];
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut taken: Vec<_> = options.inputs().map(|path| real(path)).collect();
        for path in outputs.into_iter().flatten().filter(|path| path.is_file() || !path.exists()) {
            if taken.contains(&real(path)) {
                let cause = "this run already reads or writes that file; choose another name";
                return Err(Error::Input(format!("{}: {cause}", path.display())));
            }
            taken.push(real(path));
        }
        Ok(())
    }
}
