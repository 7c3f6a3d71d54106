//! JSON Lines and pcapng.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox, assert_has, number};

/// BROGO sends unicasts, and loss brings retries.
const BUSY_RUN: &str = "--nodes 40 --algorithm brogo --loss 0.1 --jitter 100ms --kill 3@50ms";

#[test]
fn a_trace_changes_no_result_and_agrees_with_it() {
    let sandbox = Sandbox::new();
    for radio in ["ideal", "802.15.4", "lpl"] {
        let result = sandbox.json(&format!("{BUSY_RUN} --radio {radio}"));
        let outputs = "--trace t.jsonl --pcap t.pcapng --save-nodes n.csv";
        assert_eq!(sandbox.json(&format!("{BUSY_RUN} --radio {radio} {outputs}")), result);

        let lines = sandbox.json_lines("t.jsonl");
        assert_has!(lines[0], {"event": "trace", "version": 1, "nodes": 40});
        assert!(lines.iter().map(|line| number(&line["t"])).is_sorted(), "{radio}");
        let count = |key: &str, value: &str| lines.iter().filter(|line| line[key] == value).count();
        assert_has!(result, {
            "transmissions": count("event", "send"),
            "receptions": count("event", "receive"),
            "acknowledgements": count("event", "ack"),
        });
        for (cause, frames) in result["drops"].as_object().unwrap() {
            assert_eq!(*frames, count("cause", cause), "{radio} {cause}");
        }
    }
}

#[test]
#[ignore = "needs tshark"]
fn wireshark_reads_each_frame_of_the_trace() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{BUSY_RUN} --radio 802.15.4 --trace t.jsonl --pcap t.pcapng"));
    let fields = [
        "wpan.frame_type",
        "wpan.src16",
        "wpan.dst16",
        "wpan.ack_request",
        "wpan.fcs_ok",
        "_ws.malformed",
        "wpan.seq_no",
        "frame.time_epoch",
    ];
    let mut tshark = sandbox.command("tshark");
    let shown = Run::of(
        tshark.args(["-n", "-r", "t.pcapng", "-T", "fields"]).args(fields.map(|it| format!("-e{it}"))),
    );
    let mut frames = sandbox.json_lines("t.jsonl");
    frames.retain(|line| line["event"] == "send" || line["event"] == "ack");
    assert!(frames.iter().any(|frame| frame["event"] == "ack"));
    assert_eq!(shown.stdout.lines().count(), frames.len(), "{}", shown.stderr);

    let address =
        |id: &Value| format!("{:#06x}", id.as_str().map_or(0xffff, |id| id.parse::<u16>().unwrap()));
    let mut last_sequence = std::collections::HashMap::new();
    for (packet, frame) in shown.stdout.lines().zip(&frames) {
        // Wireshark 4.2 and later spell a flag as a word.
        let packet = packet.replace("True", "1").replace("False", "0");
        let cells: Vec<&str> = packet.split('\t').collect();
        let (from, to) = (address(&frame["node"]), address(&frame["to"]));
        if frame["event"] == "send" {
            let wants_ack = if frame["to"].is_null() { "0" } else { "1" };
            assert_eq!(cells[..6], ["0x0001", &from, &to, wants_ack, "1", ""], "{frame}");
            last_sequence.insert(from, cells[6].to_owned());
        } else {
            assert_eq!(cells[..7], ["0x0002", "", "", "0", "1", "", &last_sequence[&to]], "{frame}");
        }
        assert!((cells[7].parse::<f64>().unwrap() - number(&frame["t"])).abs() < 2e-6, "{packet} {frame}");
    }
}
