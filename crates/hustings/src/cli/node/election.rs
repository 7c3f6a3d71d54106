//! Which election a node runs, and its settings.

use clap::ValueEnum;
use hustings::Error;
use hustings_core::protocols::{
    Brogo, Dotro, Edition, Ftsp, MinFind, Setting, Vigil, Wbs, brogo, dotro, ftsp, minfind, vigil, wbs,
};
use hustings_core::{Identity, Micros, Score};
use hustings_sim::Time;
use hustings_udp::FRAME_TIME;

use super::{Standing, finite};

const ONE_SHOT_START: Micros = Micros::seconds(3);
const USUAL_MOST_NODES: u32 = 100;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Name {
    Vigil,
    Minfind,
    Dotro,
    Brogo,
    Ftsp,
    Wbs,
}

const ONE_SHOT: &[Name] = &[Name::Minfind, Name::Dotro, Name::Brogo, Name::Wbs];

#[derive(clap::Args)]
#[command(next_help_heading = "Election (the same on every node, but for --ineligible and --root)")]
pub(super) struct Election {
    /// Only vigil and ftsp elect again when the leader dies
    #[arg(long, value_name = "NAME", default_value = "vigil", ignore_case = true)]
    algorithm: Name,
    /// The time that a frame takes to reach a neighbour. All short waits follow from it [default: 4ms]
    #[arg(long, value_name = "TIME")]
    frame_time: Option<Time>,
    /// vigil: replace a dead leader within about this time [default: 10s]
    #[arg(long, value_name = "TIME")]
    failover: Option<Time>,
    /// vigil: give a part that is cut off its own leader within about this time [default: 6 times the failover]
    #[arg(long, value_name = "TIME")]
    partition: Option<Time>,
    /// vigil: announce a score anew only once it has moved by more than this [default: 0]
    #[arg(long, value_name = "VALUE", value_parser = finite)]
    dead_band: Option<f64>,
    /// vigil: only relay, until told to stand
    #[arg(long)]
    ineligible: bool,
    /// ftsp: the time between beacons [default: 10s]
    #[arg(long, value_name = "TIME")]
    period: Option<Time>,
    /// minfind, dotro, brogo, wbs: the time for all nodes to come up [default: 3s]
    #[arg(long, value_name = "TIME")]
    start_after: Option<Time>,
    /// minfind, dotro, brogo, wbs: the most nodes that there may be. Time-outs follow from it [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    nodes: Option<u32>,
    /// brogo: this is the one reference node
    #[arg(long)]
    root: bool,
    /// wbs: the range that scores lie in, such as 0..100
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true, value_parser = range, required_if_eq("algorithm", "wbs"))]
    scores: Option<[f64; 2]>,
}

fn range(text: &str) -> Result<[f64; 2], &'static str> {
    let (low, high) = text.split_once("..").ok_or("expected two numbers, such as 0..100")?;
    Ok([finite(low)?, finite(high)?])
}

impl Election {
    /// Runs `node` until it is stopped.
    pub(super) fn start(&self, node: &Standing) -> Result<(), Error> {
        self.refuse_idle_options()?;
        let frame = self.frame_time.map_or(FRAME_TIME, Time::to_micros);
        if frame == Micros::ZERO {
            return Err(Error::Input(format!("--frame-time: {}", vigil::Refusal::Frame)));
        }
        let nodes = self.nodes.unwrap_or(USUAL_MOST_NODES).into();
        // As on the simulator's 802.15.4, a hop on a busy channel takes two and a half frames.
        let hop = frame * 5 / 2;
        let setting =
            Setting { edition: Edition::Repaired, nodes, hop, jitter: Micros::ZERO, stagger: Micros::ZERO };
        match self.algorithm {
            Name::Vigil => node.serve::<Vigil>(self.vigil(frame)?),
            Name::Minfind => node.serve::<MinFind>(minfind::Config::new(&setting)),
            Name::Dotro => node.serve::<Dotro>(dotro::Config::new(&setting)),
            Name::Brogo => node.serve::<Brogo>(brogo::Config::new(&setting, nodes)),
            Name::Ftsp => node.serve::<Ftsp>(self.ftsp(frame)?),
            Name::Wbs => {
                let [a, b] = self.scores.map_or([Score::ZERO; 2], |ends| ends.map(node.scale()));
                node.serve::<Wbs>(wbs::Config { best: a.min(b), worst: a.max(b), span: hop * nodes * 10 })
            }
        }
    }

    pub(super) fn identity(&self, me: Identity) -> Identity {
        Identity { eligible: !self.ineligible, root: self.root, ..me }
    }

    pub(super) fn follows_changes(&self) -> bool {
        self.algorithm == Name::Vigil
    }

    pub(super) fn start_after(&self) -> Micros {
        let default = if ONE_SHOT.contains(&self.algorithm) { ONE_SHOT_START } else { Micros::ZERO };
        self.start_after.map_or(default, Time::to_micros)
    }

    fn refuse_idle_options(&self) -> Result<(), Error> {
        let readers: [(&str, bool, &[Name]); _] = [
            ("failover", self.failover.is_some(), &[Name::Vigil]),
            ("partition", self.partition.is_some(), &[Name::Vigil]),
            ("dead-band", self.dead_band.is_some(), &[Name::Vigil]),
            ("ineligible", self.ineligible, &[Name::Vigil]),
            ("period", self.period.is_some(), &[Name::Ftsp]),
            ("start-after", self.start_after.is_some(), ONE_SHOT),
            ("nodes", self.nodes.is_some(), ONE_SHOT),
            ("root", self.root, &[Name::Brogo]),
            ("scores", self.scores.is_some(), &[Name::Wbs]),
        ];
        match readers.iter().find(|(_, given, names)| *given && !names.contains(&self.algorithm)) {
            Some((option, ..)) => {
                Err(Error::Input(format!("--{option} means nothing to this --algorithm; see --help")))
            }
            None => Ok(()),
        }
    }

    fn vigil(&self, frame: Micros) -> Result<vigil::Config, Error> {
        let defaults = vigil::Settings::new(frame);
        let failover = self.failover.map_or(defaults.failover, Time::to_micros);
        let partition = self.partition.map_or(defaults.partition.max(failover * 6), Time::to_micros);
        let dead_band = self.dead_band.unwrap_or(defaults.dead_band);
        vigil::Config::new(&vigil::Settings { frame, failover, partition, dead_band }).map_err(|refusal| {
            let option = match refusal {
                vigil::Refusal::Frame => "frame-time",
                vigil::Refusal::Failover { .. } => "failover",
                vigil::Refusal::Partition { .. } => "partition",
                vigil::Refusal::DeadBand => "dead-band",
            };
            Error::Input(format!("--{option}: {refusal}"))
        })
    }

    fn ftsp(&self, frame: Micros) -> Result<ftsp::Config, Error> {
        let period = self.period.map_or(ftsp::Config::new(frame).period, Time::to_micros);
        if period < frame {
            return Err(Error::Input(format!("--period: allow at least {}", Time::from(frame))));
        }
        Ok(ftsp::Config { period })
    }
}
