//! Small networks. Unless ids are given, a node's id is its index.

use hustings_network::{Link, Network};
use hustings_sim::{LinkModel, Site};

pub(crate) const RANGE: f64 = 100.0;

pub(crate) fn ids(nodes: usize) -> Vec<String> {
    (0..nodes).map(|node| node.to_string()).collect()
}

pub(crate) fn link(from: usize, to: usize, delivery: f32) -> Link {
    Link { from: from as u32, to: to as u32, delivery, rssi_dbm: None }
}

pub(crate) fn both_ways(edges: &[[usize; 2]]) -> Vec<Link> {
    edges.iter().flat_map(|&[a, b]| [link(a, b, 1.0), link(b, a, 1.0)]).collect()
}

pub(crate) fn on_disc(network: Network) -> Site {
    Site::new(network, LinkModel::disc(RANGE), 1).unwrap()
}

pub(crate) fn listed(nodes: usize, links: Vec<Link>) -> Site {
    on_disc(Network::from_links(ids(nodes), links).unwrap())
}

pub(crate) fn graph(nodes: usize, edges: &[[usize; 2]]) -> Site {
    listed(nodes, both_ways(edges))
}

pub(crate) fn line(nodes: usize) -> Site {
    graph(nodes, &(1..nodes).map(|node| [node - 1, node]).collect::<Vec<_>>())
}

pub(crate) fn placed(points: &[[f64; 3]], model: LinkModel, seed: u64) -> Site {
    let network = Network::from_positions(Some(ids(points.len())), points.to_vec()).unwrap();
    Site::new(network, model, seed).unwrap()
}

pub(crate) fn pairs(site: &Site) -> Vec<[usize; 2]> {
    site.links().map(|link| [link.from as usize, link.to as usize]).collect()
}

/// `[from][to]` says whether a path, perhaps an empty one, leads there.
pub(crate) fn closure(nodes: usize, links: impl IntoIterator<Item = [usize; 2]>) -> Vec<Vec<bool>> {
    let mut reaches: Vec<Vec<bool>> = (0..nodes).map(|a| (0..nodes).map(|b| a == b).collect()).collect();
    links.into_iter().for_each(|[from, to]| reaches[from][to] = true);
    for via in 0..nodes {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(known, &found)| *known |= found);
        }
    }
    reaches
}
