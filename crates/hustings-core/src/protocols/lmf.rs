//! Local Minima Finding: which nodes have no better neighbour (Algorithm 2 of the DoTRo paper).

use super::papers::{Edition, Setting, open};
use crate::{Effects, Goal, Identity, Key, Micros, NodeId, Protocol, Status, Timer};

const SILENCE: Timer = Timer(0);
const OPEN: Timer = Timer(1);

/// LMF's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Config {
    /// Repaired or as printed.
    pub edition: Edition,
    /// How long the opening frame may wait.
    pub jitter: Micros,
    /// The silence after which a node has heard all its neighbours.
    pub wt: Micros,
}

impl Config {
    /// The defaults for a network and radio.
    pub fn new(setting: &Setting) -> Self {
        Self { edition: setting.edition, jitter: setting.jitter, wt: setting.opening_wait() }
    }
}

/// A node that runs LMF. It is marked while it is a local minimum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lmf {
    x_min: Key,
    local_min: bool,
    reading: bool,
}

impl Protocol for Lmf {
    type Config = Config;
    type Message = Key;
    const TIMERS: u8 = 2;

    fn start(config: &Config, me: &Identity, out: &mut impl Effects<Key>) -> Self {
        let x_min = config.edition.key(me);
        open(config.jitter, OPEN, x_min, out);
        out.set_timer(SILENCE, config.wt);
        Self { x_min, local_min: true, reading: true }
    }

    #[inline]
    fn on_message(&mut self, config: &Config, _from: NodeId, x: &Key, out: &mut impl Effects<Key>) {
        if !self.reading {
            return;
        }
        if *x < self.x_min {
            self.local_min = false;
            self.reading = false;
            out.cancel_timer(SILENCE);
            out.status_changed();
        } else {
            out.set_timer(SILENCE, config.wt);
        }
    }

    fn on_timer(&mut self, _config: &Config, timer: Timer, out: &mut impl Effects<Key>) {
        if timer == OPEN {
            out.broadcast(self.x_min);
        } else {
            self.reading = false;
        }
    }

    fn status(&self) -> Status {
        Status { marked: self.local_min, ..Status::default() }
    }

    fn goal(_config: &Config) -> Goal {
        Goal::LocalMinima
    }
}
