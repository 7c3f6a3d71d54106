//! A protocol whose nodes do as they are told, rightly or not.

use hustings_core::{Effects, Goal, Identity, Micros, NodeId, Protocol, Status, Timer};
use hustings_sim::{Outcome, Plan, Site};

use super::log::Log;
use super::runs::logged;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Act {
    Broadcast,
    Send(usize),
    Report(Status),
    /// Changes the status, and gives the driver no notice.
    Conceal(Status),
}

/// What `node` reports if it takes `leader` for the leader.
pub(crate) fn naming(node: usize, leader: Option<usize>) -> Status {
    Status { leads: leader == Some(node), leader: leader.map(|it| NodeId(it as u64)), ..Status::default() }
}

pub(crate) struct Script {
    pub(crate) goal: Goal,
    /// The node, the milliseconds since its power-on, and the act; in order of time.
    pub(crate) cues: Vec<(usize, u64, Act)>,
}

impl Script {
    pub(crate) fn new(cues: impl IntoIterator<Item = (usize, u64, Act)>) -> Self {
        Self { goal: Goal::KnownLeader, cues: cues.into_iter().collect() }
    }

    /// Each node keeps one status from its start.
    pub(crate) fn holding(goal: Goal, statuses: impl IntoIterator<Item = Status>) -> Self {
        Self {
            goal,
            ..Self::new(statuses.into_iter().enumerate().map(|(node, it)| (node, 0, Act::Report(it))))
        }
    }

    pub(crate) fn run(&self, site: &Site, plan: &Plan) -> (Outcome, Log) {
        logged::<Actor>(site, plan, self)
    }
}

pub(crate) struct Actor {
    node: usize,
    age_ms: u64,
    status: Status,
}

impl Actor {
    fn perform(&mut self, script: &Script, out: &mut impl Effects<u8>) {
        let (node, now) = (self.node, self.age_ms);
        for &(_, at, act) in script.cues.iter().filter(|&&(who, at, _)| who == node && at >= now) {
            match act {
                _ if at > now => {
                    self.age_ms = at;
                    return out.set_timer(Timer(0), Micros::millis(at - now));
                }
                Act::Broadcast => out.broadcast(0),
                Act::Send(to) => out.send(NodeId(to as u64), 0),
                Act::Report(status) => {
                    self.status = status;
                    out.status_changed();
                }
                Act::Conceal(status) => self.status = status,
            }
        }
    }
}

impl Protocol for Actor {
    type Config = Script;
    type Message = u8;
    const TIMERS: u8 = 1;

    fn start(script: &Script, me: &Identity, out: &mut impl Effects<u8>) -> Self {
        let mut actor = Self { node: me.key.id.0 as usize, age_ms: 0, status: Status::default() };
        actor.perform(script, out);
        actor
    }

    fn on_message(&mut self, _: &Script, _: NodeId, _: &u8, _: &mut impl Effects<u8>) {}

    fn on_timer(&mut self, script: &Script, _: Timer, out: &mut impl Effects<u8>) {
        self.perform(script, out);
    }

    fn status(&self) -> Status {
        self.status
    }

    fn goal(script: &Script) -> Goal {
        script.goal
    }
}
