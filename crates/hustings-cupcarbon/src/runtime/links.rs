//! A project's links as its nodes move and retune. A change costs in proportion to the nodes near it.

use hustings_sim::{Site, Slot};
use rustc_hash::FxHashMap;

use super::actor::Actor;
use super::stage::World;
use crate::geometry::{Area, Geometry, Position, Spot};
use crate::project::{Project, Standard};

type Cell = [i64; 3];

struct Station {
    spot: Spot,
    area: Area,
    tuning: (Standard, i32, i32),
    /// The nodes that it reaches, in order.
    reaches: Vec<usize>,
}

pub(super) struct LiveLinks {
    geometry: Geometry,
    symmetric: bool,
    /// By node.
    stations: Vec<Station>,
    /// Cubes in space. No radio reaches farther than their side.
    cells: FxHashMap<Cell, Vec<usize>>,
    side: f64,
}

impl LiveLinks {
    /// The links as they are at the start.
    pub(super) fn new(project: &Project, geometry: Geometry, site: &Site) -> Self {
        let stations = project.nodes.iter().map(|node| {
            let (spot, radio) = (geometry.locate(node.position), node.radio());
            let area = geometry.radio_area(spot, radio.radius, 100.0);
            Station { spot, area, tuning: radio.tuning(), reaches: Vec::new() }
        });
        let mut stations: Vec<_> = stations.collect();
        site.links().for_each(|link| stations[link.from as usize].reaches.push(link.to as usize));
        let symmetric = project.settings.symmetric_links;
        let mut links = Self { geometry, symmetric, stations, cells: FxHashMap::default(), side: 0.0 };
        let reaches = project.nodes.iter().map(|node| geometry.reach(node.radio().radius, 100.0, 0.0));
        links.regrid(reaches.fold(1.0, f64::max));
        links
    }

    fn regrid(&mut self, side: f64) {
        self.side = side;
        self.cells.clear();
        for node in 0..self.stations.len() {
            self.cells.entry(self.cell_of(node)).or_default().push(node);
        }
    }

    fn cell_of(&self, node: usize) -> Cell {
        self.stations[node].spot.position().in_space().map(|metres| (metres / self.side).floor() as i64)
    }

    fn around(&self, [x, y, z]: Cell) -> impl Iterator<Item = usize> {
        let cells = (0..27).map(move |k| [x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1]);
        cells.filter_map(|cell| self.cells.get(&cell)).flatten().copied()
    }

    /// Takes in the place and radio that a node now has.
    pub(super) fn update(&mut self, slot: Slot, position: Position, actors: &[Actor], world: &mut World) {
        let (site, actor) = (world.site(), &actors[slot as usize]);
        let (node, radius, power) = (site.node(slot), actor.radio.radius, actor.dials.power);
        let reach = self.geometry.reach(radius, power, 0.0);
        if reach > self.side {
            self.regrid(reach.max(2.0 * self.side));
        }
        let (before, spot) = (self.cell_of(node), self.geometry.locate(position));
        let station = &mut self.stations[node];
        (station.spot, station.tuning) = (spot, actor.tuning());
        station.area = self.geometry.radio_area(spot, radius, power);
        let after = self.cell_of(node);
        let mut near: Vec<_> = self.around(before).collect();
        if after != before {
            self.cells.entry(before).or_default().retain(|&other| other != node);
            self.cells.entry(after).or_default().push(node);
            near.extend(self.around(after));
        }
        near.sort_unstable();
        near.dedup();

        let mut changed = Vec::new();
        for other in near.into_iter().filter(|&other| other != node) {
            let (own, theirs) = (&self.stations[node], &self.stations[other]);
            let covers = |from: &Station, to: &Station| from.tuning == to.tuning && from.area.holds(to.spot);
            let (out, back) = (covers(own, theirs), covers(theirs, own));
            let either = self.symmetric && (out || back);
            for (from, to, linked) in [(node, other, out || either), (other, node, back || either)] {
                let reaches = &mut self.stations[from].reaches;
                match reaches.binary_search(&to) {
                    Ok(place) if !linked => drop(reaches.remove(place)),
                    Err(place) if linked => reaches.insert(place, to),
                    _ => continue,
                }
                changed.push(from);
            }
        }
        changed.sort_unstable();
        changed.dedup();
        for from in changed {
            let targets = self.stations[from].reaches.iter().map(|&to| site.slot(to));
            world.set_links(site.slot(from), targets.collect());
        }
    }
}
