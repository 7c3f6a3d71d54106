//! The simulator's side of the protocol trait.

use hustings_core::{Effects, Micros, NodeId, Timer};
use rand::RngExt;

use super::outbox::Outbox;
use super::timers::Timers;
use crate::links::{NOBODY, Slot};
use crate::radio::Medium;
use crate::{Cause, Time};

/// All that a handler can change.
pub(super) struct Io<'a, M> {
    pub(super) medium: Medium<'a>,
    pub(super) outbox: Outbox<M>,
    pub(super) timers: Timers,
}

/// The effects of one call of one node's handler.
pub(super) struct Context<'c, 'a, M> {
    pub(super) io: &'c mut Io<'a, M>,
    pub(super) slot: Slot,
    pub(super) now: Time,
    pub(super) status_changed: bool,
}

impl<M> Io<'_, M> {
    #[inline]
    fn queue(&mut self, sender: Slot, to: Slot, message: M) {
        if !self.outbox.push(sender, to, message) {
            self.medium.unsent(sender, Cause::QueueFull);
        }
    }
}

impl<M> Effects<M> for Context<'_, '_, M> {
    #[inline]
    fn broadcast(&mut self, message: M) {
        self.io.queue(self.slot, NOBODY, message);
    }

    fn send(&mut self, to: NodeId, message: M) {
        // No node is its own neighbour, so a frame for an id that nobody has goes the same way: out of range.
        let to = self.io.medium.site.slot_with(to).unwrap_or(self.slot);
        self.io.queue(self.slot, to, message);
    }

    #[inline]
    fn set_timer_between(&mut self, timer: Timer, earliest: Micros, latest: Micros) {
        let medium = &mut self.io.medium;
        let delay =
            if earliest < latest { medium.random.random_range(earliest.0..=latest.0) } else { earliest.0 };
        self.io.timers.set(self.slot, timer, self.now + Time::micros(delay), &mut medium.agenda);
    }

    #[inline]
    fn cancel_timer(&mut self, timer: Timer) {
        self.io.timers.cancel(self.slot, timer);
    }

    #[inline]
    fn status_changed(&mut self) {
        self.status_changed = true;
    }
}
