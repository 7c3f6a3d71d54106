//! Vigil for C. `include/hustings.h` is generated from this crate.
//!
//! Every function has one safety rule, which the header states: a pointer is null or valid for the call.
#![no_std]
#![allow(clippy::missing_safety_doc)]

mod storage;
mod types;

use hustings_core::driver::Driver;
use hustings_core::protocols::vigil::{Config, Settings};
use hustings_core::wire::Credentials;
use hustings_core::{Identity, Key, Micros, NodeId, Score};

use self::HustingsResult::*;
use self::storage::{Node, Outcome, checked};
pub use self::types::*;

/// The defaults for a radio that takes `frame_us` to send a frame: 4000 for IEEE 802.15.4.
#[unsafe(no_mangle)]
pub extern "C" fn hustings_default_timing(frame_us: u64) -> HustingsTiming {
    let Settings { failover, partition, dead_band, .. } = Settings::new(Micros(frame_us));
    HustingsTiming { frame_us, failover_us: failover.0, partition_us: partition.0, dead_band }
}

/// Starts a node, or starts it again with no memory of its earlier life. It sends nothing until polled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hustings_start(
    node: *mut HustingsNode,
    config: *const HustingsConfig,
    now_us: u64,
) -> HustingsResult {
    // SAFETY: the pointers are null or valid.
    flatten(|| unsafe { storage::put(node, build(&*checked(config)?, Micros(now_us))?) })
}

/// Does what is due. An early call does no harm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hustings_poll(node: *mut HustingsNode, now_us: u64) -> HustingsResult {
    // SAFETY: the pointer is null or valid.
    flatten(|| unsafe {
        storage::drive(node, now_us, |driver, now, link| {
            driver.poll(now, link);
            HustingsOk
        })
    })
}

/// Takes whatever bytes the radio has received as one frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hustings_receive(
    node: *mut HustingsNode,
    now_us: u64,
    frame: *const u8,
    len: usize,
) -> HustingsResult {
    // SAFETY: the pointers are null or valid.
    flatten(|| unsafe {
        // A copy, since `send` may reuse the radio's one buffer.
        let (frame, mut copy) = (checked(frame)?, [0; HUSTINGS_MAX_FRAME_LEN]);
        let copy = copy.get_mut(..len).unwrap_or_default();
        frame.copy_to_nonoverlapping(copy.as_mut_ptr(), copy.len());
        storage::drive(node, now_us, |driver, now, link| {
            driver.receive(now, copy, link).map_or(HustingsDropped, |_| HustingsOk)
        })
    })
}

/// Gives the node a new score.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hustings_set_score(
    node: *mut HustingsNode,
    now_us: u64,
    score: f64,
) -> HustingsResult {
    // SAFETY: the pointer is null or valid.
    flatten(|| unsafe {
        let score = finite(score)?;
        storage::drive(node, now_us, |driver, now, link| {
            driver.set_score(now, score, link);
            HustingsOk
        })
    })
}

/// Makes the node resign (`false`), so that a successor needs no time-out, or stand again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hustings_set_eligible(
    node: *mut HustingsNode,
    now_us: u64,
    eligible: bool,
) -> HustingsResult {
    // SAFETY: the pointer is null or valid.
    flatten(|| unsafe {
        storage::drive(node, now_us, |driver, now, link| {
            driver.set_eligible(now, eligible, link);
            HustingsOk
        })
    })
}

/// Fills in `status`. Any other call may change it, deadline included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hustings_status(
    node: *const HustingsNode,
    status: *mut HustingsStatus,
) -> HustingsResult {
    // SAFETY: the pointers are null or valid.
    flatten(|| unsafe {
        let driver = storage::look(node)?;
        let belief = driver.status();
        checked(status)?.write(HustingsStatus {
            deadline_us: driver.deadline().map_or(u64::MAX, |deadline| deadline.0),
            leader: belief.leader.unwrap_or_default().0,
            next_hop: belief.next_hop.unwrap_or_default().0,
            term: belief.term.unwrap_or_default(),
            has_leader: belief.leader.is_some(),
            has_next_hop: belief.next_hop.is_some(),
            leads: belief.leads,
        });
        Ok(HustingsOk)
    })
}

fn build(config: &HustingsConfig, now: Micros) -> Outcome<Node> {
    let send = config.send.ok_or(HustingsBadPointer)?;
    // C leaves a forgotten field at zero.
    if config.key == [0; 16] {
        return Err(HustingsNoKey);
    } else if config.boot_number == 0 {
        return Err(HustingsNoBootNumber);
    } else if config.timing.frame_us > u32::MAX.into() {
        return Err(HustingsBadTiming);
    }
    let settings = Settings {
        frame: Micros(config.timing.frame_us),
        failover: Micros(config.timing.failover_us),
        partition: Micros(config.timing.partition_us),
        dead_band: config.timing.dead_band,
    };
    let waits = Config::new(&settings).map_err(|_| HustingsBadTiming)?;
    let key = Key { value: finite(config.score)?, tie: Score::ZERO, id: NodeId(config.id) };
    let me = Identity { eligible: !config.ineligible, ..Identity::new(key, config.boot_number) };
    let credentials = Credentials { network: config.network, key: config.key };
    Ok(Node { driver: Driver::new(waits, me, credentials, now), send, context: config.context, now })
}

fn finite(score: f64) -> Outcome<Score> {
    score.is_finite().then(|| Score::least(score)).ok_or(HustingsBadScore)
}

fn flatten(call: impl FnOnce() -> Outcome) -> HustingsResult {
    call().unwrap_or_else(|error| error)
}

/// Only a bug in the library gets here.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
