//! `hustings provision`.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use hustings::Error;
use hustings_core::protocols::vigil::{Config, Settings};
use hustings_core::{NodeId, Score};
use hustings_serial::Record;
use hustings_sim::Time;
use hustings_udp::FRAME_TIME;

use crate::Verdict;
use crate::keygen::read_key;

const EXAMPLES: &str = "Example:
  hustings provision --id 3 --score 2.5 --key-file network.key --out board3.bin

The record goes in the board's flash at 0x3FC00. It holds the key, so keep it as secret.";

/// Write the record that tells a board its id, score and key.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Provision {
    /// The board's id: a whole number that no other node has
    #[arg(long, value_name = "N")]
    id: u64,
    /// The board's score. The least wins, and then the least id
    #[arg(long, value_name = "VALUE", default_value = "0", allow_hyphen_values = true)]
    score: f64,
    /// The network elects the greatest score
    #[arg(long)]
    max: bool,
    /// The board only relays
    #[arg(long)]
    ineligible: bool,
    /// The network's key, from `hustings keygen`
    #[arg(long, value_name = "FILE")]
    key_file: PathBuf,
    /// As for the network's other nodes
    #[arg(long, value_name = "N", default_value_t = 0)]
    network_id: u16,
    /// As for the other nodes [default: 4ms]
    #[arg(long, value_name = "TIME")]
    frame_time: Option<Time>,
    /// As for the other nodes [default: 10s]
    #[arg(long, value_name = "TIME")]
    failover: Option<Time>,
    /// As for the other nodes [default: 6 times the failover]
    #[arg(long, value_name = "TIME")]
    partition: Option<Time>,
    /// A new file, which only you can read
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Provision {
    pub(crate) fn run(self) -> Verdict {
        if !self.score.is_finite() {
            return Err(Error::Input("--score: expected a finite number".into()));
        }
        let record = Record {
            id: NodeId(self.id),
            score: if self.max { Score::greatest(self.score) } else { Score::least(self.score) },
            eligible: !self.ineligible,
            credentials: read_key(&self.key_file)?.credentials(self.network_id),
            settings: self.settings()?,
        };
        let file = File::options().write(true).create_new(true).mode(0o600).open(&self.out);
        file.and_then(|mut file| file.write_all(&record.encode())).map_err(Error::at(&self.out))?;
        Ok(true)
    }

    fn settings(&self) -> Result<Settings, Error> {
        let mut settings = Settings::new(self.frame_time.map_or(FRAME_TIME, Time::to_micros));
        settings.failover = self.failover.map_or(settings.failover, Time::to_micros);
        settings.partition =
            self.partition.map_or(settings.partition.max(settings.failover * 6), Time::to_micros);
        Config::new(&settings).map_err(|refusal| Error::Input(refusal.to_string()))?;
        Ok(settings)
    }
}
