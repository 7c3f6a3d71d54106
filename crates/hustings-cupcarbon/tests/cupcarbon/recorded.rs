//! Runs recorded from CupCarbon itself.

use std::fs;
use std::path::Path;

use hustings_cupcarbon::project::Project;
use hustings_cupcarbon::runtime::ProjectRun;
use serde_json::Value;

/// A printed time, battery level, distance or angle may differ in its last digits.
fn same_text(ours: &str, theirs: &str) -> bool {
    let same_word = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(x), Ok(y)) if a.len().max(b.len()) > 12 => a == b || (x - y).abs() <= 1e-9 * y.abs(),
        _ => a == b,
    };
    ours.split(' ').count() == theirs.split(' ').count()
        && ours.split(' ').zip(theirs.split(' ')).all(same_word)
}

fn compare(place: &str, ours: &Value, theirs: &Value, differences: &mut Vec<String>) {
    let same = match (ours, theirs) {
        (Value::Object(_), Value::Object(fields)) => {
            for (key, value) in fields {
                compare(&format!("{place}.{key}"), &ours[key], value, differences);
            }
            true
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                compare(&format!("{place}[{index}]"), ours, theirs, differences);
            }
            true
        }
        (Value::Number(ours), Value::Number(theirs)) => {
            let tolerance = if place.ends_with("battery") { 1e-7 } else { 1e-9 };
            (ours.as_f64().unwrap() - theirs.as_f64().unwrap()).abs() <= tolerance
        }
        (Value::String(ours), Value::String(theirs)) => same_text(ours, theirs),
        _ => ours == theirs,
    };
    differences.extend((!same).then(|| format!("{place} is {ours}, but CupCarbon has {theirs}")));
}

#[test]
fn every_recorded_run_is_matched() {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let cases: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert_eq!(cases.len(), 26);
    let mut differences = Vec::new();
    for case in cases {
        let project = Project::open(&case).unwrap();
        let geometry = project.geometry();
        let run = ProjectRun::new(project, geometry).unwrap();
        let ours = serde_json::to_value(run.run(run.simulation(), None).unwrap()).unwrap();
        let theirs: Value = serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
        for key in ["end", "end_time", "totals", "marked", "edges", "nodes"] {
            let place = format!("{}: {key}", case.file_name().unwrap().display());
            compare(&place, &ours[key], &theirs[key], &mut differences);
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
