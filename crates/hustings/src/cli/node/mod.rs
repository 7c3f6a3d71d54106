//! `hustings node`.

mod console;
mod election;
mod hooks;
mod worker;

use std::fmt::Display;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::ArgGroup;
use hustings::Error;
use hustings_core::{Identity, Key, NodeId, Protocol, Score};
use hustings_udp::{Event, Link, NetworkKey, Node, boot_number};
use serde::de::DeserializeOwned;
use serde_json::json;

use self::election::Election;
use self::hooks::Hooks;
use self::worker::Worker;
use crate::keygen::read_key;
use crate::{Verdict, print_json, tell};

const EXAMPLES: &str = "Examples:
  hustings keygen --out network.key
  hustings node --id 1 --score 7 --listen 127.0.0.1:7401 --peer 127.0.0.1:7402 --key-file network.key
  hustings node --id 2 --score 3 --listen 127.0.0.1:7402 --peer 127.0.0.1:7401 --key-file network.key

Each change of leader is a line of JSON on standard output. Standard input takes lines: a new score,
`resign`, `stand` or `counters`. SIGTERM or Ctrl-C hands over the lead and ends the node.";

/// Lines kept for a reader that has stalled. Beyond that, the oldest go.
const MOST_UNREAD_LINES: usize = 1_024;
const READER_PATIENCE: Duration = Duration::from_secs(2);

/// Take part in a real election, over UDP.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(ArgGroup::new("keying").required(true)), group(ArgGroup::new("socket").required(true)))]
pub(crate) struct Standing {
    /// This node's id: a whole number that no other node has
    #[arg(long, value_name = "N")]
    id: u64,
    /// Its score. The least wins, and then the least id
    #[arg(long, value_name = "VALUE", default_value = "0", allow_hyphen_values = true, value_parser = finite)]
    score: f64,
    /// Elect the greatest score, not the least
    #[arg(long)]
    max: bool,
    /// The address and port to listen at, such as 0.0.0.0:7400 or [::]:7400
    #[arg(long, value_name = "ADDR", group = "socket")]
    listen: Option<String>,
    /// A neighbour's address or name, and port. It must list this node too. Repeatable
    #[arg(long, value_name = "ADDR")]
    peer: Vec<String>,
    /// In place of --listen, join this group, such as 239.255.74.0:7400 or [ff12::7400]:7400
    #[arg(long, value_name = "ADDR", group = "socket")]
    multicast: Option<SocketAddr>,
    /// The network interface for --multicast [default: the system's choice]
    #[arg(long, value_name = "NAME", conflicts_with = "listen")]
    interface: Option<String>,
    /// The file with the network's key, from `hustings keygen`
    #[arg(long, value_name = "FILE", group = "keying")]
    key_file: Option<PathBuf>,
    /// Run without a key. Anyone who can send a datagram can then take the lead
    #[arg(long, group = "keying")]
    insecure: bool,
    /// Tells apart elections that share a group or a channel
    #[arg(long, value_name = "N", default_value_t = 0)]
    network_id: u16,
    #[command(flatten)]
    election: Election,
    #[command(flatten)]
    hooks: Hooks,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite()).ok_or("expected a finite number")
}

fn blame<E: Display>(option: &str, value: impl Display) -> impl Fn(E) -> Error {
    move |cause| Error::Input(format!("--{option} {value}: {cause}"))
}

/// Of a name's addresses, the first that is of the preferred family, or else the first.
fn resolve(name: &str, prefer_ipv4: bool) -> io::Result<SocketAddr> {
    let addresses = name.trim().to_socket_addrs().map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => {
            io::Error::other("expected a host and a port, such as 127.0.0.1:7400 or [::1]:7400")
        }
        _ => error,
    })?;
    addresses
        .min_by_key(|it| it.is_ipv4() != prefer_ipv4)
        .ok_or_else(|| io::Error::other("it has no address"))
}

impl Standing {
    pub(crate) fn run(self) -> Verdict {
        self.election.start(&self)?;
        Ok(true)
    }

    fn scale(&self) -> fn(f64) -> Score {
        if self.max { Score::greatest } else { Score::least }
    }

    fn link(&self) -> Result<Link, Error> {
        let listen = self.listen.as_deref().unwrap_or_default();
        let link = match self.multicast {
            Some(group) => Link::join(group, self.interface.as_deref()).map_err(blame("multicast", group))?,
            None => resolve(listen, true).and_then(Link::bind).map_err(blame("listen", listen))?,
        };
        let is_ipv4 = link.address().is_ok_and(|address| address.is_ipv4());
        self.peer.iter().try_fold(link, |link, peer| {
            resolve(peer, is_ipv4).and_then(|address| link.with_peer(address)).map_err(blame("peer", peer))
        })
    }

    fn serve<P: Protocol<Message: DeserializeOwned>>(&self, config: P::Config) -> Result<(), Error> {
        let key = self.key_file.as_deref().map_or(Ok(NetworkKey::PUBLIC), read_key)?;
        let link = self.link()?;
        self.serve_on::<P>(config, &key, link)
            .map_err(|error| Error::File(format!("node {}", self.id), error))
    }

    fn serve_on<P: Protocol<Message: DeserializeOwned>>(
        &self,
        config: P::Config,
        key: &NetworkKey,
        link: Link,
    ) -> io::Result<()> {
        let address = link.address()?;
        let standing = Key { value: self.scale()(self.score), tie: Score::ZERO, id: NodeId(self.id) };
        let me = self.election.identity(Identity::new(standing, boot_number()?));
        let node = Node::<P>::new(config, me, key.credentials(self.network_id), link)?;
        console::watch_signals(node.control())?;
        console::watch_input(node.control(), self.scale(), self.election.follows_changes());
        tell("listening", &address.to_string());
        if self.peer.is_empty() && self.multicast.is_none() {
            tell("warning", "with no --peer or --multicast, no other node will hear this one");
        }

        let started = Instant::now();
        let results = Worker::spawn(MOST_UNREAD_LINES, |line| {
            print_json(&line).unwrap_or_else(|error| tell("warning", &error.to_string()));
        });
        let remarks = Worker::spawn(MOST_UNREAD_LINES, |(label, text): (_, String)| tell(label, &text));
        let hooks = self.hooks.spawn(self.id);
        let ended = node.starting_after(self.election.start_after()).run(|event| match event {
            Event::Leader(status) => {
                let leader = status.leader.map(|id| id.0.to_string());
                let time_s = started.elapsed().as_millis() as f64 / 1e3;
                results.give(
                    json!({"leader": leader, "leads": status.leads, "term": status.term, "time_s": time_s}),
                );
                hooks.give(status);
            }
            Event::SendFailed(to, error) => {
                remarks.give(("warning", format!("cannot send to {to}: {error}")))
            }
            Event::Traffic(traffic) => remarks.give(("counters", json!(traffic).to_string())),
            _ => {}
        });
        results.finish(READER_PATIENCE);
        remarks.finish(READER_PATIENCE);
        hooks.finish(self.hooks.longest_backlog() + READER_PATIENCE);
        ended
    }
}
