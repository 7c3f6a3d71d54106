//! The links and nodes of a site as faults change them during one run.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{MovingGrid, Point, distance_squared};
use super::{Links, Quality, Row, RowBuffer, Site, Slot};
use crate::engine::prefetch;

/// Whether a node's radio can take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    On,
    Off,
    Jammed,
}

/// Something that stops links, in both directions.
pub(crate) enum Barrier {
    /// The links that cross this segment, seen from above.
    Wall([Point; 2]),
    /// The links between these nodes and the rest.
    Around(FxHashSet<Slot>),
    /// The link between these two.
    Between([Slot; 2]),
}

/// How a node has set its radio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// Only nodes on one band hear each other. All start on 0.
    pub band: u64,
    /// Below 1, the node reaches only this share of the range.
    pub reach: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { band: 0, reach: 1.0 }
    }
}

struct Standing {
    name: Option<String>,
    barrier: Barrier,
    /// Pairs, lesser slot first, that get through.
    gaps: FxHashSet<[Slot; 2]>,
}

struct Jammer {
    name: Option<String>,
    centre: Point,
    radius: f64,
}

/// It shares the site's links until one changes, so a static network pays nothing.
pub(crate) struct Topology<'a> {
    pub(crate) site: &'a Site,
    links: Arc<Links>,
    conditions: Vec<Condition>,
    /// How many nodes are off or jammed.
    impaired: usize,
    moved: Option<MovingGrid>,
    barriers: Vec<Standing>,
    jammers: Vec<Jammer>,
    tunings: FxHashMap<Slot, Tuning>,
    /// Rows that stand in for the site's.
    dictated: FxHashMap<Slot, Vec<Slot>>,
    /// Whether each link has a twin of the same quality in the other direction.
    pub(crate) symmetric: bool,
    /// On an asymmetric site: for each node, all that have ever reached it.
    sources: OnceCell<Vec<Vec<Slot>>>,
}

impl<'a> Topology<'a> {
    /// All nodes are off.
    pub(crate) fn new(site: &'a Site) -> Self {
        Self {
            site,
            links: Arc::clone(&site.links),
            conditions: vec![Condition::Off; site.len()],
            impaired: site.len(),
            moved: None,
            barriers: Vec::new(),
            jammers: Vec::new(),
            tunings: FxHashMap::default(),
            dictated: FxHashMap::default(),
            symmetric: site.symmetric,
            sources: OnceCell::new(),
        }
    }

    #[inline]
    pub(crate) fn row(&self, sender: Slot) -> Row<'_> {
        self.links.row(sender)
    }

    #[inline]
    pub(crate) fn prefetch_span(&self, sender: Slot) {
        prefetch(&self.links.spans, sender as usize);
    }

    #[inline]
    pub(crate) fn prefetch_row(&self, sender: Slot) {
        if let Some(&[start, _]) = self.links.spans.get(sender as usize) {
            [0, 16, 32].into_iter().for_each(|place| prefetch(&self.links.targets, start as usize + place));
        }
    }

    #[inline]
    pub(crate) fn condition(&self, slot: Slot) -> Condition {
        self.conditions[slot as usize]
    }

    #[inline]
    pub(crate) fn is_alive(&self, slot: Slot) -> bool {
        self.condition(slot) != Condition::Off
    }

    #[inline]
    pub(crate) fn is_on(&self, slot: Slot) -> bool {
        self.condition(slot) == Condition::On
    }

    #[inline]
    pub(crate) fn all_on(&self) -> bool {
        self.impaired == 0
    }

    pub(crate) fn any_on(&self) -> bool {
        self.impaired < self.site.len()
    }

    /// The nodes that get at least `delivery` of what `sender` sends now.
    #[inline]
    pub(crate) fn hearers(&self, sender: Slot, delivery: f32) -> impl Iterator<Item = Slot> {
        let row = if self.is_on(sender) { self.row(sender) } else { Row { targets: &[], qualities: &[] } };
        row.at_least(delivery).filter(|&other| self.all_on() || self.is_on(other))
    }

    /// Whether the node at `place` in the row of `sender` is among its `hearers`.
    #[inline]
    pub(crate) fn passes(&self, sender: Slot, place: usize, delivery: f32) -> bool {
        let row = self.row(sender);
        self.is_on(sender) && self.is_on(row.targets[place]) && row.quality(place).delivery >= delivery
    }

    /// Whether `receiver` is among the `hearers` of `sender`.
    pub(crate) fn carries(&self, sender: Slot, receiver: Slot, delivery: f32) -> bool {
        let place = self.row(sender).targets.iter().position(|&target| target == receiver);
        place.is_some_and(|place| self.passes(sender, place, delivery))
    }

    /// Whether a fault has taken away a link that `sender` had to `receiver`.
    pub(crate) fn has_lost(&self, sender: Slot, receiver: Slot) -> bool {
        !Arc::ptr_eq(&self.links, &self.site.links) && self.row(sender).to(receiver).is_none()
    }

    /// Every node whose row holds `receiver`, and perhaps some whose row once did.
    pub(crate) fn possible_sources(&self, receiver: Slot) -> &[Slot] {
        if self.symmetric {
            return self.row(receiver).targets;
        }
        &self.sources.get_or_init(|| {
            let mut sources = vec![Vec::new(); self.site.len()];
            for sender in self.site.slots() {
                self.row(sender).targets.iter().for_each(|&target| sources[target as usize].push(sender));
            }
            sources
        })[receiver as usize]
    }

    pub(crate) fn position(&self, slot: Slot) -> Option<Point> {
        match &self.moved {
            Some(grid) => Some(grid.points[slot as usize]),
            None => Some(self.site.network().positions()?[self.site.node(slot)]),
        }
    }

    /// Turns a node on or off. One that is on is jammed if it stands in a jammed area.
    pub(crate) fn set_power(&mut self, slot: Slot, on: bool) {
        let condition = match on {
            false => Condition::Off,
            true if self.is_in_jammed_area(slot) => Condition::Jammed,
            true => Condition::On,
        };
        self.impaired -= usize::from(!self.is_on(slot));
        self.conditions[slot as usize] = condition;
        self.impaired += usize::from(!self.is_on(slot));
    }

    /// Whether a live node has entered or left a jammed area since its power was last set.
    pub(crate) fn jamming_has_changed(&self, slot: Slot) -> bool {
        self.is_alive(slot) && self.is_on(slot) == self.is_in_jammed_area(slot)
    }

    fn is_in_jammed_area(&self, slot: Slot) -> bool {
        self.jammers.iter().any(|&Jammer { centre, radius, .. }| {
            self.position(slot)
                .is_some_and(|[x, y, _]| distance_squared([x, y, centre[2]], centre) <= radius * radius)
        })
    }

    pub(crate) fn jam(&mut self, name: Option<String>, centre: Point, radius: f64) {
        self.jammers.push(Jammer { name, centre, radius });
    }

    /// Returns the slots whose rows may now be out of date, as do `heal`, `open_gap` and `relocate`.
    pub(crate) fn raise(&mut self, name: Option<String>, barrier: Barrier) -> Vec<Slot> {
        let touched = self.touched_by(&barrier);
        self.barriers.push(Standing { name, barrier, gaps: FxHashSet::default() });
        touched
    }

    /// Ends the barriers and jammers of that name, or all of them.
    pub(crate) fn heal(&mut self, name: Option<&str>) -> Vec<Slot> {
        let named = |own: &Option<String>| name.is_none() || own.as_deref() == name;
        self.jammers.retain(|jammer| !named(&jammer.name));
        let ended: Vec<_> = self.barriers.extract_if(.., |standing| named(&standing.name)).collect();
        ended.iter().flat_map(|standing| self.touched_by(&standing.barrier)).collect()
    }

    /// Lets one pair through all the barriers that now stand.
    pub(crate) fn open_gap(&mut self, [a, b]: [Slot; 2]) -> Vec<Slot> {
        for standing in &mut self.barriers {
            standing.gaps.insert([a.min(b), a.max(b)]);
        }
        vec![a, b]
    }

    pub(crate) fn relocate(&mut self, slot: Slot, to: Point) -> Vec<Slot> {
        let site = self.site;
        let grid = self.moved.get_or_insert_with(|| {
            let points = site.network().positions().unwrap_or_default();
            MovingGrid::new(site.slots().map(|slot| points[site.node(slot)]).collect(), site.model.radius())
        });
        let mut touched: Vec<Slot> = grid.near(slot).chain([slot]).collect();
        grid.place(slot, to);
        touched.extend(grid.near(slot));
        touched
    }

    pub(crate) fn tune(&mut self, slot: Slot, tuning: Tuning) -> Vec<Slot> {
        if self.tuning(slot) == tuning {
            return Vec::new();
        }
        self.symmetric = false;
        // Asked before any row narrows, so that it keeps those who may reach this node again.
        let mut touched = self.possible_sources(slot).to_vec();
        touched.extend(self.moved.iter().flat_map(|grid| grid.near(slot)).chain([slot]));
        self.tunings.insert(slot, tuning);
        touched
    }

    fn tuning(&self, slot: Slot) -> Tuning {
        self.tunings.get(&slot).copied().unwrap_or_default()
    }

    fn is_tuned_for(&self, sender: Slot, receiver: Slot) -> bool {
        let Tuning { band, reach } = self.tuning(sender);
        let range = reach * self.site.model.range();
        let ends = || self.position(sender).zip(self.position(receiver));
        band == self.tuning(receiver).band
            && (reach >= 1.0 || ends().is_none_or(|(from, to)| distance_squared(from, to) <= range * range))
    }

    pub(crate) fn dictate(&mut self, sender: Slot, targets: Vec<Slot>) {
        self.symmetric = false;
        self.dictated.insert(sender, targets);
    }

    fn touched_by(&self, barrier: &Barrier) -> Vec<Slot> {
        if let Barrier::Between(pair) = barrier {
            return pair.to_vec();
        }
        let stopped =
            |&slot: &Slot| self.unhindered(slot).iter().any(|&(to, _)| self.stops(barrier, slot, to));
        self.site.slots().filter(stopped).collect()
    }

    fn stops(&self, barrier: &Barrier, from: Slot, to: Slot) -> bool {
        match barrier {
            Barrier::Between(pair) => pair.contains(&from) && pair.contains(&to),
            Barrier::Around(inside) => inside.contains(&from) != inside.contains(&to),
            Barrier::Wall(wall) => {
                let ends = self.position(from.min(to)).zip(self.position(from.max(to)));
                ends.is_some_and(|(from, to)| crosses(*wall, [from, to]))
            }
        }
    }

    /// A node's row if no barrier stood.
    fn unhindered(&self, sender: Slot) -> Vec<(Slot, Quality)> {
        if let Some(targets) = self.dictated.get(&sender) {
            return Row { targets, qualities: &[] }.iter().collect();
        }
        let Some(grid) = self.moved.as_ref().filter(|_| !self.site.measured) else {
            return self.site.links.row(sender).iter().collect();
        };
        let node = |slot: Slot| self.site.node_of[slot as usize];
        let link = |other: Slot| {
            let squared = distance_squared(grid.points[sender as usize], grid.points[other as usize]);
            Some((other, self.site.model.between(node(sender), node(other), squared)?))
        };
        let mut row: Vec<_> = grid.near(sender).filter_map(link).collect();
        row.sort_unstable_by_key(|&(other, _)| node(other));
        row
    }

    /// The row that `sender` should have, if that is not the one it has.
    pub(crate) fn due_row(&self, sender: Slot) -> Option<Vec<(Slot, Quality)>> {
        let mut row = self.unhindered(sender);
        row.retain(|&(to, _)| {
            self.is_tuned_for(sender, to)
                && !self.barriers.iter().any(|standing| {
                    self.stops(&standing.barrier, sender, to)
                        && !standing.gaps.contains(&[sender.min(to), sender.max(to)])
                })
        });
        (!self.row(sender).iter().eq(row.iter().copied())).then_some(row)
    }

    pub(crate) fn set_row(&mut self, sender: Slot, row: &[(Slot, Quality)]) {
        if let Some(sources) = self.sources.get_mut() {
            for &(target, _) in row {
                if !sources[target as usize].contains(&sender) {
                    sources[target as usize].push(sender);
                }
            }
        }
        Arc::make_mut(&mut self.links).replace(sender, RowBuffer::default().fill(row.iter().copied()));
    }
}

/// A node exactly on the wall counts as being on its right, so that nothing leaks through it.
fn crosses(wall: [Point; 2], link: [Point; 2]) -> bool {
    let turn = |[a, b]: [Point; 2], p: Point| (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
    (turn(wall, link[0]) > 0.0) != (turn(wall, link[1]) > 0.0)
        && turn(link, wall[0]) * turn(link, wall[1]) <= 0.0
}
