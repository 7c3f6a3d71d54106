//! The signatures of the compiler and the machine, ahead of their bodies.

use std::{fmt, marker::PhantomData, rc::Rc};

use crate::{Diagnostic, Diagnostics, Host, RuntimeError, Severity, Yield};

/// The two ways of writing SenScript. Displays as `old` or `new`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Up to CupCarbon 4.2: `$x`.
    Old,
    /// From CupCarbon 5.0: `x`.
    New,
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Old { "old" } else { "new" })
    }
}

/// What the compiler should know beyond the script.
#[derive(Clone, Copy, Debug, Default)]
pub struct CompileOptions {
    /// The major version of the CupCarbon that saved the project: a hint at the dialect.
    pub project_version: Option<u32>,
    /// The dialect, if it is not to be told from the script.
    pub dialect: Option<Dialect>,
}

/// A script's file.
#[derive(Clone, Debug)]
pub struct Source {
    /// The name to show in diagnostics.
    pub name: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
}

/// A compiled script, with all that it chains to. Cheap to clone, `Send` and `Sync`.
#[derive(Clone, Debug)]
pub struct Program(());

impl Program {
    /// Compiles a script that stands alone.
    pub fn compile(name: &str, bytes: &[u8], options: &CompileOptions) -> Result<Self, Diagnostics> {
        Self::compile_with(name, bytes, options, |_| None)
    }

    /// Compiles a script and those that it reaches by `script` and `rscript`.
    ///
    /// `find` gets a file name such as `second.csc`, with no folder in it, and should ignore letter case.
    pub fn compile_with(
        name: &str,
        _bytes: &[u8],
        _options: &CompileOptions,
        _find: impl FnMut(&str) -> Option<Source>,
    ) -> Result<Self, Diagnostics> {
        Err(Diagnostics(vec![unfinished(name)]))
    }

    /// The dialect of the first script.
    pub fn dialect(&self) -> Dialect {
        Dialect::New
    }

    /// Warnings and lints, told apart by their severity.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &[]
    }

    /// Readies the program for one run.
    pub fn load(&self, _budget: &Budget) -> LoadedProgram {
        LoadedProgram(PhantomData)
    }
}

fn unfinished(file: &str) -> Diagnostic {
    let message = "the compiler is not written yet".into();
    Diagnostic { severity: Severity::Error, file: file.into(), line: 1, message, suggestion: None }
}

/// The memory that all the scripts of one run may hold in texts, vectors and tables. Not `Send`.
#[derive(Clone, Debug, Default)]
pub struct Budget(PhantomData<Rc<()>>);

impl Budget {
    /// A budget of this many bytes. The default is 1 GiB.
    pub fn new(_bytes: usize) -> Self {
        Self::default()
    }
}

/// A program within one run. Cheap to clone, and not `Send`.
#[derive(Clone, Debug)]
pub struct LoadedProgram(PhantomData<Rc<()>>);

/// What `send` sends. Cheap to clone, and not `Send`. Displays as its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Message(Rc<str>);

impl Message {
    /// The length of the text, which sets time and energy. It is cached.
    pub fn characters(&self) -> usize {
        self.0.len()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// One node's place in its program, and its variables. Not `Send`.
#[derive(Debug)]
pub struct Machine(PhantomData<Rc<()>>);

impl Machine {
    /// A machine at the top of the program, with no variable set.
    pub fn new(_program: &LoadedProgram) -> Self {
        Self(PhantomData)
    }

    /// Runs until the script pauses, sends or stops.
    pub fn run(&mut self, _host: &mut impl Host) -> Result<Yield, RuntimeError> {
        Err(Box::new(unfinished("")))
    }

    /// An error of the driver's own, at the line that yielded last.
    pub fn error(&self, _message: &str, _suggestion: &str) -> RuntimeError {
        Box::new(unfinished(""))
    }
}
