//! k7 connectivity traces: a row for each receiver that heard a sender's burst of frames on a channel.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use foldhash::HashSet;

use super::choose_channel;
use super::edges::{LinkReader, read_channel};
use super::table::Table;
use crate::error::quoted;
use crate::headings::Role;
use crate::links::mean;
use crate::{Error, Link, Network, Reading};

/// Receivers stamp one burst some seconds apart, while a sender's next burst on that channel is far later.
const LONGEST_BURST: Duration = Duration::from_secs(60);

struct Reception {
    link: Link,
    channel: u8,
    time: SystemTime,
}

/// Whether text that opens like JSON is a trace: one line of JSON above the table.
pub(super) fn has_preamble(text: &str) -> bool {
    let header = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).nth(1);
    header.is_some_and(|line| !line.contains([':', '{']) && line.to_ascii_lowercase().contains("datetime"))
}

pub(super) fn is_trace(table: &Table) -> bool {
    [Role::Time, Role::Channel, Role::Delivery].into_iter().all(|role| table.has(role))
}

pub(super) fn read(table: &Table, wanted: Option<u8>) -> Result<Network, Error> {
    let mut reader = LinkReader::new(table)?;
    let [time, channel] = [Role::Time, Role::Channel].map(|role| table.column(role).unwrap_or(0));
    let mut receptions = Vec::new();
    table.for_each_row(|row| {
        let Some(link) = reader.read(row)? else { return Ok(()) };
        let (time, channel) = (row.cell(time), row.cell(channel));
        let time = humantime::parse_rfc3339_weak(time).map_err(|_| {
            Error::new(format!("the time is {}; write it as 2018-01-31T16:30:00", quoted(time)))
        })?;
        let channel = read_channel(channel)?;
        receptions.push(Reception { link, channel, time });
        Ok(())
    })?;
    let channels: BTreeSet<u8> = receptions.iter().map(|reception| reception.channel).collect();
    let (note, averaged) = match wanted {
        Some(channel) => {
            choose_channel(channel, &channels)?;
            (format!("mean over time on channel {channel}"), 1)
        }
        None => (format!("mean over time and channels ({})", channels.len()), channels.len()),
    };
    receptions.retain(|reception| wanted.is_none_or(|channel| channel == reception.channel));
    let reading = Reading { directed: Some(true), notes: vec![note], ..Reading::of("k7") };
    reader.finish(average(receptions, averaged), reading)
}

/// Each link's mean delivery, where a burst with no row for the receiver counts as 0.
fn average(mut receptions: Vec<Reception>, channels: usize) -> Vec<Link> {
    receptions.sort_by_key(|reception| (reception.link.from, reception.channel, reception.time));
    let mut shares: Vec<(Link, f64)> = Vec::with_capacity(receptions.len());
    for series in receptions.chunk_by(|a, b| (a.link.from, a.channel) == (b.link.from, b.channel)) {
        let chances = (count_bursts(series) * channels) as f64;
        shares.extend(
            series.iter().map(|reception| (reception.link, f64::from(reception.link.delivery) / chances)),
        );
    }
    shares.sort_by_key(|(link, _)| link.ends());
    shares
        .chunk_by(|a, b| a.0.ends() == b.0.ends())
        .map(|rows| Link {
            delivery: rows.iter().map(|(_, share)| share).sum::<f64>() as f32,
            rssi_dbm: mean(rows.iter().filter_map(|(link, _)| link.rssi_dbm)),
            ..rows[0].0
        })
        .collect()
}

/// A new burst begins after a pause, or when a receiver reports again. `series` is in time order.
fn count_bursts(series: &[Reception]) -> usize {
    let (mut bursts, mut began, mut receivers) = (0, None, HashSet::default());
    for reception in series {
        let is_late = began.is_none_or(|began| reception.time > began + LONGEST_BURST);
        if is_late || !receivers.insert(reception.link.to) {
            (bursts, began, receivers) =
                (bursts + 1, Some(reception.time), HashSet::from_iter([reception.link.to]));
        }
    }
    bursts
}
