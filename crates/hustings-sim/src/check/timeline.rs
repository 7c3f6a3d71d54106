//! When the outcome was right, and when it was not.

use crate::{Agreement, Time};

/// How things stand at the end of an instant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct State {
    pub(super) right: bool,
    pub(super) leaderless: bool,
    pub(super) contested: bool,
}

#[derive(Default)]
pub(super) struct Timeline {
    pub(super) state: State,
    since: Time,
    /// The run's totals at the last fault, if that was after the start.
    pub(super) last_fault: Agreement,
    /// Its totals when the outcome last became right, or a fault left it so.
    pub(super) right_since: Agreement,
    pub(super) lapses: u64,
    pub(super) leaderless: Time,
    pub(super) contested: Time,
}

impl Timeline {
    pub(super) fn enter(&mut self, state: State, faulted: bool, totals: Agreement) {
        let span = totals.time - self.since;
        self.leaderless = self.leaderless + span * self.state.leaderless.into();
        self.contested = self.contested + span * self.state.contested.into();
        self.lapses += u64::from(self.state.right && !state.right && !faulted);
        if faulted && totals.time > Time::ZERO {
            self.last_fault = totals;
        }
        if faulted || !self.state.right {
            self.right_since = totals;
        }
        (self.state, self.since) = (state, totals.time);
    }

    pub(super) fn agreement(&self) -> Agreement {
        let (from, to) = (self.last_fault, self.right_since);
        Agreement {
            time: to.time - from.time,
            transmissions: to.transmissions - from.transmissions,
            receptions: to.receptions - from.receptions,
            joules: to.joules - from.joules,
        }
    }
}
