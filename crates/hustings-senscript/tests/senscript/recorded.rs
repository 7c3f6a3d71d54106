//! What the real CupCarbon printed, for the recorded scripts that need no network.

use std::fs;
use std::path::Path;

use hustings_senscript::{CompileOptions, Program, Source};

use crate::mock::Node;

#[test]
fn prints_match_the_recordings() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../hustings-cupcarbon/tests/cases");
    for (case, file, node) in [
        ("numbers_old", "main.csc", 0),
        ("numbers_new", "main.csc", 0),
        ("strings_old", "main.csc", 0),
        ("strings_new", "main.csc", 0),
        ("control_old", "main.csc", 0),
        ("control_new", "main.csc", 0),
        ("arrays_bits_new", "vectors.csc", 0),
        ("arrays_bits_new", "tables.csc", 1),
    ] {
        let read = |path: &str| fs::read(cases.join(case).join(path)).unwrap();
        let find = |file: &str| Some(Source { name: file.into(), bytes: read(&format!("scripts/{file}")) });
        let program =
            Program::compile_with(file, &find(file).unwrap().bytes, &CompileOptions::default(), find)
                .unwrap();
        let recorded: serde_json::Value = serde_json::from_slice(&read("expected.json")).unwrap();
        assert_eq!(program.dialect().to_string(), recorded["dialect"], "{case}");
        assert_eq!(program.diagnostics(), [], "{case}");

        let prints = recorded["nodes"][node]["prints"].as_array().unwrap();
        let expected: Vec<_> = prints.iter().map(|print| print[1].as_str().unwrap()).collect();
        // Some scripts go on past the recording's time limit.
        assert_eq!(Node::new().run(&program).unwrap().prints[..expected.len()], expected, "{case}");
    }
}
