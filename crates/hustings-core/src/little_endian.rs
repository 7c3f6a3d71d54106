//! Numbers of up to eight bytes, least first.
//!
//! A core that cannot load an unaligned word spends 50 to 90 bytes of flash on each `from_le_bytes`.

/// The number that `bytes` hold.
#[inline(never)]
pub fn read(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Fills `bytes` with as much of `number` as they hold.
#[inline(never)]
pub fn write(bytes: &mut [u8], mut number: u64) {
    for byte in bytes {
        (*byte, number) = (number as u8, number >> 8);
    }
}
