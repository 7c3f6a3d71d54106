//! The spatial index against brute force, and the link models.

use hustings_network::{Network, Shape};
use hustings_sim::{Cut, Error, Fault, LinkModel, Plan, Propagation, Radio, Site, Time};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::runs::{plan_on, seeded};
use crate::support::script::{Act, Script};
use crate::support::sites::{RANGE, pairs, placed};

fn coordinate() -> impl Strategy<Value = f64> {
    let on_cell_borders = (-3..4).prop_map(|it| f64::from(it) * 50.0);
    prop_oneof![12 => -180.0..180.0, 6 => on_cell_borders, 1 => Just(9e8), 1 => Just(-9e8)]
}

/// The disc allows a billionth of its range for rounding.
fn within(range: f64, points: &[[f64; 3]]) -> Vec<[usize; 2]> {
    let squared =
        |a: usize, b: usize| (0..3).map(|axis| (points[a][axis] - points[b][axis]).powi(2)).sum::<f64>();
    let all = (0..points.len()).flat_map(|a| (0..points.len()).map(move |b| [a, b]));
    all.filter(|&[a, b]| a != b && squared(a, b) <= (range * (1.0 + 1e-9)).powi(2)).collect()
}

/// Who hears whom once `faults` have struck.
fn heard_after(site: &Site, faults: Vec<Fault>) -> Vec<[usize; 2]> {
    let nodes = site.network().len();
    let faults = faults.into_iter().map(|fault| (Time::ZERO, fault)).collect();
    let script = Script::new((0..nodes).map(|node| (node, 1, Act::Broadcast)));
    let (_, log) = script.run(site, &Plan { faults, ..plan_on(Radio::Ideal, nodes, 1) });
    let mut heard: Vec<_> = log.arrivals.iter().map(|it| [it.from, it.node]).collect();
    heard.sort_unstable();
    heard
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_index_finds_the_pairs_in_range_before_and_after_moves(
        mut points in vec([coordinate(), coordinate(), coordinate()], 1..80),
        moves in vec((0..80_usize, [coordinate(), coordinate()]), 0..40),
        range in prop_oneof![4 => Just(RANGE), 4 => 1.0..300.0, 1 => Just(0.01)],
        flat: bool,
    ) {
        points.iter_mut().filter(|_| flat).for_each(|point| point[2] = 0.0);
        let site = placed(&points, LinkModel::disc(range), 1);
        prop_assert_eq!(pairs(&site), within(range, &points));
        let mut faults = Vec::new();
        for (node, to) in moves {
            let node = node % points.len();
            points[node][..2].copy_from_slice(&to);
            faults.push(Fault::Move(node, to));
        }
        prop_assert_eq!(heard_after(&site, faults), within(range, &points));
    }
}

#[test]
fn a_network_past_the_link_limit_is_refused() {
    // 22,400 nodes in range of each other have 501.7 million directed links.
    let network = Network::generate(Shape::Field, 22_400, 1).unwrap();
    assert!(matches!(Site::new(network, LinkModel::disc(1e6), 1), Err(Error::TooManyLinks)));
}

#[test]
fn nothing_leaks_through_a_node_that_stands_on_a_wall() {
    let site = placed(&[[-80.0, 0.0, 0.0], [0.0; 3], [80.0, 0.0, 0.0]], LinkModel::disc(RANGE), 1);
    let wall = Fault::Cut { name: None, links: Cut::Wall([[0.0, -10.0], [0.0, 10.0]]) };
    assert_eq!(heard_after(&site, vec![wall]), [[1, 2], [2, 1]]);
}

#[test]
fn links_are_found_in_long_rows() {
    let mut points = Network::generate(Shape::Field, 150, 1).unwrap().positions().unwrap().to_vec();
    let site = placed(&points, LinkModel::disc(300.0), 1);
    points[70] = [-100.0, 0.0, 0.0];
    let faults = vec![Fault::Move(70, [150.0; 2]), Fault::Move(70, [-100.0, 0.0])];
    assert_eq!(heard_after(&site, faults), within(300.0, &points));
}

#[test]
fn the_given_share_of_pairs_is_one_way() {
    let counts = |one_way| {
        let model = LinkModel { one_way, ..LinkModel::disc(RANGE) };
        Site::new(Network::generate(Shape::Field, 500, 1).unwrap(), model, 1).unwrap().link_counts()
    };
    let ((all, none), (two_way, one_way)) = (counts(0.0), counts(0.3));
    assert_eq!((none, two_way + one_way), (0, all));
    assert!((one_way as f64 / all as f64 - 0.3).abs() < 0.02);
}

fn delivery_at(metres: f64, shadowing_db: f64, seed: u64) -> f32 {
    let propagation = Propagation::LogDistance { exponent: 3.0, shadowing_db };
    let site =
        placed(&[[0.0; 3], [metres, 0.0, 0.0]], LinkModel { propagation, ..LinkModel::disc(RANGE) }, seed);
    let deliveries: Vec<f32> = site.links().map(|link| link.delivery).collect();
    assert_eq!(deliveries.first(), deliveries.get(1), "shadowing is the same both ways");
    deliveries.first().copied().unwrap_or(0.0)
}

#[test]
fn a_log_distance_link_fades_just_past_the_range() {
    assert_eq!([0.0, 50.0, 130.0].map(|metres| delivery_at(metres, 0.0, 1)), [1.0, 1.0, 0.0]);
    // At the sensitivity 1% of 20-byte frames are lost, and a typical frame has 57 bytes.
    assert!((delivery_at(RANGE, 0.0, 1) - 0.99_f32.powf(57.0 / 20.0)).abs() < 1e-3);
    assert!(delivery_at(112.0, 0.0, 1) > 0.5 && delivery_at(114.0, 0.0, 1) < 0.5);
}

#[test]
fn shadowing_has_the_given_deviation() {
    // This distance loses 4 dB more than the range does, and 15.9% of a normal lies over one deviation.
    let (metres, at_range) = (RANGE * 10_f64.powf(4.0 / 30.0), delivery_at(RANGE, 0.0, 1));
    let lifted = (0..2_000).filter(|&seed| delivery_at(metres, 4.0, seed) >= at_range).count();
    assert!((270..370).contains(&lifted), "{lifted}");
}
