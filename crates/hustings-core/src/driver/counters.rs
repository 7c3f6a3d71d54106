//! What became of each frame.

use serde::Serialize;

/// Why a received frame was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    /// It is not in this version of the format, or holds no message of this protocol.
    Junk,
    /// It bears another network's id.
    Foreign,
    /// It bears this node's id: an echo, or another node has the same id.
    Own,
    /// Its tag is wrong: it is forged, damaged or old, or its sender has another key or another clock.
    Unverified,
    /// It is a unicast whose tag is wrong, as it is for every node but the addressee.
    Overheard,
    /// It is a challenge, and too many have come lately.
    Excess,
}

/// Frames since power-on. Each count wraps round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counters {
    /// The protocol's frames, sent.
    pub sent: u32,
    /// Challenges and responses, sent.
    pub clock_sent: u32,
    /// The protocol's messages that were too long to send.
    pub too_long: u32,
    /// Frames of any kind that were received and not dropped.
    pub accepted: u32,
    /// See [`Dropped::Junk`].
    pub junk: u32,
    /// See [`Dropped::Foreign`].
    pub foreign: u32,
    /// See [`Dropped::Own`].
    pub own: u32,
    /// See [`Dropped::Unverified`].
    pub unverified: u32,
    /// See [`Dropped::Overheard`].
    pub overheard: u32,
    /// See [`Dropped::Excess`].
    pub excess: u32,
}

impl Counters {
    pub(super) fn count_received(&mut self, dropped: Option<Dropped>) {
        bump(match dropped {
            None => &mut self.accepted,
            Some(Dropped::Junk) => &mut self.junk,
            Some(Dropped::Foreign) => &mut self.foreign,
            Some(Dropped::Own) => &mut self.own,
            Some(Dropped::Unverified) => &mut self.unverified,
            Some(Dropped::Overheard) => &mut self.overheard,
            Some(Dropped::Excess) => &mut self.excess,
        });
    }
}

pub(super) fn bump(count: &mut u32) {
    *count = count.wrapping_add(1);
}
