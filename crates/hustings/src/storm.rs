//! Fault storms: a random network, a random timeline of every fault, then calm, then the checker.

use std::fmt::Write;
use std::path::Path;

use hustings_network::{Network, Shape};
use hustings_sim::{Generator, Stream};
use rand::RngExt;

use crate::{Algorithm, Error, Options, Report};

/// One storm, as the scenario that repeats it.
#[derive(Clone, Debug)]
pub struct Storm {
    /// What it was drawn from.
    pub seed: u64,
    /// The text of a scenario file.
    pub scenario: String,
}

impl Storm {
    /// The storm with this seed, for the algorithm of this name. With `fading`, links follow a log-distance
    /// law, so that parts of a network may hang on links that come and go even in the calm.
    pub fn new(seed: u64, algorithm: &str, fading: bool) -> Result<Self, Error> {
        let algorithm = Options::from_pairs([("algorithm", algorithm)])?.values.algorithm.unwrap_or_default();
        let mut random = Stream::Storm.generator(seed);
        let shapes = [
            Shape::Field,
            Shape::Field,
            Shape::Field,
            Shape::Grid,
            Shape::Line,
            Shape::Ring,
            Shape::Clusters,
        ];
        let shape = pick(&mut random, &shapes);
        let most = pick(&mut random, &[4, 12, 30, 30, 60, 150]);
        let network = Network::generate(shape, random.random_range(1..=most), seed)?;
        let mut weather = Weather { random, network, text: String::new(), pace: 1.0 };
        weather.line(format!(
            "version = 1\nseed = {seed}\nshape = \"{shape}\"\nnodes = {}",
            weather.network.len()
        ));
        weather.line(format!("algorithm = \"{algorithm}\""));
        weather.options(shape, algorithm);
        if fading {
            weather.option("shadowing", &["0", "4"]);
        }
        weather.timeline();
        Ok(Self { seed, scenario: weather.text })
    }

    /// Runs it.
    pub fn run(&self) -> Result<Report, Error> {
        crate::elect(&Options::parse_scenario(Path::new(&self.file_name()), &self.scenario)?)
    }

    /// A name for its scenario.
    pub fn file_name(&self) -> String {
        format!("storm-{}.toml", self.seed)
    }
}

fn pick<T: Copy>(random: &mut Generator, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len() as u32) as usize]
}

struct Weather {
    random: Generator,
    network: Network,
    text: String,
    /// How much slower than 802.15.4 the radio is.
    pace: f64,
}

impl Weather {
    fn line(&mut self, line: String) {
        let _ = writeln!(self.text, "{line}");
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.random, choices)
    }

    fn option(&mut self, name: &str, choices: &[&str]) {
        let value = self.pick(choices);
        if !value.is_empty() {
            self.line(format!("{name} = \"{value}\""));
        }
    }

    fn node(&mut self) -> u32 {
        self.random.random_range(1..=self.network.len() as u32)
    }

    /// A point near some node.
    fn point(&mut self) -> [f64; 2] {
        let node = self.node() as usize - 1;
        let near = self.network.coordinates(node).unwrap_or_default();
        near.map(|metres| (metres + self.random.random_range(-80.0..80.0)).round())
    }

    fn options(&mut self, shape: Shape, algorithm: Algorithm) {
        let radio = self.pick(&["802.15.4", "802.15.4", "802.15.4", "ideal", "lpl"]);
        self.pace = if radio == "lpl" { 32.0 } else { 1.0 };
        self.option("radio", &[radio]);
        let scattered = matches!(shape, Shape::Field | Shape::Clusters);
        self.option(
            "range",
            if scattered { &["40", "50", "60", "100", "200"] } else { &["100", "120", "170"] },
        );
        self.option("loss", &["", "", "5%", "10%", "20%", "30%"]);
        self.option("one_way", &["", "", "", "", "5%", "10%"]);
        let by = self.pick(&["x", "x", "y", "id", "random", "random", "battery"]);
        self.option("by", &[by]);
        self.option("max", &["", "true"]);
        // Batteries would drain through so narrow a band every few minutes, and there would be no calm.
        self.option("dead_band", if by == "battery" { &[""] } else { &["", "", "", "20"] });
        self.option("stagger", &["", "", "2s", "1min"]);
        let relays = self.pick(&[0, 0, 1, 3, self.network.len()]);
        let relays: Vec<u32> = (0..relays).map(|_| self.node()).collect();
        if algorithm == Algorithm::Vigil {
            self.line(format!("ineligible = {relays:?}"));
        }
    }

    fn timeline(&mut self) {
        let (mut seconds, mut dead) = (0.0, Vec::new());
        for _ in 0..self.pick(&[1, 2, 4, 8, 16, 32]) {
            // Faults come in bursts, in the middle of elections, and after all has settled.
            let gap = self.pick(&[0.0, 0.2, 2.0, 8.0, 8.0, 45.0, 45.0, 300.0]);
            seconds += self.random.random::<f64>() * gap * self.pace;
            let (node, other, [x, y]) = (self.node(), self.node(), self.point());
            let who = if self.random.random_bool(0.5) { "\"leader\"".to_owned() } else { node.to_string() };
            let action = match self.random.random_range(0..16) {
                0 | 1 => "kill = \"leader\"".to_owned(),
                2 => {
                    dead.push(node);
                    format!("kill = {node}")
                }
                3 => format!("revive = {}", dead.pop().unwrap_or(node)),
                4 | 5 => format!("reboot = {who}"),
                6 => format!("cut = {{ x = {x} }}"),
                7 => format!("cut = {{ nodes = [{node}, {other}] }}"),
                8 => format!("jam = {{ centre = [{x}, {y}], radius = {} }}", self.pick(&[40, 90, 200])),
                9 if node != other => format!("heal = {{ link = [{node}, {other}] }}"),
                9..=11 => "heal = \"all\"".to_owned(),
                12 => format!("move = {{ node = {node}, to = [{x}, {y}] }}"),
                13 => format!("score = {{ node = {who}, value = {} }}", self.random.random_range(-100..400)),
                14 => format!("resign = {who}"),
                _ => format!("stand = {node}"),
            };
            self.line(format!("\n[[event]]\nat = \"{seconds:.3}s\"\n{action}"));
        }
    }
}
