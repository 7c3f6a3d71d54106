//! An export, read back.

use std::collections::BTreeSet;

use hustings_cupcarbon::export::{Contents, Export, ID_TABLE, VERSIONS};
use hustings_cupcarbon::project::Project;
use hustings_network::{Link, Network, Shape};

use crate::folder::Folder;

const CONTENTS: Contents = Contents {
    name: "../a: b",
    version: VERSIONS[1],
    script_name: "my go.csc",
    script: b"stop\n",
    chained: &[],
};

fn link((from, to): (u32, u32)) -> Link {
    Link { from, to, delivery: 1.0, rssi_dbm: None }
}

fn within(network: &Network, range: f64) -> BTreeSet<(u32, u32)> {
    let (points, count) = (network.positions().unwrap(), network.len() as u32);
    let gap = |a: u32, b: u32, axis: usize| points[a as usize][axis] - points[b as usize][axis];
    let pairs = (0..count).flat_map(|a| (0..count).map(move |b| (a, b)));
    pairs.filter(|&(a, b)| a != b && gap(a, b, 0).hypot(gap(a, b, 1)) <= range).collect()
}

/// Also checks that the export's count of differing links is true.
fn round_trip(network: &Network, links: &BTreeSet<(u32, u32)>) -> (Export, Project) {
    let (export, folder) =
        (Export::new(network, links.iter().copied().map(link), CONTENTS).unwrap(), Folder::empty());
    for (path, bytes) in export.files() {
        folder.write(path, bytes);
    }
    let mut project = folder.open();
    assert_eq!(project.script(project.nodes[0].script.as_ref().unwrap()).unwrap().bytes, b"stop\n");
    for (version, differing) in VERSIONS.into_iter().zip(export.differing) {
        project.version = version;
        let found = BTreeSet::from_iter(project.links(project.geometry(), None).unwrap());
        assert_eq!(found.symmetric_difference(links).count(), differing);
    }
    (export, project)
}

#[test]
fn a_field_keeps_its_distances_and_nearly_all_its_links() {
    let network = Network::generate(Shape::Field, 300, 4).unwrap();
    let (export, project) = round_trip(&network, &within(&network, 100.0));
    assert!(export.differing[1] * 200 < export.links && !export.is_renumbered(), "{:?}", export.differing);
    let [a, b] = [0, 1].map(|node| network.coordinates(node).unwrap());
    let ratio =
        project.nodes[0].position.distance(project.nodes[1].position) / (a[0] - b[0]).hypot(a[1] - b[1]);
    assert!((ratio - 1.0).abs() < 1e-4, "{ratio}");
}

#[test]
fn degrees_are_kept_and_one_way_links_too() {
    let network = Network::from_degrees(None, vec![[10.0, 65.0], [10.001, 65.0], [10.003, 65.0]]).unwrap();
    let (export, project) = round_trip(&network, &BTreeSet::from([(0, 1), (2, 1)]));
    assert_eq!((export.differing, project.nodes[2].position.lon), ([0, 0], 10.003));
}

#[test]
fn a_small_room_is_enlarged_and_names_are_renumbered() {
    let ids = ["door", "=desk", "0"].map(String::from).to_vec();
    let network =
        Network::from_positions(Some(ids), vec![[0.0; 3], [0.5, 0.0, 0.0], [1.1, 0.0, 0.0]]).unwrap();
    let (export, project) = round_trip(&network, &within(&network, 0.55));
    assert_eq!((export.scale, export.differing, project.nodes[2].id), (100.0, [0, 0], 3));
    let table = String::from_utf8(export.files().find(|file| file.0 == ID_TABLE).unwrap().1).unwrap();
    assert!(table.lines().any(|row| row.starts_with("'=desk,") && row.ends_with(",2")), "{table}");
}

#[test]
fn links_alone_cannot_be_exported() {
    let network = Network::from_links(vec!["1".into(), "2".into()], vec![link((0, 1))]).unwrap();
    assert!(
        Export::new(&network, [].into_iter(), CONTENTS).unwrap_err().to_string().contains("no positions")
    );
}
