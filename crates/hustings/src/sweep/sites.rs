//! Networks and their links, made once for the runs that share them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use hustings_cupcarbon::project::Project;
use hustings_network::Network;
use hustings_sim::Site;

use super::workers::lock;
use crate::election::site;
use crate::{Election, Error, Options};

/// The nodes and links kept for later seeds: a few hundred megabytes.
const KEPT_SIZE: usize = 20_000_000;

/// The options that change a network's links, but not how it is read.
const LINKING: [&str; 4] = ["propagation", "exponent", "shadowing_db", "one_way"];

/// The choice on each axis that matters, and the seed if it does.
type Key = (Vec<usize>, Option<u64>);
type Slot<T> = Arc<Mutex<Option<Arc<T>>>>;

/// Keeps what was asked for last, up to a total size.
struct Recent<T> {
    entries: Mutex<VecDeque<(Key, Slot<T>, usize)>>,
    room: usize,
}

impl<T> Recent<T> {
    fn new(room: usize) -> Self {
        Self { entries: Mutex::default(), room }
    }

    fn get(
        &self,
        key: Key,
        size: fn(&T) -> usize,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let slot = self.slot(key);
        // Threads that want the same one wait here while it is made.
        let mut content = lock(&slot);
        if let Some(made) = &*content {
            return Ok(made.clone());
        }
        let made = content.insert(Arc::new(make()?)).clone();
        if let Some(entry) = lock(&self.entries).iter_mut().find(|(_, other, _)| Arc::ptr_eq(other, &slot)) {
            entry.2 = size(&made);
        }
        Ok(made)
    }

    fn slot(&self, key: Key) -> Slot<T> {
        let mut entries = lock(&self.entries);
        if let Some((_, slot, _)) = entries.iter().rfind(|(other, ..)| *other == key) {
            return slot.clone();
        }
        let mut total: usize = entries.iter().map(|(.., size)| size).sum();
        while total > self.room {
            total -= entries.pop_front().map_or(total, |(.., size)| size);
        }
        let slot = Slot::default();
        entries.push_back((key, slot.clone(), 0));
        slot
    }
}

pub(super) struct Sites {
    given: Option<Arc<Network>>,
    read: Recent<Network>,
    /// Sites that serve every seed.
    lasting: Recent<Site>,
    /// Sites of one seed, whose runs are next to each other.
    passing: Recent<Site>,
}

impl Sites {
    pub(super) fn new(given: Option<Arc<Network>>) -> Self {
        Self { given, read: Recent::new(KEPT_SIZE), lasting: Recent::new(KEPT_SIZE), passing: Recent::new(1) }
    }

    /// `choices` are those on the axes that shape a site.
    pub(super) fn election<'a>(
        &self,
        choices: impl Iterator<Item = (&'a str, usize)> + Clone,
        options: &Options,
    ) -> Result<Election, Error> {
        let is_generated = self.given.is_none() && !options.is_set("network") && !options.is_set("links");
        let network = || match &self.given {
            Some(network) => Ok(network.clone()),
            None if is_generated => site::network(options).map(Arc::new),
            None => {
                // A project is linked as it is read.
                let is_project = options.values.network.as_deref().is_some_and(Project::is_named_by);
                let is_read = |name: &str| !LINKING.contains(&name) && (name != "range_m" || is_project);
                let key = choices.clone().filter(|(name, _)| is_read(name)).map(|it| it.1).collect();
                let size = |network: &Network| 4 * network.len() + network.links().map_or(0, <[_]>::len);
                self.read.get((key, None), size, || site::network(options))
            }
        };
        let make = || site::link(network()?, options);
        let key = choices.clone().map(|it| it.1).collect();
        let is_random =
            ["propagation", "exponent", "shadowing", "one_way"].iter().any(|it| options.is_set(it));
        let site = if is_generated || is_random {
            self.passing.get((key, Some(options.seed())), |_| 1, make)
        } else {
            self.lasting.get((key, None), |site| 4 * site.network().len() + 2 * site.link_counts().0, make)
        };
        Election::on_site(site?, options)
    }
}
