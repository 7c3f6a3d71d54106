//! Radio and sensing areas.

use std::path::Path;

use hustings_cupcarbon::geometry::{Fan, Geometry, Position, Sensing};
use hustings_cupcarbon::project::{Project, Version};
use serde_json::Value;

fn rules() -> [Geometry; 4] {
    let rule = |major, zoom| Geometry::cupcarbon(Version::new(major, 2), zoom);
    [rule(4, 0), rule(5, 2), rule(5, 6), Geometry::true_metres()]
}

#[test]
fn every_recorded_case_has_its_recorded_neighbours() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").read_dir().unwrap();
    let cases: Vec<_> = cases.map(|case| case.unwrap().path()).filter(|case| case.is_dir()).collect();
    assert_eq!(cases.len(), 26);
    for case in cases {
        let expected: Value =
            serde_json::from_slice(&std::fs::read(case.join("expected.json")).unwrap()).unwrap();
        let project = Project::open(&case).unwrap();
        let links = project.links(project.geometry(), None).unwrap();
        let id = |node: u32| project.nodes[node as usize].id;
        for node in expected["nodes"].as_array().unwrap() {
            let own = links.iter().filter(|link| node["id"] == id(link.0));
            assert_eq!(
                Value::from_iter(own.map(|link| id(link.1))),
                node["neighbours"],
                "{}",
                case.display()
            );
        }
    }
}

#[test]
fn an_area_holds_nothing_beyond_its_reach() {
    for (rule, lat) in rules().into_iter().flat_map(|rule| [0.0, -48.39, 80.0].map(|lat| (rule, lat))) {
        let centre = Position { lon: -4.5, lat };
        let area = rule.radio_area(rule.locate(centre), 200.0, 50.0);
        let offset = |step: i32| f64::from(step - 100) * 1.3e-5;
        let grid =
            (0..40_000).map(|it| Position { lon: -4.5 + offset(it % 200), lat: lat + offset(it / 200) });
        let held = grid.filter(|&it| area.holds(rule.locate(it))).map(|it| centre.distance(it));
        let share = held.fold(0.0, f64::max) / rule.reach(200.0, 50.0, lat);
        assert!((0.6..=1.0).contains(&share), "{rule:?} at {lat}: {share}");
    }
}

#[test]
fn a_fan_opens_clockwise_from_east() {
    let fan = Some(Fan { step: 0.1, direction: 1.0, corners: 12 });
    for rule in rules() {
        let at =
            |east: f64, north: f64| rule.locate(Position { lon: 3.0 + east / 9e4, lat: 36.0 + north / 11e4 });
        let area = rule.sensing_area(at(0.0, 0.0), Sensing { radius: 300.0, fan });
        let held =
            [(0.0, -150.0), (0.0, 150.0), (150.0, -50.0), (0.0, -400.0)].map(|(x, y)| area.holds(at(x, y)));
        assert_eq!(held, [true, false, false, false], "{rule:?}");
    }
}
