//! Published deployments, read with no options.
//!
//! The files are not in the repository. Set `HUSTINGS_DEPLOYMENTS` to their folder and pass `--ignored`.

use std::path::Path;

use hustings_network::{Network, ReadOptions};

fn open(name: &str, channel: Option<u8>) -> Network {
    let folder = std::env::var_os("HUSTINGS_DEPLOYMENTS").expect("HUSTINGS_DEPLOYMENTS names a folder");
    Network::read(&Path::new(&folder).join(name), &ReadOptions { channel, ..ReadOptions::default() }).unwrap()
}

#[test]
#[ignore = "needs HUSTINGS_DEPLOYMENTS"]
fn position_files_give_their_nodes_and_neighbours() {
    for (name, id, nodes, range, pairs) in [
        ("intel-lab-mote_locs.txt", "moteid", 54, 6.2, 101..=101),
        ("iotlab-grenoble.csv", "mac", 250, 1.55, 745..=745),
        ("melbourne-parking-bay-sensors.csv", "KerbsideID", 3309, 100.0, 58_920..=58_960),
        ("cambridge-park-lights.geojson", "id", 858, 100.0, 7335..=7350),
        ("cooja-89nodes.csc", "id", 89, 1000.0, 3916..=3916),
    ] {
        let network = open(name, None);
        assert_eq!(
            (network.len(), network.reading().id.as_deref(), network.range()),
            (nodes, Some(id), None)
        );
        let found = crate::common::pairs_within(network.positions().unwrap(), range);
        assert!(pairs.contains(&found), "{name} has {found} pairs");
    }
}

#[test]
#[ignore = "needs HUSTINGS_DEPLOYMENTS"]
fn the_grenoble_trace_gives_its_one_way_links() {
    for (channel, directed, one_way) in [(None, 477, 9), (Some(11), 376, 8)] {
        let network = open("grenoble.k7.gz", channel);
        let links = network.links().unwrap();
        let unanswered = links
            .iter()
            .filter(|link| !links.iter().any(|back| (back.to, back.from) == (link.from, link.to)));
        assert_eq!((network.len(), links.len(), unanswered.count()), (50, directed, one_way));
    }
}
