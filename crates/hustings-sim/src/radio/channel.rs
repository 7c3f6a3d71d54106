//! The air as each always-on receiver hears it: interference, locking on to a frame, and its survival.

use std::hint::select_unpredictable as select;

use super::{Cause, Medium, phy};
use crate::links::{Condition, NOBODY, Row, Site, Slot};

// What a receiver is doing, when that is not receiving from a slot.
const LISTENING: Slot = Slot::MAX;
const SENDING: Slot = Slot::MAX - 1;
const OFF: Slot = Slot::MAX - 2;
const JAMMED: Slot = Slot::MAX - 3;

/// Why a receiver in each of those states, or locked on, does not take up a new frame.
const REFUSALS: [Cause; 5] = [Cause::Collision, Cause::HalfDuplex, Cause::Off, Cause::Jammed, Cause::Busy];

const CCA_MICROS: u32 = 128;

/// Times are the low 32 bits of microseconds: only short differences between them matter.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Ear {
    /// The power of all frames on the air. An integer, so that it returns to exactly 0.
    total: u64,
    signal: u32,
    doing: Slot,
    hazard: f32,
    hazard_until: u32,
    last_loud: u32,
    interfered: bool,
}

/// How powers are counted. With equal powers they are just a count of frames, which is much faster.
trait Powers {
    fn of(&self, row: &Row, place: usize) -> u32;
    fn hazard_rate(&self, signal: u32, total: u64) -> f32;
    fn can_lock(&self, signal: u32, total: u64) -> bool;
    fn is_loud(&self, total: u64) -> bool;
}

/// The hazard rate for each number of frames on the air.
#[derive(Clone, Copy)]
struct Equal([f32; 8]);

impl Powers for Equal {
    fn of(&self, _: &Row, _: usize) -> u32 {
        1
    }
    fn hazard_rate(&self, _: u32, frames: u64) -> f32 {
        self.0[frames.min(7) as usize]
    }
    fn can_lock(&self, _: u32, frames: u64) -> bool {
        frames <= 1 + (1.0 / phy::LOCK_SINR) as u64
    }
    fn is_loud(&self, frames: u64) -> bool {
        frames > 0
    }
}

pub(super) struct Graded(&'static phy::Hazards);

impl Graded {
    const NOISE: f32 = 1_024.0;

    pub(super) fn power(snr: f32) -> u32 {
        (snr * Self::NOISE) as u32
    }

    pub(super) fn sinr(signal: u32, total: u64) -> f32 {
        signal as f32 / (total.saturating_sub(signal.into()) as i64 as f32 + Self::NOISE)
    }

    pub(super) fn is_busy(total: u64) -> bool {
        total >= Self::power(phy::BUSY_SNR).into()
    }
}

impl Powers for Graded {
    fn of(&self, row: &Row, place: usize) -> u32 {
        Self::power(row.qualities[place].snr)
    }
    fn hazard_rate(&self, signal: u32, total: u64) -> f32 {
        self.0.rate(Self::sinr(signal, total))
    }
    fn can_lock(&self, signal: u32, total: u64) -> bool {
        Self::sinr(signal, total) > phy::LOCK_SINR
    }
    fn is_loud(&self, total: u64) -> bool {
        Self::is_busy(total)
    }
}

/// A frame on the air.
#[derive(Clone, Copy)]
pub(super) struct Signal<'a> {
    pub(super) sender: Slot,
    pub(super) row: Row<'a>,
    /// Whose failure to get it counts as a drop: one node's, everyone's (`NOBODY`), or no one's.
    pub(super) audience: Option<Slot>,
}

impl Signal<'_> {
    #[inline]
    fn is_for(&self, place: usize) -> bool {
        self.audience == Some(self.row.targets[place])
            || self.audience == Some(NOBODY) && self.row.quality(place).delivery > 0.0
    }
}

pub(super) struct Channel {
    ears: Vec<Ear>,
    /// None where links differ in power.
    equal: Option<Equal>,
    /// Places in a sender's row, picked out without a branch to mispredict.
    places: Vec<u32>,
}

impl Channel {
    pub(super) fn new(site: &Site) -> Self {
        let quiet = 0_u32.wrapping_sub(CCA_MICROS);
        let ear = Ear {
            total: 0,
            signal: 0,
            doing: OFF,
            hazard: 0.0,
            hazard_until: 0,
            last_loud: quiet,
            interfered: false,
        };
        let rate =
            |frames: usize| if frames < 2 { 0.0 } else { phy::HAZARDS.rate(1.0 / (frames - 1) as f32) };
        let equal = (!site.links.graded()).then(|| Equal(std::array::from_fn(rate)));
        Self { ears: vec![ear; site.len()], equal, places: Vec::new() }
    }

    /// Clear channel assessment, over the 128 µs up to now.
    #[inline]
    pub(super) fn is_clear(&self, slot: Slot, medium: &Medium) -> bool {
        let ear = &self.ears[slot as usize];
        let loud = self.equal.map_or_else(|| Graded::is_busy(ear.total), |equal| equal.is_loud(ear.total));
        (ear.doing == LISTENING) & !loud & (clock(medium).wrapping_sub(ear.last_loud) >= CCA_MICROS)
    }

    pub(super) fn start_sending(&mut self, slot: Slot) {
        self.ears[slot as usize].doing = SENDING;
    }

    pub(super) fn stop_sending(&mut self, slot: Slot) {
        let doing = &mut self.ears[slot as usize].doing;
        if *doing == SENDING {
            *doing = LISTENING;
        }
    }

    /// Returns the sender that the node was receiving from.
    pub(super) fn set_condition(&mut self, slot: Slot, condition: Condition) -> Option<Slot> {
        let doing = match condition {
            Condition::On => LISTENING,
            Condition::Off => OFF,
            Condition::Jammed => JAMMED,
        };
        Some(std::mem::replace(&mut self.ears[slot as usize].doing, doing)).filter(|&sender| sender < JAMMED)
    }

    /// A frame begins. Those who cannot lock on to it miss it now.
    pub(super) fn begin(&mut self, signal: Signal, medium: &mut Medium) {
        match self.equal {
            Some(equal) => self.begin_with(&equal, signal, medium),
            None => self.begin_with(&Graded(&phy::HAZARDS), signal, medium),
        }
    }

    #[inline]
    fn begin_with(&mut self, powers: &impl Powers, signal: Signal, medium: &mut Medium) {
        let now = clock(medium);
        let places = sized(&mut self.places, signal.row);
        let mut refused = 0;
        for (place, &receiver) in signal.row.targets.iter().enumerate() {
            let (ear, power) = (&mut self.ears[receiver as usize], powers.of(&signal.row, place));
            let (hazard, interfered) = (ear.hazard_by(now, powers), ear.total > 0);
            ear.total += u64::from(power);
            let locks = (ear.doing == LISTENING) & powers.can_lock(power, ear.total);
            ear.doing = select(locks, signal.sender, ear.doing);
            ear.signal = select(locks, power, ear.signal);
            ear.hazard = f32::from_bits(select(locks, 0, hazard.to_bits()));
            ear.hazard_until = now;
            ear.interfered = interfered;
            places[refused] = place as u32;
            refused += usize::from(!locks);
        }
        let refusal = |receiver: Slot| (LISTENING - self.ears[receiver as usize].doing).min(4) as usize;
        let refused = places[..refused].iter().map(|&place| place as usize);
        if signal.audience == Some(NOBODY) && signal.row.qualities.is_empty() && !medium.is_observed() {
            refused.for_each(|place| {
                medium.tally.drops[REFUSALS[refusal(signal.row.targets[place])] as usize] += 1
            });
        } else {
            for receiver in
                refused.filter(|&place| signal.is_for(place)).map(|place| signal.row.targets[place])
            {
                medium.missed(receiver, signal.sender, REFUSALS[refusal(receiver)]);
            }
        }
    }

    /// A frame of `air_bytes` ends. Leaves in `medium.heard` all who have it whole, overhearers too.
    pub(super) fn end(&mut self, signal: Signal, air_bytes: u32, medium: &mut Medium) {
        let locked = self.release(signal, medium);
        let receivers = self.places[..locked].iter().map(|&place| signal.row.targets[place as usize]);
        medium.heard.clear();
        medium.heard.extend(receivers);
        medium.meter.received(&medium.heard, air_bytes * phy::BYTE_MICROS, air_bytes);
        let mut whole = 0;
        for &place in &self.places[..locked] {
            let (place, receiver) = (place as usize, signal.row.targets[place as usize]);
            let ear = &self.ears[receiver as usize];
            let cause = if phy::survives(ear.hazard, &mut medium.random) {
                medium.chance_loss(if medium.site.measured {
                    signal.row.quality(place).delivery
                } else {
                    1.0
                })
            } else {
                Some(if ear.interfered { Cause::Collision } else { Cause::Weak })
            };
            match cause {
                None if signal.row.quality(place).delivery > 0.0 => {
                    medium.heard[whole] = receiver;
                    whole += 1;
                }
                _ if signal.is_for(place) => {
                    medium.missed(receiver, signal.sender, cause.unwrap_or(Cause::Weak))
                }
                _ => {}
            }
        }
        medium.heard.truncate(whole);
    }

    /// A frame stops short.
    pub(super) fn break_off(&mut self, signal: Signal, medium: &mut Medium) {
        let locked = self.release(signal, medium);
        for place in self.places[..locked].iter().map(|&place| place as usize) {
            if signal.is_for(place) {
                medium.missed(signal.row.targets[place], signal.sender, Cause::Interrupted);
            }
        }
    }

    /// Takes a frame off the air. Returns how many were locked on to it, and leaves them in `places`.
    #[inline]
    fn release(&mut self, signal: Signal, medium: &Medium) -> usize {
        match self.equal {
            Some(equal) => self.release_with(&equal, signal, clock(medium)),
            None => self.release_with(&Graded(&phy::HAZARDS), signal, clock(medium)),
        }
    }

    #[inline]
    fn release_with(&mut self, powers: &impl Powers, signal: Signal, now: u32) -> usize {
        let places = sized(&mut self.places, signal.row);
        let mut locked = 0;
        for (place, &receiver) in signal.row.targets.iter().enumerate() {
            let ear = &mut self.ears[receiver as usize];
            ear.hazard = ear.hazard_by(now, powers);
            ear.hazard_until = now;
            ear.last_loud = select(powers.is_loud(ear.total), now, ear.last_loud);
            ear.total -= u64::from(powers.of(&signal.row, place));
            let was_locked = ear.doing == signal.sender;
            ear.doing = select(was_locked, LISTENING, ear.doing);
            places[locked] = place as u32;
            locked += usize::from(was_locked);
        }
        locked
    }
}

impl Ear {
    /// Meaningless, but harmless, unless the ear is locked on.
    #[inline]
    fn hazard_by(&self, now: u32, powers: &impl Powers) -> f32 {
        let micros = now.wrapping_sub(self.hazard_until) as i32;
        self.hazard + powers.hazard_rate(self.signal, self.total) * micros as f32
    }
}

#[inline]
fn sized<'a>(places: &'a mut Vec<u32>, row: Row) -> &'a mut [u32] {
    if places.len() < row.targets.len() {
        places.resize(row.targets.len(), 0);
    }
    places
}

#[inline]
fn clock(medium: &Medium) -> u32 {
    medium.now().to_micros().0 as u32
}
