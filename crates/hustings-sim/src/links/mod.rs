//! Who hears whom.

mod barriers;
mod grid;
mod model;
mod site;
mod topology;

pub(crate) use barriers::Barrier;
pub use model::{LinkModel, Propagation};
pub use site::Site;
pub use topology::Tuning;
pub(crate) use topology::{Condition, Topology};

/// A node's place in the simulator's arrays. Nodes that are near each other get slots that are too.
pub type Slot = u32;

/// No node; as an address, all of them.
pub(crate) const NOBODY: Slot = Slot::MAX;

/// The checker does not count on a link that delivers a smaller share of frames on a quiet channel.
pub const DEPENDABLE_DELIVERY: f32 = 0.5;

/// The least delivery ratio of a link that does more than interfere.
pub(crate) const ANY_DELIVERY: f32 = f32::MIN_POSITIVE;

/// A longer row is searched by halves.
const LONGEST_SCAN: usize = 64;

/// How good one directed link is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quality {
    /// Power at the receiver, as a multiple of its noise floor.
    pub(crate) snr: f32,
    /// The share of frames that arrive on a quiet channel. At 0 the link only interferes.
    pub(crate) delivery: f32,
}

impl Quality {
    /// 60 dB over the noise, which no link exceeds.
    pub(crate) const PERFECT: Self = Self { snr: 1e6, delivery: 1.0 };
}

/// The nodes that one sender's signal reaches, in id order.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) targets: &'a [Slot],
    /// Empty where all the network's links are perfect.
    pub(crate) qualities: &'a [Quality],
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn quality(&self, place: usize) -> Quality {
        self.qualities.get(place).copied().unwrap_or(Quality::PERFECT)
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = (Slot, Quality)> + 'a {
        self.targets.iter().enumerate().map(move |(place, &target)| (target, self.quality(place)))
    }

    /// The targets that get at least `delivery` of the frames.
    #[inline]
    pub(crate) fn at_least(self, delivery: f32) -> impl Iterator<Item = Slot> + 'a {
        self.iter().filter(move |(_, quality)| quality.delivery >= delivery).map(|(target, _)| target)
    }

    /// The quality of the link to `target`, if there is one.
    #[inline]
    pub(crate) fn to(&self, target: Slot, site: &Site) -> Option<Quality> {
        let place = if self.targets.len() <= LONGEST_SCAN {
            self.targets.iter().position(|&other| other == target)
        } else {
            self.targets.binary_search_by_key(&site.node(target), |&other| site.node(other)).ok()
        };
        place.map(|place| self.quality(place))
    }
}

/// Every node's row, end to end in flat arrays.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    spans: Vec<[u32; 2]>,
    targets: Vec<Slot>,
    /// None where all links are perfect.
    qualities: Option<Vec<Quality>>,
    /// Entries that replaced rows have left behind.
    waste: usize,
}

impl Links {
    fn with_capacity(nodes: usize, links: usize, graded: bool) -> Self {
        let (spans, targets) = (Vec::with_capacity(nodes), Vec::with_capacity(links));
        Self { spans, targets, qualities: graded.then(Vec::new), waste: 0 }
    }

    pub(crate) fn graded(&self) -> bool {
        self.qualities.is_some()
    }

    #[inline]
    pub(crate) fn row(&self, sender: Slot) -> Row<'_> {
        let [start, end] = self.spans[sender as usize].map(|offset| offset as usize);
        let qualities = self.qualities.as_ref().map_or(&[][..], |all| &all[start..end]);
        Row { targets: &self.targets[start..end], qualities }
    }

    fn append(&mut self, row: Row) -> [u32; 2] {
        let start = self.targets.len();
        self.targets.extend_from_slice(row.targets);
        if let Some(qualities) = &mut self.qualities {
            qualities.extend_from_slice(row.qualities);
        }
        [start as u32, self.targets.len() as u32]
    }

    fn push(&mut self, row: Row) {
        let span = self.append(row);
        self.spans.push(span);
    }

    fn replace(&mut self, sender: Slot, row: Row) {
        self.waste += self.row(sender).targets.len();
        self.spans[sender as usize] = self.append(row);
        if self.waste > self.targets.len() / 2 + self.spans.len() {
            let mut packed = Self::with_capacity(self.spans.len(), self.targets.len(), self.graded());
            (0..self.spans.len()).for_each(|sender| packed.push(self.row(sender as Slot)));
            *self = packed;
        }
    }
}

/// A row under construction.
#[derive(Default)]
struct RowBuffer {
    targets: Vec<Slot>,
    qualities: Vec<Quality>,
}

impl RowBuffer {
    fn fill(&mut self, links: impl Iterator<Item = (Slot, Quality)>) -> Row<'_> {
        self.targets.clear();
        self.qualities.clear();
        for (target, quality) in links {
            self.targets.push(target);
            self.qualities.push(quality);
        }
        Row { targets: &self.targets, qualities: &self.qualities }
    }
}
