//! Model-checks the Vigil that ships, on three or four nodes, under lost frames, a crash and a reboot.
//!
//! # The timing assumption
//!
//! With timers free to fire at any step, no node could tell a dead leader from a slow one. So:
//!
//! - A frame reaches each neighbour, or is lost there, before any timer fires. Frames never cross.
//! - A timer may fire next only if its earliest time is not after another's latest. It fires as early as it
//!   then can, so the search covers orders of timers, and not every delay.
//! - Waits with under a second left end before longer ones, and take no time from them.
//! - Age is counted in *ticks*, each the end of a long wait at some node. Faults strike in the first ticks,
//!   and a run ends a few beats later. An endless exchange of short waits would go unnoticed.
//!
//! Nodes power on together, and beats are the shortest that Vigil accepts. The larger models also limit
//! *upsets*: the times that a timer fires ahead of the one whose latest time comes first.

mod clock;
mod election;
mod world;

use hustings_core::protocols::vigil::{Config, Message, Refusal, Settings};
use hustings_core::protocols::{Edition, MinFind, Setting, Vigil, minfind};
use hustings_core::{Micros, NodeId};
use stateright::{Checker, Expectation, Model};

use crate::election::{AGREEMENT, Election, Links, Mishap};

const TRIANGLE: Links = &[[0, 1], [1, 2], [2, 0]];
const BEST_AT_THE_END: Links = &[[0, 1], [1, 2]];
const WORST_IN_THE_MIDDLE: Links = &[[0, 2], [2, 1]];
const BEST_IN_THE_MIDDLE: Links = &[[1, 0], [0, 2]];
const FOUR_IN_A_LINE: Links = &[[0, 2], [2, 3], [3, 1]];

const FRAME: Micros = Micros::millis(4);
/// Stops a model that has outgrown its test.
const MOST_STEPS: usize = 40_000_000;

/// The shortest beat that Vigil accepts keeps runs short.
fn brisk() -> Config {
    let settings = Settings { partition: Micros::ZERO, ..Settings::new(FRAME) };
    let Err(Refusal::Partition { least }) = Config::new(&settings) else { panic!("no least partition time") };
    Config::new(&Settings { partition: least, ..settings }).unwrap()
}

/// A nomination is only a question, and entitles nobody to name its sender.
fn claimant(message: &Message) -> Option<NodeId> {
    match message {
        Message::Tell(news) | Message::Succeed(news, _) => Some(news.claim.key.id),
        _ => None,
    }
}

/// A floor on the states shows up a model that has shrunk by accident.
#[track_caller]
fn check_vigil(links: Links, losses: u8, mishap: Mishap, upsets: Option<u8>, fewest_states: usize) {
    let model = Election::<Vigil> { config: brisk(), claimant, links, losses, mishap, upsets };
    let checker = model.checker().target_state_count(MOST_STEPS).spawn_dfs().join();
    let states = checker.unique_state_count();
    println!("{links:?}, {losses} lost, {mishap:?}: {states} states");
    for property in checker.model().properties() {
        match (property.expectation, checker.discovery(property.name)) {
            (Expectation::Always, Some(path)) => panic!("untrue: {}\n{}", property.name, transcript(path)),
            (Expectation::Sometimes, None) => panic!("never reached: {}", property.name),
            _ => {}
        }
    }
    assert!(checker.state_count() < MOST_STEPS, "the search was cut short");
    assert!(states >= fewest_states, "only {states} states");
}

fn transcript(path: stateright::Path<<Election<Vigil> as Model>::State, election::Step>) -> String {
    let lines = path.into_vec().into_iter().map(|(world, step)| {
        let named: Vec<_> = world.statuses().map(|(node, it)| (node, it.leader.map(|id| id.0))).collect();
        format!("tick {}, naming {named:?}: {step:?} {:?}\n", world.clock.ticks, world.air.front())
    });
    lines.collect()
}

#[test]
fn a_triangle_survives_two_losses() {
    check_vigil(TRIANGLE, 2, Mishap::None, None, 30_000);
}

#[test]
fn a_line_survives_a_loss_and_a_crash() {
    check_vigil(BEST_AT_THE_END, 1, Mishap::Crash, None, 25_000);
    check_vigil(WORST_IN_THE_MIDDLE, 1, Mishap::Crash, None, 25_000);
}

#[test]
fn each_side_elects_when_a_crash_splits_a_line() {
    check_vigil(BEST_IN_THE_MIDDLE, 1, Mishap::Crash, Some(1), 15_000);
}

#[test]
fn a_triangle_survives_a_loss_and_a_crash() {
    check_vigil(TRIANGLE, 1, Mishap::Crash, Some(1), 25_000);
}

#[test]
fn a_line_survives_a_loss_and_a_reboot() {
    check_vigil(BEST_AT_THE_END, 1, Mishap::Reboot, Some(1), 100_000);
}

#[test]
fn four_nodes_survive_a_loss_and_a_crash() {
    check_vigil(FOUR_IN_A_LINE, 1, Mishap::Crash, Some(1), 25_000);
}

#[test]
#[ignore = "millions of states"]
fn a_triangle_survives_a_loss_and_a_reboot() {
    check_vigil(TRIANGLE, 1, Mishap::Reboot, Some(1), 300_000);
}

#[test]
#[ignore = "millions of states"]
fn a_crash_or_a_reboot_is_survived_in_any_order_of_timers() {
    check_vigil(TRIANGLE, 0, Mishap::Crash, None, 300_000);
    check_vigil(BEST_AT_THE_END, 1, Mishap::Reboot, None, 800_000);
}

#[test]
fn minfind_passes_without_faults_and_fails_with_either() {
    let setting =
        Setting { edition: Edition::Repaired, nodes: 3, hop: FRAME, jitter: FRAME, stagger: Micros::ZERO };
    for (losses, mishap, fails) in
        [(0, Mishap::None, false), (1, Mishap::None, true), (0, Mishap::Crash, true)]
    {
        let config = minfind::Config::new(&setting);
        let model = Election::<MinFind> {
            config,
            claimant: |key| Some(key.id),
            links: BEST_AT_THE_END,
            losses,
            mishap,
            upsets: None,
        };
        let checker = model.checker().spawn_bfs().join();
        assert_eq!(checker.discovery(AGREEMENT).is_some(), fails, "{losses} lost, {mishap:?}");
    }
}
