//! The boundary walk (D-LPCN), on top of an election that the westernmost node wins.
//!
//! - Each node says *hello* now and then, with its position and the links that it wants: those with
//!   no *witness* on or inside the circle that has the link as its diameter. Such links never cross.
//! - Once a *period*, the leader sends a token as if it had come from due west. Each holder passes it
//!   along the next link clockwise, until the leader is about to use its first link again.
//!
//! All that a node knows lapses unless it is renewed, so the walk recovers from any fault.

mod geometry;
mod message;
mod neighbours;
mod nested;
mod walking;

use core::mem::replace;

pub use message::{Hello, Message, Token};
pub use neighbours::MOST_NEIGHBOURS;
pub use nested::Nested;
use serde::{Deserialize, Serialize};

use self::neighbours::{Neighbours, SILENT_PERIODS};
use self::walking::{UNVISITED_PERIODS, Walker};
use crate::{Effects, Goal, Identity, Micros, NodeId, Position, Protocol, Score, Status, Timer};

/// The end of a period.
const TICK: Timer = Timer(0);
const HELLO: Timer = Timer(1);
/// The token's receipt is overdue.
const RETRY: Timer = Timer(2);
const OWN_TIMERS: u8 = 3;

/// After a change, hellos come `2^HASTE` times as often, and then slow down by halves.
const HASTE: u8 = 4;

/// Which links the walk may take. A token carries a value of this type as its memory.
pub trait Rule: Clone + Default + Serialize {
    /// Whether a witness removes a link.
    const HEEDS_WITNESSES: bool;

    /// The token has reached a node at `position`.
    fn arrive(&mut self, _position: Position) {}

    /// Whether it may go on from there to `position`.
    fn allows(&self, _position: Position) -> bool {
        true
    }
}

/// The rule that always encloses a unit-disc network: walk its Gabriel graph. It needs no memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gabriel;

impl Rule for Gabriel {
    const HEEDS_WITNESSES: bool = true;
}

/// The walk's waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The time that the radio takes to send one frame on a quiet channel.
    pub frame: Micros,
    /// The time between walks, and the longest between a node's hellos.
    pub period: Micros,
    /// A token is dropped after this many steps.
    pub hop_limit: u32,
}

impl Timing {
    /// The defaults for a radio, and a network of at most `nodes`.
    pub fn new(frame: Micros, nodes: u32) -> Self {
        // Links that never cross number under 3 for each node, and each is walked at most both ways.
        Self { frame, period: Micros::seconds(20).max(frame * 5_000), hop_limit: nodes.saturating_mul(6) }
    }

    /// A generous time for a walk of `steps` to be right, once the leader and the links are known.
    pub fn walking_time(&self, steps: u64) -> Micros {
        self.period * (u64::from(UNVISITED_PERIODS) + 1) + self.frame * 4 * steps
    }

    /// A generous time for the links to be known after a fault.
    pub fn learning_time(&self) -> Micros {
        self.period * (u64::from(SILENT_PERIODS) + 2)
    }
}

/// The settings of the walk and of its election.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config<C> {
    /// The election's.
    pub election: C,
    /// The walk's.
    pub timing: Timing,
}

/// A node that runs election `E`, and the walk. `E` must elect by x, then y, and its leader must know
/// that it leads. A node that does not know its position only takes part in the election.
#[derive(Clone, Debug)]
#[repr(C)] // What a hello needs comes first, where the simulator fetches it ahead.
pub struct Boundary<E, R = Gabriel> {
    neighbours: Neighbours,
    election: E,
    walker: Walker<R>,
    haste: u8,
    /// It has had time to learn its neighbours.
    settled: bool,
}

type Frame<E, R> = Message<<E as Protocol>::Message, R>;

impl<E: Protocol, R: Rule> Protocol for Boundary<E, R> {
    type Config = Config<E::Config>;
    type Message = Frame<E, R>;
    const TIMERS: u8 = OWN_TIMERS + E::TIMERS;

    fn start(config: &Self::Config, me: &Identity, out: &mut impl Effects<Self::Message>) -> Self {
        let election = E::start(&config.election, me, &mut Self::nest(out));
        let mut node = Self {
            election,
            neighbours: Neighbours::new(me.key.id, me.position, R::HEEDS_WITNESSES),
            walker: Walker::new(me.random as u16),
            haste: 0,
            settled: false,
        };
        node.follow_election(&config.timing, out);
        node.hurry(&config.timing, out);
        out.set_timer(TICK, config.timing.period / 2);
        node
    }

    fn on_message(
        &mut self,
        config: &Self::Config,
        from: NodeId,
        message: &Self::Message,
        out: &mut impl Effects<Self::Message>,
    ) {
        match message {
            Message::Election(message) => {
                self.election.on_message(&config.election, from, message, &mut Self::nest(out));
                self.follow_election(&config.timing, out);
            }
            Message::Hello(hello) => {
                if self.neighbours.hear(from, hello) {
                    self.hurry(&config.timing, out);
                }
            }
            Message::Token(token) => {
                self.neighbours.confirm(from);
                self.walker.receive(&config.timing, from, token, &self.neighbours, out);
            }
            Message::Receipt { step } => {
                self.neighbours.confirm(from);
                self.walker.settle(from, *step);
            }
        }
    }

    fn on_timer(&mut self, config: &Self::Config, timer: Timer, out: &mut impl Effects<Self::Message>) {
        let timing = &config.timing;
        match timer {
            TICK => {
                out.set_timer(TICK, timing.period);
                self.settled = true;
                if self.neighbours.age() {
                    self.hurry(timing, out);
                }
                self.walker.age(self.neighbours.me, out);
                self.start_walk(timing, out);
            }
            HELLO => {
                if let Some(hello) = self.neighbours.next_hello() {
                    out.broadcast(Message::Hello(hello));
                }
                self.haste = self.haste.saturating_sub(1);
                self.await_hello(timing, out);
            }
            RETRY => {
                if self.walker.retry(timing, &mut self.neighbours, out) {
                    self.hurry(timing, out);
                }
            }
            Timer(timer) => {
                self.election.on_timer(&config.election, Timer(timer - OWN_TIMERS), &mut Self::nest(out));
                self.follow_election(timing, out);
            }
        }
    }

    fn on_score(&mut self, config: &Self::Config, score: Score, out: &mut impl Effects<Self::Message>) {
        self.election.on_score(&config.election, score, &mut Self::nest(out));
        self.follow_election(&config.timing, out);
    }

    fn on_eligible(&mut self, config: &Self::Config, eligible: bool, out: &mut impl Effects<Self::Message>) {
        self.election.on_eligible(&config.election, eligible, &mut Self::nest(out));
        self.follow_election(&config.timing, out);
    }

    fn on_move(&mut self, config: &Self::Config, position: Position, out: &mut impl Effects<Self::Message>) {
        self.neighbours.move_to(position);
        self.settled = false;
        self.hurry(&config.timing, out);
        self.election.on_move(&config.election, position, &mut Self::nest(out));
        self.follow_election(&config.timing, out);
    }

    fn status(&self) -> Status {
        Status { marked: self.walker.is_visited(), ..self.election.status() }
    }

    fn goal(config: &Self::Config) -> Goal {
        E::goal(&config.election)
    }
}

impl<E: Protocol, R: Rule> Boundary<E, R> {
    /// Each step that the walk takes from this node: its number, from 0 at the leader, and where it
    /// goes. A leader with no links has one step, to itself.
    pub fn steps(&self) -> impl Iterator<Item = (u32, NodeId)> {
        self.walker.steps()
    }

    fn nest(out: &mut impl Effects<Frame<E, R>>) -> impl Effects<E::Message> {
        Nested::new(out, Message::Election, OWN_TIMERS)
    }

    fn follow_election(&mut self, timing: &Timing, out: &mut impl Effects<Frame<E, R>>) {
        let leads = self.election.status().leads;
        if replace(&mut self.neighbours.leads, leads) != leads {
            self.walker.resign(self.neighbours.me, out);
            self.start_walk(timing, out);
        }
    }

    fn start_walk(&mut self, timing: &Timing, out: &mut impl Effects<Frame<E, R>>) {
        if self.neighbours.leads && self.settled {
            self.walker.start(timing, &self.neighbours, out);
        }
    }

    /// Its links have changed, so its neighbours should soon hear of them.
    fn hurry(&mut self, timing: &Timing, out: &mut impl Effects<Frame<E, R>>) {
        if replace(&mut self.haste, HASTE) < HASTE {
            self.await_hello(timing, out);
        }
    }

    fn await_hello(&self, timing: &Timing, out: &mut impl Effects<Frame<E, R>>) {
        let latest = timing.period.0 >> self.haste;
        out.set_timer_between(HELLO, Micros(latest / 2), Micros(latest));
    }
}
