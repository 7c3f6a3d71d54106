//! The JSON Lines and pcapng traces.

use hustings_sim::{Fault, JsonLines, Observer, Pcap, Plan, Radio, Simulation, Site, Who};
use serde_json::{Value, json};

use crate::support::log::Log;
use crate::support::runs::{ms, plan_on};
use crate::support::script::{Act, Actor, Script};
use crate::support::sites::line;

/// Node 1 sends to node 0 at 2 s, and is killed at 3 s.
fn exchange(site: &Site, radio: Radio, trace: &mut dyn Observer) -> Log {
    let plan = Plan { faults: vec![(ms(3_000), Fault::Kill(Who::Node(1)))], ..plan_on(radio, 2, 1) };
    let (mut log, script) = (Log::default(), Script::new([(1, 2_000, Act::Send(0))]));
    Simulation::new(site, &plan).observe(trace).observe(&mut log).run::<Actor>(&script).unwrap();
    log
}

#[test]
fn json_lines_tell_the_run_in_order() {
    let site = line(2);
    let mut trace = JsonLines::new(&site, Vec::new());
    exchange(&site, Radio::Ideal, &mut trace);
    let text = String::from_utf8(trace.finish().unwrap()).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0], json!({ "t": 0.0, "event": "trace", "version": 1, "nodes": 2 }));
    let after_the_start = [
        json!({ "t": 2.0, "event": "send", "node": "1", "to": "0", "bytes": 14, "retry": false, "message": 0 }),
        json!({ "t": 2.001, "event": "receive", "node": "0", "from": "1" }),
        json!({ "t": 3.0, "event": "fault", "fault": "kill", "nodes": ["1"], "points": [] }),
        json!({ "t": 3.0, "event": "power", "node": "1", "on": false }),
    ];
    assert_eq!(lines[5..], after_the_start);
}

#[test]
fn a_full_writer_is_reported_at_the_end() {
    let (site, mut room) = (line(2), [0; 100]);
    let mut trace = JsonLines::new(&site, &mut room[..]);
    exchange(&site, Radio::Ideal, &mut trace);
    assert_eq!(trace.finish().unwrap_err().kind(), std::io::ErrorKind::WriteZero);
}

/// The microsecond and the bytes of each enhanced packet block.
fn packets(mut file: &[u8]) -> Vec<(u64, &[u8])> {
    let mut packets = Vec::new();
    while !file.is_empty() {
        let word = |place: usize| u32::from_ne_bytes(file[place * 4..][..4].try_into().unwrap());
        if word(0) == 6 {
            packets.push((u64::from(word(3)) << 32 | u64::from(word(4)), &file[28..][..word(5) as usize]));
        }
        file = &file[word(1) as usize..];
    }
    packets
}

#[test]
fn a_capture_holds_the_data_frame_and_its_acknowledgement() {
    let site = line(2);
    let mut trace = Pcap::new(&site, Vec::new());
    let log = exchange(&site, Radio::Csma, &mut trace);
    let file = trace.finish().unwrap();
    let [(sent, data), (acknowledged, ack)] = packets(&file)[..] else { panic!("expected two packets") };
    assert_eq!([sent, acknowledged], [log.sent[0].time, log.acknowledgements[0]].map(|it| it.to_micros().0));
    assert_eq!((&data[..9], data.len()), (&[0x61, 0x98, 1, 0x55, 0x48, 0, 0, 1, 0][..], 11 + 14));
    assert_eq!((&ack[..3], ack.len()), (&[0x02, 0x00, 1][..], 5));
    // A frame followed by its own checksum leaves no remainder.
    let fcs = crc::Crc::<u16>::new(&crc::CRC_16_KERMIT);
    assert_eq!([data, ack].map(|frame| fcs.checksum(frame)), [0, 0]);
}
