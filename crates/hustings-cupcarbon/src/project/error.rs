use std::path::Path;
use std::{fmt, io};

/// Why a project could not be read or written. Displays as `file:line: cause; what to change`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    pub(crate) fn new(message: String) -> Self {
        Self { message, io_kind: None }
    }

    pub(super) fn in_file(file: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("{}: {cause}", file.display()))
    }

    pub(super) fn of_kind(self, kind: io::ErrorKind) -> Self {
        Self { io_kind: Some(kind), ..self }
    }

    /// Why the system refused a file, if that is the cause.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
