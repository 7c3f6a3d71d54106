//! What the papers' algorithms share: the two editions, and the default waits.

use crate::{Effects, Goal, Identity, Key, Micros, NodeId, Score, Timer};

/// Which version of a published algorithm runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edition {
    /// With the faults of the pseudo-code repaired.
    #[default]
    Repaired,
    /// The pseudo-code as it stands.
    AsPrinted,
}

impl Edition {
    /// What a node puts forward. The papers compare bare values, and so cannot tell equal ones apart.
    pub(super) fn key(self, me: &Identity) -> Key {
        match self {
            Self::Repaired => me.key,
            Self::AsPrinted => Key { value: me.key.value, tie: Score::ZERO, id: NodeId(0) },
        }
    }

    /// The node behind a flooded key. A bare value names nobody.
    #[inline]
    pub(super) fn owner(self, key: Key) -> Option<NodeId> {
        (self == Self::Repaired).then_some(key.id)
    }

    pub(super) fn goal_of_a_flood(self) -> Goal {
        match self {
            Self::Repaired => Goal::KnownLeader,
            Self::AsPrinted => Goal::Leader,
        }
    }
}

/// What the default waits of the papers' algorithms are derived from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    /// Repaired or as printed.
    pub edition: Edition,
    /// The nodes in the network.
    pub nodes: u64,
    /// The time that the radio takes to pass one frame on, on a busy channel.
    pub hop: Micros,
    /// How long a node's opening frame may wait.
    pub jitter: Micros,
    /// How far apart nodes may power on.
    pub stagger: Micros,
}

/// Hop times that give every neighbour its turn on the channel.
const NEIGHBOURHOOD_HOPS: u64 = 50;
/// The papers leave their time-outs open. As printed they are long, but blind to the network's size.
const PRINTED_HOPS: u64 = 3_000;

impl Setting {
    /// Long enough for a neighbour to answer.
    pub(super) fn answer_wait(&self) -> Micros {
        self.hop * NEIGHBOURHOOD_HOPS
    }

    /// Long enough to hear the opening frame of every neighbour.
    pub(super) fn opening_wait(&self) -> Micros {
        self.jitter + self.answer_wait()
    }

    /// Long enough for the best value to reach every node. It crosses fewer links than there are
    /// nodes, and queues behind each worse value at most once.
    pub(super) fn flood_wait(&self) -> Micros {
        match self.edition {
            Edition::Repaired => self.stagger + self.opening_wait() + self.hop * self.nodes * 2,
            Edition::AsPrinted => self.jitter + self.hop * PRINTED_HOPS,
        }
    }
}

/// Broadcasts a node's first frame now or, with jitter, sets `timer` for it.
pub(super) fn open<M>(jitter: Micros, timer: Timer, message: M, out: &mut impl Effects<M>) {
    if jitter == Micros::ZERO {
        out.broadcast(message);
    } else {
        out.set_timer_between(timer, Micros::ZERO, jitter);
    }
}
