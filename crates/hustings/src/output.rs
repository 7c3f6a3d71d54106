//! Writing a result without harming the one that was there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Error;

/// A file that takes its place only once it is complete.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// None for a pipe or a device, which is written directly.
    draft: Option<TempPath>,
}

impl OutputFile {
    /// Starts a draft beside `path`.
    pub fn create(path: &Path) -> Result<Self, Error> {
        // The error's own text would name the draft.
        let cause = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => {
                io::Error::new(error.kind(), "its folder does not exist; create it first")
            }
            kind => kind.into(),
        };
        Self::open(path).map_err(cause).map_err(Error::at(path))
    }

    /// The one name of the file that `path` leads to, whether or not it exists yet.
    pub fn destination(path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path).or_else(|error| {
            let path = std::path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
            Ok(fs::canonicalize(folder)?.join(name))
        })
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let (file, draft, path) = if existing.as_ref().is_some_and(|it| !it.is_file()) {
            (File::create(path)?, None, path.to_owned())
        } else {
            let path = Self::destination(path)?;
            let folder = path.parent().unwrap_or(&path);
            let draft =
                tempfile::Builder::new().prefix(".hustings-").make_in(folder, |it| File::create_new(it))?;
            let (file, draft) = draft.into_parts();
            existing.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            (file, Some(draft), path)
        };
        Ok(Self { path, writer: BufWriter::with_capacity(1 << 16, file), draft })
    }

    /// Writes a whole file.
    pub fn write_with(path: &Path, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), Error> {
        let mut file = Self::create(path)?;
        file.fill(write)?;
        file.commit()
    }

    /// Writes to the draft, and names the file in any error.
    pub fn fill(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), Error> {
        write(self).and_then(|()| self.flush()).map_err(Error::at(&self.path))
    }

    /// Puts the draft in place.
    pub fn commit(mut self) -> Result<(), Error> {
        self.writer.flush().map_err(Error::at(&self.path))?;
        self.draft
            .map_or(Ok(()), |draft| draft.persist(&self.path))
            .map_err(|it| Error::at(&self.path)(it.error))
    }
}

impl Write for OutputFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
