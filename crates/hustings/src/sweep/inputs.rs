//! The files that a sweep reads, and carrying them to another machine.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use hustings_cupcarbon::project::Project;
use serde::{Deserialize, Serialize};

use super::Sweep;
use crate::{Error, Grid};

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The folders of a CupCarbon project that a run reads. Its results and logs change without changing a run.
const PROJECT_FOLDERS: [&str; 4] = ["config", "scripts", "gps", "natevents"];

/// A sweep as plain data, with the content of its files, for a process that shares no disk with this one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parcel {
    version: String,
    /// Its `memory` is not serialised, and must be put back.
    pub grid: Grid,
    /// Where each of the grid's paths leads, among the files.
    paths: Vec<PathBuf>,
    /// Each file's relative name and content. They may be taken out to travel as bytes, and put back.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

/// What a path in the options brings with it.
pub(super) struct Input {
    /// The folder that the rest is relative to.
    pub(super) base: PathBuf,
    pub(super) entry: PathBuf,
    pub(super) files: Vec<PathBuf>,
}

impl Input {
    pub(super) fn at(path: &Path) -> Result<Self, Error> {
        let is_cup = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("cup"));
        let (base, entry) = match path.file_name() {
            Some(name) if !path.is_dir() => (path.with_file_name("."), PathBuf::from(name)),
            _ => (path.to_owned(), PathBuf::new()),
        };
        if !Project::is_named_by(path) {
            if !fs::metadata(path).map_err(Error::at(path))?.is_file() {
                let cause = "a sweep reads its input more than once; save it as a file";
                return Err(Error::Input(format!("{}: {cause}", path.display())));
            }
            return Ok(Self { base, files: vec![entry.clone()], entry });
        }
        let is_read = |name: &Path| {
            let top = name.iter().next().unwrap_or_default();
            is_cup(top.as_ref()) || PROJECT_FOLDERS.iter().any(|it| top.eq_ignore_ascii_case(it))
        };
        let relative = |path: &Path| path.strip_prefix(&base).unwrap_or(path).to_owned();
        let walk = walkdir::WalkDir::new(&base).min_depth(1).follow_links(true).sort_by_file_name();
        let mut files = Vec::new();
        for found in walk.into_iter().filter_entry(|it| is_read(&relative(it.path()))) {
            let found = found.map_err(|error| Error::at(path)(error.into()))?;
            files.extend(found.file_type().is_file().then(|| relative(found.path())));
        }
        Ok(Self { base, entry, files })
    }
}

/// When each input file was last written. Some are read for every run, and an edit must not mix two experiments.
#[derive(Default)]
pub(super) struct Stamps(BTreeMap<PathBuf, SystemTime>);

fn stamp(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

impl Stamps {
    pub(super) fn of(paths: impl Iterator<Item = PathBuf>) -> Self {
        Self(paths.filter_map(|path| stamp(&path).map(|time| (path, time))).collect())
    }

    pub(super) fn check(&self, path: &Path) -> Result<(), Error> {
        if self.0.get(path).is_some_and(|&time| stamp(path) != Some(time)) {
            let cause = "it changed while the sweep ran; restore it to resume, or choose another --out";
            return Err(Error::Input(format!("{}: {cause}", path.display())));
        }
        Ok(())
    }
}

impl Sweep {
    /// This sweep as plain data. A network that was given in memory is not part of it.
    pub fn pack(&self) -> Result<Parcel, Error> {
        let (mut paths, mut files) = (Vec::new(), Vec::new());
        for (nth, path) in self.axes.paths().enumerate() {
            let (input, folder) = (Input::at(&path)?, PathBuf::from(nth.to_string()));
            paths.push(folder.join(input.entry));
            for name in input.files {
                let file = input.base.join(&name);
                files.push((folder.join(name), fs::read(&file).map_err(Error::at(&file))?));
            }
        }
        Ok(Parcel { version: VERSION.to_owned(), grid: self.grid.clone(), paths, files })
    }
}

impl Parcel {
    /// The sweep again, which was checked before it was packed. Its files are kept in a temporary folder while it lives.
    pub fn open(self) -> Result<Sweep, Error> {
        if self.version != VERSION {
            return Err(Error::Input(format!(
                "this sweep comes from Hustings {}, and this is {VERSION}; install one version everywhere",
                self.version
            )));
        }
        let mut sweep = Sweep::unchecked(self.grid, None)?;
        if self.paths.is_empty() {
            return Ok(sweep);
        }
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        for (name, content) in &self.files {
            if !name.components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(Error::Input(format!(
                    "{}: a parcel's files must stay within it",
                    name.display()
                )));
            }
            let path = scratch.path().join(name);
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::write(&path, content))
                .map_err(Error::at(&path))?;
        }
        for (text, path) in sweep.axes.paths_mut().zip(self.paths) {
            *text = scratch.path().join(path).display().to_string();
        }
        sweep.scratch = Some(scratch);
        Ok(sweep)
    }
}
