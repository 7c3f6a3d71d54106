//! A CupCarbon project that is open, and the edits to its scripts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::document::{Document, Program};
use super::files::{Files, file_name};
use super::refuse;
use crate::Error;
use crate::project_files::{self, ProjectFiles};

/// Where a project comes from.
#[derive(Debug)]
pub(super) enum Source {
    /// The command line.
    Named(PathBuf),
    Uploaded(ProjectFiles),
}

impl Source {
    /// `named` is the project's folder or `.cup` file among `files`.
    pub(super) fn among(files: &Files, named: &Path) -> Self {
        let is_cup = files.iter().any(|(name, _)| Path::new(name) == named);
        let (folder, entry) =
            if is_cup { (named.with_file_name(""), file_name(named)) } else { (named.into(), String::new()) };
        let own = files
            .iter()
            .filter_map(|(name, bytes)| Some((Path::new(name).strip_prefix(&folder).ok()?, bytes)));
        let own = own.filter(|(name, _)| ProjectFiles::include(name));
        let files = own.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
        Self::Uploaded(ProjectFiles { entry: entry.into(), files })
    }

    /// Gives `work` the project's path. An upload lies in a temporary folder for just that long.
    pub(super) fn visit<T>(&self, work: impl FnOnce(&Path) -> Result<T, Error>) -> Result<T, Error> {
        let (path, _scratch) = match self {
            Self::Named(path) => (path.clone(), None),
            Self::Uploaded(ProjectFiles { entry, files }) => {
                let scratch = project_files::unpack(files.iter().map(|(name, bytes)| (name, &bytes[..])))?;
                (scratch.path().join(entry), Some(scratch))
            }
        };
        work(&path).map_err(|error| refuse(seen_within(&path, &error.to_string())))
    }
}

/// A message that names files as they are named within the project at `path`.
pub(super) fn seen_within(path: &Path, message: &str) -> String {
    let folder = if path.is_dir() { path.join("") } else { path.with_file_name("") };
    message.replace(&*folder.to_string_lossy(), "")
}

pub(super) struct OpenProject {
    pub(super) source: Source,
    /// The page's scripts when it was opened.
    pub(super) scripts: BTreeMap<String, String>,
}

impl OpenProject {
    fn edit<'a>(&self, document: &'a Document, script: &str) -> Option<&'a String> {
        document
            .scripts
            .get(script)
            .filter(|&text| self.scripts.get(script).is_some_and(|first| first != text))
    }

    /// Its files, with the scripts as they stand in `document`.
    pub(super) fn files(&self, document: &Document) -> Result<ProjectFiles, Error> {
        let mut project = match &self.source {
            Source::Named(path) => ProjectFiles::read(path)?,
            Source::Uploaded(files) => files.clone(),
        };
        for (name, content) in &mut project.files {
            let in_scripts = name.parent().is_some_and(|it| it.as_os_str().eq_ignore_ascii_case("scripts"));
            if let Some(text) = self.edit(document, &file_name(&name)).filter(|_| in_scripts) {
                *content = text.clone().into_bytes();
            }
        }
        Ok(project)
    }

    /// As [`Source::visit`]. Edited scripts are run from a copy, and never written to the user's folder.
    pub(super) fn visit<T>(
        &self,
        document: &Document,
        work: impl FnOnce(&Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let is_edited = self.scripts.keys().any(|script| self.edit(document, script).is_some());
        if is_edited && document.program == Program::Project {
            Source::Uploaded(self.files(document)?).visit(work)
        } else {
            self.source.visit(work)
        }
    }
}
