//! Errors and warnings, each with its place in a script.

use std::error::Error;
use std::fmt;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The script runs as written, but that is unlikely to be what was meant. For a check command.
    Lint,
    /// Something was skipped or mended, so every run should say so.
    Warning,
    /// The script cannot run, or cannot go on.
    Error,
}

/// A remark on one line of a script. It displays as `FILE:LINE: MESSAGE: SUGGESTION`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The script's name, as the caller gave it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub suggestion: Option<String>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)?;
        self.suggestion.iter().try_for_each(|suggestion| write!(f, ": {suggestion}"))
    }
}

impl Error for Diagnostic {}

/// What ended a run. The caller knows the node, and should name it.
pub type RuntimeError = Box<Diagnostic>;

/// All that was found in a script that does not compile: at least one error. It displays the errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.0.iter().filter(|found| found.severity == Severity::Error);
        f.write_str(&errors.map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl Error for Diagnostics {}

/// A diagnostic that has yet to be given its place.
#[derive(Debug)]
pub(crate) struct Problem(Box<(String, Option<String>)>);

impl Problem {
    #[cold]
    pub(crate) fn new(message: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self(Box::new((message.into(), Some(suggestion.into()))))
    }

    pub(crate) fn at(self, severity: Severity, file: &str, line: u32) -> Diagnostic {
        let (message, suggestion) = *self.0;
        Diagnostic { severity, file: file.into(), line, message, suggestion }
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self(Box::new((message, None)))
    }
}

/// Users' text in backticks, cut short and with no control characters to upset a terminal.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let start: String = text.chars().take(SHOWN).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{start}{}`", if text.chars().nth(SHOWN).is_some() { "..." } else { "" })
}
