//! Flooding for Leaf Finding: a spanning tree and its leaves (Algorithm 3 of the BROGO paper).

use serde::{Deserialize, Serialize};

pub use super::flooding::Config;
use super::papers::open;
use crate::{Effects, Goal, Identity, Micros, NodeId, Protocol, Status, Timer};

pub(super) const OPEN: Timer = Timer(0);

/// FLF's messages. The sender's id, which the paper puts in each, is in the envelope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Message {
    /// "If you have no parent, I am yours."
    T1,
    /// "You are my parent."
    T2,
}

/// A node that runs FLF. It is marked while it is a leaf.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flf {
    pub(super) parent: Option<NodeId>,
    pub(super) root: bool,
    pub(super) leaf: bool,
}

// BROGO's first step is FLF, so these take any message type that can hold FLF's.
impl Flf {
    /// Lines 2 to 10.
    pub(super) fn plant<M: From<Message>>(jitter: Micros, me: &Identity, out: &mut impl Effects<M>) -> Self {
        if me.root {
            open(jitter, OPEN, Message::T1.into(), out);
        }
        Self { parent: None, root: me.root, leaf: !me.root }
    }

    /// Lines 13 to 22.
    #[inline]
    pub(super) fn grow<M: From<Message>>(
        &mut self,
        from: NodeId,
        message: Message,
        out: &mut impl Effects<M>,
    ) {
        match message {
            Message::T1 if self.parent.is_none() && !self.root => {
                self.parent = Some(from);
                out.send(from, Message::T2.into());
                out.broadcast(Message::T1.into());
                out.status_changed();
            }
            Message::T2 if self.leaf => {
                self.leaf = false;
                out.status_changed();
            }
            _ => {}
        }
    }
}

impl Protocol for Flf {
    type Config = Config;
    type Message = Message;
    const TIMERS: u8 = 1;

    fn start(config: &Config, me: &Identity, out: &mut impl Effects<Message>) -> Self {
        Self::plant(config.jitter, me, out)
    }

    #[inline]
    fn on_message(&mut self, _: &Config, from: NodeId, message: &Message, out: &mut impl Effects<Message>) {
        self.grow(from, *message, out);
    }

    fn on_timer(&mut self, _config: &Config, _open: Timer, out: &mut impl Effects<Message>) {
        out.broadcast(Message::T1);
    }

    fn status(&self) -> Status {
        Status { next_hop: self.parent, marked: self.leaf, ..Status::default() }
    }

    fn goal(_config: &Config) -> Goal {
        Goal::Leaves
    }
}
