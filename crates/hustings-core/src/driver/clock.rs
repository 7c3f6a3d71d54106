//! The network clock, which stamps frames, and the budgets that limit talk about it.

use crate::Micros;

/// A tick is 65.536 ms.
const TICK_BITS: u32 = 16;
/// A stamp may be this many ticks behind the hearer's clock. A byte's other values stand for stamps ahead.
const MOST_BEHIND: u64 = 32;

/// A frame that is older than this is refused.
pub const WINDOW: Micros = Micros((MOST_BEHIND + 1) << TICK_BITS);

/// A count of ticks that never falls.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    stamp: u64,
    /// When it read `stamp`. Ticks count from here, so a clock never overtakes the one that it was set by.
    since: Micros,
}

impl Clock {
    pub(super) fn new(stamp: u64, now: Micros) -> Self {
        Self { stamp, since: now }
    }

    pub(super) fn since(&self) -> Micros {
        self.since
    }

    pub(super) fn read(&self, now: Micros) -> u64 {
        self.stamp.saturating_add((now - self.since).0 >> TICK_BITS)
    }

    /// The only fresh stamp that ends in `byte`.
    pub(super) fn complete(&self, byte: u8, now: Micros) -> u64 {
        let oldest = self.read(now).saturating_sub(MOST_BEHIND);
        oldest.wrapping_add(byte.wrapping_sub(oldest as u8).into())
    }

    pub(super) fn is_fresh(&self, stamp: u64, now: Micros) -> bool {
        self.complete(stamp as u8, now) == stamp
    }

    pub(super) fn catch_up(&mut self, stamp: u64, now: Micros) {
        if stamp > self.read(now) {
            *self = Self::new(stamp, now);
        }
    }
}

/// Allows `BURST` frames at once, and then one in every `PERIOD` microseconds.
#[derive(Default)]
pub(super) struct Budget<const BURST: u64, const PERIOD: u64> {
    full_at: Micros,
}

impl<const BURST: u64, const PERIOD: u64> Budget<BURST, PERIOD> {
    pub(super) fn available_at(&self) -> Micros {
        self.full_at - Micros((BURST - 1) * PERIOD)
    }

    pub(super) fn spend(&mut self, now: Micros) {
        self.full_at = self.full_at.max(now) + Micros(PERIOD);
    }
}
