//! From options to a protocol and its settings.

use std::fmt;

use hustings_core::Micros;
use hustings_core::protocols::{
    Brogo, Dotro, Edition, Flf, Flooding, Lmf, MinFind, Setting, brogo, dotro, flooding, lmf, minfind,
};
use hustings_sim::{Outcome, Simulation, Time, Who};

use super::Election;
use crate::Error;
use crate::options::find;

/// The built-in protocols.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the protocol of that name")]
pub enum Algorithm {
    MinFind,
    #[default]
    Dotro,
    Brogo,
    Flooding,
    Flf,
    Lmf,
}

impl Algorithm {
    /// Each with its name as an option.
    pub const ALL: &[(&str, Self)] = &[
        ("minfind", Self::MinFind),
        ("dotro", Self::Dotro),
        ("brogo", Self::Brogo),
        ("flooding", Self::Flooding),
        ("flf", Self::Flf),
        ("lmf", Self::Lmf),
    ];

    /// The options that only some algorithms read.
    fn own_options(self) -> &'static [&'static str] {
        match self {
            Self::MinFind => &["as_printed", "jitter", "tmax", "wt"],
            Self::Dotro => &["as_printed", "jitter", "wt1", "wt2"],
            Self::Brogo => &["as_printed", "jitter", "wt", "root_wt", "root"],
            Self::Flooding | Self::Flf => &["as_printed", "jitter", "root"],
            Self::Lmf => &["as_printed", "jitter", "wt"],
        }
    }

    pub(super) fn ignored_options(self) -> impl Iterator<Item = &'static str> {
        let is_anothers = |name: &&str| Self::ALL.iter().any(|(_, other)| other.own_options().contains(name));
        let names = crate::OPTIONS.iter().map(|spec| spec.name);
        names.filter(is_anothers).filter(move |name| !self.own_options().contains(name))
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL.iter().find(|(_, algorithm)| algorithm == self).map_or("", |(name, _)| name))
    }
}

impl Election {
    /// Runs the algorithm that the options name. `simulation` comes from [`Election::simulation`].
    pub fn run(&self, simulation: Simulation) -> Result<Outcome, Error> {
        let given = &self.options.values;
        let or = |wait: Option<Time>, default: Micros| wait.map_or(default, Time::to_micros);
        let edition = if given.as_printed { Edition::AsPrinted } else { Edition::Repaired };
        let setting = Setting { jitter: or(given.jitter, Micros::ZERO), ..self.plan.setting(edition) };
        Ok(match self.algorithm {
            Algorithm::MinFind => {
                let defaults = minfind::Config::new(&setting);
                let tmax = given.tmax.filter(|_| !self.options.overrides("wt", "tmax"));
                let wt = given.wt.filter(|_| !self.options.overrides("tmax", "wt"));
                let stop = match (tmax, wt) {
                    (Some(_), Some(_)) => {
                        return Err(self.options.blame(
                            "wt",
                            0,
                            "MinFind stops at tmax or after wt; give only one",
                        ));
                    }
                    (Some(tmax), None) => minfind::Stop::After(tmax.to_micros()),
                    (None, Some(wt)) => minfind::Stop::Silence(wt.to_micros()),
                    (None, None) => defaults.stop,
                };
                simulation.run::<MinFind>(&minfind::Config { stop, ..defaults })
            }
            Algorithm::Dotro => {
                let defaults = dotro::Config::new(&setting);
                let wt1 = or(given.wt1, defaults.wt1);
                // Floods start when step 1 ends, so a longer step 1 needs a longer step 2.
                let wt2 = or(given.wt2, defaults.wt2 + or(given.wt1, Micros::ZERO) * 2);
                simulation.run::<Dotro>(&dotro::Config { wt1, wt2, ..defaults })
            }
            Algorithm::Brogo => {
                let depth = self.site.depth(&self.plan.roots);
                let defaults = match given.wt {
                    Some(wt) => brogo::Config::with_wait(&setting, depth, wt.to_micros()),
                    None => brogo::Config::new(&setting, depth),
                };
                simulation
                    .run::<Brogo>(&brogo::Config { root_wt: or(given.root_wt, defaults.root_wt), ..defaults })
            }
            Algorithm::Flooding => simulation.run::<Flooding>(&flooding::Config::new(&setting)),
            Algorithm::Flf => simulation.run::<Flf>(&flooding::Config::new(&setting)),
            Algorithm::Lmf => {
                let defaults = lmf::Config::new(&setting);
                simulation.run::<Lmf>(&lmf::Config { wt: or(given.wt, defaults.wt), ..defaults })
            }
        }?)
    }

    /// The reference nodes, if the algorithm has any.
    pub(super) fn roots(&self) -> Result<Vec<usize>, Error> {
        let given = &self.options.values;
        if !self.algorithm.own_options().contains(&"root") {
            return Ok(Vec::new());
        }
        let named = given.root.iter().enumerate().map(|(nth, id)| match find(self.site.network(), id) {
            Ok(Who::Node(node)) => Ok(node),
            Ok(Who::Leader) => Err(self.options.blame("root", nth, "give a node's id")),
            Err(cause) => Err(self.options.blame("root", nth, cause)),
        });
        let named = named.collect::<Result<Vec<_>, _>>()?;
        Ok(match given.as_printed {
            false => self.site.roots(&named),
            true if named.is_empty() => self.site.roots(&[])[..1].to_vec(),
            true => named,
        })
    }
}
