//! Runs a protocol on a real link, with no I/O, clock or allocation of its own.
//!
//! Whoever owns the link passes on each frame that arrives, calls [`Driver::poll`] at
//! [`Driver::deadline`], and sends the frames that it is handed. `now` is any time that never runs backwards.
//!
//! ```
//! use hustings_core::driver::{Driver, Frame};
//! use hustings_core::protocols::vigil::{Config, Settings, Vigil};
//! use hustings_core::{Identity, Key, Micros, NodeId, Score, wire::Credentials};
//!
//! let config = Config::new(&Settings::new(Micros::millis(4)))?;
//! let me = Identity::new(Key { value: Score::least(2.5), tie: Score::ZERO, id: NodeId(7) }, 0x5eed);
//! let credentials = Credentials { network: 0, key: *b"sixteen byte key" };
//! let mut node = Driver::<Vigil>::new(config, me, credentials, Micros::ZERO);
//! let mut radio = |frame: Frame<'_>| println!("{:02x?}", frame.bytes);
//! while let Some(now) = node.deadline().filter(|_| !node.status().leads) {
//!     node.poll(now, &mut radio);
//! }
//! assert_eq!(node.status().leader, Some(NodeId(7)));
//! # Ok::<(), hustings_core::protocols::vigil::Refusal>(())
//! ```

mod clock;
mod counters;
mod session;
#[cfg(test)]
mod tests;

pub use clock::WINDOW;
pub use counters::{Counters, Dropped};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::session::Session;
use crate::wire::Credentials;
use crate::{Effects, Identity, Micros, NodeId, Protocol, Score, Status, Timer};

const MOST_TIMERS: usize = 6;
const NEVER: Micros = Micros(u64::MAX);

/// A sealed frame, to be sent now.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// The only node that can use it, if it is a unicast. Sending it to all does no harm.
    pub to: Option<NodeId>,
    /// At most [`MAX_FRAME_LEN`](crate::wire::MAX_FRAME_LEN) bytes.
    pub bytes: &'a [u8],
}

/// Where frames go. It may lose them.
pub type Link<'a> = dyn FnMut(Frame<'_>) + 'a;

enum Stage<P> {
    Waiting { me: Identity, until: Micros },
    Running(P),
}

/// One node: its protocol, timers, random numbers, key and network clock.
#[repr(C)] // This order, and that of `Host`, give a Cortex-M0 the shortest code.
pub struct Driver<P: Protocol> {
    stage: Stage<P>,
    config: P::Config,
    host: Host,
}

/// What the protocol acts on.
#[repr(C)]
struct Host {
    status_changed: bool,
    timers: [Micros; MOST_TIMERS],
    session: Session,
}

impl<P: Protocol<Message: DeserializeOwned>> Driver<P> {
    /// A node that starts at its first poll. `me.random` must differ at every power-on: a node that repeats
    /// it can be fooled by frames recorded the last time.
    pub fn new(config: P::Config, mut me: Identity, credentials: Credentials, now: Micros) -> Self {
        const { assert!(P::TIMERS as usize <= MOST_TIMERS, "the protocol has too many timers") };
        let mut session = Session::new(credentials, me.key.id, me.random, now);
        me.random = session.draw();
        let stage = Stage::Waiting { me, until: now };
        Self { config, stage, host: Host { timers: [NEVER; MOST_TIMERS], session, status_changed: false } }
    }

    /// Puts off the start by `wait`, or until a neighbour's protocol is heard. An election that repeats
    /// nothing needs that time for all nodes to come up and agree on the clock.
    #[must_use]
    pub fn starting_after(mut self, wait: Micros) -> Self {
        if let Stage::Waiting { until, .. } = &mut self.stage {
            *until = *until + wait;
        }
        self
    }

    /// When to [`poll`](Self::poll) next. Any other call may change it, and it may be past.
    pub fn deadline(&self) -> Option<Micros> {
        let protocol = match self.stage {
            Stage::Waiting { until, .. } => until,
            Stage::Running(_) => self.next_timer().1,
        };
        Some(protocol.min(self.host.session.deadline())).filter(|&deadline| deadline != NEVER)
    }

    /// Does what is due. An early call does nothing; a late one does not make up for lost periods.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn poll(&mut self, now: Micros, link: &mut Link<'_>) {
        let joining = matches!(self.stage, Stage::Waiting { until, .. } if now < until);
        self.host.session.now = now;
        self.host.session.poll(joining, link);
        if joining {
            return;
        }
        self.handle(link, &|_, _, _| {});
        for _ in 0..MOST_TIMERS {
            let (timer, due) = self.next_timer();
            if due > now {
                break;
            }
            self.handle(link, &|node, config, out| {
                out.set_due(timer, NEVER);
                node.on_timer(config, timer, out);
            });
        }
    }

    /// Takes any bytes that have arrived. Gives the sender, if they were a fresh message of the protocol.
    pub fn receive(
        &mut self,
        now: Micros,
        frame: &[u8],
        link: &mut Link<'_>,
    ) -> Result<Option<NodeId>, Dropped> {
        self.host.session.now = now;
        let opened = self.host.session.open(frame, link);
        self.host.session.counters.count_received(opened.as_ref().err().copied());
        let Some((from, message)) = opened? else { return Ok(None) };
        self.handle(link, &|node, config, out| node.on_message(config, from, &message, out));
        Ok(Some(from))
    }

    /// Gives the node a new score.
    pub fn set_score(&mut self, now: Micros, score: Score, link: &mut Link<'_>) {
        self.host.session.now = now;
        match &mut self.stage {
            Stage::Waiting { me, .. } => me.key.value = score,
            Stage::Running(_) => self.handle(link, &|node, config, out| node.on_score(config, score, out)),
        }
    }

    /// Makes the node resign (`false`) or stand again.
    pub fn set_eligible(&mut self, now: Micros, eligible: bool, link: &mut Link<'_>) {
        self.host.session.now = now;
        match &mut self.stage {
            Stage::Waiting { me, .. } => me.eligible = eligible,
            Stage::Running(_) => {
                self.handle(link, &|node, config, out| node.on_eligible(config, eligible, out))
            }
        }
    }

    /// What the node believes now.
    pub fn status(&self) -> Status {
        match &self.stage {
            Stage::Waiting { .. } => Status::default(),
            Stage::Running(node) => node.status(),
        }
    }

    /// The status, if any part of it may have changed since this was last called.
    pub fn take_status_change(&mut self) -> Option<Status> {
        core::mem::take(&mut self.host.status_changed).then(|| self.status())
    }

    /// What became of each frame.
    pub fn counters(&self) -> &Counters {
        &self.host.session.counters
    }

    fn next_timer(&self) -> (Timer, Micros) {
        let due = |timer: u8| self.host.timers[usize::from(timer)];
        let first =
            (1..P::TIMERS).fold(0, |first, timer| if due(timer) < due(first) { timer } else { first });
        (Timer(first), due(first))
    }

    /// Starts the protocol if it has yet to start, and calls one of its handlers.
    fn handle(&mut self, link: &mut Link<'_>, handler: &dyn Fn(&mut P, &P::Config, &mut Out<'_, '_>)) {
        let Self { config, stage, host } = self;
        let out = &mut Out { link, host };
        if let Stage::Waiting { me, .. } = stage {
            *stage = Stage::Running(P::start(config, me, out));
            out.host.status_changed = true;
        }
        if let Stage::Running(node) = stage {
            handler(node, config, out);
        }
    }
}

struct Out<'a, 'link> {
    link: &'a mut Link<'link>,
    host: &'a mut Host,
}

impl Out<'_, '_> {
    fn set_due(&mut self, timer: Timer, due: Micros) {
        if let Some(slot) = self.host.timers.get_mut(usize::from(timer.0)) {
            *slot = due;
        }
    }
}

impl<M: Serialize> Effects<M> for Out<'_, '_> {
    fn broadcast(&mut self, message: M) {
        self.host.session.send(None, &message, self.link);
    }

    fn send(&mut self, to: NodeId, message: M) {
        self.host.session.send(Some(&to), &message, self.link);
    }

    fn set_timer_between(&mut self, timer: Timer, earliest: Micros, latest: Micros) {
        let due = self.host.session.now + earliest + self.host.session.draw_up_to(latest - earliest);
        self.set_due(timer, due);
    }

    fn cancel_timer(&mut self, timer: Timer) {
        self.set_due(timer, NEVER);
    }

    fn status_changed(&mut self) {
        self.host.status_changed = true;
    }
}

const _: () = assert!(size_of::<Driver<crate::protocols::Vigil>>() <= 416);
