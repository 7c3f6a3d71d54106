//! An observer that keeps what it is told.

use hustings_sim::{Cause, Observer, Record, Time};
use serde_json::Value;

pub(crate) struct Sent {
    pub(crate) time: Time,
    pub(crate) node: usize,
    pub(crate) to: Option<usize>,
    pub(crate) retry: bool,
    pub(crate) message: Value,
    pub(crate) earlier_deaths: usize,
}

/// A frame's fate at one receiver.
pub(crate) struct Arrival {
    pub(crate) time: Time,
    pub(crate) from: usize,
    pub(crate) node: usize,
    pub(crate) dropped: Option<Cause>,
}

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) sent: Vec<Sent>,
    pub(crate) arrivals: Vec<Arrival>,
    pub(crate) unsent: Vec<Cause>,
    pub(crate) acknowledgements: Vec<Time>,
    pub(crate) deaths: Vec<(Time, usize)>,
    pub(crate) judgements: Vec<(Time, bool)>,
}

impl Observer for Log {
    fn record(&mut self, time: Time, record: &Record) {
        match *record {
            Record::Sent { node, to, retry, message, .. } => {
                let (message, earlier_deaths) = (message.to_json(), self.deaths.len());
                self.sent.push(Sent { time, node, to, retry, message, earlier_deaths });
            }
            Record::Heard { node, from } => self.arrivals.push(Arrival { time, from, node, dropped: None }),
            Record::Missed { node, from, cause } => {
                self.arrivals.push(Arrival { time, from, node, dropped: Some(cause) });
            }
            Record::Unsent { cause, .. } => self.unsent.push(cause),
            Record::Acknowledged { .. } => self.acknowledgements.push(time),
            Record::Power { node, on: false } => self.deaths.push((time, node)),
            Record::Judged { right } => self.judgements.push((time, right)),
            _ => {}
        }
    }
}

impl Log {
    /// What became of the first frame from `from` at `node`.
    pub(crate) fn fate(&self, from: usize, node: usize) -> Option<Cause> {
        self.arrivals.iter().find(|it| (it.from, it.node) == (from, node)).unwrap().dropped
    }
}
