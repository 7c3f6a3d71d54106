//! Options applied to a network: a run that is ready to start.

mod algorithm;
mod ballot;
mod plan;
mod protocol;
pub(crate) mod site;
mod warnings;

use std::sync::Arc;

use hustings_core::Protocol;
use hustings_network::Network;
use hustings_sim::{Outcome, Plan, Simulation, Site};

pub use self::algorithm::Algorithm;
pub(crate) use self::plan::faults;
pub(crate) use self::protocol::Configured;
pub(crate) use self::warnings::late_faults;
use crate::{Error, Options, Report};

/// Options applied to a network: a run that is ready to start.
#[derive(Debug)]
pub struct Election {
    pub(crate) options: Options,
    pub(crate) algorithm: Algorithm,
    pub(crate) protocol: Configured,
    /// Whether a boundary walk runs on top of it.
    pub(crate) walks: bool,
    /// What nodes are elected by.
    pub(crate) by: String,
    /// The network and its links.
    pub site: Arc<Site>,
    /// The radio, ballot and faults.
    pub plan: Plan,
}

impl Election {
    /// Reads or generates the network that `options` name, and checks them against it.
    pub fn new(options: &Options) -> Result<Self, Error> {
        Self::on_network(site::network(options)?, options)
    }

    /// As [`Election::new`], on a network that is already in memory.
    pub fn on_network(network: impl Into<Arc<Network>>, options: &Options) -> Result<Self, Error> {
        Self::on_site(Arc::new(site::link(network.into(), options)?), options)
    }

    /// As [`Election::new`], on a network whose links are already worked out.
    pub fn on_site(site: Arc<Site>, options: &Options) -> Result<Self, Error> {
        let algorithm = options.values.algorithm.unwrap_or_default();
        let by = ballot::key(site.network(), options);
        let mut plan = plan::plan(&site, &by, options)?;
        let protocol = Configured::new(algorithm, &site, &mut plan, options)?;
        if let (None, Some(until)) = (options.values.until, plan.until) {
            plan.settling = until - plan.last_fault();
        }
        Ok(Self { options: options.clone(), algorithm, protocol, walks: false, by, site, plan })
    }

    /// The name of the algorithm, or of the script's file.
    pub(crate) fn name(&self) -> String {
        let script = self.options.values.script.as_deref().and_then(std::path::Path::file_name);
        script.map_or_else(|| self.algorithm.to_string(), |name| name.display().to_string())
    }

    /// The run, for observers and a progress callback to be added to.
    pub fn simulation(&self) -> Simulation<'_> {
        Simulation::new(&self.site, &self.plan)
    }

    /// Runs the algorithm that the options name. `simulation` comes from [`Election::simulation`].
    pub fn run(&self, simulation: Simulation) -> Result<Outcome, Error> {
        self.protocol.run(simulation)
    }

    /// Runs your own protocol in place of the algorithm in the options, on that algorithm's plan.
    pub fn run_protocol<P: Protocol>(&self, name: &str, config: &P::Config) -> Result<Report, Error> {
        Ok(Report {
            algorithm: name.to_owned(),
            replay: None,
            ..self.report(&self.simulation().run::<P>(config)?)
        })
    }

    /// The result of a run, as the command gives it.
    pub fn report(&self, outcome: &Outcome) -> Report {
        Report::new(self, outcome)
    }
}
