//! Reads a [`Message`] as postcard writes it. A derived reader would take 1.5 KB more of a mote's flash.

use core::fmt;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use super::{Claim, Grave, Message, News, Stamp, Tag};
use crate::{Key, NodeId, Score};

impl<'de> Deserialize<'de> for Message {
    #[cfg_attr(target_os = "none", inline(never))]
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_tuple(usize::MAX, MessageVisitor)
    }
}

struct MessageVisitor;

impl<'de> Visitor<'de> for MessageVisitor {
    type Value = Message;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a message")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<Message, A::Error> {
        let mut fields = Fields { next: || bytes.next_element().ok().flatten(), is_sound: true };
        let message = fields.message();
        if fields.is_sound { Ok(message) } else { Err(Error::custom("not a message")) }
    }
}

/// After a fault it reads on, so that only its user need check.
struct Fields<F> {
    next: F,
    is_sound: bool,
}

impl<F: FnMut() -> Option<u8>> Fields<F> {
    fn message(&mut self) -> Message {
        let variant = self.byte_up_to(6);
        match variant {
            4 => return Message::Vacancy(self.any_grave()),
            5 => return Message::Probe,
            6 => return Message::Echo,
            _ => {}
        }
        let value = self.score();
        let tie = if self.is_some() { self.score() } else { Score::ZERO };
        let claim = Claim { key: Key { value, tie, id: self.id() }, stamp: self.stamp() };
        if variant == 3 {
            return Message::Nominate(claim, self.any_grave());
        }
        let news = News { claim, hops: self.two_bytes(), term: self.two_bytes() };
        match variant {
            0 => Message::Tell(news),
            1 => Message::Succeed(news, self.grave()),
            _ => Message::Ask(news),
        }
    }

    fn any_grave(&mut self) -> Option<Grave> {
        self.is_some().then(|| self.grave())
    }

    fn grave(&mut self) -> Grave {
        Grave { of: Tag(self.two_bytes()), until: self.stamp() }
    }

    fn stamp(&mut self) -> Stamp {
        Stamp { beat: self.two_bytes(), pulse: self.byte() }
    }

    fn score(&mut self) -> Score {
        let bits = (0..8).fold(0, |bits, _| bits >> 8 | u64::from(self.byte()) << 56);
        Score::least(f64::from_bits(bits))
    }

    /// Seven bits a byte, least first. The tenth byte has room for one.
    fn id(&mut self) -> NodeId {
        let (mut id, mut weight) = (0, 1_u64);
        loop {
            let byte = self.byte_up_to(if weight >> 63 == 1 { 1 } else { u8::MAX });
            id |= u64::from(byte & 0x7f).wrapping_mul(weight);
            weight <<= 7;
            if byte < 0x80 || !self.is_sound {
                return NodeId(id);
            }
        }
    }

    fn two_bytes(&mut self) -> u16 {
        u16::from_le_bytes([self.byte(), self.byte()])
    }

    fn is_some(&mut self) -> bool {
        self.byte_up_to(1) == 1
    }

    fn byte(&mut self) -> u8 {
        self.byte_up_to(u8::MAX)
    }

    fn byte_up_to(&mut self, most: u8) -> u8 {
        let byte = (self.next)().filter(|&byte| byte <= most);
        self.is_sound &= byte.is_some();
        byte.unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn messages() -> impl Iterator<Item = Message> {
        let ids = (0..64).flat_map(|bits| [(1 << bits) - 1, 1 << bits]).chain([u64::MAX]);
        ids.flat_map(|id| [0.0, -7.25].map(|tie| (id, tie))).flat_map(|(id, tie)| {
            let key = Key { value: Score::least(0.1), tie: Score::least(tie), id: NodeId(id) };
            let claim = Claim { key, stamp: Stamp { beat: 0x8102, pulse: 0x83 } };
            let news = News { claim, hops: 0x8405, term: 0x8607 };
            let grave = Grave { of: Tag(0x8809), until: Stamp { beat: 0x8a0b, pulse: 0x8c } };
            [
                Message::Tell(news),
                Message::Succeed(news, grave),
                Message::Ask(news),
                Message::Nominate(claim, None),
                Message::Nominate(claim, Some(grave)),
                Message::Vacancy(None),
                Message::Vacancy(Some(grave)),
                Message::Probe,
                Message::Echo,
            ]
        })
    }

    #[test]
    fn every_message_reads_back_and_no_part_of_one_does() {
        for message in messages() {
            let mut buffer = [0; 64];
            let bytes = &*postcard::to_slice(&message, &mut buffer).unwrap();
            assert_eq!(postcard::take_from_bytes(bytes), Ok((message, &[][..])));
            assert!((0..bytes.len()).all(|len| postcard::from_bytes::<Message>(&bytes[..len]).is_err()));
        }
    }

    #[test]
    fn an_unknown_variant_a_bad_flag_and_an_id_past_64_bits_are_refused() {
        let mut long_id = [0; 40];
        long_id[10..19].fill(0xff);
        long_id[19] = 1;
        assert!(postcard::from_bytes::<Message>(&long_id).is_ok());
        long_id[19] = 2;
        for bytes in [&[7; 40], &[4; 40], &long_id] {
            assert!(postcard::from_bytes::<Message>(bytes).is_err());
        }
    }
}
