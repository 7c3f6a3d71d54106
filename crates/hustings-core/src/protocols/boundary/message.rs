//! What the walk's nodes tell each other.

use heapless::Vec;
use serde::{Deserialize, Serialize};

use crate::{NodeId, Position};

/// A node that wants more links than this lists them over several hellos.
pub(super) const PAGE: usize = 6;

/// The messages of the walk, and of its election. With [`Gabriel`](super::Gabriel), each fits a frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Message<M, R> {
    /// One of the election's.
    Election(M),
    /// To all neighbours.
    Hello(Hello),
    /// To the next node of the walk.
    Token(Token<R>),
    /// "I have the token."
    Receipt {
        /// The token's.
        step: u32,
    },
}

/// "I am here, and want these links."
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// Where the sender is.
    pub position: Position,
    /// Whether it leads.
    pub leads: bool,
    /// The least id that `wants` speaks of.
    pub first: NodeId,
    /// The neighbours to which it knows of no witness, in rising order. A full list may go on later.
    pub wants: Vec<NodeId, PAGE>,
}

impl Hello {
    /// Whether the sender wants a link to `node`, if this hello says.
    pub(super) fn wants(&self, node: NodeId) -> Option<bool> {
        let is_later = self.wants.get(PAGE - 1).is_some_and(|&last| last < node);
        (self.first <= node && !is_later).then(|| self.wants.contains(&node))
    }
}

/// One step of the walk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token<R> {
    /// Where the sender is.
    pub position: Position,
    /// Tells this walk from the leader's others.
    pub round: u16,
    /// The steps before this one.
    pub step: u32,
    /// What the rule remembers.
    pub rule: R,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocols::boundary::Gabriel;
    use crate::wire::{MAX_ENVELOPE_LEN, encoded_len};

    #[test]
    fn the_largest_messages_fit_a_frame() {
        let (position, id) = (Position { x: i64::MIN, y: i64::MIN }, NodeId(u64::MAX));
        let hello = Hello { position, leads: true, first: id, wants: [id; PAGE].into() };
        let token = Token { position, round: u16::MAX, step: u32::MAX, rule: Gabriel };
        for message in [Message::<(), _>::Hello(hello), Message::Token(token)] {
            assert!(encoded_len(&message) + MAX_ENVELOPE_LEN <= 116, "{message:?}");
        }
    }
}
