//! Which election a node runs, and its settings.

use clap::ValueEnum;
use hustings::Error;
use hustings_core::protocols::{
    Brogo, Dotro, Edition, Ftsp, MinFind, Setting, Vigil, Wbs, brogo, dotro, ftsp, minfind, wbs,
};
use hustings_core::{Micros, Score};
use hustings_sim::Time;

use super::Standing;
use crate::real::member::{Timing, finite, help_of};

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
#[command(next_help_heading = "Election (the same on every node, but for --root)")]
pub(super) struct Election {
    /// Only vigil and ftsp elect again when the leader dies
    #[arg(long, value_name = "NAME", default_value = "vigil", ignore_case = true)]
    algorithm: Name,
    #[arg(long, value_name = "VALUE", value_parser = finite, help = help_of("dead_band") + " (vigil) [default: 0]")]
    dead_band: Option<f64>,
    #[arg(long, value_name = "TIME", help = help_of("period") + " [default: 10s]")]
    period: Option<Time>,
    /// minfind, dotro, brogo, wbs: the time for all nodes to come up [default: 3s]
    #[arg(long, value_name = "TIME")]
    start_after: Option<Time>,
    /// minfind, dotro, brogo, wbs: the most nodes that there may be. Time-outs follow from it [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    nodes: Option<u32>,
    /// brogo: this is the one reference node
    #[arg(long)]
    pub(super) root: bool,
    /// wbs: the range that scores lie in, such as 0..100
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true, value_parser = range, required_if_eq("algorithm", "wbs"))]
    scores: Option<[f64; 2]>,
    #[command(flatten)]
    timing: Timing,
}

fn range(text: &str) -> Result<[f64; 2], &'static str> {
    let (low, high) = text.split_once("..").ok_or("expected two numbers, such as 0..100")?;
    Ok([finite(low)?, finite(high)?])
}

impl Election {
    /// Runs `node` until it is stopped.
    pub(super) fn start(&self, node: &Standing) -> Result<(), Error> {
        self.refuse_idle_options(node.member.ineligible)?;
        let frame = self.timing.frame()?;
        let nodes = self.nodes.unwrap_or(USUAL_MOST_NODES).into();
        // As on the simulator's 802.15.4, a hop on a busy channel takes two and a half frames.
        let hop = frame * 5 / 2;
        let setting =
            Setting { edition: Edition::Repaired, nodes, hop, jitter: Micros::ZERO, stagger: Micros::ZERO };
        match self.algorithm {
            Name::Vigil => node.serve::<Vigil>(self.timing.vigil(self.dead_band.unwrap_or(0.0))?.1),
            Name::Minfind => node.serve::<MinFind>(minfind::Config::new(&setting)),
            Name::Dotro => node.serve::<Dotro>(dotro::Config::new(&setting)),
            Name::Brogo => node.serve::<Brogo>(brogo::Config::new(&setting, nodes)),
            Name::Ftsp => node.serve::<Ftsp>(self.ftsp(frame)?),
            Name::Wbs => {
                let [a, b] = self.scores.map_or([Score::ZERO; 2], |ends| ends.map(node.member.scale()));
                node.serve::<Wbs>(wbs::Config { best: a.min(b), worst: a.max(b), span: hop * nodes * 10 })
            }
        }
    }

    pub(super) fn follows_changes(&self) -> bool {
        self.algorithm == Name::Vigil
    }

    pub(super) fn start_after(&self) -> Micros {
        let default = if ONE_SHOT.contains(&self.algorithm) { ONE_SHOT_START } else { Micros::ZERO };
        self.start_after.map_or(default, Time::to_micros)
    }

    fn refuse_idle_options(&self, ineligible: bool) -> Result<(), Error> {
        let readers: [(&str, bool, &[Name]); _] = [
            ("failover", self.timing.failover.is_some(), &[Name::Vigil]),
            ("partition", self.timing.partition.is_some(), &[Name::Vigil]),
            ("dead-band", self.dead_band.is_some(), &[Name::Vigil]),
            ("ineligible", ineligible, &[Name::Vigil]),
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

    fn ftsp(&self, frame: Micros) -> Result<ftsp::Config, Error> {
        let period = self.period.map_or(ftsp::Config::new(frame).period, Time::to_micros);
        if period < frame {
            return Err(Error::Input(format!("--period: allow at least {}", Time::from(frame))));
        }
        Ok(ftsp::Config::with_period(period, 0))
    }
}
