//! Directed links, and their one tidy form.

use crate::{Error, MAX_LINKS};

/// A link in one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The sender's index.
    pub from: u32,
    /// The receiver's index.
    pub to: u32,
    /// The share of frames that arrive, from 0 to 1.
    pub delivery: f32,
    /// The received power, where it was measured.
    pub rssi_dbm: Option<f32>,
}

impl Link {
    /// Both ends as one number, which sorts faster than a pair.
    #[inline]
    pub(crate) fn ends(&self) -> u64 {
        u64::from(self.from) << 32 | u64::from(self.to)
    }

    pub(crate) fn check(&self, nodes: usize) -> Result<(), Error> {
        let Link { from, to, .. } = *self;
        let fault = if from.max(to) as usize >= nodes {
            format!("names a node beyond the {nodes} given; count nodes from 0")
        } else if !(0.0..=1.0).contains(&self.delivery) {
            format!("has a delivery of {}; give a ratio from 0 to 1", self.delivery)
        } else if self.rssi_dbm.is_some_and(|rssi| !rssi.is_finite()) {
            "has an RSSI that is not finite; give it in dBm, or leave it out".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(format!("the link from {from} to {to} {fault}")))
    }
}

pub(crate) fn check_count(links: usize) -> Result<(), Error> {
    if links > MAX_LINKS {
        return Err(Error::new(format!(
            "there are more than {MAX_LINKS} directed links; use a smaller network"
        )));
    }
    Ok(())
}

/// Renumbers the ends through `nodes`, sorts, averages repeats, and drops self-links and dead links.
pub(crate) fn tidy(mut links: Vec<Link>, nodes: &[u32]) -> Vec<Link> {
    for link in &mut links {
        (link.from, link.to) = (nodes[link.from as usize], nodes[link.to as usize]);
    }
    links.sort_unstable_by_key(Link::ends);
    links
        .chunk_by(|a, b| a.ends() == b.ends())
        .map(|repeats| Link {
            delivery: mean(repeats.iter().map(|link| link.delivery)).unwrap_or(0.0),
            rssi_dbm: mean(repeats.iter().filter_map(|link| link.rssi_dbm)),
            ..repeats[0]
        })
        .filter(|link| link.from != link.to && link.delivery > 0.0)
        .collect()
}

pub(crate) fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (count > 0.0).then(|| (sum / count) as f32)
}
