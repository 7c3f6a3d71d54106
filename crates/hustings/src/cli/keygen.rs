//! `hustings keygen`, and reading what it writes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hustings::Error;
use hustings_udp::NetworkKey;
use tempfile::NamedTempFile;

use crate::{Verdict, print};

const EXAMPLES: &str = "Example:
  hustings keygen --out network.key";

/// Far more than a key and its white space.
const MOST_BYTES: u64 = 4_096;

/// Print a new network key, for `hustings node`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Keygen {
    /// Write it to this new file, which only you can read
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Keygen {
    pub(crate) fn run(self) -> Verdict {
        let key = NetworkKey::generate().map_err(|error| Error::File("random generator".into(), error))?;
        let line = key.to_hex() + "\n";
        match &self.out {
            Some(path) => write_private(path, &line).map_err(explain).map_err(Error::at(path))?,
            None => print(&line)?,
        }
        Ok(true)
    }
}

/// A temporary file is private from the start.
fn write_private(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
    Ok(())
}

/// The error's own text would name the draft.
fn explain(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            io::Error::other("it exists, and may be a key in use; choose another name")
        }
        io::ErrorKind::NotFound => io::Error::other("its folder does not exist; create it first"),
        kind => kind.into(),
    }
}

pub(crate) fn read_key(path: &Path) -> Result<NetworkKey, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(Error::at(path))?;
    let key = encoding_rs::UTF_8.decode(&bytes).0.parse();
    key.map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
}
