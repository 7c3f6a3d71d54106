//! Observers that stream a run to a file. Each holds one record at a time.

mod json_lines;
mod pcap;

pub use json_lines::JsonLines;
pub use pcap::Pcap;
