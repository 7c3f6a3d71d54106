//! What the studio remembers, and the calls that the page makes.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::document::{self, Document, EXAMPLES, Experiment, OF_PROJECTS};
use super::files::{Files, ProjectSource};
use super::opening::{self, Opened};
use super::{refuse, running, saving};
use crate::options::RADIOS;
use crate::{Algorithm, Error, Kind, Options};

pub(super) struct Session {
    tiles: String,
    /// The latest that the page sent, for when it is reloaded.
    document: Mutex<Document>,
    /// Every project opened, since undo can go back to any of them.
    projects: Mutex<Vec<Arc<ProjectSource>>>,
    /// Counts cancellations. A run goes on while this is as it was at its start.
    turn: AtomicU64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(refuse)
}

fn write(answer: impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(&answer).map_err(refuse)
}

impl Session {
    pub(super) fn new(options: &Options, tiles: &str) -> Result<Self, Error> {
        let Opened { mut document, project, .. } = opening::named(options)?;
        document.project = project.as_ref().map(|_| 0);
        Ok(Self {
            tiles: tiles.to_owned(),
            document: Mutex::new(document),
            projects: Mutex::new(project.into_iter().map(Arc::new).collect()),
            turn: AtomicU64::new(0),
        })
    }

    pub(super) fn turn(&self) -> u64 {
        self.turn.load(Ordering::Relaxed)
    }

    pub(super) fn call(&self, name: &str, body: &[u8], turn: u64) -> Result<Vec<u8>, Error> {
        let cancelled = || self.turn() != turn;
        match name {
            "start" => write(self.start()),
            "cancel" => write(self.turn.fetch_add(1, Ordering::Relaxed)),
            "keep" => {
                *lock(&self.document) = read(body)?;
                write(true)
            }
            "preview" => self.with(&read(body)?, |it| write(running::preview(it)?)),
            "check" => write(running::diagnostics(&read(body)?)),
            "run" => self.with(&read(body)?, |it| write(running::replay(it, &cancelled)?)),
            "report" => self.with(&read(body)?, |it| write(running::report(it, &cancelled)?)),
            "generate" => write(opening::generated(&read(body)?)?),
            "open" => {
                let (files, options) = read(body)?;
                let mut opened = opening::uploaded(Files::of_uploads(files)?, &options)?;
                if let Some(project) = opened.project.take() {
                    let mut projects = lock(&self.projects);
                    opened.document.project = Some(projects.len());
                    projects.push(Arc::new(project));
                }
                write(opened)
            }
            "save" => {
                let (format, document) = read(body)?;
                self.with(&document, |it| write(saving::save(format, it)?))
            }
            _ => Err(refuse(format!("the studio has no call `{name}`"))),
        }
    }

    fn with<T>(
        &self,
        document: &Document,
        work: impl FnOnce(&Experiment) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(index) = document.project else { return work(&document.experiment(None)?) };
        let project = lock(&self.projects).get(index).cloned();
        let project = project.ok_or_else(|| refuse("this project is not open; open it again"))?;
        project.visit(|path| work(&document.experiment(Some(path))?))
    }

    fn start(&self) -> Value {
        let choices = |name| match name {
            "algorithm" => Algorithm::ALL.iter().map(|it| it.0).collect(),
            "radio" => RADIOS.iter().map(|it| it.0).collect(),
            _ => Vec::new(),
        };
        let options = document::specs().map(|spec| {
            json!({
                "name": spec.name, "group": spec.group, "help": spec.help, "placeholder": spec.placeholder,
                "flag": spec.kind == Kind::Flag, "repeated": spec.kind == Kind::Repeated,
                "choices": choices(spec.name), "reading": document::is_for_reading(spec),
                "ofProjects": OF_PROJECTS.contains(&spec.name),
            })
        });
        json!({
            "document": *lock(&self.document), "options": options.collect::<Vec<_>>(),
            "examples": EXAMPLES, "tiles": self.tiles, "mostNodes": document::MAX_NODES,
        })
    }
}
