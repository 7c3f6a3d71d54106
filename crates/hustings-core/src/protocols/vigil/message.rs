//! What Vigil's nodes tell each other.

use serde::{Serialize, Serializer};

use crate::{Key, NodeId};

/// Whether counter `a` is ahead of `b`, on a circle. Of two different counters, exactly one is.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn is_ahead(a: u16, b: u16) -> bool {
    let lead = a.wrapping_sub(b);
    lead != 0 && (lead < 0x8000 || lead == 0x8000 && a > b)
}

/// How recent a claim is. Only its owner advances it, so a newer stamp proves that the owner lived on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Stamp {
    /// Rises with each flood.
    #[serde(serialize_with = "two_bytes")]
    pub beat: u16,
    /// Rises with each of the leader's unrelayed frames between floods.
    pub pulse: u8,
}

impl Stamp {
    /// A node's counter starts just short of wrapping, so that every long run tests the wrap.
    pub(super) const AT_BOOT: Self = Self { beat: u16::MAX - 4, pulse: 0 };

    #[inline]
    pub(super) fn is_newer_than(self, other: Self) -> bool {
        is_ahead(self.beat, other.beat) || self.beat == other.beat && self.pulse > other.pulse
    }

    pub(super) fn next_beat(self) -> Self {
        Self { beat: self.beat.wrapping_add(1), pulse: 0 }
    }

    pub(super) fn end_of_beat(self) -> Self {
        Self { pulse: u8::MAX, ..self }
    }
}

/// "The owner of this key stands for leader."
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Claim {
    /// Who, and how good it is.
    pub key: Key,
    /// How recently it said so.
    pub stamp: Stamp,
}

/// An id in 16 bits. A live node that shares its tag with a grave outruns the grave, as if it were its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Tag(#[serde(serialize_with = "two_bytes")] pub u16);

impl From<NodeId> for Tag {
    #[cfg_attr(target_os = "none", inline(never))]
    fn from(NodeId(id): NodeId) -> Self {
        Self((id ^ id >> 16 ^ id >> 32 ^ id >> 48) as u16)
    }
}

/// "This node's claims, up to this stamp, are void."
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Grave {
    /// Whose.
    pub of: Tag,
    /// The newest that is void.
    pub until: Stamp,
}

impl Grave {
    #[inline]
    pub(super) fn covers(&self, key: &Key, stamp: &Stamp) -> bool {
        self.of == key.id.into() && !stamp.is_newer_than(self.until)
    }
}

/// The claim that the sender follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct News {
    /// The claim.
    pub claim: Claim,
    /// The sender's distance from its owner.
    #[serde(serialize_with = "two_bytes")]
    pub hops: u16,
    /// The sender's term.
    #[serde(serialize_with = "two_bytes")]
    pub term: u16,
}

/// Vigil's messages. None takes more than 40 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Message {
    /// "I follow this claim." Floods, pulses and answers are all of this kind.
    Tell(News),
    /// The same, while the sender remembers a grave.
    Succeed(News, Grave),
    /// "News of my leader is overdue."
    Ask(News),
    /// "Is any neighbour better than this?" Nobody relays it.
    Nominate(Claim, Option<Grave>),
    /// "I follow nobody, and may not stand."
    Vacancy(Option<Grave>),
    /// To one neighbour: "Can you hear me?"
    Probe,
    /// "Yes."
    Echo,
}

/// A number that takes two bytes on the air whatever its value, and is still a number in a trace.
fn two_bytes<S: Serializer>(number: &u16, to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() {
        to.serialize_u16(*number)
    } else {
        postcard::fixint::le::serialize(number, to)
    }
}
