//! Pending events, in the order of (time, phase, sequence).

use std::mem;

use crate::Time;

/// The order of things that happen at one instant. Within a phase, the first scheduled is the first out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Nodes power on or fail, and links change.
    Fault,
    /// Frames end, and reach their receivers.
    Arrival,
    /// Timers run out.
    Timer,
    /// Nodes that are ready run, in node order.
    Turn,
    /// Things move along their routes.
    Cue,
    /// Nodes that stopped to send go on.
    Departure,
    /// Radios sense the channel and begin frames.
    Channel,
}

const PHASE_BITS: u32 = 3;
const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
const LEVELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;
/// A larger bucket gives its memory back once it is emptied.
const KEPT_CAPACITY: usize = 1 << 12;

const NO_LAST: (u64, usize) = (u64::MAX, 0);

/// A radix heap. An event waits in the bucket named by the highest digit in which its key (time, then
/// phase) differs from the present's. Buckets only ever append, which keeps equal keys in sequence and
/// memory access sequential; events that share an instant move as one block.
pub(crate) struct Agenda<E> {
    key: u64,
    now: Time,
    due: Vec<(u64, E)>,
    taken: usize,
    buckets: Box<[Bucket<E>; LEVELS * DIGITS]>,
    occupied: [u64; LEVELS],
    /// The key last filed in a bucket since the clock moved, and that bucket. The next is often the same.
    last: (u64, usize),
}

struct Bucket<E> {
    least: u64,
    greatest: u64,
    events: Vec<(u64, E)>,
}

impl<E: Copy> Agenda<E> {
    pub(crate) fn new() -> Self {
        let buckets = Box::new([const { Bucket { least: u64::MAX, greatest: 0, events: Vec::new() } }; _]);
        Self {
            key: 0,
            now: Time::ZERO,
            due: Vec::new(),
            taken: 0,
            buckets,
            occupied: [0; LEVELS],
            last: NO_LAST,
        }
    }

    #[inline(always)]
    pub(crate) fn now(&self) -> Time {
        self.now
    }

    /// An event for a phase that has passed joins the present one.
    #[inline(always)]
    pub(crate) fn push(&mut self, time: Time, phase: Phase, event: E) {
        let time = time.min(Time::LIMIT + Time(1));
        let key = time.0 << PHASE_BITS | phase as u64;
        match self.buckets.get_mut(self.last.1) {
            Some(bucket) if key == self.last.0 => bucket.events.push((key, event)),
            _ => self.file(key.max(self.key), event),
        }
    }

    #[inline(always)]
    fn file(&mut self, key: u64, event: E) {
        let Some(bit) = (key ^ self.key).checked_ilog2() else { return self.due.push((key, event)) };
        let level = bit / DIGIT_BITS;
        let digit = (key >> (level * DIGIT_BITS)) as usize % DIGITS;
        self.occupied[level as usize] |= 1 << digit;
        self.last = (key, level as usize * DIGITS + digit);
        let bucket = &mut self.buckets[self.last.1];
        bucket.least = bucket.least.min(key);
        bucket.greatest = bucket.greatest.max(key);
        bucket.events.push((key, event));
    }

    /// The next event of the present instant and phase.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<E> {
        let &(_, event) = self.due.get(self.taken)?;
        self.taken += 1;
        Some(event)
    }

    /// The event that is `places` further on in the present instant and phase.
    #[inline(always)]
    pub(crate) fn ahead(&self, places: usize) -> Option<E> {
        self.due.get(self.taken + places).map(|&(_, event)| event)
    }

    /// Once `pop` has given all it has, moves on to the next events, unless they are later than `until`.
    pub(crate) fn advance(&mut self, until: Time) -> bool {
        let Some(level) = self.occupied.iter().position(|&digits| digits != 0) else { return false };
        let index = level * DIGITS + self.occupied[level].trailing_zeros() as usize;
        let bucket = &mut self.buckets[index];
        if Time(bucket.least >> PHASE_BITS) > until {
            return false;
        }
        self.occupied[level] &= self.occupied[level] - 1;
        self.key = mem::replace(&mut bucket.least, u64::MAX);
        self.now = Time(self.key >> PHASE_BITS);
        self.due.clear();
        (self.taken, self.last) = (0, NO_LAST);
        let mut events = mem::take(&mut bucket.events);
        if mem::take(&mut bucket.greatest) == self.key {
            mem::swap(&mut self.due, &mut events);
        }
        for (key, event) in events.drain(..) {
            self.file(key, event);
        }
        if events.capacity() <= KEPT_CAPACITY {
            self.buckets[index].events = events;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::RngExt;

    use super::*;
    use crate::Stream;

    #[test]
    fn events_come_out_by_time_then_phase_then_sequence() {
        let mut random = Stream::Run.generator(1);
        let (mut agenda, mut expected) = (Agenda::new(), BTreeSet::new());
        for sequence in 0..50_000 {
            let scale = 1 << random.random_range(2..50);
            let time = agenda.now() + Time(random.random_range(1..4) * scale);
            let phase = [Phase::Fault, Phase::Arrival, Phase::Timer][random.random_range(0..3)];
            agenda.push(time, phase, sequence);
            expected.insert((time, phase as u8, sequence));
            if random.random_bool(0.45) {
                let next = agenda.pop().or_else(|| agenda.advance(Time::LIMIT).then(|| agenda.pop())?);
                let (time, _, sequence) = expected.pop_first().unwrap();
                assert_eq!((agenda.now(), next), (time, Some(sequence)));
            }
        }
    }

    #[test]
    fn the_clock_stops_short_of_later_events() {
        let mut agenda = Agenda::new();
        agenda.push(Time::SECOND, Phase::Channel, 'a');
        agenda.push(Time::NEVER, Phase::Fault, 'b');
        assert!(!agenda.advance(Time::SECOND - Time(1)));
        assert!(agenda.advance(Time::SECOND));
        assert_eq!((agenda.pop(), agenda.pop()), (Some('a'), None));
        assert!(!agenda.advance(Time::LIMIT));
    }
}
