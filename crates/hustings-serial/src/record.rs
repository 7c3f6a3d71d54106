//! The provisioning record. Its fields have fixed places, so that a factory's tools can write it.

use hustings_core::protocols::vigil::Settings;
use hustings_core::wire::Credentials;
use hustings_core::{Micros, NodeId, Score, little_endian};

use crate::checksum;

/// Three letters and the version.
const MAGIC: [u8; 4] = *b"HST\x01";
const WORDS: usize = 7;
const NETWORK_BITS: u32 = 16;

/// The size of a record in flash.
pub const RECORD_LEN: usize = MAGIC.len() + 16 + 8 * WORDS + checksum::LEN;

/// All that differs between boards that run one image.
#[derive(Clone)]
pub struct Record {
    /// The board's id.
    pub id: NodeId,
    /// Its standing in the election.
    pub score: Score,
    /// Whether it may lead.
    pub eligible: bool,
    /// Its network's id and key.
    pub credentials: Credentials,
    /// Its network's timing.
    pub settings: Settings,
}

impl Record {
    /// The bytes to write to flash.
    pub fn encode(&self) -> [u8; RECORD_LEN] {
        let Settings { frame, failover, partition, dead_band } = self.settings;
        let words: [u64; WORDS] = [
            u64::from(self.credentials.network) | u64::from(self.eligible) << NETWORK_BITS,
            self.id.0,
            self.score.value().to_bits(),
            frame.0,
            failover.0,
            partition.0,
            dead_band.to_bits(),
        ];
        let fields =
            MAGIC.into_iter().chain(self.credentials.key).chain(words.into_iter().flat_map(u64::to_le_bytes));
        let mut bytes = [0; RECORD_LEN];
        bytes.iter_mut().zip(fields).for_each(|(place, byte)| *place = byte);
        checksum::write(&mut bytes);
        bytes
    }

    /// The record, unless the flash is blank, damaged or of another version.
    pub fn decode(bytes: &[u8; RECORD_LEN]) -> Option<Self> {
        let (key, words) = checksum::verify(bytes)?.strip_prefix(&MAGIC)?.split_first_chunk()?;
        let words: &[[u8; 8]; WORDS] = words.as_chunks().0.try_into().ok()?;
        let word = |place: usize| little_endian::read(&words[place]);
        Some(Self {
            credentials: Credentials { network: word(0) as u16, key: *key },
            eligible: word(0) >> NETWORK_BITS & 1 == 1,
            id: NodeId(word(1)),
            score: Score::least(f64::from_bits(word(2))),
            settings: Settings {
                frame: Micros(word(3)),
                failover: Micros(word(4)),
                partition: Micros(word(5)),
                dead_band: f64::from_bits(word(6)),
            },
        })
    }
}
