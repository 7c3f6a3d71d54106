//! Packets on a serial line: a version byte, the packet in postcard and a checksum, all in
//! Consistent Overhead Byte Stuffing (COBS) with a zero byte on each side.

use hustings_core::wire::MAX_FRAME_LEN;
use hustings_core::{Micros, NodeId};
use serde::{Deserialize, Serialize};

use crate::checksum;

const VERSION: u8 = 1;

/// The line's speed, with eight data bits, no parity and one stop bit.
pub const BAUD: u32 = 115_200;
/// A board repeats its report this often, for a host that came late or lost one.
pub const REPORT_PERIOD: Micros = Micros::seconds(5);
/// The version, the kind of packet and the frame's length take a byte each.
const MAX_PLAIN_LEN: usize = 3 + MAX_FRAME_LEN + checksum::LEN;
const MAX_STUFFED_LEN: usize = cobs::max_encoding_length(MAX_PLAIN_LEN);
/// The most bytes that a packet takes on the line.
pub const MAX_PACKET_LEN: usize = MAX_STUFFED_LEN + 2;

/// What crosses the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Packet<'a> {
    /// Either way: a sealed frame, as a radio would carry it.
    Frame(&'a [u8]),
    /// From the board: what it believes.
    Report(Report),
    /// From the board: it has no valid [`Record`](crate::Record), and takes no part.
    Unprovisioned,
}

/// A board's id, and the parts of its [`Status`](hustings_core::Status) that Vigil sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// The board.
    pub id: NodeId,
    /// The leader that it names.
    pub leader: Option<NodeId>,
    /// Its neighbour that is one step nearer the leader.
    pub next_hop: Option<NodeId>,
    /// The leader's term of office.
    pub term: Option<u16>,
}

impl Packet<'_> {
    /// The bytes to send, unless this is a frame longer than [`MAX_FRAME_LEN`].
    pub fn encode<'a>(&self, buffer: &'a mut [u8; MAX_PACKET_LEN]) -> Option<&'a [u8]> {
        let mut plain = [0; MAX_PLAIN_LEN];
        let len = postcard::to_slice(&(VERSION, self), &mut plain).ok()?.len();
        let plain = plain.get_mut(..len + checksum::LEN)?;
        checksum::write(plain);
        // The first zero ends any noise that came before.
        let len = cobs::try_encode_including_sentinels(plain, buffer).ok()?;
        buffer.get(..len)
    }
}

/// Bytes between two zeros that are no packet of this version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Junk;

/// Finds packets in a stream of bytes. Whatever came before, it reads the next whole packet right.
pub struct Reader {
    stuffed: [u8; MAX_STUFFED_LEN],
    /// Bytes since the last zero, including any that did not fit.
    len: u8,
}

const _: () = assert!(MAX_STUFFED_LEN < u8::MAX as usize);

impl Reader {
    /// A reader that has seen nothing.
    pub const fn new() -> Self {
        Self { stuffed: [0; MAX_STUFFED_LEN], len: 0 }
    }

    /// Takes the next byte, and returns what it completes.
    pub fn push(&mut self, byte: u8) -> Option<Result<Packet<'_>, Junk>> {
        if byte != 0 {
            if let Some(place) = self.stuffed.get_mut(usize::from(self.len)) {
                *place = byte;
            }
            self.len = self.len.saturating_add(1);
            return None;
        }
        let len = usize::from(core::mem::take(&mut self.len));
        (len > 0).then(|| self.stuffed.get_mut(..len).and_then(decode).ok_or(Junk))
    }
}

impl Default for Reader {
    fn default() -> Self {
        Self::new()
    }
}

fn decode(bytes: &mut [u8]) -> Option<Packet<'_>> {
    let len = cobs::decode_in_place(bytes).ok()?;
    postcard::from_bytes(checksum::verify(bytes.get(..len)?)?.strip_prefix(&[VERSION])?).ok()
}
