//! Messages as bytes: [postcard](https://postcard.jamesmunns.com/wire-format) inside an envelope.

use postcard::ser_flavors::Size;
use serde::Serialize;

use crate::NodeId;

const VERSION_LEN: usize = 1;
const NETWORK_LEN: usize = 2;
const TAG_LEN: usize = 8;

/// The most that the envelope adds to a message.
pub const MAX_ENVELOPE_LEN: usize = envelope_len(NodeId(u64::MAX));

/// The bytes round each message from `sender`: the version, the network id, the sender's id without
/// its leading zero bytes, and the authentication tag.
pub const fn envelope_len(sender: NodeId) -> usize {
    VERSION_LEN + NETWORK_LEN + (u64::BITS - sender.0.leading_zeros()).div_ceil(8) as usize + TAG_LEN
}

/// The bytes that `message` takes, envelope apart; `usize::MAX` if it cannot be encoded.
#[inline]
pub fn encoded_len(message: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(message, Size::default()).unwrap_or(usize::MAX)
}
