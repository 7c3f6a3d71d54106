use std::io::{self, Write};
use std::time::Duration;

use crc::{CRC_16_KERMIT, Crc};
use hustings_core::NodeId;
use pcap_file::DataLink;
use pcap_file::pcapng::PcapNgWriteError;
use pcap_file::pcapng::PcapNgWriter;
use pcap_file::pcapng::blocks::enhanced_packet::EnhancedPacketBlock;
use pcap_file::pcapng::blocks::interface_description::InterfaceDescriptionBlock;

use crate::{MAX_PAYLOAD, Observer, Record, Site, Time};

const FCS: Crc<u16> = Crc::<u16>::new(&CRC_16_KERMIT);
/// Frame control: data, one PAN id, short destination and source addresses, the 2006 edition.
const DATA: u16 = 0x9841;
const ACK_REQUEST: u16 = 0x0020;
const ACK: u16 = 0x0002;
const PAN_ID: u16 = 0x4855;
const BROADCAST: u16 = 0xffff;
/// 0xfffe means "no short address".
const ADDRESSES: u64 = 0xfffe;

/// Writes each frame on the air as an IEEE 802.15.4 packet in a pcapng file.
pub struct Pcap<'a, W: Write> {
    site: &'a Site,
    writer: io::Result<PcapNgWriter<W>>,
    sequence_numbers: Vec<u8>,
}

impl<'a, W: Write> Pcap<'a, W> {
    /// Starts a capture of a run on `site`.
    pub fn new(site: &'a Site, out: W) -> Self {
        let writer = PcapNgWriter::new(out).and_then(|mut writer| {
            writer.write_pcapng_block(InterfaceDescriptionBlock::new(DataLink::IEEE802_15_4, 0))?;
            Ok(writer)
        });
        Self { site, writer: writer.map_err(cause), sequence_numbers: vec![0; site.len()] }
    }

    /// Gives back the writer, or the first error that it gave.
    pub fn finish(self) -> io::Result<W> {
        self.writer.map(PcapNgWriter::into_inner)
    }

    /// A node's id if all ids fit in a short address, else its place in id order.
    fn address(&self, node: usize) -> u16 {
        let network = self.site.network();
        let ids_fit = network.number(network.len() - 1) < ADDRESSES;
        (if ids_fit { network.number(node) } else { (node as u64 + 1) % ADDRESSES }) as u16
    }

    fn write(&mut self, time: Time, mut frame: Vec<u8>) {
        let Ok(writer) = &mut self.writer else { return };
        frame.extend(FCS.checksum(&frame).to_le_bytes());
        let packet = EnhancedPacketBlock {
            interface_id: 0,
            timestamp: Duration::from_micros(time.to_micros().0),
            original_len: frame.len() as u32,
            data: frame.into(),
            options: Vec::new(),
        };
        if let Err(error) = writer.write_pcapng_block(packet) {
            self.writer = Err(cause(error));
        }
    }
}

/// The library's own text would hide a full disk.
fn cause(error: PcapNgWriteError) -> io::Error {
    match error {
        PcapNgWriteError::Io(error) => error,
        other => io::Error::other(other),
    }
}

impl<W: Write> Observer for Pcap<'_, W> {
    fn record(&mut self, time: Time, record: &Record) {
        match *record {
            Record::Sent { node, to, payload, retry, message } => {
                let sequence = self.sequence_numbers[node].wrapping_add(u8::from(!retry));
                self.sequence_numbers[node] = sequence;
                let control = if to.is_some() { DATA | ACK_REQUEST } else { DATA };
                let addresses = [PAN_ID, to.map_or(BROADCAST, |to| self.address(to)), self.address(node)];
                let mut frame = [&control.to_le_bytes()[..], &[sequence]].concat();
                frame.extend(addresses.into_iter().flat_map(u16::to_le_bytes));
                let (header_len, sender) = (frame.len(), NodeId(self.site.network().number(node)));
                frame.extend(message.seal(sender, &mut [0; MAX_PAYLOAD as usize]).unwrap_or_default());
                frame.resize(header_len + payload.min(MAX_PAYLOAD) as usize, 0);
                self.write(time, frame);
            }
            Record::Acknowledged { to, .. } => {
                self.write(time, [&ACK.to_le_bytes()[..], &[self.sequence_numbers[to]]].concat());
            }
            _ => {}
        }
    }
}
