//! A sweep's folder: claiming it, resuming in it, and what is written there.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::hash::Hasher;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::{Map, Value, json};
use siphasher::sip::SipHasher;

use super::inputs::{Content, Input, VERSION};
use super::journal::{self, Journal, RUNS};
use super::summary::Summary;
use super::{Sweep, sheet};
use crate::workers::{self, lock};
use crate::{Error, OutputFile, figures};

const FORMAT_VERSION: u64 = 1;
const IDENTITY: &str = "sweep.json";
const SCENARIO: &str = "scenario.toml";
const SUMMARY: &str = "summary.csv";

fn digest(bytes: &[u8]) -> String {
    let mut hasher = SipHasher::new();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// A folder that holds this sweep and no other, and that nobody else writes to while this lives.
pub struct Folder<'a> {
    sweep: &'a Sweep,
    path: PathBuf,
    journal: Journal,
    _lock: File,
}

impl Sweep {
    /// All that its rows depend on. The number of seeds is not part of it, so more may be added.
    fn identity(&self) -> Result<Value, Error> {
        let (mut inputs, mut chained) = (Vec::new(), Vec::new());
        let line = |(name, content): &Content| format!("{} {}", digest(content), name.display());
        for input in Input::all(&self.axes) {
            let input = input?;
            inputs.extend(input.files.iter().map(line));
            chained.extend(input.chained.iter().map(line));
        }
        let options: Value = self.axes.all.iter().map(|axis| (&axis.name, axis.cells.clone())).collect();
        let mut identity = json!({
            "version": FORMAT_VERSION,
            "hustings_version": VERSION,
            "options": options,
            "seed": if self.axes.seeds.is_empty() { &[1] } else { &self.axes.seeds[..] },
            "timeline": self.grid.timeline()?.to_string(),
            "input_files": inputs,
            "columns": self.columns(),
        });
        if !chained.is_empty() {
            identity["chained_scripts"] = chained.into();
        }
        Ok(identity)
    }

    /// A name for a folder, which only the same experiment shares.
    pub fn folder_name(&self) -> Result<String, Error> {
        Ok(format!("sweep-{}", &digest(self.identity()?.to_string().as_bytes())[..8]))
    }

    /// Starts in a folder, or resumes there. One that holds another experiment is refused.
    pub fn open(&self, path: &Path) -> Result<Folder<'_>, Error> {
        let (identity, marker) = (self.identity()?, path.join(IDENTITY));
        let refuse = |cause: &str| Error::Input(format!("{}: {cause}; choose another --out", path.display()));
        let mut ours =
            [RUNS, SUMMARY, SCENARIO].map(String::from).into_iter().chain(figures::file_names(self));
        if let Some(name) = ours.find(|name| path.join(name).exists()).filter(|_| !marker.exists()) {
            return Err(refuse(&format!("it has a {name} that this sweep did not write")));
        }
        let held = fs::create_dir_all(path)
            .and_then(|()| File::create(path.join(".lock")))
            .map_err(Error::at(path))?;
        held.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse("another sweep is writing there"),
            TryLockError::Error(error) => Error::at(path)(error),
        })?;
        let mut other_maker = None;
        if marker.exists() {
            let found = fs::read(&marker).map_err(Error::at(&marker))?;
            let found =
                serde_json::from_slice::<Map<_, _>>(&found).ok().filter(|it| it.contains_key("version"));
            let mut found =
                found.ok_or_else(|| refuse(&format!("its {IDENTITY} is not as a sweep wrote it")))?;
            other_maker = found.shift_remove("hustings_version").filter(|version| version != VERSION);
            if let Some((key, _)) = found.iter().find(|(key, theirs)| identity[key] != **theirs) {
                let what = key.replace('_', " ");
                return Err(refuse(&format!(
                    "it holds a different experiment (see its {what} in {IDENTITY})"
                )));
            }
        } else {
            OutputFile::write_with(&marker, |file| writeln!(file, "{identity:#}"))?;
        }
        let journal = Journal::open(path, self)?;
        let reached = journal.waiting.keys().last().map_or(journal.next, |last| last + 1);
        if reached > self.runs() {
            let seeds = reached.div_ceil(self.axes.combinations as u64);
            return Err(refuse(&format!("it already holds {seeds} seeds of this experiment, which is more")));
        }
        if let Some(version) = other_maker.filter(|_| journal.next < self.runs()) {
            return Err(refuse(&format!(
                "its {} runs are by Hustings {version}, and runs by another version cannot be added to them",
                journal.next
            )));
        }
        let real = fs::canonicalize(path).map_err(Error::at(path))?;
        let scenario =
            self.grid.to_scenario(|input| seen_from(&real, Path::new(input)).display().to_string())?;
        OutputFile::write_with(&path.join(SCENARIO), |file| file.write_all(scenario.as_bytes()))?;
        Ok(Folder { sweep: self, path: path.to_owned(), journal, _lock: held })
    }
}

/// A link keeps its own name, which its rows carry.
fn seen_from(folder: &Path, input: &Path) -> PathBuf {
    let parent = fs::canonicalize(input.with_file_name(".")).ok();
    let real = parent.zip(input.file_name()).map(|(parent, name)| parent.join(name));
    let real = real.or_else(|| fs::canonicalize(input).ok()).unwrap_or_else(|| input.to_owned());
    pathdiff::diff_paths(&real, folder).unwrap_or(real)
}

impl<'a> Folder<'a> {
    /// How many runs it already holds.
    pub fn finished(&self) -> u64 {
        self.journal.next + self.journal.waiting.len() as u64
    }

    /// Does the missing runs, as [`Sweep::run`] would, and writes the summary, which it returns.
    pub fn complete(
        &mut self,
        threads: Option<usize>,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Summary<'a>, Error> {
        let (sweep, path, journal) = (self.sweep, &self.path, &mut self.journal);
        let early: BTreeSet<u64> = journal.waiting.keys().copied().collect();
        let missing = (journal.next..sweep.runs()).filter(|run| !early.contains(run));
        let shared = Mutex::new(&mut *journal);
        workers::spread(missing, threads, progress, |run, stop| {
            let line = sheet::row_line(&sweep.row(run, stop)?);
            lock(&shared).add(run, line)
        })?;
        let mut summary = Summary::new(sweep);
        journal.replay(sweep, |record| summary.add(|column| journal::number(&record[column])))?;
        journal.finish()?;
        summary.write_csv(&path.join(SUMMARY))?;
        Ok(summary)
    }

    /// Draws the summary's figures, and returns a sentence on any that it had to leave out.
    pub fn draw(&self, summary: &Summary, threads: Option<usize>) -> Result<Option<String>, Error> {
        let (figures, left_out) = figures::of_sweep(summary);
        Ok(figures::write(&figures, &self.path, threads)?.or(left_out))
    }
}
