//! What a script yields.

use hustings_senscript::{Address, TICKS_PER_CHARACTER as U, TICKS_PER_SECOND, Yield};

use crate::mock::{Node, compile, run};

const MS: u64 = TICKS_PER_SECOND / 1000;

#[test]
fn commands_pause_for_exact_times() {
    for (script, zigbee, other) in [
        ("atget id r", 32 * U, 4 * U),
        ("atnd r", MS + 16 * U, MS + 2 * U),
        ("atmy 7", 16 * U, 3 * U),
        ("atmy 200", 18 * U, 4 * U),
        ("atmy 70", 17 * U, 4 * U),
        ("atpl 80", 17 * U, 4 * U),
        ("atid 13108", 19 * U, 6 * U),
        ("rotate 90 20", 20 * MS, 20 * MS),
        ("function r mod 1,2", 260 * MS / 1000, 260 * MS / 1000),
    ] {
        for (is_zigbee, ticks) in [(true, zigbee), (false, other)] {
            let mut node = Node::new();
            node.is_zigbee = is_zigbee;
            let node = node.run(&compile(&format!("{script} ; stop"))).unwrap();
            assert_eq!(node.yields, [Yield::Busy(ticks)], "{script}");
        }
    }
}

#[test]
fn a_pause_of_zero_is_no_pause() {
    let node = run("delay 0 ; wait 0 ; delay 0.1 ; receive m 250 ; wait");
    assert_eq!(node.yields, [Yield::Delay(MS / 10), Yield::Wait(Some(250 * MS)), Yield::Wait(None)]);
}

#[test]
fn a_buffered_message_ends_the_wait_at_once() {
    let mut node = Node::new();
    node.buffer.extend(["", "abc"].map(Into::into));
    let node = node.run(&compile("wait ; buffer b ; read x ; receive y ; print b x y ; stop")).unwrap();
    assert_eq!((node.yields, node.prints), (vec![], vec!["5abc".into()]));
}

#[test]
fn every_form_of_send() {
    for (form, to) in [
        ("", Address::All),
        ("*", Address::All),
        ("* 2", Address::AllExcept(2)),
        ("2.0", Address::Node(2)),
        ("0", Address::Node(0)),
        ("2:wifi", Address::NodeOnRadio(2, "wifi".into())),
        ("\"2:wifi\"", Address::NodeOnRadio(2, "wifi".into())),
        ("0 5", Address::Group(5)),
        ("0 0 4", Address::Direct(4)),
    ] {
        let node = run(&format!("set m 1+2 ; send m {form}"));
        assert_eq!(node.yields, [Yield::Send { message: " 3.0".into(), to }]);
        assert!(matches!(&node.yields[0], Yield::Send { message, .. } if message.characters() == 4));
    }
    assert_eq!(run("send $unset ; send 1 $unset ; send !color 2").yields, []);
}
