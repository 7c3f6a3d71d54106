//! Low-power listening in the manner of ContikiMAC. Receivers sleep, and check the channel once a
//! cycle. A sender repeats its frame (a *strobe*) until all neighbours, or its addressee, have woken.

use rand::RngExt;

use super::channel::Graded;
use super::csma::MAX_RETRIES;
use super::{Cause, Frame, Heard, Medium, Progress, Step, phy};
use crate::Time;
use crate::links::{Condition, NOBODY, Quality, Slot, Topology};

// All in microseconds.
const CYCLE: u64 = 125_000;
const STROBE: u64 = 127_500;
/// The longest strobe to a neighbour whose phase is known.
const LOCKED_STROBE: u64 = 16_700;
/// The pause between copies, in which an acknowledgement can start.
const GAP: u64 = 400;
const CHECK: u64 = 2 * 122;
const ACK: u32 = phy::ACK_AIR_BYTES * phy::BYTE_MICROS;

/// The share of its time that an idle node listens.
pub(crate) const IDLE_DUTY: f64 = CHECK as f64 / CYCLE as f64;

const MAX_EXPONENT: u8 = 4;
const MAX_BACKOFFS: u8 = 15;

/// A neighbour's channel check during a strobe.
#[derive(Clone, Copy)]
struct Wake {
    /// When it has one whole copy.
    done: u64,
    woke: u64,
    receiver: Slot,
    link: Quality,
}

#[derive(Clone, Default)]
struct Mac {
    /// When in the cycle it checks the channel.
    phase: u64,
    /// The power of all the strobes that reach it.
    total: u64,
    last_woke: Option<u64>,
    frame: Frame,
    backoffs: u8,
    attempts: u8,
    delivered: bool,
    /// When its strobe began, and when it ends at the latest.
    strobe: Option<[u64; 2]>,
    /// All whom the strobe reaches, by time. A copy, since links may change under it.
    wakes: Vec<Wake>,
    woken: usize,
    /// The neighbours whose phase it has learnt from an acknowledgement.
    phases_known: Vec<Slot>,
}

pub(crate) struct Lpl {
    macs: Vec<Mac>,
}

fn clock(medium: &Medium) -> u64 {
    medium.now().to_micros().0
}

fn schedule_at(slot: Slot, step: Step, micros: u64, medium: &mut Medium) {
    medium.schedule(slot, step, Time::micros(micros) - medium.now());
}

fn copy_micros(frame: Frame) -> u64 {
    (phy::air_bytes(frame.payload) * phy::BYTE_MICROS).into()
}

impl Lpl {
    pub(super) fn new(nodes: usize, medium: &mut Medium) -> Self {
        let mac = |_| Mac { phase: medium.random.random_range(0..CYCLE), ..Mac::default() };
        Self { macs: (0..nodes).map(mac).collect() }
    }

    pub(super) fn take(&mut self, sender: Slot, frame: Frame, medium: &mut Medium) {
        let mac = &mut self.macs[sender as usize];
        (mac.frame, mac.backoffs, mac.attempts, mac.delivered) = (frame, 0, 0, false);
        self.back_off(sender, medium);
    }

    pub(super) fn step(
        &mut self,
        sender: Slot,
        step: Step,
        topology: &Topology,
        medium: &mut Medium,
    ) -> Progress {
        match step {
            Step::Sense => self.sense(sender, topology, medium),
            Step::Wake => self.wake(sender, topology, medium),
            Step::AckEnd => self.end(sender, true, medium),
            _ => self.end(sender, false, medium),
        }
    }

    fn next_check(&self, slot: Slot, from: u64) -> u64 {
        from + (self.macs[slot as usize].phase + CYCLE - from % CYCLE) % CYCLE
    }

    fn back_off(&self, sender: Slot, medium: &mut Medium) {
        let mac = &self.macs[sender as usize];
        let window = CYCLE << (mac.backoffs + mac.attempts).min(MAX_EXPONENT);
        let mut at = clock(medium) + medium.random.random_range(0..window);
        if mac.phases_known.contains(&mac.frame.to) {
            let lead = LOCKED_STROBE - 2 * (copy_micros(mac.frame) + GAP) - u64::from(ACK);
            at = self.next_check(mac.frame.to, at.saturating_sub(CYCLE).max(clock(medium)) + lead) - lead;
        }
        schedule_at(sender, Step::Sense, at, medium);
    }

    fn sense(&mut self, sender: Slot, topology: &Topology, medium: &mut Medium) -> Progress {
        medium.meter.listened(sender, CHECK as u32);
        let mac = &mut self.macs[sender as usize];
        if topology.is_on(sender) && !Graded::is_busy(mac.total) {
            self.begin(sender, topology, medium);
            Progress::ON_AIR
        } else if mac.backoffs < MAX_BACKOFFS {
            mac.backoffs += 1;
            self.back_off(sender, medium);
            Progress::NONE
        } else {
            medium.unsent(sender, Cause::ChannelBusy);
            Progress::FINISHED
        }
    }

    fn begin(&mut self, sender: Slot, topology: &Topology, medium: &mut Medium) {
        let (now, frame, row) = (clock(medium), self.macs[sender as usize].frame, topology.row(sender));
        let copy = copy_micros(frame);
        let wake = |(receiver, link): (Slot, Quality)| {
            let woke = self.next_check(receiver, now);
            Wake { done: now + (woke - now).next_multiple_of(copy + GAP) + copy, woke, receiver, link }
        };
        let mut wakes: Vec<Wake> = row.iter().map(wake).collect();
        wakes.sort_by_key(|wake| wake.woke);
        for wake in &wakes {
            self.macs[wake.receiver as usize].total += u64::from(Graded::power(wake.link.snr));
        }
        if frame.to != NOBODY && topology.link(sender, frame.to).is_none() {
            medium.missed(frame.to, sender, Cause::OutOfRange);
        }
        let mac = &mut self.macs[sender as usize];
        // A long frame needs a longer strobe, or the last to wake would get only part of a copy.
        let whole_cycle = STROBE.max(CYCLE.next_multiple_of(copy + GAP) + copy);
        let length = if mac.phases_known.contains(&frame.to) { LOCKED_STROBE } else { whole_cycle };
        (mac.strobe, mac.wakes, mac.woken) = (Some([now, now + length]), wakes, 0);
        mac.attempts += 1;
        mac.await_next(sender, medium);
    }

    fn wake(&mut self, sender: Slot, topology: &Topology, medium: &mut Medium) -> Progress {
        let mac = &mut self.macs[sender as usize];
        let (wake, frame) = (mac.wakes[mac.woken], mac.frame);
        mac.woken += 1;
        let mut cause = self.catch(sender, wake, frame, topology, medium);
        if cause.is_none() && wake.receiver == frame.to {
            medium.acknowledged(frame.to, sender);
            medium.meter.sent(frame.to, ACK, phy::ACK_AIR_BYTES);
            cause = std::mem::replace(&mut self.macs[sender as usize].delivered, true)
                .then_some(Cause::Duplicate);
            let (back, others) = (topology.link(frame.to, sender), self.macs[sender as usize].total);
            if back.is_some_and(|link| link.delivery > 0.0 && lose(link, others, ACK, medium).is_none()) {
                schedule_at(
                    sender,
                    Step::AckEnd,
                    wake.done + u64::from(phy::TURNAROUND_MICROS + ACK),
                    medium,
                );
            } else {
                self.macs[sender as usize].await_next(sender, medium);
            }
        } else {
            self.macs[sender as usize].await_next(sender, medium);
        }
        if !wake.is_offered(frame) {
            return Progress::NONE;
        }
        medium.heard.clear();
        match cause {
            Some(cause) => medium.missed(wake.receiver, sender, cause),
            None => medium.heard.push(wake.receiver),
        }
        Progress { heard: Heard::Listed, ..Progress::NONE }
    }

    /// What keeps a neighbour that has woken from getting a copy.
    fn catch(
        &mut self,
        sender: Slot,
        wake: Wake,
        frame: Frame,
        topology: &Topology,
        medium: &mut Medium,
    ) -> Option<Cause> {
        let mac = &mut self.macs[wake.receiver as usize];
        let hindrance = topology.condition(wake.receiver).deafness().or(match mac.strobe {
            _ if !topology.is_on(sender) || topology.has_lost(sender, wake.receiver) => {
                Some(Cause::Interrupted)
            }
            _ if wake.link.delivery == 0.0 => Some(Cause::Weak),
            Some(_) => Some(Cause::HalfDuplex),
            None if mac.last_woke == Some(wake.woke) => Some(Cause::Busy),
            None => None,
        });
        hindrance.or_else(|| {
            let copy = copy_micros(frame);
            mac.last_woke = Some(wake.woke);
            medium.meter.listened(wake.receiver, (wake.done - wake.woke - copy) as u32);
            medium.meter.received(&[wake.receiver], copy as u32, phy::air_bytes(frame.payload));
            lose(wake.link, mac.total - u64::from(Graded::power(wake.link.snr)), copy as u32, medium)
        })
    }

    fn end(&mut self, sender: Slot, acknowledged: bool, medium: &mut Medium) -> Progress {
        self.silence(sender, medium);
        let mac = &mut self.macs[sender as usize];
        if mac.frame.to == NOBODY {
            return Progress::FINISHED;
        }
        mac.phases_known.retain(|&neighbour| neighbour != mac.frame.to);
        if acknowledged {
            mac.phases_known.push(mac.frame.to);
        } else if mac.attempts > MAX_RETRIES {
            medium.unsent(sender, Cause::NoAck);
        } else {
            mac.backoffs = 0;
            self.back_off(sender, medium);
            return Progress::NONE;
        }
        Progress::FINISHED
    }

    /// Takes the strobe of `sender`, if it has one, off the air.
    fn silence(&mut self, sender: Slot, medium: &mut Medium) {
        let mac = &mut self.macs[sender as usize];
        let Some([began, _]) = mac.strobe.take() else { return };
        let (wakes, woken, frame) = (std::mem::take(&mut mac.wakes), mac.woken, mac.frame);
        let micros = (clock(medium) - began) as u32;
        medium.meter.sent(sender, micros, micros / phy::BYTE_MICROS);
        for (place, wake) in wakes.iter().enumerate() {
            self.macs[wake.receiver as usize].total -= u64::from(Graded::power(wake.link.snr));
            if place >= woken && wake.is_offered(frame) {
                medium.missed(wake.receiver, sender, Cause::Interrupted);
            }
        }
    }

    pub(super) fn after_new_condition(
        &mut self,
        slot: Slot,
        topology: &Topology,
        medium: &mut Medium,
    ) -> bool {
        if topology.condition(slot) == Condition::Off {
            self.silence(slot, medium);
            self.macs[slot as usize].phases_known.clear();
        }
        self.macs[slot as usize].attempts == 0
    }
}

impl Mac {
    fn await_next(&self, sender: Slot, medium: &mut Medium) {
        let [_, ends] = self.strobe.unwrap_or_default();
        match self.wakes.get(self.woken).filter(|wake| wake.done <= ends) {
            Some(wake) => schedule_at(sender, Step::Wake, wake.done, medium),
            None => schedule_at(sender, Step::End, ends, medium),
        }
    }
}

impl Wake {
    fn is_offered(&self, frame: Frame) -> bool {
        frame.to == self.receiver || frame.to == NOBODY && self.link.delivery > 0.0
    }
}

/// What, if anything, loses `micros` of signal on `link` under this much `interference`.
fn lose(link: Quality, interference: u64, micros: u32, medium: &mut Medium) -> Option<Cause> {
    let signal = Graded::power(link.snr);
    let hazard = phy::HAZARDS.rate(Graded::sinr(signal, interference + u64::from(signal))) * micros as f32;
    if !phy::survives(hazard, &mut medium.random) {
        return Some(if interference > 0 { Cause::Collision } else { Cause::Weak });
    }
    medium.chance_loss(if medium.site.measured { link.delivery } else { 1.0 })
}
