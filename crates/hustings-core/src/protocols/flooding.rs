//! Flooding: every node repeats the root's frame once (Algorithm 2 of the BROGO paper).

use super::papers::{Setting, open};
use crate::{Effects, Goal, Identity, Micros, NodeId, Protocol, Status, Timer};

const OPEN: Timer = Timer(0);

/// The settings of Flooding and of FLF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Config {
    /// How long the root's frame may wait.
    pub jitter: Micros,
}

impl Config {
    /// The defaults for a network and radio.
    pub fn new(setting: &Setting) -> Self {
        Self { jitter: setting.jitter }
    }
}

/// A node that runs Flooding. It is marked once the flood has reached it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flooding {
    once: bool,
}

/// The paper's message `A`.
const A: u8 = b'A';

impl Protocol for Flooding {
    type Config = Config;
    type Message = u8;
    const TIMERS: u8 = 1;

    fn start(config: &Config, me: &Identity, out: &mut impl Effects<u8>) -> Self {
        if me.root {
            open(config.jitter, OPEN, A, out);
        }
        Self { once: me.root }
    }

    #[inline]
    fn on_message(&mut self, _config: &Config, _from: NodeId, message: &u8, out: &mut impl Effects<u8>) {
        if *message == A && !self.once {
            self.once = true;
            out.broadcast(A);
            out.status_changed();
        }
    }

    fn on_timer(&mut self, _config: &Config, _open: Timer, out: &mut impl Effects<u8>) {
        out.broadcast(A);
    }

    fn status(&self) -> Status {
        Status { marked: self.once, ..Status::default() }
    }

    fn goal(_config: &Config) -> Goal {
        Goal::Reach
    }
}
