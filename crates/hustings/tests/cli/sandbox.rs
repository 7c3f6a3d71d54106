//! A scratch folder to run the command in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const HUSTINGS: &str = env!("CARGO_BIN_EXE_hustings");

/// Options under which an election is quick and certain.
pub(crate) const IDEAL: &str = "--algorithm minfind --radio ideal";

/// Four nodes in a row from west to east, each in range of the next. A sandbox has it as `row.csv`.
pub(crate) const ROW: &str = "id,x,y,charge\nc,0,3,20\na,80,2,40\nd,160,0,10\nb,240,1,30\n";

pub(crate) struct Sandbox(TempDir);

#[derive(Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("row.csv", ROW);
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The cells under a heading, in a CSV file with no quotes.
    pub(crate) fn column(&self, name: &str, heading: &str) -> Vec<String> {
        let text = self.read(name);
        let mut rows = text.lines().map(|line| line.split(','));
        let column = rows.next().unwrap().position(|cell| cell == heading).unwrap();
        rows.map(|mut row| row.nth(column).unwrap().to_owned()).collect()
    }

    pub(crate) fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// `arguments` are split as a shell would.
    pub(crate) fn hustings(&self, arguments: &str) -> Run {
        Run::of(self.command(HUSTINGS).args(shlex::split(arguments).unwrap()))
    }

    pub(crate) fn elect(&self, arguments: &str) -> Run {
        self.hustings(&format!("elect {arguments}"))
    }

    /// The result of a run, whose exit status must match its verdict.
    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        let run = self.elect(&format!("{arguments} --json"));
        let result: Value =
            serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{arguments}: {run:?}"));
        assert_eq!(run.status, Some(i32::from(result["correct"] == false)), "{arguments}");
        result
    }

    #[track_caller]
    pub(crate) fn ideal(&self, arguments: &str) -> Value {
        self.json(&format!("{IDEAL} {arguments}"))
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, arguments: &str, fragments: &[&str]) {
        let run = self.elect(arguments);
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), ""), "{arguments}: {run:?}");
        for fragment in fragments {
            assert!(run.stderr.contains(fragment), "{arguments}: {:?} lacks {fragment:?}", run.stderr);
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// Asserts that `result` has each key and value of a JSON object.
macro_rules! assert_has {
    ($result:expr, $expected:tt) => {{
        let result = &$result;
        for (key, value) in serde_json::json!($expected).as_object().unwrap() {
            assert_eq!(result.get(key), Some(value), "`{key}` in {result}");
        }
    }};
}
pub(crate) use assert_has;

#[track_caller]
pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub(crate) fn quoted(path: PathBuf) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}
