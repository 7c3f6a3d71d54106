use super::*;
use crate::protocols::{Brogo, Edition, MinFind, Setting, brogo, minfind};
use crate::wire::{Envelope, Kind};

fn only(kind: Kind, frames: &[Vec<u8>]) -> Vec<Vec<u8>> {
    frames.iter().filter(|frame| Envelope::parse(frame).unwrap().kind == kind).cloned().collect()
}

#[test]
fn clocks_agree_and_then_cost_nothing_despite_drift() {
    for (boot_number, reach) in (0..10).zip([1, 3, 12].into_iter().cycle()) {
        let mut row = Row { reach, drift: 1, ..Row::vigil(12, boot_number) };
        row.run(20);
        let costs = |row: &Row<Vigil>| row.total(|it| it.clock_sent + it.unverified);
        let at_first = costs(&row);
        assert!(at_first < 12 * 7, "{at_first}");
        row.run(if boot_number == 0 { 3_600 } else { 100 });
        assert_eq!((row.leaders(), costs(&row)), ([1; 12].into(), at_first));
    }
}

#[test]
fn a_recording_does_not_keep_a_dead_leader_alive() {
    for boot_number in 0..10 {
        let mut row = Row { reach: 2, ..Row::vigil(6, boot_number) };
        row.run(30);
        row.nodes[0] = None;
        let from_leader = |frame: &&Vec<u8>| Envelope::parse(frame).unwrap().sender == NodeId(1);
        let recording: Vec<_> = row.recording.iter().filter(from_leader).cloned().collect();
        row.replay(13, &recording);
        assert_eq!(row.leaders(), [2; 5]);
        // By now each stamp's low byte has come round several times.
        row.replay(60, &recording);
        assert_eq!(row.leaders(), [2; 5]);
    }
}

#[test]
fn a_recording_does_nothing_after_the_whole_network_reboots() {
    let mut before = Row::vigil(6, 1_000);
    before.run(60);
    for recording in [only(Kind::Clock, &before.recording), before.recording] {
        for boot_number in 0..10 {
            let mut after = Row::vigil(6, boot_number);
            after.nodes[0] = None;
            for _ in 0..20 {
                after.replay(1, &recording);
                assert!(!after.leaders().contains(&1));
            }
            assert_eq!(after.leaders(), [2; 5]);
        }
    }
}

#[test]
fn a_frame_is_accepted_only_within_the_window() {
    let mut row = Row::vigil(2, 0);
    row.run(10);
    row.recording.clear();
    while row.recording.is_empty() {
        row.run_with(STEP, |_| Vec::new());
    }
    let frame = row.recording[0].clone();
    let sender = Envelope::parse(&frame).unwrap().sender;
    let hearer = row.nodes[usize::from(sender == NodeId(1))].as_mut().unwrap();
    let mut hear = |age| hearer.receive(row.now + age, &frame, &mut |_| {});
    assert_eq!(hear(WINDOW - Micros::millis(200)), Ok(Some(sender)));
    for ticks in 1..1_000 {
        assert_eq!(hear(WINDOW + Micros(ticks << 16)), Err(Dropped::Unverified));
    }
}

#[test]
fn parts_with_different_clocks_merge_even_under_a_flood_of_forgeries() {
    let mut strangers = Row::vigil(9, 99);
    strangers.run(10);
    let forgeries = only(Kind::Broadcast, &strangers.recording);
    for (boot_number, flooded) in (0..10).zip([false, true].into_iter().cycle()) {
        let mut row = Row { cut: Some(4), ..Row::vigil(8, boot_number) };
        row.run(20);
        assert_eq!(row.leaders(), [1, 1, 1, 1, 5, 5, 5, 5]);
        row.cut = None;
        if flooded {
            row.replay(80, &forgeries)
        } else {
            row.run(80)
        }
        assert_eq!(row.leaders(), [1; 8]);
        assert!(row.total(|it| it.clock_sent) < 8 * 110);
    }
}

#[test]
fn a_node_with_another_key_changes_nothing() {
    let mut row = Row { reach: 4, ..Row::vigil(4, 0) };
    let credentials = Credentials { key: [7; 16], ..CREDENTIALS };
    row.nodes[0] = Some(Driver::new(vigil_config(), identity(0, 0), credentials, Micros::ZERO));
    row.run(100);
    assert_eq!(row.leaders(), [1, 2, 2, 2]);
    assert!(row.total(|it| it.clock_sent) < 4 * 100);
}

#[test]
fn a_flood_of_challenges_gets_a_bounded_response() {
    let mut old = Row { reach: 0, ..Row::vigil(40, 7) };
    old.run(2);
    let challenges = only(Kind::Clock, &old.recording);
    let mut row = Row::vigil(1, 0);
    row.run_with(Micros::seconds(2), |_| challenges.clone());
    assert!(row.total(|it| it.excess) > 0);
    assert!(row.total(|it| it.clock_sent) <= 500 + 32 + 10);
}

#[test]
fn a_suspended_leader_takes_over_again() {
    let mut row = Row::vigil(4, 0);
    row.run(20);
    let suspended = row.nodes[0].take();
    row.run(100);
    assert_eq!(row.leaders(), [2; 3]);
    row.nodes[0] = suspended;
    row.run(10);
    assert_eq!(row.leaders(), [1; 4]);
}

#[test]
fn one_shot_elections_wait_for_the_clock() {
    let setting = Setting {
        edition: Edition::Repaired,
        nodes: 20,
        hop: STEP * 3,
        jitter: Micros::ZERO,
        stagger: Micros::ZERO,
    };
    // Each node would start at another time, and some only after the others have stopped.
    let wait = |place: usize| Micros::seconds(2 + place as u64 % 3);
    for boot_number in 0..20 {
        let me = |place| Identity { root: place == 12, ..identity(place, boot_number) };
        let mut row = Row::<MinFind>::of((0..20).map(|place| {
            Driver::new(minfind::Config::new(&setting), me(place), CREDENTIALS, Micros::ZERO)
                .starting_after(wait(place))
        }));
        row.run(6);
        assert_eq!(row.leaders(), [1; 20]);

        let mut row = Row::<Brogo>::of((0..20).map(|place| {
            Driver::new(brogo::Config::new(&setting, 20), me(place), CREDENTIALS, Micros::ZERO)
                .starting_after(wait(place))
        }));
        row.reach = 3;
        row.run(10);
        assert_eq!(row.leaders().into_iter().filter(|&id| id != 0).collect::<Vec<_>>(), [1]);
        assert!(row.total(|it| it.overheard) > 0);
    }
}
