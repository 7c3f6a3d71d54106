use std::fmt;
use std::path::Path;

/// Why a project could not be read or written. Displays as `file:line: cause; what to change`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    pub(super) fn in_file(file: &Path, cause: impl fmt::Display) -> Self {
        Self(format!("{}: {cause}", file.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
