//! One protocol inside another.

use crate::{Effects, Micros, NodeId, Timer};

/// The effects of an inner protocol, whose messages and timers are some of an outer one's.
pub struct Nested<'a, O, W> {
    out: &'a mut O,
    wrap: W,
    first_timer: u8,
}

impl<'a, O, W> Nested<'a, O, W> {
    /// `wrap` makes an outer message of an inner one. The inner `Timer(0)` is the outer `first_timer`.
    pub fn new(out: &'a mut O, wrap: W, first_timer: u8) -> Self {
        Self { out, wrap, first_timer }
    }
}

impl<Inner, Outer, O: Effects<Outer>, W: Fn(Inner) -> Outer> Effects<Inner> for Nested<'_, O, W> {
    fn broadcast(&mut self, message: Inner) {
        self.out.broadcast((self.wrap)(message));
    }

    fn send(&mut self, to: NodeId, message: Inner) {
        self.out.send(to, (self.wrap)(message));
    }

    fn set_timer_between(&mut self, timer: Timer, earliest: Micros, latest: Micros) {
        self.out.set_timer_between(Timer(self.first_timer + timer.0), earliest, latest);
    }

    fn cancel_timer(&mut self, timer: Timer) {
        self.out.cancel_timer(Timer(self.first_timer + timer.0));
    }

    fn status_changed(&mut self) {
        self.out.status_changed();
    }

    fn highlight(&mut self, to: NodeId, on: bool) {
        self.out.highlight(to, on);
    }
}
