use std::io::{self, Write};

use hustings_core::NodeId;
use serde::Serialize;
use serde_json::json;

use crate::{Fault, Observer, Record, Shown, Site, Time};

const FORMAT_VERSION: u32 = 1;

/// Writes one JSON object a line: a header, then each record.
pub struct JsonLines<'a, W> {
    site: &'a Site,
    out: io::Result<W>,
}

#[derive(Serialize)]
struct Line<T> {
    t: f64,
    event: &'static str,
    #[serde(flatten)]
    fields: T,
}

/// The fields of the records that come once for each receiver, and so are most of a trace.
#[derive(Serialize)]
struct Reception<'a> {
    node: &'a str,
    from: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
}

impl<'a, W: Write> JsonLines<'a, W> {
    /// Starts a trace of a run on `site`.
    pub fn new(site: &'a Site, out: W) -> Self {
        let mut trace = Self { site, out: Ok(out) };
        trace.write(Time::ZERO, "trace", json!({ "version": FORMAT_VERSION, "nodes": site.len() }));
        trace
    }

    /// Gives back the writer, or the first error that it gave.
    pub fn finish(self) -> io::Result<W> {
        self.out
    }

    fn write(&mut self, time: Time, event: &'static str, fields: impl Serialize) {
        let Ok(out) = &mut self.out else { return };
        let written = serde_json::to_writer(&mut *out, &Line { t: time.seconds(), event, fields });
        if let Err(error) = written.map_err(io::Error::from).and_then(|()| out.write_all(b"\n")) {
            self.out = Err(error);
        }
    }
}

impl<W: Write> Observer for JsonLines<'_, W> {
    fn record(&mut self, time: Time, record: &Record) {
        let site = self.site;
        let id = |node: usize| site.network().id(node);
        let known_as = |number: Option<NodeId>| number.and_then(|number| site.node_with(number)).map(id);
        let (event, fields) = match *record {
            Record::Heard { node, from } => {
                return self.write(
                    time,
                    "receive",
                    Reception { node: id(node), from: id(from), cause: None },
                );
            }
            Record::Missed { node, from, cause } => {
                let cause = Some(cause.name());
                return self.write(time, "drop", Reception { node: id(node), from: id(from), cause });
            }
            Record::Power { node, on } => ("power", json!({ "node": id(node), "on": on })),
            Record::Sent { node, to, payload, retry, message } => {
                let (to, message) = (to.map(id), message.to_json());
                (
                    "send",
                    json!({ "node": id(node), "to": to, "bytes": payload, "retry": retry, "message": message }),
                )
            }
            Record::Unsent { node, cause } => ("give_up", json!({ "node": id(node), "cause": cause.name() })),
            Record::Acknowledged { node, to } => ("ack", json!({ "node": id(node), "to": id(to) })),
            Record::Status { node, status } => (
                "status",
                json!({
                    "node": id(node),
                    "leads": status.leads,
                    "leader": known_as(status.leader),
                    "next_hop": known_as(status.next_hop),
                    "term": status.term,
                    "marked": status.marked,
                }),
            ),
            Record::Shown { node, what } => match what {
                Shown::Mark(on) => ("mark", json!({ "node": id(node), "on": on })),
                Shown::Led(colour) => ("led", json!({ "node": id(node), "colour": colour })),
                Shown::Print(text) => ("print", json!({ "node": id(node), "text": text })),
                Shown::Console(text) => ("console", json!({ "node": id(node), "text": text })),
                Shown::FileLine(text) => ("file", json!({ "node": id(node), "text": text })),
                Shown::Edge(to, on) => ("edge", json!({ "node": id(node), "to": id(to), "on": on })),
            },
            Record::Moved { node, to } => ("move", json!({ "node": id(node), "to": to })),
            Record::ObjectMoved { id, to } => ("move", json!({ "object": id.to_string(), "to": to })),
            Record::Fault(fault) => {
                let nodes: Vec<_> = fault.nodes().iter().copied().map(id).collect();
                let mut fields = json!({ "fault": fault.name(), "nodes": nodes, "points": fault.points() });
                match fault {
                    Fault::Jam { radius, .. } => fields["radius"] = json!(radius),
                    Fault::Score(_, value) => fields["value"] = json!(value),
                    _ => {}
                }
                ("fault", fields)
            }
            Record::Linked { .. } => return,
            Record::Judged { right } => ("verdict", json!({ "right": right })),
        };
        self.write(time, event, fields);
    }
}
