//! What the page edits. It holds contents and never a path, so it cannot make the studio read a file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use hustings_network::Network;
use hustings_sim::Site;
use serde::{Deserialize, Serialize};

use super::refuse;
use crate::election::site;
use crate::summary::digits;
use crate::{Error, HeldNetwork, Kind, OPTIONS, Options, Spec};

pub(super) const MAX_NODES: usize = hustings_viewer::MAX_NODES;
const MAX_LINKS: usize = 20_000_000;
const NETWORK: &str = "the network";

/// The options that a project's own scripts take.
pub(super) const OF_PROJECTS: [&str; 7] = ["until", "seed", "true_metres", "radio", "loss", "kill", "revive"];

macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../scripts/", $name)))),*] };
}

pub(super) const EXAMPLES: [(&str, &str); 6] =
    examples!["minfind.csc", "dotro.csc", "brogo.csc", "flooding.csc", "flf.csc", "lmf.csc"];

/// Each option's values, as they would be typed.
pub(super) type Typed = BTreeMap<String, Vec<String>>;

/// What the nodes run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Program {
    #[default]
    Algorithm,
    Script,
    Project,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Document {
    pub(super) name: String,
    /// The nodes, as GeoJSON, whose properties carry the input's other columns.
    pub(super) network: serde_json::Value,
    /// An edge list, if links do not follow from the range.
    pub(super) links: Option<String>,
    /// The session's project that stands for the network, until a node is edited.
    pub(super) project: Option<usize>,
    pub(super) options: Typed,
    /// The `[[event]]` tables of a scenario.
    pub(super) timeline: String,
    pub(super) program: Program,
    /// The one of `scripts` that nodes start with. It can go on to the others.
    pub(super) script: String,
    pub(super) scripts: BTreeMap<String, String>,
    /// Whether the boundary is walked after the election.
    pub(super) boundary: bool,
}

/// The options that the page may set.
pub(super) fn specs() -> impl Iterator<Item = &'static Spec> {
    OPTIONS.iter().filter(|spec| spec.kind != Kind::Path)
}

/// Whether an option has done its work once the nodes are read or generated.
pub(super) fn is_for_reading(spec: &Spec) -> bool {
    spec.group.starts_with("Reading") || ["nodes", "shape"].contains(&spec.name)
}

pub(super) fn set_all(
    options: &mut Options,
    typed: &Typed,
    wanted: impl Fn(&Spec) -> bool,
) -> Result<(), Error> {
    for (name, texts) in typed {
        let spec = specs().find(|spec| spec.name == name);
        let spec = spec.ok_or_else(|| refuse(format!("the page cannot set `{name}`")))?;
        texts.iter().filter(|_| wanted(spec)).try_for_each(|text| options.set(name, text))?;
    }
    Ok(())
}

pub(super) fn is_event_key(key: &str) -> bool {
    ["event", "events"].contains(&key.to_lowercase().as_str())
}

pub(super) fn check_size(nodes: usize) -> Result<(), Error> {
    if nodes <= MAX_NODES {
        return Ok(());
    }
    Err(refuse(format!("the studio holds at most {} nodes; use `hustings elect`", digits(MAX_NODES as u64))))
}

/// A document as the options that `hustings elect` would have.
pub(super) struct Experiment<'a> {
    pub(super) document: &'a Document,
    pub(super) options: Options,
}

impl Document {
    /// `project` is where its project now lies, if it has one.
    pub(super) fn experiment(&self, project: Option<&Path>) -> Result<Experiment<'_>, Error> {
        let mut options = self.events()?;
        set_all(&mut options, &self.options, |spec| self.uses(spec))?;
        match project {
            Some(path) => options.set("network", &path.to_string_lossy())?,
            None if self.program == Program::Project => return Err(refuse("no project is open")),
            None => {
                options.memory.hold_network(NETWORK, self.held_network());
                options.set("network", NETWORK)?;
            }
        }
        if self.program == Program::Script {
            options.memory.hold_scripts(self.scripts.clone());
            options.set("script", &self.script)?;
        }
        Ok(Experiment { document: self, options })
    }

    /// Whether an option bears on what the nodes now run.
    pub(super) fn uses(&self, spec: &Spec) -> bool {
        match self.program {
            Program::Project => OF_PROJECTS.contains(&spec.name),
            Program::Script if spec.name == "algorithm" => false,
            _ => !is_for_reading(spec),
        }
    }

    pub(super) fn walks(&self) -> bool {
        self.boundary && self.program == Program::Algorithm
    }

    fn held_network(&self) -> HeldNetwork {
        let mut links = self.links.clone().map(String::into_bytes);
        let has_positions = !self.network["features"][0]["geometry"].is_null();
        let content = links.take_if(|_| !has_positions).unwrap_or_else(|| self.network.to_string().into());
        HeldNetwork { content, links, columns: Vec::new() }
    }

    fn events(&self) -> Result<Options, Error> {
        let parse = || Options::parse_scenario(Path::new("timeline"), &self.timeline);
        match self.timeline.parse::<toml::Table>() {
            Ok(table) if table.is_empty() => Ok(Options::default()),
            Ok(table) if table.keys().all(|key| is_event_key(key)) => parse(),
            Ok(_) => Err(refuse("the timeline holds only [[event]] tables; set options in their own fields")),
            Err(error) => Err(parse().err().unwrap_or_else(|| refuse(error))),
        }
    }
}

impl Experiment<'_> {
    pub(super) fn site(&self) -> Result<Arc<Site>, Error> {
        let network = site::network(&self.options)?;
        check_size(network.len())?;
        if likely_links(&network, self.range()) > MAX_LINKS {
            let most = digits(MAX_LINKS as u64);
            return Err(refuse(format!("this range gives over {most} links; shorten it")));
        }
        Ok(Arc::new(site::link(network.into(), &self.options)?))
    }

    pub(super) fn range(&self) -> f64 {
        self.options.values.range.unwrap_or(site::DEFAULT_RANGE)
    }
}

pub(super) fn distance(a: &[f64; 3], b: &[f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

/// An estimate from a sample, so that a mistyped range cannot use up the memory that holds the edits.
fn likely_links(network: &Network, range: f64) -> usize {
    let Some(all) = network.positions().filter(|_| network.links().is_none()) else { return 0 };
    let step = all.len().div_ceil(100);
    let neighbours = |node| all.iter().filter(|other| distance(node, other) <= range).count();
    all.iter().step_by(step).map(neighbours).sum::<usize>() * step
}
