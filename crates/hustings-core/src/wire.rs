//! Messages as bytes: [postcard](https://postcard.jamesmunns.com/wire-format) inside an envelope.
//!
//! | Bytes | Field |
//! |---|---|
//! | 1 | Format version (high four bits); length of the sender's id (low four) |
//! | 2 | Network id, little-endian |
//! | 1 | Low byte of the stamp |
//! | 0 to 8 | Sender's id, little-endian, without its leading zero bytes |
//! | any | The message |
//! | 8 | SipHash-2-4, under the network key, of the whole stamp and all the bytes above |

use core::hash::Hasher;

use postcard::ser_flavors::Size;
use serde::Serialize;
use siphasher::sip::SipHasher24;

use crate::NodeId;

const VERSION: u8 = 1;
const HEADER_LEN: usize = 4;
const TAG_LEN: usize = 8;

/// The most that the envelope adds to a message.
pub const MAX_ENVELOPE_LEN: usize = envelope_len(NodeId(u64::MAX));

const fn id_len(id: NodeId) -> usize {
    (u64::BITS - id.0.leading_zeros()).div_ceil(8) as usize
}

/// The bytes round each message from `sender`.
pub const fn envelope_len(sender: NodeId) -> usize {
    HEADER_LEN + id_len(sender) + TAG_LEN
}

/// The bytes that `message` takes, envelope apart; `usize::MAX` if it cannot be encoded.
#[inline]
pub fn encoded_len(message: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(message, Size::default()).unwrap_or(usize::MAX)
}

/// What the members of one network share.
#[derive(Clone, Default)]
pub struct Credentials {
    /// Tells apart networks that share a channel.
    pub network: u16,
    /// Authenticates frames.
    pub key: [u8; 16],
}

impl Credentials {
    /// Writes the frame that carries `message` into `buffer`, unless it does not fit.
    pub fn seal<'a>(
        &self,
        sender: NodeId,
        stamp: u64,
        message: &impl Serialize,
        buffer: &'a mut [u8],
    ) -> Option<&'a [u8]> {
        let id_len = id_len(sender);
        let (header, rest) = buffer.split_at_mut_checked(HEADER_LEN + id_len)?;
        let [low, high] = self.network.to_le_bytes();
        header[..HEADER_LEN].copy_from_slice(&[VERSION << 4 | id_len as u8, low, high, stamp as u8]);
        header[HEADER_LEN..].copy_from_slice(&sender.0.to_le_bytes()[..id_len]);
        let signed_len = header.len() + postcard::to_slice(message, rest).ok()?.len();
        let frame = buffer.get_mut(..signed_len + TAG_LEN)?;
        let (signed, tag) = frame.split_at_mut(signed_len);
        tag.copy_from_slice(&self.tag(stamp, signed).to_le_bytes());
        Some(frame)
    }

    fn tag(&self, stamp: u64, signed: &[u8]) -> u64 {
        let mut hasher = SipHasher24::new_with_key(&self.key);
        hasher.write(&stamp.to_le_bytes());
        hasher.write(signed);
        hasher.finish()
    }
}
