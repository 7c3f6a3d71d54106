//! Electing on CupCarbon projects, and exporting them.

use crate::sandbox::{HUSTINGS, IDEAL, Run, Sandbox, assert_has};

fn export(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.write("first.csc", "atget id me\nprint $me\nscript second\n");
    sandbox.write("second.csc", "stop\n");
    Run::of(sandbox.command(HUSTINGS).args(["export", "--script", "first.csc"]).args(arguments.split(' ')))
}

#[test]
fn an_export_elects_as_its_network_does() {
    let sandbox = Sandbox::new();
    let run = export(&sandbox, "row.csv --out lab");
    assert!(run.stdout.contains("6 directed; 0 differ in 4.2, and 0 in 5.2"), "{run:?}");
    assert!(sandbox.read("lab/lab.cup").starts_with("CupCarbon v. U-One 4.2\n"));
    assert!(sandbox.path("lab/results").is_dir() && sandbox.path("lab/scripts/second.csc").is_file());
    assert_eq!(sandbox.column("lab/ids.csv", "id"), ["a", "b", "c", "d"]);
    for project in ["lab", "lab/lab.cup"] {
        assert_has!(sandbox.ideal(project), {"links": 3, "by": "x", "leaders": ["3"]});
    }
}

#[test]
fn exported_scripts_name_each_other_exactly_and_use_only_cupcarbons_commands() {
    let sandbox = Sandbox::new();
    sandbox.write("é.csc", "\u{feff}  top: getvalue v // least\r\nscript Été\r\nscript éTÉ\r\n");
    sandbox.write("été.csc", "delay 1\nscript É\n");
    // As an interrupted export leaves.
    sandbox.write("lab/.hustings-x/half", "");
    let run = sandbox.hustings("export row.csv --script é.csc --out lab");
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    assert_eq!(
        sandbox.read("lab/scripts/_.csc"),
        "  top: getpos2 v unused_latitude\nscript éTÉ\nscript éTÉ\n"
    );
    assert_eq!(sandbox.read("lab/scripts/éTÉ.csc"), "delay 1\nscript _\n");
    assert!(!sandbox.path("lab/.hustings-x").exists());
    assert_eq!(sandbox.hustings("run lab --until 1s").status, Some(0));
}

#[test]
fn an_export_overwrites_nothing_and_leaves_its_source_alone() {
    let sandbox = Sandbox::new();
    assert_eq!(export(&sandbox, "--nodes 3 --out lab").status, Some(0));
    for (arguments, cause) in [
        ("--out lab", "something is there already"),
        ("--out row.csv", "something is there already"),
        ("lab/lab.cup --out lab/results", "inside the project"),
    ] {
        let run = export(&sandbox, arguments);
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{run:?}");
    }
    assert_has!(sandbox.ideal("lab"), {"nodes": 3});
}

#[test]
fn a_project_is_linked_by_cupcarbons_rule_unless_true_metres_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("north/a.cup", "CupCarbon v. IoT 5.0\n---\nname:a\nzoom:2\n");
    // 89 m apart, where a radius of 100 covers 62 m.
    for (id, latitude) in [(1, 60.0), (2, 60.0008)] {
        let node = format!("device_type:1\ndevice_id:{id}\ndevice_longitude:3\ndevice_latitude:{latitude}\n");
        sandbox.write(&format!("north/config/nodes/sensor_{id}"), node);
    }
    for (options, links) in
        [("", 0), ("--range 150", 1), ("--true-metres", 1), ("--true-metres --range 88", 0)]
    {
        assert_has!(sandbox.ideal(&format!("north {options}")), {"links": links});
        assert_eq!(sandbox.elect(&format!("north {IDEAL} {options}")).stderr, "");
    }
    assert!(sandbox.elect(&format!("row.csv {IDEAL} --true-metres")).stderr.contains("no effect"));
}
