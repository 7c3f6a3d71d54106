//! Generated shapes, and distances on the globe.

use crate::common::{distance, pairs_within};
use hustings_network::{MAX_NODES, Network, Shape};

const SHAPES: [Shape; 5] = [Shape::Field, Shape::Grid, Shape::Line, Shape::Ring, Shape::Clusters];

fn points(shape: Shape, nodes: usize, seed: u64) -> Vec<[f64; 3]> {
    Network::generate(shape, nodes, seed).unwrap().positions().unwrap().to_vec()
}

#[test]
fn regular_shapes_link_only_their_neighbours() {
    assert_eq!(
        [Shape::Grid, Shape::Line, Shape::Ring].map(|shape| pairs_within(&points(shape, 25, 1), 100.0)),
        [40, 24, 25]
    );
}

#[test]
fn a_field_has_ten_nodes_a_hectare_and_follows_its_seed() {
    let field = points(Shape::Field, 1000, 1);
    assert!(field.iter().flatten().all(|coordinate| (0.0..=1000.0).contains(coordinate)));
    assert!((13_500..15_500).contains(&pairs_within(&field, 100.0)));
    assert_eq!(field[0], [811.612, 747.105, 0.0]);
    assert_ne!(field, points(Shape::Field, 1000, 2));
}

#[test]
fn every_shape_has_a_name_and_any_size_within_the_limit() {
    for shape in SHAPES {
        assert_eq!(shape.to_string().to_uppercase().parse(), Ok(shape));
        for nodes in [1, 2, 51] {
            assert_eq!(
                points(shape, nodes, 1).iter().filter(|point| distance(**point, [0.0; 3]) < 1e4).count(),
                nodes
            );
        }
        assert!(
            Network::generate(shape, 0, 1).is_err() && Network::generate(shape, MAX_NODES + 1, 1).is_err()
        );
    }
}

#[test]
fn distances_hold_across_the_antimeridian_and_beside_an_outlier() {
    let degrees = vec![[179.999, 60.0], [-179.999, 60.0], [-179.999, 60.001], [10.0, -40.0], [10.0, -40.001]];
    let network = Network::from_degrees(None, degrees.clone()).unwrap();
    let at = network.positions().unwrap();
    for (a, b) in [(0, 1), (1, 2), (3, 4)] {
        assert!((distance(at[a], at[b]) - 111.195).abs() < 0.001, "{a} to {b}");
    }
    assert!(network.west_south(0) < network.west_south(1));
    assert!(at[0][0] < at[1][0] && at[1][1] < at[2][1] && at[1][2].abs() < 0.01);
    assert_eq!((network.to_metres(degrees[3]), network.coordinates(1)), (at[3], Some(degrees[1])));
}

#[test]
fn bad_given_positions_are_refused() {
    let not_a_number = Network::from_positions(None, vec![[0.0; 3], [0.0, f64::NAN, 0.0]]);
    assert_eq!(not_a_number.unwrap_err().to_string(), "at index 1, y is NaN; give a finite number");
    assert!(Network::from_positions(Some(vec!["a".into()]), vec![[0.0; 3]; 2]).is_err());
    assert!(Network::from_degrees(Some(vec!["a".into(); 2]), vec![[0.0; 2]; 2]).is_err());
}
