//! Many files that take their places only once all are written.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const PREFIX: &str = ".hustings-";

/// A hidden folder within the one that it will fill. Dropping it removes it.
pub(crate) struct DraftFolder {
    draft: TempDir,
    folder: PathBuf,
}

impl DraftFolder {
    pub(crate) fn within(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().prefix(PREFIX).tempdir_in(folder)?;
        Ok(Self { draft, folder: folder.to_owned() })
    }

    /// Whether this is a draft, such as an interrupted command leaves.
    pub(crate) fn is_one(entry: &fs::DirEntry) -> bool {
        entry.file_name().to_string_lossy().starts_with(PREFIX)
    }

    pub(crate) fn path(&self) -> &Path {
        self.draft.path()
    }

    /// Moves all into place, folders first.
    pub(crate) fn commit(self) -> io::Result<()> {
        let mut entries = self.path().read_dir()?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_cached_key(|entry| entry.path().is_file());
        entries.iter().try_for_each(|entry| fs::rename(entry.path(), self.folder.join(entry.file_name())))
    }
}
